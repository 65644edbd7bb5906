"""Read FASTA and FASTQ, and write FASTA."""

import io
from collections.abc import Iterator

import numpy as np

from motifsmith.core.alphabet import DNA, PROTEIN, RNA, Alphabet
from motifsmith.core.arrays import offsets_of
from motifsmith.core.errors import DataError
from motifsmith.core.sequences import Sequences

IGNORED = b" \t\r\n0123456789"


def parse_sequences(data: bytes, name: str, alphabet: Alphabet | None) -> Sequences:
    """`name` is for messages. The alphabet is detected when it is None."""
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not data:
        raise DataError(f"{name} is empty; give a FASTA or FASTQ file")
    if b"\0" in data or not data.startswith((b">", b"@")):
        raise DataError(f"{name} is not FASTA or FASTQ: it starts with {data[:12]!r}")
    headers, bodies = _split_fasta(data) if data.startswith(b">") else _split_fastq(data, name)
    return assemble(headers, bodies, name, alphabet)


def assemble(headers: list[str], bodies: list[bytes], name: str, alphabet: Alphabet | None) -> Sequences:
    joined = bytearray(b"\n").join([*bodies, b""])
    if len(joined) == len(bodies):
        raise DataError(f"{name} holds no letters")
    alphabet = alphabet or detect_alphabet(joined)
    lengths = np.fromiter(map(len, bodies), np.int64, len(bodies))
    codes = np.frombuffer(joined.translate(alphabet.code_table), np.uint8)
    return Sequences(alphabet, codes, offsets_of(lengths + 1), unique_ids(headers))


def _split_fasta(data: bytes) -> tuple[list[str], list[bytes]]:
    records = [record.partition(b"\n") for record in data[1:].split(b"\n>")]
    headers = b"\n".join([record[0] for record in records]).decode(errors="replace").split("\n")
    return headers, [record[2].translate(None, IGNORED) for record in records]


def _split_fastq(data: bytes, name: str) -> tuple[list[str], list[bytes]]:
    import dnaio

    try:
        records = [(record.name, record.sequence.encode()) for record in dnaio.FastqReader(io.BytesIO(data.rstrip()))]
    except dnaio.FileFormatError as error:
        raise DataError(f"{name}: {' '.join(str(error).split())}") from None
    return [record[0] for record in records], [record[1] for record in records]


def detect_alphabet(letters: bytes | bytearray) -> Alphabet:
    """
    >>> [detect_alphabet(text).name for text in (b"ACGTNNRY", b"acguu", b"MKVLAAGIE")]
    ['dna', 'rna', 'protein']
    """
    counts = np.bincount(np.frombuffer(letters, np.uint8)[:: len(letters) // 2**18 + 1] & 0xDF, minlength=256)
    if counts[list(b"EFILPQ")].sum() > 0.05 * counts[list(b"ACDEFGHIKLMPQRSTUVWY")].sum():
        return PROTEIN
    return RNA if counts[ord("U")] > counts[ord("T")] else DNA


def unique_ids(headers: list[str]) -> list[str]:
    """The first word of each header, numbered where it is missing or was seen before.

    >>> unique_ids(["a x", "", "a", "a_2"])
    ['a', 'seq2', 'a_3', 'a_2']
    """
    ids = [(header.split(None, 1) or [f"seq{number}"])[0] for number, header in enumerate(headers, 1)]
    taken = set(ids)
    if len(taken) < len(ids):
        copies: dict[str, int] = {}
        for index, original in enumerate(ids):
            copies[original] = copies.get(original, 0) + 1
            if copies[original] > 1:
                while f"{original}_{copies[original]}" in taken:
                    copies[original] += 1
                ids[index] = f"{original}_{copies[original]}"
                taken.add(ids[index])
    return ids


def format_fasta(sequences: Sequences) -> Iterator[str]:
    return (f">{name}\n{sequences[index]}\n" for index, name in enumerate(sequences.ids))
