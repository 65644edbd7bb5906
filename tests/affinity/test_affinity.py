from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr

import motifsmith

_rng = np.random.default_rng(1)
ENERGIES = _rng.uniform(1, 3, (8, 4)) * (1 - np.eye(4)[[3, 2, 0, 1, 1, 3, 2, 2]])  # TGACCTGG
QUICK = {"folds": 0, "motifs": 1, "threads": 1, "known": None}


def true_signal(codes, energies=ENERGIES, fading=0.0):
    windows = np.lib.stride_tricks.sliding_window_view(codes, len(energies), axis=1)
    strands = (matrix[np.arange(len(matrix)), windows].sum(axis=2) for matrix in (energies, energies[::-1, ::-1]))
    bound = sum(1 / (1 + np.exp(energy - 0.5)) for energy in strands)
    return 200 + 1000 * bound @ np.linspace(1, 1 - fading, windows.shape[1])


def probes(count, seed=0):
    rng = np.random.default_rng(seed)
    codes = rng.integers(4, size=(count, 30))
    return codes, ["".join(row) for row in np.array(list("ACGT"))[codes]], rng


def assert_recovered(model, tolerance):
    assert model.penalties.shape == ENERGIES.shape
    errors = [np.abs(found - ENERGIES).mean() for found in (model.penalties, model.penalties[::-1, ::-1])]
    assert min(errors) < tolerance


@pytest.fixture(scope="module")
def table():
    codes, texts, rng = probes(2500)
    return dict(zip(texts, true_signal(codes) + rng.normal(0, 15, len(texts)), strict=True))


@pytest.fixture(scope="module")
def fitted(table):
    return motifsmith.affinity(table, threads=1)


def test_energies_width_and_saturation_are_recovered(fitted):
    (motif,) = fitted.motifs
    assert_recovered(motif.model, 0.1)
    assert motif.model.best_occupancy == pytest.approx(1 / (1 + np.exp(-0.5)), abs=0.1)
    codes, texts, _ = probes(500, seed=5)
    assert np.corrcoef(fitted.predict(texts), true_signal(codes))[0, 1] > 0.98


def test_accuracy_is_reported(fitted):
    validation = fitted.validation
    assert validation.pearson > 0.9 > validation.pearson_without_sites
    assert validation.spearman == pytest.approx(spearmanr(validation.measured, validation.predicted).statistic)
    assert not fitted.notes


def test_sites_include_every_perfect_word(fitted, table):
    sites = fitted.motifs[0].sites
    perfect = {
        (n, text.find(word)) for n, text in enumerate(table) for word in ("TGACCTGG", "CCAGGTCA") if word in text
    }
    assert perfect
    assert perfect <= set(zip(sites.sequence.tolist(), sites.start.tolist(), strict=True))
    assert len(sites) < len(table) / 4


def test_outliers_and_position_are_allowed_for():
    codes, texts, rng = probes(5000)
    signals = true_signal(codes, fading=0.7) + rng.normal(0, 10, len(texts))
    signals[:100] = rng.uniform(1000, 60_000, 100)
    model = motifsmith.affinity(zip(texts, signals, strict=True), **QUICK).motifs[0].model
    assert_recovered(model, 0.15)
    assert model.gains[9] / model.gains[2] == pytest.approx(0.5, abs=0.12)


def test_a_spaced_second_mode_is_found():
    spaced = 2.0 * (1 - np.eye(4)[[1, 2, 2, 0, 0, 0, 0, 0, 3, 0, 3]])
    spaced[3:8] = 0
    codes, texts, rng = probes(3000)
    signals = true_signal(codes) + true_signal(codes, spaced) + rng.normal(0, 15, len(texts))
    words = {motif.consensus for motif in motifsmith.affinity(zip(texts, signals, strict=True), folds=0).motifs}
    assert len(words) == 2
    assert words & {"CGGNNNNNTAT", "ATANNNNNCCG"}


def test_noise_is_not_taken_for_binding_even_with_replicates():
    _, texts, rng = probes(100)
    result = motifsmith.affinity(list(zip(texts, rng.normal(size=100), strict=True)) * 3, threads=1)
    assert result.validation.pearson < 0.25
    assert "no better than composition" in result.notes[0]


def test_threads_do_not_matter(table, fitted):
    other = motifsmith.affinity(table, threads=2)
    assert (other.validation.predicted == fitted.validation.predicted).all()
    assert other.motifs[0].model.to_dict() == fitted.motifs[0].model.to_dict()


@pytest.mark.parametrize("width", [4, 5, 11])
def test_a_fixed_width_is_kept(table, width):
    assert motifsmith.affinity(table, width=width, **QUICK).motifs[0].width == width


def test_rna_uses_one_strand():
    _, texts, _ = probes(1500)
    result = motifsmith.affinity({text.replace("T", "U"): text.count("TGCAA") for text in texts}, **QUICK)
    assert "UGCAA" in result.motifs[0].consensus
    given, complement = result.predict(["CCCCCCUGCAACCCCCC", "GGGGGGUUGCAGGGGGG"])
    assert given > 0.7 > 0.2 > complement


def test_a_saved_model_predicts_the_same_in_input_order(run, fitted):
    fitted.save("fit")
    texts = ["ACGT", "AAAAAAAAATGACCTGGAAAAAAAAA", "ACGTNNNNACGTAGGCA", "ACGT"]
    Path("new.fa").write_text("".join(f">=s{index}\n{text}\n" for index, text in enumerate(texts)))
    Path("new.txt").write_text("\n".join(texts))
    for model, queries in (("fit/results.json", "new.txt"), ("fit", "new.fa")):
        assert run("affinity", model, "--predict", queries, "-o", "new").status == 0
        header, *rows = (line.split("\t") for line in Path("new/predictions.tsv").read_text().splitlines())
        assert header == ["id", "sequence", "prediction"]
        assert [row[1] for row in rows] == texts
        assert [float(row[-1]) for row in rows] == pytest.approx(fitted.predict(texts), 1e-7)
    assert rows[0][0] == "'=s0"
    assert [path.name for path in Path("new").iterdir()] == ["predictions.tsv"]
    assert "TGACCTGG" in run("scan", "fit", "new.fa").out.replace("CCAGGTCA", "TGACCTGG")


def test_the_command_writes_its_outputs(run, table):
    rows = [f"p{index},{text},{signal}\n" for index, (text, signal) in enumerate(table.items())]
    Path("<b>.csv").write_text("name,probe,signal\n" + "".join(rows[:2000]))
    Path("test.csv").write_text("name,probe,signal\n" + "".join(rows[2000:]))
    outcome = run("affinity", "<b>.csv", "--predict", "test.csv", "-o", "out", "--folds", 2, "--motifs", 1)
    assert "Predicted 500 sequences; Pearson 0.9" in outcome.out
    assert Path("out/predictions.tsv").read_text().startswith("id\tsequence\tmeasured\tprediction\np2000\t")
    page = Path("out/report.html").read_text()
    assert all(text in page for text in ("&lt;b&gt;.csv", "Energy logo", "Plot of predicted by measured"))
    energies = np.loadtxt("out/energies.tsv", skiprows=1, usecols=(2, 3, 4, 5))
    assert energies == pytest.approx(motifsmith.load("out").motifs[0].model.penalties, abs=1e-3)


def test_scored_regions(run, table):
    Path("genome.fa").write_text(">chr1\n" + "".join(table) + "\n")
    rows = [f"chr1\t{30 * n}\t{30 * n + 30}\tpeak{n}\t{signal}\t+\n" for n, signal in enumerate(table.values())]
    Path("peaks.bed").write_text("".join(rows[::-1]))
    assert run("affinity", "peaks.bed", "--genome", "genome.fa", "--folds", 0, "-o", "out").status == 0
    assert_recovered(motifsmith.load("out").motifs[0].model, 0.1)
    assert Path("out/sites.bed").read_text().startswith("chr1\t")


@pytest.mark.parametrize(
    ("count", "signal", "options", "status", "message"),
    [
        (5, "{}", (), 1, "at least 20"),
        (30, "7", (), 1, "every signal"),
        (30, "{}.5", ("--folds", 1), 2, "--folds"),
        (30, "{}.5", ("--width", "2"), 2, "--width"),
        (30, "{}.5", ("--predict", "absent.fa"), 1, "absent.fa"),
    ],
)
def test_refusals_write_nothing(run, count, signal, options, status, message):
    Path("t.tsv").write_text("".join(f"{text}\t{signal.format(n)}\n" for n, text in enumerate(probes(count)[1])))
    outcome = run("affinity", "t.tsv", "-o", "out", *options)
    assert (outcome.status, message in outcome.err, Path("out").exists()) == (status, True, False)


def test_a_whole_word_is_found_in_long_noisy_peaks():
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list("ACGT"), rng.integers(100, 200))) for _ in range(900)]
    texts[:300] = [text[:60] + "TGACCTGG" + text[60:] for text in texts[:300]]
    signals = rng.lognormal(np.arange(900) < 300, 0.5)
    (motif,) = motifsmith.affinity(zip(texts, signals, strict=True), **QUICK).motifs
    assert motif.alphabet.decode(motif.probabilities.argmax(axis=1)) in ("TGACCTGG", "CCAGGTCA")


def test_a_saved_fit_keeps_its_own_page(run, fitted):
    fitted.save("fit")
    assert run("report", "fit", "-o", "again.html").status == 0
    motifsmith.load("fit").save("copy")
    for page in ("fit/report.html", "again.html", "copy/report.html"):
        assert f"<dd>{fitted.validation.pearson:.3f}</dd>" in Path(page).read_text()
    assert "Predicted against measured" in Path("fit/report.html").read_text()
