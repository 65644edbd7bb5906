"""`textbook_em`: expectation maximisation as it is taught, an iteration at a time."""

from motifsmith.api.inputs import Reader, SequencesLike
from motifsmith.core.alphabet import alphabet_named
from motifsmith.core.arrays import Array
from motifsmith.discovery.textbook import Iteration, first_guess, iterate


def textbook_em(
    sequences: SequencesLike,
    *,
    width: int,
    start: str | Array | None = None,
    iterations: int = 200,
    tolerance: float = 1e-6,
    pseudocount: float = 0.0,
    alphabet: str = "auto",
    seed: int = 0,
) -> list[Iteration]:
    """Fit one motif with exactly one site in each sequence, on the given strand, and return every iteration.

    Args:
        start: a word, or a (width, letters) matrix. By default, a random window of the sequences.
        tolerance: stop when no probability of the motif changes by more than this.
        pseudocount: added to every count. At 0 the likelihood never falls.

    >>> steps = textbook_em(["TTGATCA", "GATCCCC", "ACGATCT"], width=4, start="GATT")
    >>> steps[-1].consensus, steps[-1].expectation.argmax(axis=1).tolist()
    ('GATC', [2, 0, 2])
    """
    read = Reader().sequences(sequences, "sequences", None if alphabet == "auto" else alphabet_named(alphabet))
    return list(iterate(read, first_guess(read, width, start, seed), iterations, tolerance, pseudocount))
