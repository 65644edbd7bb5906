"""Alphabets, and the byte codes of their letters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import UsageError

# Indexed by a bit set of A=1, C=2, G=4, T=8.
IUPAC = "NACMGRSVTWYHKDBN"


@dataclass(frozen=True)
class Alphabet:
    """Letter i has code i, and anything else has the code `size`, called unknown.

    The complement of a nucleotide's code c is 3 - c.
    """

    name: str
    letters: str

    @property
    def size(self) -> int:
        return len(self.letters)

    @property
    def nucleic(self) -> bool:
        return self.size == 4

    @property
    def wildcard(self) -> str:
        return "N" if self.nucleic else "X"

    @cached_property
    def code_table(self) -> bytes:
        """The code of each byte value, for `bytes.translate`. Case is ignored, and U is T."""
        codes = {letter: code for code, letter in enumerate(self.letters)}
        if self.nucleic:
            codes |= {"T": 3, "U": 3}
        return bytes(codes.get(chr(byte).upper(), self.size) if byte < 128 else self.size for byte in range(256))

    def encode(self, text: str) -> Array:
        """
        >>> DNA.encode("acguN").tolist()
        [0, 1, 2, 3, 4]
        """
        return np.frombuffer(bytearray(text, "ascii", "replace").translate(self.code_table), np.uint8)

    def decode(self, codes: Array) -> str:
        return np.frombuffer((self.letters + self.wildcard).encode(), np.uint8)[codes].tobytes().decode()

    def consensus(self, probabilities: Array) -> str:
        """One symbol for each row of a (width, size) matrix: IUPAC codes, or X for a mixed amino acid.

        >>> DNA.consensus(np.array([[.9, .1, 0, 0], [.5, 0, .5, 0], [.3, .2, .3, .2]]))
        'ARN'
        """
        if not self.nucleic:
            return self.decode(np.where(probabilities.max(axis=1) >= 0.4, probabilities.argmax(axis=1), self.size))
        # The nearest even split over one, two or four letters.
        bit_sets = np.array([1, 2, 4, 8, 3, 5, 6, 9, 10, 12, 15])
        members = (bit_sets[:, None] >> np.arange(4)) & 1
        ideal = members / members.sum(axis=1, keepdims=True)
        nearest = ((probabilities[:, None] - ideal) ** 2).sum(axis=2).argmin(axis=1)
        return "".join(IUPAC[bits] for bits in bit_sets[nearest]).replace("T", self.letters[3])


DNA = Alphabet("dna", "ACGT")
RNA = Alphabet("rna", "ACGU")
PROTEIN = Alphabet("protein", "ACDEFGHIKLMNPQRSTVWY")
ALPHABETS = {alphabet.name: alphabet for alphabet in (DNA, RNA, PROTEIN)}


def alphabet_named(name: str) -> Alphabet:
    if name.lower() not in ALPHABETS:
        raise UsageError(f"unknown alphabet {name!r}; choose dna, rna or protein")
    return ALPHABETS[name.lower()]


def searches_both_strands(alphabet: Alphabet, strand: str) -> bool:
    """Resolve a strand option: `auto`, `both` or `given`."""
    if strand not in ("auto", "both", "given"):
        raise UsageError(f"unknown strand {strand!r}; choose both or given")
    if strand == "both" and not alphabet.nucleic:
        raise UsageError("proteins have one strand; leave out --strand both")
    return strand == "both" or (strand == "auto" and alphabet == DNA)
