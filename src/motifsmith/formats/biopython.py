"""Motifs to and from Biopython's `Bio.motifs`."""

import math
from typing import Any

import numpy as np

from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.motif import Motif
from motifsmith.formats.matrix_values import MotifFile, alphabet_of


def is_biopython(given: object) -> bool:
    """A motif or one of its matrices, told without importing Biopython."""
    kinds = {(kind.__module__, kind.__name__) for kind in type(given).__mro__}
    return bool(kinds & {("Bio.motifs", "Motif"), ("Bio.motifs.matrix", "GenericPositionMatrix")})


def from_biopython(given: Any) -> MotifFile:
    matrix, file = getattr(given, "counts", given), MotifFile("the Biopython motif")
    if matrix is None or (alphabet := alphabet_of("".join(given.alphabet))) is None:
        raise DataError("a Biopython motif needs counts over ACGT, ACGU or the 20 amino acids")
    fields = given if isinstance(given, dict) else {}  # TRANSFAC's records
    labels = [getattr(given, "matrix_id", None), fields.get("AC"), fields.get("ID"), getattr(given, "name", None)]
    id, *names = list(dict.fromkeys(str(label) for label in labels if label)) or ["motif"]
    evalue = getattr(given, "evalue", None)
    values = np.array([matrix[letter] for letter in alphabet.letters], float).T
    file.add(id, values, alphabet, None, name="".join(names[:1]), log10_evalue=math.log10(evalue) if evalue else None)
    return file


def to_biopython(motif: Motif) -> Any:
    """Biopython's JASPAR motif, since it is the kind that has both an id and a name."""
    try:
        from Bio.motifs.jaspar import Motif as JasparMotif
    except ModuleNotFoundError:
        raise UsageError("to_biopython() needs Biopython; install motifsmith[bio]") from None
    letters = motif.alphabet.letters
    counts = dict(zip(letters, motif.counts.T.round(9).tolist(), strict=True))
    described = {"tf_class": motif.factor_class, "tf_family": motif.family}
    lists = {key: value.split("::") for key, value in described.items() if value}
    return JasparMotif(motif.id, motif.name or motif.id, alphabet=letters, counts=counts, **lists)
