"""Small plots as inline SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypedDict, Unpack

import numpy as np
from markupsafe import Markup, escape

from motifsmith.core.arrays import Array
from motifsmith.render import svg
from motifsmith.render.glyphs import BLUE, GREEN, INK, ORANGE, PURPLE, SKY, VERMILION

Numbers: TypeAlias = Array | Sequence[float]

SERIES_COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK)
LEFT, RIGHT, TOP, BOTTOM = 50, 14, 8, 36  # margins, in pixels
LONGEST_LABEL = 28


class PlotOptions(TypedDict, total=False):
    """`width` and `height` are in pixels."""

    x_label: str
    y_label: str
    width: int
    height: int


@dataclass(frozen=True)
class _Axes:
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    x_label: str = ""
    y_label: str = ""
    width: int = 320
    height: int = 160

    def x(self, values: Numbers) -> list[float]:
        return np.interp(values, self.x_range, (LEFT, self.width - RIGHT)).round(1).tolist()

    def y(self, values: Numbers) -> list[float]:
        return np.interp(values, self.y_range, (self.height - BOTTOM, TOP)).round(1).tolist()

    def draw(self, marks: list[str], x_ticks: Mapping[float, str] | None = None, whole_y: bool = False) -> Markup:
        if x_ticks is None:
            x_ticks = {tick: svg.tick_label(tick) for tick in svg.round_ticks(*self.x_range, self.width // 55)}
        y_ticks = svg.round_ticks(*self.y_range, max(self.height // 35, 2), whole_y)
        floor, right = self.height - BOTTOM, self.width - RIGHT
        xs, ys = self.x(list(x_ticks)), self.y(y_ticks)
        parts = [
            svg.stroke("".join(f"M{LEFT} {y}H{right}" for y in ys), "#e4e4e4"),
            *marks,
            svg.stroke(f"M{LEFT} {floor}H{right}" + "".join(f"M{x} {floor}v4" for x in xs)),
            *(svg.text(x, floor + 15, label) for x, label in zip(xs, x_ticks.values(), strict=True)),
            *(svg.text(LEFT - 5, y + 4, svg.tick_label(tick), "end") for y, tick in zip(ys, y_ticks, strict=True)),
            svg.text((LEFT + right) / 2, self.height - 5, self.x_label),
            svg.text(11, (TOP + floor) / 2, self.y_label, turn=-90),
        ]
        return svg.document(self.width, self.height, f"Plot of {self.y_label} by {self.x_label}", parts, "plot")


def _range(*values: Numbers) -> tuple[float, float]:
    joined = np.concatenate([np.ravel(part) for part in values])
    finite = joined[np.isfinite(joined)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    return low, high if high > low else low + 1


def _polyline(xs: list[float], ys: list[float]) -> str:
    return "M" + "L".join(f"{x:g} {y:g}" for x, y in zip(xs, ys, strict=True))


def _columns(axes: _Axes, lefts: Numbers, rights: Numbers, values: Numbers, highlight: Numbers) -> list[str]:
    values = np.nan_to_num(values)
    zero, paths = axes.y([0])[0], {BLUE: "", VERMILION: ""}
    marked = set(np.asarray(highlight).tolist())
    for index, (left, right, top) in enumerate(zip(axes.x(lefts), axes.x(rights), axes.y(values), strict=True)):
        paths[VERMILION if index in marked else BLUE] += f"M{left:g} {zero:g}V{top:g}H{right:g}V{zero:g}Z"
    return [f'<path fill="{colour}" d="{path}"/>' for colour, path in paths.items() if path]


def histogram(
    counts: Numbers, edges: Numbers, *, expected: Numbers = (), highlight: Numbers = (), **options: Unpack[PlotOptions]
) -> Markup:
    """Bins as `np.histogram` returns them. `expected` counts are dashed; `highlight` lists indices of bins."""
    counts, edges = np.asarray(counts), np.asarray(edges, float)
    axes, gap = _Axes(_range(edges), _range(counts, expected, [0]), **options), 0.06 * np.diff(edges)
    marks = _columns(axes, edges[:-1] + gap, edges[1:] - gap, counts, highlight)
    if len(expected):
        steps = _polyline(axes.x(np.repeat(edges, 2)[1:-1]), axes.y(np.repeat(expected, 2)))
        marks.append(svg.stroke(steps, INK, dashed=True))
    return axes.draw(marks, whole_y=counts.dtype.kind in "iu")


def bars(
    values: Numbers, labels: Sequence[object], *, highlight: Numbers = (), **options: Unpack[PlotOptions]
) -> Markup:
    """A bar for each short label. Labels are thinned where they would collide."""
    places, texts = np.arange(len(values)), [str(label) for label in labels]
    axes = _Axes((-0.5, max(len(values), 1) - 0.5), _range(values, [0]), **options)
    needed = len(texts) * (svg.LETTER_WIDTH * max(map(len, texts), default=0) + 6)
    every = 1 + int(needed / (axes.width - LEFT - RIGHT))
    marks = _columns(axes, places - 0.4, places + 0.4, values, highlight)
    return axes.draw(marks, dict(list(enumerate(texts))[::every]), np.asarray(values).dtype.kind in "iu")


def line(
    x: Numbers, y: Numbers | Mapping[str, Numbers], *, from_zero: bool = True, **options: Unpack[PlotOptions]
) -> Markup:
    """One curve, or several by name. Every second one is dashed, so that colour is not all that tells them apart."""
    series = y if isinstance(y, Mapping) else {"": y}
    axes = _Axes(_range(x), _range(*series.values(), [0] if from_zero else []), **options)
    marks = []
    for index, (name, values) in enumerate(series.items()):
        colour, dashed, known = SERIES_COLOURS[index % len(SERIES_COLOURS)], index % 2 == 1, np.isfinite(values)
        if known.any():
            curve = _polyline(axes.x(np.asarray(x)[known]), axes.y(np.asarray(values)[known]))
            marks.append(svg.stroke(curve, colour, 1.6, dashed))
        if name:
            right, level = axes.width - RIGHT - 18, TOP + 8 + 13 * index
            marks += [
                svg.stroke(f"M{right} {level}h18", colour, 2, dashed),
                svg.text(right - 4, level + 4, name, "end"),
            ]
    return axes.draw(marks)


def scatter(x: Numbers, y: Numbers, *, diagonal: bool = False, **options: Unpack[PlotOptions]) -> Markup:
    """Points on the same pixel are drawn once, so the size is bounded. `diagonal` adds the line y = x."""
    known = np.isfinite(x) & np.isfinite(y)
    x, y = np.asarray(x)[known], np.asarray(y)[known]
    axes = _Axes(_range(x, y), _range(x, y), **options) if diagonal else _Axes(_range(x), _range(y), **options)
    pixels = np.unique(np.rint([axes.x(x), axes.y(y)]).astype(int), axis=1)
    dots = "".join(f"M{across} {down}h0" for across, down in pixels.T.tolist())
    size = 5 if len(x) < 200 else 2.5
    marks = [f'<path d="{dots}" stroke="{BLUE}" stroke-width="{size}" stroke-linecap="round" opacity="0.7"/>']
    if diagonal:
        marks.append(svg.stroke(_polyline(axes.x(axes.x_range), axes.y(axes.y_range)), INK, dashed=True))
    return axes.draw(marks)


def heat_map(
    values: Array, rows: Sequence[object], columns: Sequence[object], *, unit: str = "", cell: int = 18
) -> Markup:
    """White at zero, blue above and vermilion below; NaN is left empty. Each cell shows its value on hover."""
    reach = _range(np.abs(values), [0])[1]
    row_labels, column_labels = ([shortened(str(label)) for label in labels] for labels in (rows, columns))
    longest_row, longest_column = (max(map(len, labels), default=0) for labels in (row_labels, column_labels))
    turned = svg.LETTER_WIDTH * longest_column > cell
    left, top = (
        round(svg.LETTER_WIDTH * longest_row) + 10,
        round(svg.LETTER_WIDTH * longest_column) + 10 if turned else 16,
    )
    across, down = cell * len(columns), cell * len(rows)
    parts = [svg.text(left - 5, top + (row + 0.5) * cell + 4, label, "end") for row, label in enumerate(row_labels)]
    for column, label in enumerate(column_labels):
        middle = left + (column + 0.5) * cell
        parts.append(svg.text(middle + 4, top - 5, label, "start", -90) if turned else svg.text(middle, top - 5, label))
    for row, column in np.argwhere(~np.isnan(values)).tolist():
        value = float(values[row, column])
        hover = f"<title>{escape(rows[row])}, {escape(columns[column])}: {value:.3g}</title>"
        parts.append(_shaded(left + column * cell, top + row * cell, cell, cell, value / reach, hover))
    parts.append(svg.stroke(f"M{left} {top}h{across}v{down}h{-across}Z", "#bbb"))

    low, key_top = -1 if (values < 0).any() else 0, top + down + 8
    parts += [_shaded(left + 8 * step, key_top, 8, 10, share) for step, share in enumerate(np.linspace(low, 1, 11))]
    legend = f"{low * reach:.3g} to {reach:.3g} {unit}".strip()
    parts.append(svg.text(left + 94, key_top + 9, legend, "start"))
    width = left + max(across + 2, 94 + svg.LETTER_WIDTH * len(legend))
    return svg.document(width, key_top + 14, f"Heat map, {legend}", parts, "plot")


def _shaded(x: int, y: int, width: int, height: int, share: float, hover: str = "") -> str:
    shade = f'fill="{BLUE if share >= 0 else VERMILION}" fill-opacity="{min(abs(share), 1):.2f}"'
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" {shade}>{hover}</rect>'


def shortened(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"
