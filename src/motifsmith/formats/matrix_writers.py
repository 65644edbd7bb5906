"""The formats besides MEME's that motifs are written in. All of them are for nucleotides, and spell U as T."""

from collections.abc import Sequence

import numpy as np

from motifsmith.core.alphabet import DNA
from motifsmith.core.motif import Motif

HOMER_FLOOR = 0.001  # the smallest probability in HOMER's own files


def one_word(text: str) -> str:
    return "_".join(text.split())


def label(motif: Motif) -> str:
    """The id and the name, as one word each."""
    return f"{one_word(motif.id)} {one_word(motif.name)}".rstrip()


def _count_cells(motif: Motif) -> list[list[str]]:
    """Counts from rounded probabilities come out whole again."""
    counts = motif.counts
    if np.abs(counts - counts.round()).max() < min(1e-5 * counts.max(), 0.05):
        counts = counts.round()
    return [[f"{count:.4f}".rstrip("0").rstrip(".") for count in column] for column in counts.tolist()]


def format_jaspar(motifs: Sequence[Motif]) -> str:
    lines = []
    for motif in motifs:
        lines.append(f">{label(motif)}")
        for letter, cells in zip(DNA.letters, zip(*_count_cells(motif), strict=True), strict=True):
            lines.append(f"{letter}  [ {' '.join(f'{cell:>6}' for cell in cells)} ]")
    return "".join(f"{line}\n" for line in lines)


def format_transfac(motifs: Sequence[Motif]) -> str:
    lines = []
    for motif in motifs:
        lines += [f"AC  {one_word(motif.id)}", "XX", f"ID  {one_word(motif.name or motif.id)}", "XX"]
        lines.append("P0  " + " ".join(f"{letter:>9}" for letter in DNA.letters))
        columns = zip(_count_cells(motif), DNA.consensus(motif.probabilities), strict=True)
        for position, (cells, symbol) in enumerate(columns, 1):
            lines.append(f"{position:02d}  {' '.join(f'{cell:>9}' for cell in cells)}  {symbol}")
        lines += ["XX", "//"]
    return "".join(f"{line}\n" for line in lines)


def format_homer(motifs: Sequence[Motif]) -> str:
    """HOMER needs a threshold: it is one standard deviation below the mean score of the motif's own sites."""
    lines = []
    for motif in motifs:
        raised = np.maximum(motif.probabilities, HOMER_FLOOR)
        shares = raised / raised.sum(axis=1, keepdims=True)
        scores = np.log(shares * 4)
        means = (shares * scores).sum(axis=1, keepdims=True)
        threshold = means.sum() - np.sqrt((shares * (scores - means) ** 2).sum())
        lines.append(f">{DNA.consensus(motif.probabilities)}\t{label(motif)}\t{threshold:.6f}")
        lines += ["\t".join(f"{share:.6f}" for share in column) for column in shares.tolist()]
    return "".join(f"{line}\n" for line in lines)


def format_inclusive(motifs: Sequence[Motif]) -> str:
    lines = ["#INCLUSive Motif Model", "#"]
    for motif in motifs:
        lines.append(f"#ID = {one_word(motif.id)}")
        lines += [] if motif.score is None else [f"#Score = {motif.score:g}"]
        lines += [f"#W = {motif.width}", f"#Consensus = {DNA.consensus(motif.probabilities)}"]
        lines += ["\t".join(f"{share:.6f}" for share in column) for column in motif.probabilities.tolist()]
        lines.append("")
    return "".join(f"{line}\n" for line in lines)
