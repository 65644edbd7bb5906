"""`simulate`: sequences with known sites."""

from collections.abc import Sequence

import numpy as np

from motifsmith.analysis.simulate import Planting, Simulation, simulate_sequences
from motifsmith.api.inputs import BackgroundLike, Reader
from motifsmith.core.alphabet import Alphabet, alphabet_named, searches_both_strands
from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.core.errors import UsageError
from motifsmith.core.motif import Motif
from motifsmith.formats.bed import format_bed
from motifsmith.formats.files import PathName, write_files
from motifsmith.formats.meme import format_meme
from motifsmith.formats.sequences import format_fasta
from motifsmith.models.matrix import Matrix

# An IUPAC word, the length of a random word, a (width, letters) matrix, or a motif.
Plantable = str | int | Array | Motif


def simulate(
    motifs: Plantable | Sequence[Plantable] = (),
    *,
    output: PathName | None = None,
    count: int = 20,
    length: int = 600,
    share: float = 1.0,
    sites: int = 1,
    mismatches: int = 0,
    overlap: bool = False,
    alphabet: str = "dna",
    strand: str = "given",
    gc: float = 0.5,
    background: BackgroundLike | None = None,
    seed: int = 0,
) -> Simulation:
    """Plant motifs in `count` random sequences of `length` letters.

    Args:
        motifs: IUPAC words, lengths of random words, matrices or motifs.
        output: a folder for `sequences.fa`, `sites.bed` and `motifs.meme`.
        share, sites: each motif is planted `sites` times in this share of the sequences.
        mismatches: letters changed in each site, the d of an (l, d) problem.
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
    listed = [motifs] if isinstance(motifs, str | int | np.ndarray | Motif) else motifs
    planted = [_as_motif(given, rank, letters, rng) for rank, given in enumerate(listed, 1)]
    planting = Planting(share, sites, mismatches, both_strands, overlap)
    simulation = simulate_sequences(planted, markov, count, length, planting, rng)
    if output is not None:
        catalogue = simulation.sequences.catalogue
        files = {
            "sequences.fa": format_fasta(simulation.sequences),
            "sites.bed": (format_bed(motif.id, motif.sites, catalogue) for motif in simulation.motifs),
            "motifs.meme": format_meme(simulation.motifs, markov, both_strands),
        }
        write_files(output, files)
    return simulation


def _as_motif(given: Plantable, rank: int, alphabet: Alphabet, rng: np.random.Generator) -> Motif:
    if isinstance(given, Motif):
        return given
    if isinstance(given, int):
        if given < 1:
            raise UsageError(f"-l must be at least 1, not {given}")
        given = alphabet.decode(rng.integers(alphabet.size, size=given))
    model = Matrix.from_word(given, alphabet) if isinstance(given, str) else Matrix.from_counts(given, alphabet)
    return Motif(f"{rank}-{alphabet.consensus(model.probabilities)}", model)
