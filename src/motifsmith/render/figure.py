"""Logos as PNG or PDF, drawn by matplotlib from the same outlines as the SVG."""

import io
import re
from functools import cache
from typing import TYPE_CHECKING

from motifsmith.core.errors import UsageError
from motifsmith.render.glyphs import GLYPH_SIZE, GLYPHS, letter_colours
from motifsmith.render.logo import COLUMN_WIDTH, LETTER_GAP, Logo

if TYPE_CHECKING:
    from matplotlib.path import Path

PIXELS_PER_INCH, DOTS_PER_INCH = 72, 300


def logo_image(logo: Logo, file_format: str) -> bytes:
    """`file_format` is `png` or `pdf`."""
    try:
        from matplotlib.figure import Figure
        from matplotlib.patches import PathPatch
        from matplotlib.transforms import Affine2D
    except ModuleNotFoundError:
        raise UsageError(f"{file_format.upper()} needs matplotlib; install motifsmith[plot], or write SVG") from None

    width, colours, gap = len(logo.heights), letter_colours(logo.alphabet), LETTER_GAP / COLUMN_WIDTH
    figure = Figure(figsize=(width * COLUMN_WIDTH / PIXELS_PER_INCH, logo.stack_height / PIXELS_PER_INCH))
    axes = figure.add_axes((0, 0, 1, 1))
    for letter, column, bottom, height in logo.letters():
        stretch = Affine2D().scale((1 - 2 * gap) / GLYPH_SIZE, -height / GLYPH_SIZE)
        outline = _outline(letter).transformed(stretch.translate(column + 0.5 + gap, bottom + height))
        axes.add_artist(PathPatch(outline, facecolor=colours[letter], linewidth=0))
    axes.set(xlim=(0.4, width + 0.5), ylim=(logo.low, logo.high), ylabel=logo.unit)
    axes.set(xticks=range(1, width + 1), yticks=logo.ticks)
    axes.tick_params(axis="x", length=0)
    axes.axhline(0, color="black", linewidth=0.5, clip_on=False)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    image = io.BytesIO()
    undated = {"CreationDate": None} if file_format == "pdf" else None  # the same logo gives the same bytes
    figure.savefig(image, format=file_format, dpi=DOTS_PER_INCH, bbox_inches="tight", metadata=undated)
    return image.getvalue()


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
