"""The one wrapper over `transformers`. Import it only where new text is to be encoded."""

import json
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from scipy.sparse import csr_array

from lexstore.base import progress
from lexstore.base.arrays import Array, Ragged
from lexstore.errors import BadFile

from . import int8
from .readings import NO_SPANS, Readings, Spans

_PIECES_A_BATCH, _PIECES_A_BATCH_ON_A_GPU = 640, 16_384
_TEXTS_AT_ONCE = 20_000
_CHARACTERS_A_PIECE = 30  # at most, so that a huge text is cut before it is tokenised
_CHARACTERS_FOR_A_TEXT = 12  # what its first and last marks cost
_TOP_LAYERS = 4
_KNOWN_MODULES = ("Transformer", "Pooling", "Normalize")
_SAMPLE = (
    "bank, depository: a financial institution that accepts deposits and lends money (company)",
    'In 1998, Dr. Li said: "We didn\'t expect the river to rise by 12%, but it did!" Why not?',
    "She quickly ran home and played the violin while her three small children slept upstairs.",
    "cell",
)


class Network:
    """A folder's safetensors weights and tokeniser. None of the folder's own code is run."""

    def __init__(self, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._takes_first_piece = _takes_first_piece(folder)
        safely = {"local_files_only": True, "trust_remote_code": False}
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, **safely)
            self._model: Any = transformers.AutoModel.from_pretrained(
                folder, use_safetensors=True, dtype=torch.float32, **safely
            )
            self._device = torch.accelerator.current_accelerator(check_available=True)
            self._model.eval().to(self._device)
            stated = _settings(folder / "sentence_bert_config.json").get("max_seq_length")
            self.most_pieces: int = min(stated or self._tokenizer.model_max_length, 512)
            self.dimensions: int = self._model.config.hidden_size
            self._lock = threading.Lock()  # a tokeniser serves one thread at a time
            if self._device is None and int8.is_faster():
                int8.quantise(self._model, lambda: self.read(_SAMPLE))
            self.read(_SAMPLE)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            cause = str(error).partition("\n")[0]
            raise BadFile(folder, f"is no text encoder that lexstore can run: {cause}") from None

    @staticmethod
    def cost(texts: Sequence[str]) -> int:
        """About how long some texts take, in the units by which `read` advances."""
        return sum(map(len, texts)) + _CHARACTERS_FOR_A_TEXT * len(texts)

    def read(
        self, texts: Sequence[str], spans: Spans = NO_SPANS, advance: progress.Advance | None = None
    ) -> Readings:
        """A text is cut at `most_pieces` word pieces, and a span past that gets zeros."""
        if advance is None:
            with progress.estimated("Encoding", self.cost(texts)) as advance:
                return self.read(texts, spans, advance)
        readings = Readings(
            pooled=np.zeros((len(texts), self.dimensions), np.float32),
            spans=np.zeros((len(spans.texts), self.dimensions), np.float32),
        )
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            block = texts[first : first + _TEXTS_AT_ONCE]
            pieces, offsets = self._tokenised(block)
            inside = np.flatnonzero((spans.texts >= first) & (spans.texts < first + len(block)))
            spans_of = Ragged.grouped(spans.texts[inside] - first, inside, len(block))
            for batch in self._batches(np.diff(pieces.starts)):
                ids, is_piece = _padded(pieces.take(batch), self._tokenizer.pad_token_id)
                readings.pooled[first + batch], deep = self._run(ids, is_piece)
                bounds, own = np.zeros((*ids.shape, 2), np.int64), spans_of.take(batch)
                bounds[is_piece] = offsets[pieces.positions(batch).values]
                means = _means(
                    bounds, own.owners(), spans.starts[own.values], spans.ends[own.values]
                )
                readings.spans[own.values] = means @ deep.reshape(ids.size, -1)
                advance(self.cost([block[each] for each in batch]))
        return readings

    def _tokenised(self, texts: Sequence[str]) -> tuple[Ragged, Array]:
        """Each text's pieces, and for each piece its first character and the one after its last."""
        with self._lock:
            encoded = self._tokenizer(
                [text[: self.most_pieces * _CHARACTERS_A_PIECE] for text in texts],
                truncation=True,
                max_length=self.most_pieces,
                return_offsets_mapping=True,
                return_attention_mask=False,
                return_token_type_ids=False,
            )
        offsets = [pair for each in encoded["offset_mapping"] for pair in each]
        return Ragged.of(encoded["input_ids"], np.int64), np.array(offsets).reshape(-1, 2)

    def _batches(self, lengths: Array) -> Iterator[Array]:
        """Texts of like length go together, the longest first, so that little is padding."""
        most = _PIECES_A_BATCH_ON_A_GPU if self._device else _PIECES_A_BATCH
        order = np.argsort(-lengths, stable=True)
        while len(order):
            size = max(most // max(lengths[order[0]], 1), 1)
            yield order[:size]
            order = order[size:]

    def _run(self, ids: Array, is_piece: Array) -> tuple[Array, Array]:
        mask = torch.as_tensor(is_piece, device=self._device)
        with torch.inference_mode():
            output = self._model(
                input_ids=torch.as_tensor(ids, device=self._device),
                attention_mask=mask.long(),
                output_hidden_states=True,
            )
            last = output.last_hidden_state
            pooled = last[:, 0] if self._takes_first_piece else (last * mask[..., None]).sum(1)
            pooled = torch.nn.functional.normalize(pooled, dim=1)
            deep = torch.stack(output.hidden_states[-_TOP_LAYERS:]).mean(0)
        return pooled.cpu().numpy(), deep.cpu().numpy()


def _padded(pieces: Ragged, padding: int) -> tuple[Array, Array]:
    lengths = np.diff(pieces.starts)
    is_piece = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(is_piece.shape, padding)
    ids[is_piece] = pieces.values
    return ids, is_piece


def _means(bounds: Array, rows: Array, starts: Array, ends: Array) -> csr_array:
    """The matrix that averages a batch's pieces over each span of one of its rows."""
    overlaps = (bounds[rows, :, 0] < ends[:, None]) & (bounds[rows, :, 1] > starts[:, None])
    span, piece = np.nonzero(overlaps)
    shares = (1 / overlaps.sum(1)[span]).astype(np.float32)
    width = bounds.shape[1]
    return csr_array((shares, (span, rows[span] * width + piece)), (len(rows), len(bounds) * width))


def _takes_first_piece(folder: Path) -> bool:
    """Whether the authors pool a text by its first piece. Else it is the mean of them all."""
    for module in _settings(folder / "modules.json"):
        if (kind := module["type"].rpartition(".")[2]) not in _KNOWN_MODULES:
            raise BadFile(folder, f"has a {kind} layer, which lexstore cannot run")
    pooling = _settings(folder / "1_Pooling/config.json")
    return bool(pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls")


def _settings(file: Path) -> Any:
    return json.loads(file.read_bytes()) if file.exists() else {}
