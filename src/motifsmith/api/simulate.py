"""`simulate`: sequences with known sites."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from motifsmith.analysis.simulate import Planting, Simulation, simulate_sequences
from motifsmith.api.inputs import BackgroundLike, Reader
from motifsmith.api.motifs import read_motifs
from motifsmith.core.alphabet import Alphabet, alphabet_named, searches_both_strands
from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.core.errors import UsageError
from motifsmith.core.motif import Motif
from motifsmith.core.result import Result
from motifsmith.formats.bed import format_bed
from motifsmith.formats.files import PathName, write_files
from motifsmith.formats.meme import format_meme
from motifsmith.formats.sequences import format_fasta
from motifsmith.models.matrix import Matrix

# An IUPAC word, the length of a random word, a (width, letters) matrix, a motif, a motif file or a result.
Plantable = PathName | int | Array | Motif | Result


def simulate(
    motifs: Plantable | Sequence[Plantable] = (),
    *,
    output: PathName | None = None,
    count: int = 20,
    length: int = 600,
    share: float = 1.0,
    sites: int = 1,
    mismatches: int = 0,
    edits: bool = False,
    controls: int = 0,
    overlap: bool = False,
    alphabet: str = "dna",
    strand: str = "given",
    gc: float = 0.5,
    background: BackgroundLike | None = None,
    seed: int = 0,
) -> Simulation:
    """Plant motifs in `count` random sequences of `length` letters.

    Args:
        motifs: IUPAC words, lengths of random words, matrices, motifs, motif files or results.
        output: a folder for `sequences.fa`, `sites.bed`, `motifs.meme` and any `control.fa`.
        share, sites: each motif is planted `sites` times in this share of the sequences.
        mismatches: letters changed in each site, the d of an (l, d) problem.
        edits: a change may also be an insertion or a deletion.
        controls: make this many more sequences, which hold no variant within `mismatches` of a planted word.
        overlap: let a later motif's sites overwrite part of an earlier one's.
        gc: of the random letters, unless `background` is given.

    >>> simulation = simulate("GATTACA", count=2, length=12)
    >>> start = simulation.motifs[0].sites.start[0]
    >>> simulation.sequences[0][start : start + 7]
    'GATTACA'
    """
    if not 0 < gc < 1 or seed < 0:
        raise UsageError("--gc must lie between 0 and 1, and --seed must not be negative")
    letters, rng = alphabet_named(alphabet), np.random.default_rng(seed)
    both_strands = searches_both_strands(letters, strand)
    if background is not None:
        markov = Reader().background(background, letters, both_strands, None)
    elif letters.nucleic:
        markov = Background.from_frequencies(letters, np.array([1 - gc, gc, gc, 1 - gc]))
    else:
        markov = Background.uniform(letters)
    listed = [motifs] if isinstance(motifs, str | os.PathLike | int | np.ndarray | Motif | Result) else motifs
    planted: list[Motif] = []
    for given in listed:
        planted += _as_motifs(given, len(planted) + 1, letters, rng)
    if len({motif.id for motif in planted}) < len(planted):
        planted = [replace(motif, id=f"{rank}-{motif.id}") for rank, motif in enumerate(planted, 1)]
    planting = Planting(share, sites, mismatches, both_strands, overlap, edits)
    simulation = simulate_sequences(planted, markov, count, length, planting, rng, controls)
    if output is not None:
        catalogue = simulation.sequences.catalogue
        files: dict[str, str | bytes | Iterable[str]] = {
            "sequences.fa": format_fasta(simulation.sequences),
            "sites.bed": (format_bed(motif.id, motif.sites, catalogue) for motif in simulation.motifs),
            "motifs.meme": format_meme(simulation.motifs, markov, both_strands),
        }
        if simulation.control is not None:
            files["control.fa"] = format_fasta(simulation.control)
        write_files(output, files)
    return simulation


def _as_motifs(given: Plantable, rank: int, alphabet: Alphabet, rng: np.random.Generator) -> list[Motif]:
    if isinstance(given, int):
        if given < 1:
            raise UsageError(f"-l must be at least 1, not {given}")
        model = Matrix.from_word(alphabet.decode(rng.integers(alphabet.size, size=given)), alphabet)
    elif isinstance(given, np.ndarray):
        model = Matrix.from_counts(given, alphabet)
    elif isinstance(given, str) and given.isalpha() and given.lower() != "jaspar" and not Path(given).exists():
        model = Matrix.from_word(given, alphabet)
    else:
        return read_motifs(given, alphabet=alphabet)
    return [Motif(f"{rank}-{alphabet.consensus(model.probabilities)}", model)]
