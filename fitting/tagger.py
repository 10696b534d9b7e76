"""Trains the English tagger, and writes tagger.npz. It needs PyTorch, and takes some minutes.

python fitting/tagger.py SEMCOR EWT_TRAIN EWT_DEV

It learns from SemCor, the English Web Treebank and WordNet's examples. Every twentieth SemCor text
and the treebank's development part are held out, and their accuracy is printed.
"""

import random
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

import lexstore
import tagged
from lexstore.wordnet.lexicon import Lexicon
from lexstore.wsd import tagger

EPOCHS, BATCH_TOKENS, RATE = 8, 1200, 0.004
WORD_WIDTH, SPELLING_WIDTH, STATE_WIDTH, HIDDEN_WIDTH = 40, 24, 96, 96
LEAST_COUNT = 4  # of a word with a vector of its own
NO_CLASS = -100
# How people also write, and how often a sentence is shown so.
CASINGS = {str: 0.87, str.lower: 0.09, str.capitalize: 0.03, str.upper: 0.01}
WITHOUT_FULL_STOP, AS_FRAGMENT, WITHOUT_COUNTS, WITHOUT_LEXICON = 0.15, 0.04, 0.1, 0.04


class Example(NamedTuple):
    words: np.ndarray
    spellings: np.ndarray
    lexicon: np.ndarray
    classes: np.ndarray


class Network(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        width = WORD_WIDTH + SPELLING_WIDTH + tagger.LEXICON_WIDTH
        self.words = nn.Embedding(words + 1, WORD_WIDTH)
        self.spellings = nn.Embedding(tagger.SPELLING_ROWS, SPELLING_WIDTH)
        for table in (self.words, self.spellings):
            nn.init.normal_(table.weight, std=0.05)
        self.lstm = nn.LSTM(width, STATE_WIDTH, bidirectional=True, batch_first=True)
        self.hidden = nn.Linear(width + 2 * STATE_WIDTH, HIDDEN_WIDTH)
        self.output = nn.Linear(HIDDEN_WIDTH, len(tagger.CLASSES))
        self.dropout = nn.Dropout(0.25)

    def forward(self, words, spellings, lexicon):
        learnt = torch.cat([self.words(words), self.spellings(spellings).sum(2)], 2)
        inputs = torch.cat([self.dropout(learnt), lexicon], 2)
        states = self.dropout(self.lstm(inputs)[0])
        return self.output(self.hidden(torch.cat([inputs, states], 2)).relu())

    def arrays(self) -> dict[str, np.ndarray]:
        """As `Tagger` takes them, with the cell's input before the three gates."""
        own = {name: value.detach().numpy() for name, value in self.named_parameters()}
        order = np.arange(4 * STATE_WIDTH).reshape(4, -1)[[2, 0, 1, 3]].ravel()
        arrays = {name: own[f"{name}.weight"] for name in ("words", "spellings")}
        for name in ("hidden", "output"):
            arrays |= {name: own[f"{name}.weight"].T, f"{name}_bias": own[f"{name}.bias"][None]}
        for name, end in (("forward", "l0"), ("backward", "l0_reverse")):
            bias = own[f"lstm.bias_ih_{end}"] + own[f"lstm.bias_hh_{end}"]
            arrays[name] = own[f"lstm.weight_ih_{end}"][order].T
            arrays[f"{name}_state"] = own[f"lstm.weight_hh_{end}"][order].T
            arrays[f"{name}_bias"] = bias[order][None]
        return arrays


def encode(documents, lexicon, rows, draw=None):
    """With `draw`, some sentences are varied as users' texts and wordnets vary."""
    for sentences, tag_counts in documents:
        known = {}
        for forms, classes, _ in sentences:
            if draw:
                forms, classes = vary(forms, classes, draw)
            for form in forms:
                if form not in known:
                    known[form] = tagger.word_features(form, lexicon, tag_counts)
            features = [known[form] for form in forms]
            example = Example(
                np.array([rows.get(each.word, 0) for each in features]),
                np.array([each.spelling for each in features]),
                np.array([each.lexicon for each in features], np.float32),
                np.array([tagger.CLASSES.index(each) if each else NO_CLASS for each in classes]),
            )
            if (example.classes != NO_CLASS).any():
                yield example


def vary(forms, classes, draw):
    kept = slice(None)
    if draw.random() < AS_FRAGMENT:
        first = draw.randrange(len(forms))
        kept = slice(first, first + draw.randint(1, 4))
    elif forms[-1] == "." and len(forms) > 1 and draw.random() < WITHOUT_FULL_STOP:
        kept = slice(-1)
    elif forms[-1].isalpha() and draw.random() < 0.5:  # WordNet's examples are written bare
        forms, classes = [forms[0][0].upper() + forms[0][1:], *forms[1:], "."], [*classes, "."]
    (casing,) = draw.choices(list(CASINGS), list(CASINGS.values()))
    return list(map(casing, forms[kept])), classes[kept]


def batches(examples, draw):
    """Each holds sentences of one length, so that none needs padding."""
    by_length = {}
    for example in draw.sample(examples, len(examples)):
        by_length.setdefault(len(example.words), []).append(example)
    groups = [
        group[start : start + size]
        for length, group in by_length.items()
        for size in [min(max(BATCH_TOKENS // length, 1), 128)]
        for start in range(0, len(group), size)
    ]
    for group in draw.sample(groups, len(groups)):
        yield Example(*(torch.from_numpy(np.stack(each)) for each in zip(*group, strict=True)))


def with_less_knowledge(batch: Example) -> Example:
    """Hides some words' vectors, and some sentences' counts or all that the wordnet says."""
    words = batch.words * (torch.rand(batch.words.shape) > 0.1)
    lexicon, chance = batch.lexicon.clone(), torch.rand(len(words))
    lexicon[chance < WITHOUT_COUNTS, :, : len(tagger.OPEN_CLASSES) + 1] = 0
    lexicon[chance < WITHOUT_COUNTS, :, -1] = 0
    lexicon[chance < WITHOUT_LEXICON] = 0
    return batch._replace(words=words, lexicon=lexicon)


def accuracy(network: Network, examples: list[Example]) -> float:
    right = total = 0
    with torch.no_grad():
        for *inputs, classes in batches(examples, random.Random(0)):
            right += int((network.eval()(*inputs).argmax(2) == classes).sum())
            total += int((classes != NO_CLASS).sum())
    return right / total


def save(network: Network, vocabulary: list[str]) -> None:
    stored = {"vocabulary": np.frombuffer("\n".join(vocabulary).encode(), np.uint8)}
    for name, array in network.arrays().items():
        levels = 15 if name in ("words", "spellings") else 127  # few levels compress well
        scale = (abs(array).max(axis=1, keepdims=True) / levels).astype(np.float16).clip(1e-4)
        stored |= {name: (array / scale).round().clip(-127, 127).astype(np.int8)}
        stored[f"{name}_scale"] = scale
    np.savez_compressed(tagger.WEIGHTS_FILE, **stored)


def main(semcor: Path, treebank: Path, development: Path) -> None:
    store, draw = lexstore.connect(), random.Random(0)
    torch.manual_seed(0)
    lexicon = store.catalog.load(Lexicon, store.model("pwn30"), store.model("pwn30"))
    texts = list(tagged.semcor(semcor, lexicon))
    training = [text for number, text in enumerate(texts) if number % 20]
    training += [tagged.treebank(treebank, lexicon)] * 2 + [tagged.examples(lexicon)]
    forms = Counter(form for text in training for each in text.sentences for form in each.forms)
    counts = Counter()
    for form, count in forms.items():
        counts[tagger.word_features(form, lexicon, lexicon.tag_counts).word] += count
    vocabulary = sorted(word for word, count in counts.items() if count >= LEAST_COUNT and word)
    rows = {word: row for row, word in enumerate(vocabulary, 1)}
    held_out = {
        "SemCor": list(encode(texts[::20], lexicon, rows)),
        "treebank": list(encode([tagged.treebank(development, lexicon)], lexicon, rows)),
    }
    variations = [list(encode(training, lexicon, rows, draw)) for _ in range(3)]
    network = Network(len(vocabulary))
    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.02, fused=True)
    for epoch in range(EPOCHS):
        optimizer.param_groups[0]["lr"] = RATE * (1 - epoch / EPOCHS) ** 1.5
        for batch in batches(variations[epoch % len(variations)], draw):
            *inputs, classes = with_less_knowledge(batch)
            scores = network.train()(*inputs).flatten(0, 1)
            loss = nn.functional.cross_entropy(scores, classes.flatten(), reduction="sum")
            optimizer.zero_grad()
            (loss / BATCH_TOKENS).backward()
            optimizer.step()
        figures = (f"{name} {accuracy(network, each):.2%}" for name, each in held_out.items())
        print(f"pass {epoch + 1}:", *figures, flush=True)
        save(network, vocabulary)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
