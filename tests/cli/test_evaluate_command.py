import csv
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import motifsmith
from motifsmith import Result
from motifsmith.core.alphabet import DNA
from motifsmith.core.background import Background
from motifsmith.core.sequences import Origins

KNOWN = "a\t10\t20\nb\t30\t40\n"
# The first covers 6 letters of a known site, the second 2, which is under a quarter, and the third none.
PREDICTED = "a\t14\t24\tone\nb\t38\t48\ttwo\nc\t0\t10\ttwo\n"


@pytest.fixture
def table(run):
    Path("known.bed").write_text(KNOWN)
    Path("predicted.bed").write_text(PREDICTED)
    Path("abc.fa").write_text("".join(f">{name}\n{'ACGT' * 25}\n" for name in "abc"))

    def rows(arguments):
        outcome = run("evaluate", *arguments.split())
        assert outcome.status == 0, outcome.err
        return list(csv.DictReader(outcome.out.splitlines(), delimiter="\t")), outcome.err

    return rows


def counts(row, level):
    return [row.get(f"{level}_{kind}") for kind in ("tp", "fp", "fn", "tn")]


def test_worked_example(table):
    (pooled, one, two), notes = table("predicted.bed --known known.bed --sequences abc.fa")
    assert (counts(pooled, "letter"), counts(pooled, "site")) == (["8", "22", "12", "258"], ["1", "2", "1", None])
    assert (pooled["letter_sensitivity"], pooled["site_precision"], pooled["site_f1"]) == ("0.4", "0.3333", "0.4")
    correlation = (8 * 258 - 22 * 12) / math.sqrt(30 * 20 * 280 * 270)
    assert float(pooled["letter_correlation"]) == pytest.approx(correlation, abs=1e-4)
    assert [(row["motif"], row["site_precision"]) for row in (one, two)] == [("one", "1"), ("two", "0")]
    assert notes == ""


def test_without_sequences_only_true_negatives_are_missing(table):
    (pooled, *_), notes = table("predicted.bed --known known.bed")
    assert (counts(pooled, "letter"), pooled["letter_correlation"]) == (["8", "22", "12", "NA"], "NA")
    assert "need --sequences" in notes


@pytest.mark.parametrize(
    "text",
    [
        "sequence\tstart\tend\tstrand\na\t10\t20\t+\nb\t30\t40\t-\n",
        "##gff-version 3\na\tx\tsite\t11\t20\t.\t+\t.\tID=1\nb\tx\tsite\t31\t40\t.\t-\t.\tID=2\n",
        '\ufeff"chrom","start","end"\r\n"a",10,20\r\n"b",30,40\r\n\r\n',
        KNOWN + KNOWN,
    ],
)
def test_other_forms_of_the_known_sites(table, text):
    Path("other").write_bytes(text.encode())
    assert table("predicted.bed --known other")[0] == table("predicted.bed --known known.bed")[0]


def test_a_search_that_found_nothing(table):
    Path("none.bed").write_text("")
    (row,), _ = table("none.bed --known known.bed --sequences abc.fa")
    assert (counts(row, "letter"), row["site_f1"], row["site_precision"]) == (["0", "0", "20", "280"], "0", "NA")


def test_known_sites_outside_the_sequences_are_counted_apart(table):
    Path("more.bed").write_text(KNOWN + "a\t95\t105\nz\t0\t9\n")
    rows, notes = table("predicted.bed --known more.bed --sequences abc.fa")
    assert rows == table("predicted.bed --known known.bed --sequences abc.fa")[0]
    assert "more.bed: 2 of 4 sites skipped" in notes


def test_regions_are_compared_on_the_genome_and_their_overlap_counts_once():
    simulation = motifsmith.simulate("GATTACA", count=2, length=100)
    origins = Origins(["chr1", "chr1"], np.array([1000, 1050]), np.array([False, True]))
    catalogue = replace(simulation.sequences.catalogue, origins=origins)
    first, second = simulation.motifs[0].sites.start.tolist()
    known = [("1", 1000 + first, 1007 + first), ("1", 1143 - second, 1150 - second), ("1", 5000, 5007)]
    (row,) = motifsmith.evaluate(Result(simulation.motifs, catalogue, Background.uniform(DNA), True), known=known).rows
    assert (counts(row, "letter"), row["letter_correlation"]) == ([14, 0, 0, 136], 1)


def test_discovery_against_a_simulation(table):
    motifsmith.simulate("TGACGTCATTG", count=30, length=80, output="truth")
    motifsmith.discover("truth/sequences.fa", output="found", threads=1)
    (row,), _ = table("found --known truth")
    assert (row["site_f1"], sum(map(int, counts(row, "letter")))) == ("1", 2400)
    assert table("found/sites.bed --known truth/sites.bed --sequences truth/sequences.fa")[0] == [row]
    (row,), notes = table("found --positives truth/sequences.fa")
    assert (row["auroc"], row["average_precision"], "shuffles" in notes) == ("1", "1", True)


def test_a_word_ranks_by_mismatches_on_the_chosen_strands():
    sets = {"positives": ["GATTACA", "TGTAATC", "GATTACC"], "negatives": ["GATTAGG"]}
    options = {"background": Background.uniform(DNA), **sets}
    assert motifsmith.evaluate("GATTACA", **options).rows[0]["auroc"] == 1
    (given,) = motifsmith.evaluate("GATTACA", strand="given", **options).rows
    assert (given["auroc"], given["average_precision"]) == pytest.approx((2 / 3, (1 + 1 + 3 / 4) / 3))
    assert math.isnan(motifsmith.evaluate("GATTACAGATTACA", **options).rows[0]["auroc"])


def test_sum_rewards_a_second_site_and_unlike_lengths_are_pointed_out():
    sets = {"positives": ["GATTACANGATTACA"], "negatives": ["GATTACA"]}
    best, summed = (motifsmith.evaluate("GATTACA", score=score, **sets) for score in ("best", "sum"))
    assert (best.rows[0]["auroc"], summed.rows[0]["auroc"]) == (0.5, 1)
    assert any("length alone gives an AUROC of 1.00" in note for note in best.notes)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("predicted.bed", 2, "either --known"),
        ("predicted.bed --known known.bed --negatives abc.fa", 2, "go with --positives"),
        ("abc.fa --known known.bed", 1, "abc.fa holds no sites"),
        ("predicted.bed --known known.bed -o known.bed", 2, "is an input"),
        ("ACGT --positives abc.fa --alphabet protein", 1, "protein"),
    ],
)
@pytest.mark.usefixtures("table")
def test_mistakes_get_one_line(run, arguments, status, message):
    outcome = run("evaluate", *arguments.split())
    assert (outcome.status, outcome.err.count("\n")) == (status, 1)
    assert message in outcome.err
