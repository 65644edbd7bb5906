import re
import sys
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import motifsmith
from motifsmith import Sites, UsageError
from motifsmith.core.alphabet import RNA
from motifsmith.core.result import Source
from motifsmith.core.sequences import Origins
from motifsmith.models.energy import Energy
from motifsmith.render.sites import position_counts


def test_command_rebuilds_the_same_page(run, made_result):
    made_result().save("out")
    page = Path("out/report.html").read_text()
    Path("out/report.html").unlink()
    for arguments, written in (
        (["out"], "out/report.html"),
        (["out/results.json", "-o", "page.html"], "page.html"),
        (["out", "-o", "elsewhere"], "elsewhere/report.html"),
    ):
        assert run("report", *arguments).status == 0
        assert Path(written).read_text() == page
    outcome = run("report", "out/motifs.meme")
    assert (outcome.status, "is not a whole results.json" in outcome.err) == (1, True)


@pytest.mark.parametrize(("significant", "plainly"), [((), True), ((False, False), True), ((True, False), False)])
def test_says_when_nothing_is_significant(made_result, significant, plainly):
    page = motifsmith.report(made_result(significant=significant))
    assert ("No significant motif in 20 DNA sequences of 100 letters" in page) == plainly
    assert ("Nothing here stands out from chance" in page) == plainly
    assert (">not significant<" in page) == (False in significant)


def test_rna_has_one_strand(made_result):
    page = motifsmith.report(made_result(alphabet=RNA))
    assert "on the given strand. The best, GAUUACA, resembles x-name" in page
    assert "Reverse complement" not in page


def test_a_million_sites_leave_the_page_small_and_the_best_in_it(made_result):
    result = made_result(sites=1_000_000, sequences=200_000, significant=(True,))
    page = motifsmith.report(result)
    assert len(page) < 400_000
    carried = b64decode(re.search(r'base64,([^"]*)">Best 5,000 sites', page)[1]).decode().splitlines()
    assert len(carried) == 5000
    assert min(int(line.split("\t")[4]) for line in carried) >= 149


def test_motif_without_sites_or_statistics_and_an_undecodable_file_name(made_result, tmp_path):
    bare = motifsmith.read_motifs(["ACGT", "GGAA"])
    replace(made_result(), motifs=bare, sources=[Source("sequences", "caf\udce9.fa", "0")]).save(tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "Motifs in caf?.fa" in page
    assert "Logo of TTCC" in page


def sites_at(sequence, start):
    return Sites(sequence, start, np.full(len(start), 10), np.zeros(len(start), bool), np.zeros(len(start)))


@pytest.mark.parametrize("length", [10, 11, 33, 100, 501])
def test_one_site_at_every_place_fills_bins_by_their_width(length):
    starts = np.arange(length - 9)
    counts, edges, _ = position_counts(sites_at(0 * starts, starts), np.array([length]))
    assert counts.tolist() == np.diff(edges).tolist()
    assert counts.min() > 0
    assert edges[0] == -edges[-1]


def test_sequences_of_unlike_lengths_share_a_relative_scale():
    counts, edges, label = position_counts(sites_at(np.arange(3), np.array([45, 145, 495])), np.array([100, 300, 1000]))
    assert "%" in label
    assert counts[np.searchsorted(edges, 50) - 1] == 3


def test_jupyter_display_is_escaped_and_has_no_script(made_result):
    result = made_result(label="<script>")
    for shown, logos in ((result, 2), (result.motifs[0], 1)):
        html = shown._repr_html_()
        assert (html.count("<svg"), "<script" in html, "&lt;script&gt;-GATTACA" in html) == (logos, False, True)


def test_frames_agree_with_the_files(made_result, tmp_path):
    pandas = pytest.importorskip("pandas")
    result = made_result()
    origins = Origins(["chrII"] * 20, np.arange(20) * 1000, np.arange(20) % 2 == 0)
    result = replace(result, sequences=replace(result.sequences, origins=origins))
    result.save(tmp_path)
    bed = pandas.read_table(tmp_path / "sites.bed", names=["sequence", "start", "end", "motif", "tenths", "strand"])
    sites = result.to_pandas("sites")
    assert sites.assign(tenths=(10 * sites.score).round())[bed.columns].values.tolist() == bed.values.tolist()
    table, motifs = pandas.read_table(tmp_path / "motifs.tsv"), result.to_pandas()
    assert list(motifs.columns) == [*table.columns, "log10_evalue"]
    assert motifs[["id", "sites", "evalue"]].values.tolist() == table[["id", "sites", "evalue"]].values.tolist()
    assert motifs.log10_evalue.tolist() == [-400, 1]
    assert result.motifs[1].to_pandas().start.tolist() == result.motifs[1].sites.start.tolist()
    assert [len(made_result(significant=()).to_pandas(table)) for table in ("motifs", "sites")] == [0, 0]


def test_without_pandas_the_error_names_the_extra(made_result, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(UsageError, match=r"motifsmith\[pandas\]"):
        made_result().to_pandas()


def test_saving_never_replaces_an_input(made_result, tmp_path):
    regions = tmp_path / "sites.bed"
    regions.write_text("earlier")
    with pytest.raises(UsageError, match="is an input"):
        replace(made_result(), sources=[Source("sequences", str(regions), "0")]).save(tmp_path)
    assert regions.read_text() == "earlier"


def test_a_model_with_a_template_adds_its_own_section(made_result):
    result = made_result()
    energy = Energy(result.alphabet, -3.0 * result.motifs[0].probabilities, 0.0, np.ones(3))
    page = motifsmith.report(replace(result, motifs=[replace(result.motifs[0], model=energy), result.motifs[1]]))
    first, second = page.split('id="motif-2"')
    assert ("Energy logo" in first, "Energy logo" in second) == (True, False)
