"""Logos as PNG or PDF, drawn by matplotlib from the same outlines as the SVG."""

import io
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from motifsmith.core.errors import UsageError
from motifsmith.render.glyphs import GLYPH_SIZE, GLYPHS, letter_colours
from motifsmith.render.logo import COLUMN_WIDTH, LETTER_GAP, Logo

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.path import Path

PIXELS_PER_INCH, DOTS_PER_INCH, INCHES_BETWEEN = 72, 300, 0.7


def sheet_image(logos: Sequence[tuple[str, Logo]], file_format: str) -> bytes:
    """Logos one below another, under their titles if there are several. `file_format` is `png` or `pdf`."""
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError:
        raise UsageError(f"{file_format.upper()} needs matplotlib; install motifsmith[plot], or write SVG") from None

    # Saving crops to what is drawn, so axes are placed in inches below a figure of one square inch.
    figure, top = Figure(figsize=(1, 1)), 0.0
    for title, logo in logos:
        width, height = len(logo.heights) * COLUMN_WIDTH / PIXELS_PER_INCH, logo.stack_height / PIXELS_PER_INCH
        axes = figure.add_axes((0, top - height, width, height))
        _draw(logo, axes)
        if len(logos) > 1:
            axes.set_title(title, loc="left", parse_math=False)
        top -= height + INCHES_BETWEEN
    image = io.BytesIO()
    undated = {"CreationDate": None} if file_format == "pdf" else None  # the same logo gives the same bytes
    figure.savefig(image, format=file_format, dpi=DOTS_PER_INCH, bbox_inches="tight", metadata=undated)
    return image.getvalue()


def _draw(logo: Logo, axes: "Axes") -> None:
    from matplotlib.patches import PathPatch
    from matplotlib.transforms import Affine2D

    width, colours, gap = len(logo.heights), letter_colours(logo.alphabet), LETTER_GAP / COLUMN_WIDTH
    for letter, column, bottom, height in logo.letters():
        stretch = Affine2D().scale((1 - 2 * gap) / GLYPH_SIZE, -height / GLYPH_SIZE)
        outline = _outline(letter).transformed(stretch.translate(column + 0.5 + gap, bottom + height))
        axes.add_artist(PathPatch(outline, facecolor=colours[letter], linewidth=0))
    axes.set(xticks=range(1, width + 1), yticks=logo.ticks, ylabel=logo.unit)
    axes.set(xlim=(0.4, width + 0.5), ylim=(logo.low, logo.high))
    axes.tick_params(axis="x", length=0)
    axes.axhline(0, color="black", linewidth=0.5, clip_on=False)
    axes.spines[["top", "right", "bottom"]].set_visible(False)


@cache
def _outline(letter: str) -> "Path":
    from matplotlib.path import Path

    steps = {"M": Path.MOVETO, "C": Path.CURVE4, "Z": Path.CLOSEPOLY}
    points: list[tuple[float, float]] = []
    codes = []
    for command, arguments in re.findall(r"([A-Z])([^A-Z]*)", GLYPHS[letter]):
        values, (x, y) = [float(value) for value in arguments.split()], points[-1] if points else (0, 0)
        values = {"H": [*values, y], "V": [x, *values], "Z": [x, y]}.get(command, values)
        points += zip(values[::2], values[1::2], strict=True)
        codes += [steps.get(command, Path.LINETO)] * (len(values) // 2)
    return Path(points, codes)
