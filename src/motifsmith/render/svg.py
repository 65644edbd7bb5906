"""The pieces of SVG that logos and plots share. Every piece of text is escaped here."""

import math
from collections.abc import Iterable

from markupsafe import Markup, escape

AXIS_COLOUR = "#555"
LETTER_WIDTH = 7.5  # pixels; enough for a label in capitals


def document(width: float, height: float, label: str, parts: Iterable[str], kind: str, scale: float = 1) -> Markup:
    """An SVG that works inline in a page and as a file. `label` is what a screen reader says."""
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="{kind}" width="{width * scale:g}" height="{height * scale:g}" '
        f'viewBox="0 0 {width:g} {height:g}" role="img" aria-label="{escape(label)}" '
        f'font-family="sans-serif" font-size="11" fill="{AXIS_COLOUR}">{"".join(parts)}</svg>'
    )


def text(x: float, y: float, content: object, anchor: str = "middle", turn: int = 0) -> str:
    rotation = f' transform="rotate({turn} {x:.1f} {y:.1f})"' if turn else ""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{rotation}>{escape(content)}</text>'


def stroke(path: str, colour: str = AXIS_COLOUR, width: float = 1, dashed: bool = False) -> str:
    dashes = ' stroke-dasharray="4 3"' if dashed else ""
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}"{dashes}/>'


def round_ticks(low: float, high: float, most: int = 5, whole: bool = False) -> list[float]:
    """At most `most` + 1 multiples of 1, 2 or 5 times a power of ten; `whole` keeps to integers.

    >>> round_ticks(0, 2, 2), round_ticks(-48, 48), round_ticks(0, 1, whole=True)
    ([0, 1, 2], [-40, -20, 0, 20, 40], [0, 1])
    """
    least_step = max((high - low) / most, 1 if whole else 1e-300)
    power = 10 ** math.floor(math.log10(least_step))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least_step)
    return [index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def tick_label(value: float) -> str:
    """
    >>> [tick_label(value) for value in (0.1 * 3, 2500, 40_000, 3e6)]
    ['0.3', '2500', '40k', '3M']
    """
    for size, least, suffix in ((1e6, 1e6, "M"), (1e3, 1e4, "k")):
        if abs(value) >= least:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"
