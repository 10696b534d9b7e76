"""Numbers the distinct strings in a text, without making a Python object for each occurrence."""

import secrets
from collections.abc import Sequence

import numpy as np

from lexstore.base.arrays import Array, starts_of
from lexstore.kernels import compiled

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)


class Numbering:
    """Gives each string a number in order of first appearance. `texts` holds them by number."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._seed = np.uint64(secrets.randbits(64))  # so that no file can force collisions
        # An open hash table. A slot holds a string's first 8 bytes, and its length and number.
        self._slots = np.zeros((1, 2), np.uint64)
        # Each string's later bytes, 8 to an item, and where they start.
        self._tails = np.zeros(0, np.uint64)
        self._tail_starts = np.zeros(1, np.int64)

    def of_texts(self, texts: Sequence[str]) -> Array:
        return self.of_spans(*_packed(texts))

    def of_plain_texts(self, texts: Sequence[str]) -> Array:
        """Faster than `of_texts`, but raises ValueError if a text holds NUL."""
        data, bounds = "\0".join(texts).encode(), np.empty((2, len(texts) + 1), np.uint64)
        if compiled(_split)(np.frombuffer(data, np.uint8), bounds[0], bounds[1]) != len(texts):
            raise ValueError("a text holds the separator")
        return self.of_spans(data, bounds[0, :-1], bounds[1, :-1])

    def of_spans(self, data: bytes, starts: Array, ends: Array) -> Array:
        """The number of each `data[start:end]`, which must be UTF-8."""
        known = len(self.texts)
        if 1.5 * (known + len(starts)) >= len(self._slots):
            size = 1 << (3 * (known + len(starts))).bit_length()
            self._slots = np.zeros((size, 2), np.uint64)
            self._tail_starts = np.zeros(size, np.int64)
            self._number(*_packed(self.texts), 0)
        numbers, firsts = self._number(data, starts, ends, known)
        spans = zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
        self.texts += [data[start:end].decode() for start, end in spans]
        return numbers

    def _number(self, data: bytes, starts: Array, ends: Array, known: int) -> tuple[Array, Array]:
        needed = self._tail_starts[known] + len(data) // 8 + 1
        if needed > len(self._tails):
            self._tails = np.concatenate((self._tails, np.zeros(needed, np.uint64)))
        # Item i of this view is the 8 bytes from position i.
        octets = np.ndarray(len(data) + 2, "<u8", data + bytes(9), strides=(1,))
        numbers, firsts = np.empty(len(starts), np.int32), np.empty(len(starts), np.int64)
        table = (self._slots, self._tails, self._tail_starts, self._seed, known)
        starts, ends = starts.astype(np.uint64, copy=False), ends.astype(np.uint64, copy=False)
        added = compiled(_look_up)(octets, starts, ends, *table, numbers, firsts)
        return numbers, firsts[:added]


class GrowingArray:
    """A value for each number so far, extended in time proportional to what is added."""

    def __init__(self, kind: type[np.generic], *first: int) -> None:
        self.values = self._room = np.array(first, kind)

    def extend(self, more: Array | list[bool]) -> None:
        start, stop = len(self.values), len(self.values) + len(more)
        if stop > len(self._room):
            self._room = np.resize(self._room, 2 * stop)
        self._room[start:stop] = more
        self.values = self._room[:stop]

    def count(self, numbers: Array) -> None:
        """Add one at each of these places, from zero where it is new."""
        self.extend(np.zeros(max(numbers.max(initial=-1) + 1 - len(self.values), 0), np.int64))
        np.add.at(self.values, numbers, 1)


def _packed(texts: Sequence[str]) -> tuple[bytes, Array, Array]:
    encoded = list(map(str.encode, texts))
    bounds = starts_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    return b"".join(encoded), bounds[:-1], bounds[1:]


def _split(codes: Array, starts: Array, ends: Array) -> int:
    """Fill in the spans between zeros, as far as there is room. Returns how many there are."""
    count, last = np.uint64(0), np.uint64(len(ends) - 1)
    for position in range(len(codes)):  # with no branch to mispredict
        ends[min(count, last)] = position
        count += np.uint64(codes[position] == 0)
    ends[min(count, last)], starts[0] = len(codes), 0
    for span in range(1, len(starts)):
        starts[span] = ends[span - 1] + np.uint64(1)
    return int(count) + 1


def _octet(octets: Array, position: np.uint64, end: np.uint64) -> np.uint64:
    size = end - position
    return octets[position] & _FIRST_BYTES[size if size < 8 else np.uint64(8)]  # type: ignore[no-any-return]


def _look_up(
    octets: Array,
    starts: Array,
    ends: Array,
    slots: Array,
    tails: Array,
    tail_starts: Array,
    seed: np.uint64,
    known: int,
    numbers: Array,
    firsts: Array,
) -> int:
    """Fill `numbers`, and `firsts` with the spans that were new. Returns how many were."""
    one, eight, half = np.uint64(1), np.uint64(8), np.uint64(32)
    last_slot = np.uint64(len(slots) - 1)
    count = known
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        head = _octet(octets, start, end)
        mixed = (head ^ seed) * _MIXER
        # The tail is copied to where it would be kept, and stays only if the string is new.
        tail, tail_size, position = tail_starts[count], 0, start + eight
        while position < end:
            tails[tail + tail_size] = octet = _octet(octets, position, end)
            mixed = (mixed ^ (mixed >> half) ^ octet) * _MIXER
            tail_size += 1
            position += eight
        slot = ((mixed ^ (mixed >> half)) * _MIXER >> half) & last_slot
        length = end - start + one
        while True:
            label = slots[slot, 1]
            number = np.int64(np.uint32(label))
            if slots[slot, 0] == head and label >> half == length:
                same = 0
                while same < tail_size and tails[tail_starts[number] + same] == tails[tail + same]:
                    same += 1
                if same == tail_size:
                    break
            elif label == 0:
                number = np.int64(count)
                slots[slot, 0], slots[slot, 1] = head, length << half | np.uint64(count)
                firsts[count - known] = span
                count += 1
                tail_starts[count] = tail + tail_size
                break
            slot = (slot + one) & last_slot
        numbers[span] = number
    return count - known
