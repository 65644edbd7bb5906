import re
from xml.etree import ElementTree

import numpy as np
import pytest

from motifsmith.render import plots
from motifsmith.render.glyphs import BLUE, VERMILION


def shapes(svg, **attributes):
    return [part for part in ElementTree.fromstring(svg) if attributes.items() <= part.attrib.items()]


def test_bars_are_in_proportion_and_one_can_stand_out():
    svg = plots.bars([2, 8, -4], ["a", "b", "c"], highlight=[1])
    (first, third), (second,) = (
        [
            float(zero) - float(top)
            for zero, top in re.findall(r" ([\d.]+)V([\d.]+)H", shapes(svg, fill=fill)[0].get("d"))
        ]
        for fill in (BLUE, VERMILION)
    )
    assert [second / first, third / first] == pytest.approx([4, -2], abs=0.05)


def test_scatter_of_many_points_stays_small():
    x, y = np.random.default_rng(0).normal(size=(2, 200_000))
    assert len(plots.scatter(x, y)) < 200_000


def test_heat_map_shades_by_size_and_colours_by_sign():
    svg = plots.heat_map(np.array([[4.0, -1.0, np.nan]]), ["<row>"], ["a", "b", "c"])
    cells = [(part[0].text, part.get("fill"), part.get("fill-opacity")) for part in shapes(svg) if len(part)]
    assert cells == [("<row>, a: 4", BLUE, "1.00"), ("<row>, b: -1", VERMILION, "0.25")]


@pytest.mark.parametrize("values", [[], [0.0], [3.0, 3.0], [1.0, np.nan, np.inf]])
def test_degenerate_values_still_give_a_drawing(values):
    places = np.arange(len(values))
    for svg in (
        plots.line(places, {"<a>": values}),
        plots.scatter(places, values, diagonal=True),
        plots.bars(values, places),
        plots.histogram(values, np.arange(len(values) + 1)),
    ):
        assert shapes(svg)
        assert not re.search("nan|inf", svg)
