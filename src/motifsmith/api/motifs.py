"""Accept motifs as files, names or objects."""

import logging
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from motifsmith.api.inputs import Reader
from motifsmith.core.alphabet import DNA, IUPAC, PROTEIN, Alphabet, alphabet_named
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError
from motifsmith.core.motif import Motif
from motifsmith.core.result import Result, Source
from motifsmith.formats.biopython import from_biopython, is_biopython
from motifsmith.formats.files import InputFile, PathName
from motifsmith.formats.jaspar_core import jaspar_core
from motifsmith.formats.matrix_values import MotifFile
from motifsmith.formats.motifs import parse_motifs, with_distinct_ids, word_motif

# A file or a folder, `jaspar`, an IUPAC word, a motif, a model, a result, a (width, letters) array,
# a Biopython motif, or a list of these.
MotifsLike: TypeAlias = PathName | Motif | Result | Iterable[Any]

LARGEST_FILE = 500 * 2**20
# The file that stands for a tool's output folder.
_MAIN_FILES = ("results.json", "motifs.meme", "meme.txt", "streme.txt", "dreme.txt", "homerMotifs.all.motifs")
# Few names of missing files look like this.
_WORD = re.compile(f"[{IUPAC}U]+|[acgtunACGTUN]+")


def read_motifs(
    given: MotifsLike,
    *,
    alphabet: Alphabet | str | None = None,
    rows: str = "auto",
    reader: Reader | None = None,
    role: str = "motifs",
) -> list[Motif]:
    """Read motifs in any format, and give them distinct ids.

    Args:
        given: a file, a folder, `jaspar` or a part such as `jaspar:fungi`, an IUPAC word, objects, or a list of these.
        alphabet: DNA and RNA motifs are relabelled to it, and any other mismatch is an error.
        rows: `letters` or `positions`: what the rows of a square matrix without labels are.
        reader: keeps the checksums under `role`, and the notes. Without one, notes are logged.

    >>> read_motifs(["jaspar:Arnt", "CANNTG"])
    [Motif('MA0004.1', CACGTG), Motif('CANNTG', CANNTG)]
    """
    letters = alphabet_named(alphabet) if isinstance(alphabet, str) else alphabet
    return [motif for file in read_motif_files(given, letters, rows, reader, role) for motif in file.motifs]


def read_motif_files(
    given: MotifsLike,
    alphabet: Alphabet | None = None,
    rows: str = "auto",
    reader: Reader | None = None,
    role: str = "motifs",
) -> list[MotifFile]:
    """As `read_motifs`, but with each input's motifs apart."""
    files = _read(given, alphabet, rows, [] if reader is None else reader.sources, role)
    motifs = [motif for file in files for motif in (relabel(file.motifs, alphabet) if alphabet else file.motifs)]
    notes = [note for file in files for note in file.notes]
    if repeats := len(motifs) - len({motif.id for motif in motifs}):
        motifs = with_distinct_ids(motifs)
        notes.append(f"repeated motif ids, given a suffix such as _2: {repeats}")
    if reader is not None:
        reader.notes.extend(notes)
    else:
        log_notes(notes)
    remaining = iter(motifs)
    return [replace(file, motifs=list(islice(remaining, len(file.motifs)))) for file in files]


def log_notes(notes: Sequence[str]) -> None:
    if notes:
        logging.getLogger("motifsmith").warning("note: %s", "; ".join(notes))


def join_files(files: Sequence[MotifFile]) -> tuple[list[Motif], Background, bool]:
    """All the motifs in one alphabet, with the background and strands of the first file that gives them."""
    motifs = [motif for file in files for motif in file.motifs]
    backgrounds = [file.background for file in files if file.background]
    alphabet = motifs[0].alphabet if motifs else backgrounds[0].alphabet if backgrounds else DNA
    fitting = (replace(found, alphabet=alphabet) for found in backgrounds if found.alphabet.size == alphabet.size)
    strands = (file.both_strands for file in files if file.both_strands is not None)
    return relabel(motifs, alphabet), next(fitting, Background.uniform(alphabet)), next(strands, alphabet == DNA)


def read_known(known: MotifsLike | None, alphabet: Alphabet, reader: Reader) -> tuple[list[Motif], str]:
    """Resolve a `--known` option to its motifs, and to a label for the record of the run."""
    if isinstance(known, str) and known == "auto":
        known = "jaspar" if alphabet == DNA else None
    if known is None or (isinstance(known, str) and known.lower() == "none"):
        return [], "none"
    label = os.fspath(known) if isinstance(known, str | os.PathLike) else "motifs in memory"
    return read_motifs(known, alphabet=alphabet, reader=reader, role="known"), label


def relabel(motifs: Sequence[Motif], alphabet: Alphabet) -> list[Motif]:
    """The motifs in this alphabet. DNA and RNA stand for each other."""
    relabelled = []
    for motif in motifs:
        if (own := motif.model.alphabet) is not alphabet and own != alphabet:
            if own.size != alphabet.size:
                raise DataError(
                    f"motif {motif.id} is {own.name}, but the rest of the input is {alphabet.name}; give one alphabet"
                )
            motif = replace(motif, model=motif.model.from_dict(motif.model.to_dict(), alphabet))
        relabelled.append(motif)
    return relabelled


def _read(given: Any, alphabet: Alphabet | None, rows: str, sources: list[Source], role: str) -> list[MotifFile]:
    if isinstance(given, str | os.PathLike):
        if isinstance(given, str) and (named := _named(given, alphabet)) is not None:
            return [MotifFile(given, named)]
        return [_read_file(path, rows, sources, role) for path in _paths(given)]
    if isinstance(given, Motif):
        return [MotifFile("memory", [given])]
    if isinstance(given, Result):
        return [MotifFile("result", given.motifs, given.background, given.both_strands)]
    if is_biopython(given):
        return [from_biopython(given)]
    if hasattr(given, "find_hits"):
        return [MotifFile("memory", [Motif(given.alphabet.consensus(given.probabilities), given)])]
    if hasattr(given, "motifs"):  # a simulation, say
        return [MotifFile("memory", list(given.motifs))]
    if hasattr(given, "to_csv"):  # a data frame's labels say which way it lies
        return [parse_motifs(given.to_csv(), "matrix", rows)]
    if isinstance(given, np.ndarray):
        return [_from_array(given.T if rows == "letters" else given)]
    if not isinstance(given, Iterable) or isinstance(given, bytes):
        raise TypeError(f"cannot read motifs from {type(given).__name__}")
    parts = list(given)
    if parts and all(isinstance(part, Motif) for part in parts):
        return [MotifFile("memory", parts)]
    return [file for part in parts for file in _read(part, alphabet, rows, sources, role)]


def _named(given: str, alphabet: Alphabet | None) -> list[Motif] | None:
    """`jaspar`, or a word that is not the name of a file."""
    name, _, selection = given.partition(":")
    if name.lower() == "jaspar":
        return jaspar_core(selection)
    is_word = given.isalpha() and given.isupper() if alphabet == PROTEIN else _WORD.fullmatch(given)
    return [word_motif(given, alphabet)] if is_word and not Path(given).exists() else None


def _paths(given: PathName) -> Sequence[PathName]:
    """A folder stands for its main file, or else for all its files."""
    if not os.fspath(given) or not Path(given).is_dir():
        return [given]
    files = sorted(path for path in Path(given).iterdir() if path.is_file() and not path.name.startswith("."))
    if not files:
        raise DataError(f"the folder {given} holds no motif file")
    return [Path(given, name) for name in _MAIN_FILES if Path(given, name) in files][:1] or files


def _read_file(path: PathName, rows: str, sources: list[Source], role: str) -> MotifFile:
    file, data = InputFile(path), bytearray()
    for _, block in file.text_blocks():
        data += block
        if len(data) > LARGEST_FILE:
            raise DataError(f"{file.name} is over {LARGEST_FILE >> 20} MB, the limit for a motif file")
    sources.append(Source(role, file.name, file.checksum.hexdigest()))
    return parse_motifs(data.decode(errors="replace"), file.name, rows)


def _from_array(values: Any) -> MotifFile:
    if values.ndim != 2 or not len(values) or values.shape[1] not in (DNA.size, PROTEIN.size):
        raise DataError(f"a motif array must be (width, 4) or (width, 20), not {values.shape}; transpose it")
    file = MotifFile("the array")
    file.add("matrix", values.astype(float), DNA if values.shape[1] == DNA.size else PROTEIN, None)
    return file
