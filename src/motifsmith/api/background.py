"""`background`: a Markov model of sequences, as MEME or MotifSampler reads it."""

import logging

from motifsmith.api.inputs import BackgroundLike, Reader
from motifsmith.core.alphabet import alphabet_named
from motifsmith.core.background import Background
from motifsmith.core.errors import UsageError
from motifsmith.formats.backgrounds import format_inclusive_background, format_meme_background
from motifsmith.formats.files import PathName
from motifsmith.formats.output import write_output


def background(
    sequences: BackgroundLike,
    *,
    output: PathName | None = None,
    order: int | None = None,
    format: str = "meme",
    alphabet: str = "auto",
    strand: str = "auto",
    genome: PathName | None = None,
    size: int | str = "auto",
    top: int | None = None,
    mask_lowercase: bool = False,
) -> Background:
    """Fit a Markov model to sequences or regions, or read a model file to convert it.

    Args:
        output: a file, or `-` for standard output. Nothing is written without it.
        order: 3 by default, 5 from 200,000 letters, and 1 for protein. A model is cut to it.
        format: `meme` or `motifsampler`.
        strand: `both` counts the reverse complements too, as DNA does by default; `given` does not.
        genome, size, top: as for `discover`.
        mask_lowercase: leave soft-masked letters out.

    >>> background(["AAAC" * 1000], order=0, strand="given").frequencies.round(2).tolist()
    [0.75, 0.25, 0.0, 0.0]
    """
    if format not in ("meme", "motifsampler"):
        raise UsageError(f"unknown format {format!r}; choose meme or motifsampler")
    reader = Reader(genome=genome, size=size, top=top, mask_lowercase=mask_lowercase)
    letters = None if alphabet == "auto" else alphabet_named(alphabet)
    model = reader.background(sequences, letters, strand, order, role="sequences")
    if reader.notes:
        logging.getLogger("motifsmith").info("note: %s", "; ".join(reader.notes))
    if output is not None:
        source = reader.sources[0].name if reader.sources else "unknown"
        text = format_meme_background(model) if format == "meme" else format_inclusive_background(model, source)
        write_output(output, text, [sequences, genome])
    return model
