import math
from pathlib import Path

import numpy as np
import pytest
from reference import reverse_complement
from scipy import stats

import motifsmith
from motifsmith import Matrix, Motif
from motifsmith.core.alphabet import DNA

WORD, PARTNER = "TGACCTAG", "GGATACGC"


def texts(seed, count=300, length=100, gc=0.5):
    rng = np.random.default_rng(seed)
    shares = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    return [DNA.decode(rng.choice(4, own, p=shares)) for own in np.broadcast_to(length, count)]


def planted(sequences, word, every=1, start=None):
    starts = np.random.default_rng(9).integers(len(sequences[0]) - len(word) + 1, size=len(sequences))
    return [
        text if index % every else text[: start or at] + word + text[(start or at) + len(word) :]
        for index, (text, at) in enumerate(zip(sequences, starts, strict=True))
    ]


@pytest.fixture(scope="module")
def decoys():
    rng = np.random.default_rng(0)
    return [Motif(f"decoy{n}", Matrix(DNA, rng.dirichlet(np.full(4, 0.3), rng.integers(6, 14)))) for n in range(200)]


def assert_null(result):
    pvalues = 10 ** np.array([row.log10_pvalue for row in result.rows])
    assert not result.groups
    assert (pvalues <= 0.05).mean() <= 0.08


def test_the_planted_motif_comes_first_and_alike_motifs_share_its_group(decoys):
    sequences = planted(planted(texts(1), WORD, 3), PARTNER, 7)
    result = motifsmith.enrich([*decoys[:20], PARTNER, reverse_complement(WORD[1:]), WORD], sequences)
    groups = [{row.motif.id for row in group} for group in result.groups]
    assert groups[:2] == [{WORD, reverse_complement(WORD[1:])}, {PARTNER}]
    assert result.rows[0].log10_evalue == pytest.approx(result.rows[0].log10_pvalue + math.log10(23))
    assert result.to_pandas().evalue[0] == pytest.approx(10 ** result.rows[0].log10_evalue)


def test_abundance_is_fishers_test_on_the_sequences_with_a_site():
    sequences, control = planted(texts(1), WORD, 5), planted(texts(2, 400), WORD, 20)
    outcome = motifsmith.enrich(WORD, sequences, control=control, match_gc=False, pvalue=2e-5).rows[0].outcome
    own, theirs = (sum(WORD in text or reverse_complement(WORD) in text for text in s) for s in (sequences, control))
    fisher = stats.fisher_exact([[own, 300 - own], [theirs, 400 - theirs]], alternative="greater").pvalue
    assert (outcome.sites, outcome.total, outcome.details["control_sites"]) == (own, 300, theirs)
    assert outcome.log10_pvalue == pytest.approx(math.log10(fisher))


@pytest.mark.parametrize("options", [{}, {"test": "central"}, {"test": "local"}, {"primary": WORD}, {"ranked": True}])
def test_random_sequences_with_masked_ends_show_nothing(decoys, options):
    lengths = np.sort(np.random.default_rng(0).integers(20, 200, 600))[::-1]
    assert_null(motifsmith.enrich(decoys, ["N" * 40 + text + "N" * 40 for text in texts(3, 600, lengths)], **options))


@pytest.mark.parametrize("difference", [{"gc": 0.42}, {"length": 40}, {"length": 400}])
def test_a_control_of_other_length_or_gc_shows_only_the_real_motif(decoys, difference):
    sequences, control = texts(4, 1000), texts(5, 1000, **difference)
    assert_null(motifsmith.enrich(decoys, sequences, control=control))
    assert motifsmith.enrich(WORD, planted(sequences, WORD, 5), control=control).groups


def test_without_matching_gc_content_makes_motifs_look_enriched(decoys):
    assert motifsmith.enrich(decoys, texts(4, 1000), control=texts(5, 1000, gc=0.42), match_gc=False).groups


def test_copies_are_counted_once():
    sequences = texts(6, 100) + planted(texts(7, 1), WORD) * 30
    assert not motifsmith.enrich(WORD, sequences).groups
    assert motifsmith.enrich(WORD, sequences, keep_copies=True).groups


@pytest.mark.parametrize(
    ("start", "options", "place"),
    [
        (46, {"test": "central"}, 0),
        (70, {"test": "local"}, 24),
        (70, {"test": "local", "anchor": "start"}, 74),
        (70, {"test": "local", "anchor": "end"}, -26),
    ],
)
def test_the_place_of_planted_sites_is_found(start, options, place):
    sequences = planted(planted(texts(8), PARTNER, 2), WORD, 5, start)
    ((row,),) = motifsmith.enrich([PARTNER, WORD], sequences, **options).groups
    assert (row.motif.id, row.outcome.details) == (WORD, {"from": place, "to": place})
    assert 55 <= row.outcome.sites <= 62


@pytest.mark.parametrize(
    ("side", "strand", "gap"), [("upstream", "same", 0), ("downstream", "opposite", 7), ("upstream", "opposite", 12)]
)
def test_a_planted_spacing_is_found_on_either_strand(side, strand, gap):
    partner, sequences = PARTNER if strand == "same" else reverse_complement(PARTNER), []
    for index, text in enumerate(planted(texts(10), "CATTCGGA")):
        pair = [partner if index % 5 == 0 else text[:8], text[:gap], WORD][:: 1 if side == "upstream" else -1]
        text = text[20 : 20 + index % 70] + "".join(pair) + text[20 + index % 70 :]
        sequences.append(reverse_complement(text) if index % 2 else text)
    ((row,),) = motifsmith.enrich([PARTNER, "CATTCGGA"], sequences, primary=WORD).groups
    assert [row.motif.id, *row.outcome.details.values()][:4] == [PARTNER, side, gap, strand]
    assert 55 <= row.outcome.sites <= 62


def test_association_with_scores_and_its_correlation():
    sequences = planted(texts(11, 100), WORD, 2) + planted(texts(12, 200), WORD, 20)
    scores = np.round(-np.arange(300) / 7)
    row = motifsmith.enrich(WORD, sequences, scores=scores, pvalue=2e-5).rows[0]
    holds = [WORD in text or reverse_complement(WORD) in text for text in sequences]
    assert row.significant
    assert row.outcome.details["spearman"] == pytest.approx(stats.spearmanr(scores, holds).statistic)
    assert not motifsmith.enrich(WORD, sequences, scores=scores, ascending=True).groups
    assert motifsmith.enrich(WORD, sequences[::-1], ranked=True, ascending=True).groups


def test_protein():
    simulation = motifsmith.simulate("WHKCDM", alphabet="protein", count=60, length=150, share=0.5)
    motifs = [Motif("other", Matrix.from_word("PQRSTV", simulation.sequences.alphabet)), *simulation.motifs]
    assert [group[0].motif.consensus for group in motifsmith.enrich(motifs, simulation.sequences).groups] == ["WHKCDM"]


def write_fasta(name, sequences):
    Path(name).write_text("".join(f">s{index}\n{text}\n" for index, text in enumerate(sequences)))
    return name


def test_several_sets_give_a_table_by_set_whatever_the_threads(run):
    sets = (
        write_fasta("<a>.fa", planted(texts(1), "TTACCCGG", 2)),
        write_fasta("b.fa", planted(texts(2), "TCACGTGA", 2)),
    )
    for threads in (1, 3):
        assert run("enrich", "jaspar:fungi", *sets, "-o", threads, "--threads", threads).status == 0
    for name in ("enrichment.tsv", "by_set.tsv", "report.html"):
        assert Path("1", name).read_bytes() == Path("3", name).read_bytes()
    header, *rows = (line.split("\t") for line in Path("1/by_set.tsv").read_text().splitlines())
    table = {row[1].upper(): list(map(float, row[2:])) for row in rows}
    assert header == ["motif", "name", *sets]
    assert table["REB1"][0] > 20 > 2 > table["REB1"][1] and table["CBF1"][1] > 20 > 2 > table["CBF1"][0]
    page = Path("1/report.html").read_text("utf-8")
    assert "Heat map" in page and "&lt;a&gt;.fa" in page and "<a>.fa" not in page


def test_a_table_of_scores_as_a_spreadsheet_saves_it(run):
    write_fasta("in.fa", planted(texts(1, 100), WORD) + texts(2, 100))
    lines = ["Binding", "id;signal", *(f"s{index};{200 - index},5" for index in range(199)), "s199;NA"]
    Path("scores.csv").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    outcome = run("enrich", WORD, "in.fa", "--scores", "scores.csv")
    assert f"1\t{WORD}" in outcome.out and "1 sequences without a score" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("--test", "spacing"), 2, "needs --primary"),
        (("--test", "central", "--control", "in.fa"), 2, "belongs to the abundance test"),
        (("--primary", "jaspar:CTCF"), 2, "must be one motif"),
        (("--primary", "ACGT" * 30), 1, "no sequence has a site"),
        (("--scores", "wrong.tsv"), 1, "line 2: 'high' is not a number"),
        (("--scores", "other.tsv"), 1, "ids like 's0', and the scores 'peak1'"),
        (("in.fa",), 2, "given twice"),
    ],
)
def test_mistakes_get_one_line_and_no_output(run, arguments, status, message):
    Path("wrong.tsv").write_text("s0\t1\ns1\thigh\n")
    Path("other.tsv").write_text("peak1\t1\n")
    outcome = run("enrich", WORD, write_fasta("in.fa", texts(1, 20)), *arguments)
    assert (outcome.status, outcome.err.count("\n")) == (status, 1)
    assert message in outcome.err and not Path("motifsmith_enriched").exists()


@pytest.mark.parametrize("options", [{}, {"test": "central"}, {"test": "local"}, {"ranked": True}, {"primary": "ACG"}])
def test_tiny_inputs_run_and_find_nothing(options, tmp_path):
    result = motifsmith.enrich(["AC", "ACGTACGTACGTAC"], ["ACGTAC", "", "NN", "A"], output=tmp_path, **options)
    assert not result.groups and "None of 2 motifs" in (tmp_path / "report.html").read_text("utf-8")
