"""Sequence logos: their geometry, and their SVG."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypedDict, Unpack

import numpy as np
from markupsafe import Markup

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.model import column_information
from motifsmith.core.motif import Motif
from motifsmith.render import svg
from motifsmith.render.glyphs import GLYPH_SIZE, GLYPHS, letter_colours

# In pixels.
COLUMN_WIDTH, STACK_HEIGHT, LETTER_GAP = 26, 84, 1
LEFT_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 38, 6, 18
TITLE_HEIGHT = 26
SMALLEST_LETTER = 0.004  # of the axis


class Layout(TypedDict, total=False):
    """See `Logo.svg`."""

    offset: int
    columns: int
    axes: bool
    scale: float


class Letter(NamedTuple):
    letter: str
    column: int
    bottom: float
    height: float


@dataclass(frozen=True, eq=False)
class Logo:
    """`heights` is (width, alphabet size). Negative letters hang below zero, on an axis from `low` to `high`."""

    alphabet: Alphabet
    heights: Array
    unit: str
    low: float
    high: float

    @classmethod
    def information(cls, probabilities: Array, alphabet: Alphabet) -> Self:
        """A stack is as tall as its column's information against even letter frequencies."""
        bits = np.maximum(column_information(probabilities, 1 / alphabet.size), 0)
        return cls(alphabet, probabilities * bits[:, None], "bits", 0, math.log2(alphabet.size))

    @classmethod
    def probability(cls, probabilities: Array, alphabet: Alphabet) -> Self:
        return cls(alphabet, probabilities, "probability", 0, 1)

    @classmethod
    def energy(cls, weights: Array, alphabet: Alphabet, unit: str = "\N{MINUS SIGN}ΔΔG/RT") -> Self:
        """`weights` are higher for better letters, such as -ΔΔG/RT. Each is drawn against its column's mean."""
        heights = weights - weights.mean(axis=1, keepdims=True)
        reach = max(float(np.maximum(heights, 0).sum(axis=1).max()), 0.1)
        return cls(alphabet, heights, unit, -reach, reach)

    @property
    def stack_height(self) -> float:
        """In pixels."""
        return STACK_HEIGHT * (1 if self.low == 0 and self.alphabet.nucleic else 1.5)

    @property
    def ticks(self) -> list[float]:
        return svg.round_ticks(self.low, self.high, 5 if self.low < 0 or self.high > 2 else 2)

    def reverse_complement(self) -> Self:
        return replace(self, heights=self.heights[::-1, ::-1])

    def letters(self) -> Iterator[Letter]:
        """The letters that are large enough to see, with the largest farthest from zero.

        >>> from motifsmith.core.alphabet import DNA
        >>> [tuple(letter) for letter in Logo.probability(np.array([[.75, 0, .25, 0]]), DNA).letters()]
        [('G', 0, 0.0, 0.25), ('A', 0, 0.25, 0.75)]
        """
        for column, heights in enumerate(self.heights.tolist()):
            above = below = 0.0
            for height, letter in sorted(zip(heights, self.alphabet.letters, strict=True), key=lambda h: abs(h[0])):
                bottom = above if height > 0 else below + height
                above, below = above + max(height, 0), below + min(height, 0)
                if abs(height) >= SMALLEST_LETTER * (self.high - self.low):
                    yield Letter(letter, column, bottom, abs(height))

    def svg(
        self, *, label: str = "Sequence logo", offset: int = 0, columns: int = 0, axes: bool = True, scale: float = 1
    ) -> Markup:
        """To align logos, give them the same number of `columns`, and each its `offset` among those.

        `scale` multiplies the size at which the drawing is shown.
        """
        width = len(self.heights)
        left, top, under = (LEFT_MARGIN, TOP_MARGIN, BOTTOM_MARGIN) if axes else (0, 0, 0)
        stack, ticks = self.stack_height, self.ticks
        pixels = stack / (self.high - self.low)
        zero, first = top + self.high * pixels, left + offset * COLUMN_WIDTH
        colours, stretch = letter_colours(self.alphabet), (COLUMN_WIDTH - 2 * LETTER_GAP) / GLYPH_SIZE
        parts = [
            f'<path fill="{colours[letter]}" transform="matrix({stretch:g} 0 0 {height * pixels / GLYPH_SIZE:.3f} '
            f'{first + column * COLUMN_WIDTH + LETTER_GAP} {zero - (bottom + height) * pixels:.1f})" '
            f'd="{GLYPHS[letter]}"/>'
            for letter, column, bottom, height in self.letters()
        ]
        if axes:
            marks = "".join(f"M{left - 7} {zero - tick * pixels:.1f}h4" for tick in ticks)
            parts.append(svg.stroke(f"M{left - 3} {top}v{stack:g}{marks}"))
            parts.append(svg.stroke(f"M{first} {zero + 0.5:.1f}h{width * COLUMN_WIDTH}", width=0.5))
            parts += [svg.text(left - 9, zero - tick * pixels + 4, svg.tick_label(tick), "end") for tick in ticks]
            parts.append(svg.text(10, top + stack / 2, self.unit, turn=-90))
            parts += [
                svg.text(first + (column + 0.5) * COLUMN_WIDTH, top + stack + 14, column + 1) for column in range(width)
            ]
        across = left + max(columns, offset + width) * COLUMN_WIDTH
        return svg.document(across, top + stack + under, label, parts, "logo", scale)


def sheet_svg(logos: Sequence[tuple[str, Logo]]) -> Markup:
    """Logos one below another, under their titles if there are several."""
    if len(logos) == 1:
        return logos[0][1].svg(label=logos[0][0])
    parts, top = [], 0.0
    for title, logo in logos:
        top += TITLE_HEIGHT
        parts.append(svg.text(LEFT_MARGIN, top - 4, title, "start"))
        parts.append(f'<g transform="translate(0 {top:g})">{logo.svg(label=title)}</g>')
        top += TOP_MARGIN + logo.stack_height + BOTTOM_MARGIN
    width = max(max(len(logo.heights) * COLUMN_WIDTH, len(title) * svg.LETTER_WIDTH) for title, logo in logos)
    return svg.document(LEFT_MARGIN + width, top, "Sequence logos", parts, "logo")


def matrix_logo_svg(probabilities: Array, alphabet: Alphabet, **layout: Unpack[Layout]) -> Markup:
    """The information logo of a (width, alphabet size) matrix."""
    return Logo.information(probabilities, alphabet).svg(label=f"Logo of {alphabet.consensus(probabilities)}", **layout)


def logo_svg(motif: Motif, *, reverse: bool = False, **layout: Unpack[Layout]) -> Markup:
    """The information logo of a motif, or of its reverse complement."""
    probabilities = motif.probabilities[::-1, ::-1] if reverse else motif.probabilities
    return matrix_logo_svg(probabilities, motif.alphabet, **layout)


def energy_logo_svg(weights: Array, alphabet: Alphabet, *, reverse: bool = False, scale: float = 1) -> Markup:
    """Letters above the axis are favoured. `weights` is (width, alphabet size) of -ΔΔG/RT."""
    logo = Logo.energy(weights, alphabet)
    return (logo.reverse_complement() if reverse else logo).svg(label="Energy logo", scale=scale)
