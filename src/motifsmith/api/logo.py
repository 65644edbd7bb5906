"""`logo`: draw motifs."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from motifsmith.api.motifs import MotifsLike, read_motifs
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.motif import Motif
from motifsmith.formats.files import PathName, write_files
from motifsmith.formats.sequences import unique_ids
from motifsmith.models.pseudocounts import without_zeros
from motifsmith.render.figure import sheet_image
from motifsmith.render.logo import Logo, sheet_svg

FORMATS = ("svg", "png", "pdf")
KINDS = ("information", "probability", "energy")
MOST_ON_A_SHEET = 100
LONGEST_NAME = 100


def logo(
    motifs: MotifsLike,
    *,
    output: PathName | None = None,
    format: str | None = None,
    kind: str = "information",
    only: str | Iterable[str] = (),
    reverse_complement: bool = False,
) -> dict[str, bytes]:
    """Draw logos, and return the content of each file by its name.

    Args:
        output: a folder for a file per motif, or one .svg, .png or .pdf file for all. Nothing is written without it.
        format: `svg`, `png` or `pdf`; by default the suffix of `output`, or else SVG.
        kind: what the letters' heights show: `information`, `probability` or `energy`.
        only: ids or names of the motifs to draw.

    >>> list(logo("TGASTCA"))
    ['TGASTCA.svg']
    """
    path = Path(output or "")
    suffix = path.suffix[1:].lower()
    one_file = suffix in FORMATS
    format = format or (suffix if one_file else "svg")
    for option, value, choices in (("format", format, FORMATS), ("kind", kind, KINDS)):
        if value not in choices:
            raise UsageError(f"unknown {option} {value!r}; choose from {', '.join(choices)}")
    if one_file and format != suffix:
        raise UsageError(f"--format {format} does not fit the name {path}")
    if suffix in ("eps", "jpg", "jpeg", "tif", "tiff", "gif"):
        raise UsageError(f"cannot write {path}; choose from {', '.join(FORMATS)}")

    chosen = _chosen(read_motifs(motifs), [only] if isinstance(only, str) else list(only))
    logos = [(f"{motif.id} {motif.name}".strip(), _logo_of(motif, kind, reverse_complement)) for motif in chosen]
    if not one_file:
        sheets = {f"{stem}.{format}": [titled] for stem, titled in zip(_file_stems(chosen), logos, strict=True)}
    elif len(logos) <= MOST_ON_A_SHEET:
        sheets = {path.name: logos}
    else:
        raise UsageError(f"one file holds {MOST_ON_A_SHEET} logos, not {len(logos):,}; give a folder, or use --only")
    files = {
        name: sheet_svg(sheet).encode() if format == "svg" else sheet_image(sheet, format)
        for name, sheet in sheets.items()
    }
    if output is not None:
        write_files(path.parent if one_file else path, files)
    return files


def _chosen(motifs: list[Motif], only: list[str]) -> list[Motif]:
    if not motifs:
        raise DataError("there is no motif to draw")
    chosen: list[Motif] = []
    for label in only:
        named = [motif for motif in motifs if label.casefold() in (motif.id.casefold(), motif.name.casefold())]
        if not named:
            raise DataError(f"no motif has the id or name {label!r}; the first id is {motifs[0].id!r}")
        chosen += named
    return list(dict.fromkeys(chosen)) or motifs


def _logo_of(motif: Motif, kind: str, reverse_complement: bool) -> Logo:
    alphabet = motif.alphabet
    if kind == "energy":
        drawn = Logo.energy(np.log(without_zeros(motif, 1 / alphabet.size)), alphabet)
    else:
        drawn = (Logo.information if kind == "information" else Logo.probability)(motif.probabilities, alphabet)
    if reverse_complement and not alphabet.nucleic:
        raise UsageError(f"{motif.id} is a protein motif; leave out --reverse-complement")
    return drawn.reverse_complement() if reverse_complement else drawn


def _file_stems(motifs: list[Motif]) -> list[str]:
    """An id is never a path, and two stems differ by more than case, which some file systems ignore."""
    stems = [re.sub(r"^[.-]|[^\w.-]+", "_", motif.id, flags=re.ASCII)[:LONGEST_NAME] for motif in motifs]
    distinct = unique_ids([stem.lower() for stem in stems])
    return [stem + lower[len(stem) :] for stem, lower in zip(stems, distinct, strict=True)]
