import io
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import motifsmith
from motifsmith import DataError, Matrix, Motif, UsageError
from motifsmith.core.alphabet import DNA, PROTEIN, RNA
from motifsmith.render.glyphs import GLYPHS

LETTERS = {outline: letter for letter, outline in GLYPHS.items()}


def drawn_letters(svg):
    """Letter, left, top and height of each glyph, read back from the file."""
    glyphs = []
    for element in ElementTree.fromstring(svg).iter():
        if element.get("d") in LETTERS:
            *_, stretch, left, top = map(float, re.findall(r"-?[\d.]+", element.get("transform")))
            glyphs.append((LETTERS[element.get("d")], left, top, 100 * stretch))
    return glyphs


def only_file(motifs, **options):
    (content,) = motifsmith.logo(motifs, **options).values()
    return content


def spelling(svg):
    return "".join(letter for letter, *_ in drawn_letters(svg))


def test_heights_are_shares_of_each_column_s_information():
    motif = Motif("m", Matrix(DNA, np.array([[1, 0, 0, 0], [0, 0.75, 0, 0.25], [0.25] * 4])))
    a, t, c = drawn_letters(only_file(motif))
    assert (a[0], t[0], c[0]) == ("A", "T", "C")
    bits = 2 + 0.75 * np.log2(0.75) + 0.25 * np.log2(0.25)
    assert [2 * c[3] / a[3], 2 * t[3] / a[3]] == pytest.approx([0.75 * bits, 0.25 * bits], abs=0.01)
    assert c[2] + c[3] == pytest.approx(t[2], abs=0.2), "the commoner letter stands on the rarer"
    assert len(drawn_letters(only_file(motif, kind="probability"))) == 7


@pytest.mark.parametrize("alphabet", [DNA, RNA, PROTEIN])
def test_every_letter_has_its_own_glyph(alphabet):
    assert spelling(only_file(Motif("m", Matrix.from_word(alphabet.letters, alphabet)))) == alphabet.letters


def test_reverse_complement():
    assert spelling(only_file("GATTACA", reverse_complement=True)) == "TGTAATC"
    with pytest.raises(UsageError, match="protein"):
        motifsmith.logo(Motif("m", Matrix.from_word("MKV", PROTEIN)), reverse_complement=True)


def test_energy_logo_hangs_disfavoured_letters_below_the_axis():
    motif = Motif("m", Matrix.from_counts(np.exp([[3.0, 1, -1.5, -2.5]])))
    boxes = {letter: (top, height) for letter, _, top, height in drawn_letters(only_file(motif, kind="energy"))}
    axis, unit = sum(boxes["C"]), boxes["C"][1]
    spans = [[(axis - top) / unit, (axis - top - height) / unit] for top, height in map(boxes.get, "ACGT")]
    assert np.allclose(spans, [[4, 1], [1, 0], [0, -1.5], [-1.5, -4]], atol=0.05)
    assert sorted(spelling(only_file("A", kind="energy"))) == list("ACGT")


def test_ids_never_become_paths_or_markup(tmp_path):
    ids = ["../up", "a/b", "a::b", "A_b", "<script>"]
    motifs = [Motif(name, Matrix.from_word("ACGT")) for name in ids]
    motifsmith.logo(motifs, output=tmp_path / "logos")
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.svg")}
    assert written == {f"logos/{stem}.svg" for stem in ("_._up", "a_b", "a_b_2", "A_b_3", "_script_")}
    sheet = ElementTree.fromstring(only_file(motifs, output=tmp_path / "all.svg"))
    assert set(ids) <= set(sheet.itertext())


def test_command_picks_motifs_by_name(run):
    assert run("logo", "jaspar", "--only", "ctcf", "--only", "MA0139.2", "-o", "out").status == 0
    assert "MA0139.2.svg" in [path.name for path in Path("out").iterdir()]
    assert len(list(Path("out").iterdir())) < 10


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("jaspar -o all.svg", 2, "give a folder"),
        ("ACGT -o a.svg --format png", 2, "does not fit"),
        ("ACGT -o a.eps", 2, "svg, png, pdf"),
        ("ACGT --only nobody", 1, "'nobody'"),
    ],
)
def test_refusals_write_nothing(run, arguments, status, message):
    outcome = run("logo", *arguments.split())
    assert (outcome.status, message in outcome.err, list(Path().iterdir())) == (status, True, [])


def test_no_motif_is_an_error():
    with pytest.raises(DataError, match="no motif"):
        motifsmith.logo([])


def test_png_shows_the_letters_in_order_and_upright():
    image = pytest.importorskip("matplotlib.image")
    pixels = image.imread(io.BytesIO(only_file("AT", format="png")))[..., :3] * 255
    a, t = (np.argwhere(np.abs(pixels - colour).max(axis=2) < 2) for colour in ((0, 158, 115), (213, 94, 0)))
    assert a[:, 1].max() < t[:, 1].min()
    assert t[:, 0].mean() < (t[:, 0].min() + t[:, 0].max()) / 2 < a[:, 0].mean()


def test_pdf_is_repeatable(tmp_path):
    pytest.importorskip("matplotlib")
    motifs = [Motif(name, Matrix.from_word("ACGT")) for name in ("a", r"$\oops$")]
    first, second = (only_file(motifs, output=tmp_path / "logos.pdf") for _ in range(2))
    assert first.startswith(b"%PDF")
    assert first == second


def test_png_without_matplotlib_names_the_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert "motifsmith[plot]" in run("logo", "ACGT", "-o", "a.png").err
