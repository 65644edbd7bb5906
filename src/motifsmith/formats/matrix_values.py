"""What all motif readers share: turning the numbers of a matrix into a motif."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from motifsmith.core.alphabet import ALPHABETS, Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError
from motifsmith.core.motif import Motif
from motifsmith.core.stored import LARGEST
from motifsmith.models.matrix import Matrix

# Nats in one unit of a score: bits, nats, log10, and the hundredths of a bit that MEME writes.
_LOG_UNITS = (math.log(2), 1.0, math.log(10), math.log(2) / 100)
_LOG_ODDS_TOLERANCE = 0.03
_SCIENTIFIC = re.compile(r"\+?(\d++\.?\d*|\.\d+)(?:[eE]([-+]?\d{1,9}))?")


@dataclass
class MotifFile:
    """The motifs of one file, and what else it says. `notes` count what was skipped or changed."""

    name: str
    motifs: list[Motif] = field(default_factory=list)
    background: Background | None = None
    both_strands: bool | None = None
    notes: list[str] = field(default_factory=list)

    def error(self, line: int | None, complaint: str) -> DataError:
        return DataError(f"{self.name}{'' if line is None else f', line {line}'}: {complaint}")

    def set_background(self, shares: Mapping[str, float | None]) -> None:
        """Keep the letter frequencies that the file gives, if they are whole. No motif depends on them."""
        alphabet = alphabet_of("".join(shares))
        if alphabet and all(share and 1 / LARGEST < share < LARGEST for share in shares.values()):
            frequencies = np.array([shares[letter] for letter in alphabet.letters])
            self.background = Background.from_frequencies(alphabet, frequencies)

    def add(self, id: str, values: Array, alphabet: Alphabet, line: int | None, **known: object) -> None:
        """Add a motif from (width, letters) counts, probabilities or log-odds. `known` are other fields of `Motif`."""
        if np.isnan(values).any() or values.max() > LARGEST:
            raise self.error(line, f"{id} has a value that is not a finite number; correct it")
        if values.min() < 0:
            if (probabilities := _undo_logarithm(values)) is None:
                raise self.error(
                    line,
                    f"{id} has the value {values.min():g}, so it holds no counts, and its scores are not log-odds "
                    "to base 2, e or 10; give counts or probabilities",
                )
            values = probabilities
            self.notes.append("log-odds matrices turned into probabilities")
        totals = values.sum(axis=1)
        if not totals.any():
            raise self.error(line, f"{id} holds only zeros; remove it")
        if not totals.all():
            self.notes.append("motifs with an all-zero column, read as any letter")
        motif = Motif(id, Matrix.from_counts(values, alphabet), **known)  # type: ignore[arg-type]
        if totals.max() > 1.5:
            motif = replace(motif, site_count=motif.site_count or float(totals.max().round(2)), totals=totals)
        self.motifs.append(motif)


def _undo_logarithm(scores: Array) -> Array | None:
    """Probabilities from their logarithms or log-odds, if some base and background make every position sum to 1.

    >>> _undo_logarithm(np.array([[1., 0, -1, -1]])).tolist()
    [[0.5, 0.25, 0.125, 0.125]]
    """
    width, size = scores.shape
    powers = [np.exp(np.minimum(np.maximum(scores, -LARGEST) * unit, 50)) for unit in _LOG_UNITS]
    stated = [odds * weight for odds in powers for weight in (1 / size, 1)]
    # An uneven background can be fitted only with more positions than letters.
    fits = [(odds, np.linalg.lstsq(odds, np.ones(width))[0]) for odds in powers if width > size]
    fitted = [odds * shares for odds, shares in fits if shares.min() > 0 and abs(shares.sum() - 1) < 0.1]
    for candidates in (stated, fitted):
        # Relative to the contrast, since a tiny unit flattens any matrix into one that fits.
        errors = [np.abs(found.sum(axis=1) - 1).max() / max(np.ptp(found), 1e-9) for found in candidates]
        if errors and min(errors) < _LOG_ODDS_TOLERANCE:
            return candidates[int(np.argmin(errors))]
    return None


def alphabet_of(letters: str) -> Alphabet | None:
    """The alphabet that has exactly these letters, in any order."""
    return next((known for known in ALPHABETS.values() if sorted(letters.upper()) == list(known.letters)), None)


def parse_log10(text: str | None) -> float | None:
    """The logarithm of a number that may be far below the range of a float. Tools write 0 for none.

    >>> parse_log10("1e-1262"), parse_log10("100"), parse_log10("0.0e+000"), parse_log10("inf")
    (-1262.0, 2.0, None, None)
    """
    found = _SCIENTIFIC.fullmatch(text or "")
    return math.log10(float(found[1])) + int(found[2] or 0) if found and 0 < float(found[1]) < math.inf else None


def site_count(stated: float) -> float | None:
    """None for a number that cannot be one."""
    return stated if 0 < stated < LARGEST else None


def parse_number(text: str | None) -> float | None:
    """A finite number, or None for anything else."""
    try:
        number = float((text or "").replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
