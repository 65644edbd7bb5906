"""Accept motifs as files, names or objects."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from motifsmith.api.inputs import Reader
from motifsmith.core.alphabet import DNA, IUPAC, RNA, Alphabet
from motifsmith.core.errors import DataError
from motifsmith.core.motif import Motif
from motifsmith.core.result import Result
from motifsmith.formats.files import PathName, display_name
from motifsmith.formats.jaspar_core import jaspar_core
from motifsmith.formats.meme import parse_meme
from motifsmith.formats.results import parse_results
from motifsmith.models.matrix import Matrix

# A file, a folder of results, `jaspar`, an IUPAC word, a motif or a result, or a list of these.
MotifsLike: TypeAlias = PathName | Motif | Result | Iterable[Any]


def read_motifs(
    given: MotifsLike, *, alphabet: Alphabet | None = None, reader: Reader | None = None, role: str = "motifs"
) -> list[Motif]:
    """Motifs with distinct ids. `reader` keeps the checksums and notes.

    With `alphabet`, DNA and RNA motifs are relabelled to it, and any other mismatch is an error.
    """
    motifs = _read(given, alphabet, reader or Reader(), role)
    for motif in motifs:
        if alphabet and motif.alphabet.size != alphabet.size:
            raise DataError(f"motif {motif.id} is {motif.alphabet.name}, but {alphabet.name} is needed here")
    return [
        replace(motif, model=motif.model.from_dict(motif.model.to_dict(), alphabet))
        if alphabet and motif.alphabet != alphabet
        else motif
        for motif in motifs
    ]


def _read(given: MotifsLike, alphabet: Alphabet | None, reader: Reader, role: str) -> list[Motif]:
    if isinstance(given, Motif):
        return [given]
    if isinstance(given, Result):
        return given.motifs
    if isinstance(given, np.ndarray):
        return [Motif("matrix", Matrix.from_counts(given, alphabet or DNA))]
    if not isinstance(given, str | os.PathLike):
        return [motif for part in given for motif in _read(part, alphabet, reader, role)]
    if isinstance(given, str) and given.lower().partition(":")[0] == "jaspar":
        return jaspar_core(given.partition(":")[2])
    if isinstance(given, str) and set(given.upper()) <= set(IUPAC + "U") and not Path(given).exists():
        return [Motif(given, Matrix.from_word(given, RNA if "U" in given.upper() else DNA))]
    path = Path(given, "results.json") if Path(given).is_dir() else given
    data = reader.content(path, role)
    if data.startswith(b"{"):
        return parse_results(data, display_name(path)).motifs
    return parse_meme(data.decode("utf-8-sig", "replace"))
