"""`convert`: motifs from any format to another."""

import os
from pathlib import Path
from typing import Any

from motifsmith.api.motifs import MotifsLike, join_files, read_motif_files
from motifsmith.core.alphabet import alphabet_named
from motifsmith.core.errors import UsageError
from motifsmith.formats.biopython import to_biopython
from motifsmith.formats.files import PathName
from motifsmith.formats.motifs import WRITERS, format_motifs
from motifsmith.formats.output import write_output

_SUFFIXES = {name: name for name in WRITERS} | {
    "pfm": "jaspar",
    "tf": "transfac",
    "motif": "homer",
    "motifs": "homer",
    "mtx": "inclusive",
}


def convert(
    motifs: MotifsLike, *, to: str = "auto", output: PathName | None = None, alphabet: str = "auto", rows: str = "auto"
) -> str | list[Any]:
    r"""The text of the motifs in another format.

    Args:
        to: `meme`, `jaspar`, `transfac`, `homer` or `inclusive`; by default as `output` ends, or else `meme`.
            With `biopython`, a list of `Bio.motifs` objects is returned instead of text.
        output: a file for the text; `-` is standard output.
        alphabet: relabel DNA motifs as `rna` or the reverse, or take a word as `protein`.
        rows: `letters` or `positions`: what the rows of a square matrix without labels are.

    >>> convert("AY", to="jaspar").splitlines()[:3]
    ['>AY', 'A  [     20      0 ]', 'C  [      0     10 ]']
    """
    files = read_motif_files(motifs, None if alphabet == "auto" else alphabet_named(alphabet), rows)
    listed, background, both_strands = join_files(files)
    if to == "biopython":
        if output is not None:
            raise UsageError("Biopython's motifs are objects, and cannot be written to a file; leave out `output`")
        return [to_biopython(motif) for motif in listed]
    if to == "auto":
        to = _SUFFIXES.get(Path(os.fspath(output or "")).suffix[1:].lower(), "meme")
    text = format_motifs(listed, to, background, both_strands)
    if output is not None:
        write_output(output, [text], [file.name for file in files])
    return text
