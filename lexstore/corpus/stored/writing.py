"""Stores the runs of a corpus: sentences as they come, then the tables that they refer to."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexstore.base.arrays import Array, starts_of
from lexstore.base.numbering import GrowingArray
from lexstore.base.words import MAX_WORD_LENGTH, normalize
from lexstore.corpus.reader import CorpusReader, whole_sentences
from lexstore.corpus.tokenizer import is_word
from lexstore.corpus.tokens import DOCUMENT, PARAGRAPH, SENTENCE, BaseForm, Run, Token
from lexstore.errors import InvalidOption, LimitExceeded
from lexstore.storage.catalog.draft import Draft

from .examples import ExampleRater
from .layout import MAX_POSITIONS, MAX_RELATIONS, MAX_SENTENCE_TOKENS, PIECE_SEPARATOR, TOKEN
from .postings import Postings

_RUN_SIZE = 200_000
_MOST = 0.8  # of the tokens


class _Stored(NamedTuple):
    """What the postings and the documents need of a run."""

    entries: Array
    lengths: Array  # of its sentences
    first_position: int


def key_of(word: str) -> str | None:
    """The spelling under which a token is found. `lex_measure.token_key` agrees.

    Russian is written with and without the dots of ё, even within one text.
    """
    return (
        normalize(word).replace("’", "'").replace("ё", "е")
        if len(word) <= MAX_WORD_LENGTH
        else None
    )


class CorpusWriter:
    """Call `write_sentences` with the runs of a reader that keeps the text, and then `finish`."""

    def __init__(self, draft: Draft, reader: CorpusReader) -> None:
        self._draft, self._reader, self._rater = draft, reader, ExampleRater(reader.entries)
        self._stored: list[_Stored] = []
        self._counts = GrowingArray(np.int64)
        self._first_sentences = GrowingArray(np.int64)  # of each document
        self._sentences = self._position = 0
        self._is_parsed = False

    def write_sentences(self, runs: Iterable[Run]) -> None:
        for run in whole_sentences(map(self._with_arcs, runs), _RUN_SIZE):
            self._write(self._in_bounded_sentences(run))
        if not self._sentences:
            raise InvalidOption("The corpus holds no words. Check its path and --format.")

    def frequent_forms(self, most: int) -> dict[str, float]:
        """The commonest words, with their shares of all tokens."""
        counts, texts = self._counts.values, self._reader.entries.texts
        shares: dict[str, float] = {}
        for entry in np.argsort(-counts, kind="stable")[:most].tolist():
            form = key_of(Token.parse(texts[entry]).form) or ""
            shares[form] = shares.get(form, 0) + counts[entry] / (self._position - self._sentences)
        return shares

    def finish(self, base_form: BaseForm | None) -> None:
        """`base_form` finds the lemmas that the corpus does not give."""
        draft, reader = self._draft, self._reader
        self._write_documents()
        self._write_entries(self._write_postings(), base_form)
        draft.write("lex_text.relation", name=reader.relations.texts)
        contractions = sorted(
            (key, [key_of(part) or "" for part in parts])
            for form, parts in reader.contractions.items()
            if (key := key_of(form))
        )
        draft.write(
            "lex_text.contraction",
            key=[key for key, _ in contractions],
            parts=[parts for _, parts in contractions],
        )
        draft.details |= {
            "documents": len(self._first_sentences.values),
            "sentences": self._sentences,
            "tokens": self._position - self._sentences,
            "is_parsed": self._is_parsed,
        }

    def _with_arcs(self, run: Run) -> Run:
        """One corpus may hold files that are parsed, and others that are not."""
        if run.heads is None:
            (no_relation,) = self._reader.relations.of_texts(["_"])
            blank = np.zeros(len(run.entries), np.int32)
            return run._replace(heads=blank, relations=blank + no_relation, offsets=None)
        self._is_parsed |= bool(run.heads.any())
        return run._replace(offsets=None)

    def _in_bounded_sentences(self, run: Run) -> Run:
        assert run.heads is not None
        starts = np.flatnonzero(run.begins)
        lengths = np.diff(starts, append=len(run.entries))
        for sentence in np.flatnonzero(lengths > MAX_SENTENCE_TOKENS).tolist():
            start, stop = starts[sentence], starts[sentence] + lengths[sentence]
            if run.heads[start:stop].any():
                raise LimitExceeded(
                    f"A parsed sentence has {stop - start:,} tokens, and a corpus takes up to "
                    f"{MAX_SENTENCE_TOKENS:,}. Split it before parsing."
                )
            run.begins[start + MAX_SENTENCE_TOKENS : stop : MAX_SENTENCE_TOKENS] = SENTENCE
        return run

    def _write(self, run: Run) -> None:
        assert run.written is not None
        starts = np.flatnonzero(run.begins)
        bounds, levels = np.append(starts, len(run.entries)), run.begins[starts]
        if self._position + bounds[-1] + len(starts) > MAX_POSITIONS:
            raise LimitExceeded(f"A corpus holds up to {MAX_POSITIONS:,} tokens. Split this one.")
        if len(self._reader.relations.texts) > MAX_RELATIONS:
            raise LimitExceeded(f"A corpus has up to {MAX_RELATIONS:,} relations. Check DEPREL.")
        sentences = self._sentences + np.arange(len(starts))
        self._first_sentences.extend(sentences[levels == DOCUMENT])
        documents = np.searchsorted(self._first_sentences.values, sentences, "right") - 1
        tokens = np.empty(len(run.entries), TOKEN)
        tokens["entry"], tokens["head"], tokens["relation"] = run.entries, run.heads, run.relations
        packed, pieces = tokens.tobytes(), run.written.tolist()
        self._draft.write(
            "lex_text.sentence",
            id=self._position + starts + np.arange(len(starts)),
            document_id=documents,
            number=sentences - self._first_sentences.values[documents] + 1,
            quality=self._rater.qualities(run),
            begins_paragraph=levels >= PARAGRAPH,
            pieces=[
                PIECE_SEPARATOR.join(pieces[start:stop]).lstrip(" ")
                for start, stop in pairwise(bounds.tolist())
            ],
            tokens=[packed[start:stop] for start, stop in pairwise(bounds * TOKEN.itemsize)],
        )
        self._counts.count(run.entries)
        self._stored.append(_Stored(run.entries, np.diff(bounds), self._position))
        self._sentences += len(starts)
        self._position += len(run.entries) + len(starts)

    def _write_documents(self) -> None:
        sentences = np.append(self._first_sentences.values, self._sentences)
        tokens = starts_of(np.concatenate([each.lengths for each in self._stored]))[sentences]
        positions, metadata = tokens + sentences, self._reader.document_metadata
        self._draft.write(
            "lex_text.document",
            first_position=positions[:-1],
            last_position=positions[1:] - 1,
            sentences=np.diff(sentences),
            tokens=np.diff(tokens),
            name=list(map(_storable, self._reader.document_names)),
            fields=[list(map(_storable, each)) for each in metadata],
            field_values=[list(map(_storable, each.values())) for each in metadata],
        )

    def _write_postings(self) -> Postings:
        counts = self._counts.values
        postings = Postings(np.pad(counts, (0, len(self._reader.entries.texts) - len(counts))))
        for entries, lengths, first_position in self._stored:
            sentences = np.repeat(np.arange(len(lengths)), lengths)
            positions = first_position + np.arange(len(entries)) + sentences
            postings.add(entries, positions=positions.astype(np.int32))
        self._stored.clear()
        postings.write(self._draft)
        return postings

    def _write_entries(self, postings: Postings, base_form: BaseForm | None) -> None:
        tokens = list(map(Token.parse, self._reader.entries.texts))
        are_words = [is_word(token.form) for token in tokens]

        def lemma_of(token: Token, is_a_word: bool) -> str:
            if token.lemma or not (base_form and is_a_word):
                return token.lemma or token.form
            return base_form(token.form, token.pos)

        given = zip(Token._fields, zip(*tokens, strict=True), strict=True)
        pos = [token.pos for token in tokens]
        self._draft.write(
            "lex_text.entry",
            first_posting=postings.starts[:-1],
            count=np.diff(postings.starts),
            is_word=are_words,
            **{name: [field or None for field in column] for name, column in given},
            pos=pos,
            form_key=[key_of(token.form) for token in tokens],
            lemma_key=list(map(key_of, map(lemma_of, tokens, are_words, strict=True))),
        )
        self._draft.has_pos = any(pos)
        lemmatised = np.diff(postings.starts) @ [bool(token.lemma) for token in tokens]
        self._draft.details["has_lemmas"] = bool(lemmatised > _MOST * postings.starts[-1])


def _storable(text: str) -> str:
    """JSON can spell NUL and half of a surrogate pair, which PostgreSQL cannot hold."""
    return text.replace("\0", " ").encode(errors="replace").decode()
