"""Read sequences from any text that holds them, and write FASTA."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from motifsmith.core.alphabet import DNA, PROTEIN, RNA, Alphabet
from motifsmith.core.errors import DataError
from motifsmith.core.sequences import Origins, Sequences
from motifsmith.formats.fasta import START, Chunk, fasta_chunks, fastq_chunks, is_fasta
from motifsmith.formats.files import BLOCK_BYTES, TextBlocks, as_text_blocks, peek_text

MOST_LETTERS, MOST_SEQUENCES = 2_000_000_000, 100_000_000
ENOUGH_TO_TELL = 50  # letters; fewer may look like any alphabet


def parse_sequences(data: bytes, name: str, alphabet: Alphabet | None) -> Sequences:
    """`name` is for messages. The alphabet is detected when it is None."""
    return Collector(name, alphabet).collect(sequence_chunks(*peek_text(as_text_blocks(data), name), name, []))


def assemble(headers: list[str], bodies: list[bytes], name: str, alphabet: Alphabet | None) -> Sequences:
    return Collector(name, alphabet).collect([named_chunk(headers, bodies)])


def named_chunk(headers: Iterable[str] | None, bodies: Iterable[bytes]) -> Chunk:
    names = None if headers is None else [(header.split(None, 1) or [""])[0].encode() for header in headers]
    return Chunk(START.join([b"", *bodies]), names)


def sequence_chunks(start: bytes, blocks: TextBlocks, name: str, notes: list[str]) -> Iterator[Chunk]:
    """`start` is the start of the text, which tells its format."""
    if is_fasta(start):
        return fasta_chunks(blocks, name)
    if start.startswith(b"@"):
        return fastq_chunks(blocks, name)
    from motifsmith.formats.plain_sequences import plain_chunks

    return plain_chunks(start, blocks, name, notes)


def code_table(alphabet: Alphabet, mask_lowercase: bool) -> bytes:
    return alphabet.code_table[: ord("a") if mask_lowercase else 256].ljust(256, bytes([alphabet.size]))


def check_size(name: str, letters: float, sequences: float) -> None:
    for count, most, what in ((letters, MOST_LETTERS, "letters"), (sequences, MOST_SEQUENCES, "sequences")):
        if count > most:
            raise DataError(f"{name} holds more than {most:,} {what}, the limit; take a part with --top")


@dataclass
class Collector:
    """Gathers chunks into `Sequences`, at little more than a byte a letter.

    Attributes:
        alphabet: detected when None, and checked against the letters otherwise.
        mask_lowercase: read lower case as unknown.
        notes: told what was changed.
    """

    name: str
    alphabet: Alphabet | None
    mask_lowercase: bool = False
    notes: list[str] = field(default_factory=list)

    def collect(self, chunks: Iterable[Chunk], origins: Origins | None = None) -> Sequences:
        return next(self.batches(chunks, None, origins))

    def batches(
        self, chunks: Iterable[Chunk], batch_letters: int | None, origins: Origins | None = None
    ) -> Iterator[Sequences]:
        """Whole records, a batch whenever there are `batch_letters`. Ids are unique over all batches."""
        batch, earlier, taken = _Batch(), 0, set[str]()
        for letters, names in chunks:
            cut = letters.find(START) if batch_letters and len(batch.letters) >= batch_letters else -1
            if cut >= 0:
                batch.add(letters[:cut], [])
                yield self._finish(batch, Ids(batch.names, batch.count, earlier).apart_from(taken), origins)
                earlier, batch, letters = earlier + batch.count, _Batch(), letters[cut:]
            batch.add(letters, names)
            check_size(self.name, len(batch.letters) - batch.count, batch.count)
        if not earlier and len(batch.letters) <= batch.count:
            raise DataError(f"{self.name} holds no letters; check the step that wrote it")
        ids = Ids(batch.names, batch.count, earlier)
        yield self._finish(batch, ids.apart_from(taken) if earlier else ids, origins)

    def _finish(self, batch: "_Batch", ids: Sequence[str], origins: Origins | None) -> Sequences:
        letters = batch.letters
        letters += START
        if not letters.startswith(START):
            raise DataError(f"{self.name} has letters before its first header; add a line that starts with >")
        self.alphabet = _checked_alphabet(letters, self.name, self.alphabet)
        table = code_table(self.alphabet, self.mask_lowercase)
        offsets, found, lowercase = np.empty(batch.count + 1, np.int64), 0, 0
        for first in range(0, len(letters), BLOCK_BYTES):
            block = letters[first : first + BLOCK_BYTES]
            starts = np.flatnonzero(np.frombuffer(block, np.uint8) == START[0])
            offsets[found : found + len(starts)] = first + starts
            found += len(starts)
            if self.mask_lowercase:
                lowercase += int(np.count_nonzero(np.frombuffer(block, np.uint8) >= ord("a")))
            letters[first : first + BLOCK_BYTES] = block.translate(table)
        counts = ((batch.renamed(), "missing or repeated ids numbered"), (lowercase, "lower-case letters masked"))
        self.notes += [f"{self.name}: {count:,} {what}" for count, what in counts if count]
        # Dropping the first marker turns each of the others into the end of the sequence before it.
        return Sequences(self.alphabet, np.frombuffer(letters, np.uint8, offset=1), offsets, ids, origins)


class _Batch:
    def __init__(self) -> None:
        self.letters, self.names, self._hashes, self.count = bytearray(), bytearray(), bytearray(), 0

    def add(self, letters: bytes, names: list[bytes] | None) -> None:
        self.letters += letters
        self.count += letters.count(START) if names is None else len(names)
        if names:
            self.names += b"\n".join([*names, b""])
            self._hashes += np.fromiter(map(hash, names), np.int64, len(names)).data

    def renamed(self) -> int:
        """How many names are empty or repeat an earlier one."""
        hashes = np.frombuffer(self._hashes, np.int64)
        hashes.sort()
        return int(np.count_nonzero(hashes[1:] == hashes[:-1])) + (hash(b"") in hashes)


class Ids(Sequence[str]):
    """Unique ids that are made when they are first asked for: a string costs more than a short read.

    `names` has a line for each record, or is empty. `earlier` records came before the first.
    """

    def __init__(self, names: bytes | bytearray, length: int, earlier: int = 0) -> None:
        self._names, self._numbers = names, range(earlier + 1, earlier + length + 1)

    @cached_property
    def _listed(self) -> list[str]:
        return self._unique(set())

    def _unique(self, taken: set[str]) -> list[str]:
        return _told_apart(self._names.decode(errors="replace").split("\n")[:-1], self._numbers, taken)

    def apart_from(self, taken: set[str]) -> Sequence[str]:
        """The ids, made to differ from `taken`, which then holds them too."""
        return self._unique(taken) if self._names else self

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        if self._names:
            return self._listed[index]
        numbers = self._numbers[index]
        return [f"seq{number}" for number in numbers] if isinstance(numbers, range) else f"seq{numbers}"

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed) if self._names else (f"seq{number}" for number in self._numbers)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


def unique_ids(headers: list[str]) -> list[str]:
    """The first word of each header, numbered where it is missing or was seen before.

    >>> unique_ids(["a x", "", "a", "a_2"])
    ['a', 'seq2', 'a_3', 'a_2']
    """
    words = [(header.split(None, 1) or [""])[0] for header in headers]
    return _told_apart(words, range(1, len(words) + 1), set())


def _told_apart(words: list[str], numbers: range, taken: set[str]) -> list[str]:
    ids = [word or f"seq{number}" for word, number in zip(words, numbers, strict=True)]
    copies, before = dict.fromkeys(taken.intersection(ids), 1), len(taken)
    taken.update(ids)
    if len(taken) < before + len(ids):
        for index, original in enumerate(ids):
            copies[original] = copies.get(original, 0) + 1
            if copies[original] > 1:
                while f"{original}_{copies[original]}" in taken:
                    copies[original] += 1
                ids[index] = f"{original}_{copies[original]}"
                taken.add(ids[index])
    return ids


def _letter_counts(letters: bytes | bytearray) -> dict[str, int]:
    """Of each letter in either case, in pieces from all over the text."""
    step = max(len(letters) // 64, 4096)
    sample = b"".join([letters[first : first + 4096] for first in range(0, len(letters), step)])
    counts = np.bincount(np.frombuffer(sample.upper(), np.uint8), minlength=256)
    return {chr(byte): int(counts[byte]) for byte in range(ord("A"), ord("Z") + 1)}


def _share(counts: dict[str, int], letters: str) -> float:
    """Among the letters that are not wildcards."""
    return sum(counts[letter] for letter in letters) / max(sum(counts.values()) - counts["N"] - counts["X"], 1)


def detect_alphabet(letters: bytes | bytearray) -> Alphabet:
    """
    >>> [detect_alphabet(text).name for text in (b"ACGTNNRY", b"acguu", b"MKVLAAGIE", b"RSRSRSKDGGRG")]
    ['dna', 'rna', 'protein', 'protein']
    """
    counts = _letter_counts(letters)
    if _share(counts, "EFILPQ") > 0.05 or _share(counts, "DHKMRSVWY") > 0.5:
        return PROTEIN
    return RNA if counts["U"] > counts["T"] else DNA


def _checked_alphabet(letters: bytes | bytearray, name: str, expected: Alphabet | None) -> Alphabet:
    counts, alphabet = _letter_counts(letters), expected or detect_alphabet(letters)
    enough = sum(counts.values()) - counts["N"] - counts["X"] >= ENOUGH_TO_TELL
    if alphabet.nucleic and (share := _share(counts, "EFILPQ")) > (0.05 if enough else 0.2):
        complaint = f"looks like protein ({share:.0%} of its letters are E, F, I, L, P or Q)"
    elif not alphabet.nucleic and enough and _share(counts, "ACGTU") > 0.98:
        complaint = "looks like DNA or RNA"
    elif not alphabet.nucleic and _share(counts, "BJOUZ") > (0.05 if enough else 0.15):
        raise DataError(f"{name} is not DNA, RNA or protein: it is rich in B, J, O, U and Z; give a sequence file")
    else:
        return alphabet
    raise DataError(f"{name} {complaint}, but {alphabet.name} is expected; check the file and --alphabet")


def first_records(chunks: Iterable[Chunk], count: int) -> Iterator[Chunk]:
    """The chunks up to the end of this many records."""
    for letters, names in chunks:
        records = letters.count(START)
        if records > count:
            yield Chunk(START.join(letters.split(START, count + 1)[:-1]), names and names[:count])
            return
        count -= records
        yield Chunk(letters, names)


def format_fasta(sequences: Sequences) -> Iterator[str]:
    return (f">{name}\n{sequences[index]}\n" for index, name in enumerate(sequences.ids))
