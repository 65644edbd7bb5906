"""Choosing and extending stages."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from reference import holds_word, make_problem, random_text

import motifsmith
from motifsmith.core.background import Background
from motifsmith.discovery import objectives
from motifsmith.discovery.stages import STAGES
from motifsmith.discovery.starts import as_population

WORD = "TGACCTAGCA"
METHODS = [stage for stage in STAGES if stage.kind != "objective"]


@pytest.fixture(scope="module")
def planted():
    return motifsmith.simulate(WORD, count=20, length=60).sequences


@pytest.fixture
def fasta(planted, tmp_path):
    (tmp_path / "in.fa").write_text("".join(f">{index}\n{text}\n" for index, text in enumerate(planted)))
    return "in.fa"


@pytest.mark.parametrize("stage", METHODS, ids=lambda stage: stage.name)
def test_every_method_finds_a_motif_of_unknown_width_on_any_number_of_threads(stage, planted):
    one, two = (
        motifsmith.discover(planted, method=stage.name, motifs=1, threads=n, known=None).motifs[0] for n in (1, 2)
    )
    assert holds_word(one, WORD[1:-1])
    assert one.significant
    assert len(one.sites) >= 20
    assert np.array_equal(one.probabilities, two.probabilities)


@pytest.mark.parametrize("stage", METHODS, ids=lambda stage: stage.name)
@pytest.mark.parametrize("texts", [["ACGTAC"], ["A" * 30, "N" * 30, "ACGTTGCAAC"]], ids=["tiny", "masked"])
def test_every_method_reports_nothing_where_there_is_nothing(stage, texts):
    assert motifsmith.discover(texts, method=stage.name, alphabet="dna", threads=1, known=None).motifs == []


@pytest.mark.parametrize("method", ["substrings", "online-em", "gibbs", "bayes", "ants", "swarm"])
def test_methods_without_a_word_index_work_on_proteins(method):
    sequences = motifsmith.simulate("WHEDGKLCYP", alphabet="protein", count=10, length=60).sequences
    assert holds_word(motifsmith.discover(sequences, method=method, motifs=1).motifs[0], "HEDGKLCY")


def test_the_default_imports_no_other_stage():
    code = "import sys, motifsmith.api.discover; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    stages = {name.rpartition(".")[2] for name in loaded if re.search(r"\.(seeders|refiners|searches)\.", name)}
    assert stages == {"words", "branching", "em", "gibbs", "discriminative", "genetic", "loop"}


def test_the_objective_decides_which_motif_is_reported():
    rng, texts = np.random.default_rng(0), []
    for start in rng.choice([*range(30), *range(60, 85)], 60):
        text = random_text(rng, 47) + "GATAAGC" + random_text(rng, 46)
        texts.append(text[:start] + "CCTATGCGTTACGG" + text[start + 14 :])
    for objective, word in (("likelihood", "TATGCGTTAC"), ("consensus", "TGCGTT"), ("central", "GATAAG")):
        found = motifsmith.discover(texts, method="words", objective=objective, motifs=1, known=None).motifs
        assert holds_word(found[0], word)


def test_consensus_is_the_chance_that_all_sequences_hold_some_word(planted):
    control = motifsmith.simulate(count=20, length=60, seed=1).sequences
    problem = make_problem(
        planted, control=control, both_strands=False, background=Background.uniform(planted.alphabet)
    )
    score = objectives.consensus(problem, as_population(problem, [WORD]))[0]
    assert score == pytest.approx(-20 * np.log(1 - (1 - 4.0**-10) ** 51) - 10 * np.log(4), abs=0.01)


def test_starts_are_words_or_files_and_the_choice_is_recorded(run, fasta, tmp_path):
    assert run("discover", fasta, "--start", "GACCTRG", "--search", "none", "-o", "first").status == 0
    options = ("--start", "first/motifs.meme", "--refiner", "em,bayes", "--search", "none", "--option", "bayes.steps=2")
    assert run("discover", fasta, *options, "-o", "second").status == 0
    assert holds_word(motifsmith.load("second").motifs[0], WORD)
    stored = json.loads((tmp_path / "second/results.json").read_text())["parameters"]
    assert (stored["seeder"], stored["refiner"], stored["options"]) == ("none", "em,bayes", {"bayes": {"steps": 2}})


def test_a_wrong_start_is_not_rescued_by_a_seeder(planted):
    assert motifsmith.discover(planted, start="GGGGTTTTGG", refiner="none", search="none", known=None).motifs == []


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--method meme", "unknown method 'meme'; choose from auto, hybrid, words"),
        ("--seeder em", "unknown seeder 'em'"),
        ("--search ants,bees", "takes one name"),
        ("--method em --refiner none", "is itself the refiner"),
        ("--seeder none --refiner none --search none", "nothing would look"),
        ("--method gibbs --option walks=3", "gibbs.runs"),
        ("--method gibbs --option runs=0", "a whole number from 1"),
        ("--method gibbs --option runs", "NAME=VALUE"),
        ("--method em --option model=many", "oops, zoops, tcm"),
        ("--method voting --option length=12 --width 8", "not a width that --width allows"),
        ("--method cliques --option mismatches=9", "twice as many"),
    ],
)
def test_a_combination_that_cannot_work_is_refused_with_the_reason(run, fasta, options, reason):
    outcome = run("discover", fasta, *options.split())
    assert outcome.status == 2
    assert reason in outcome.err


def test_a_seeder_for_nucleotides_refuses_proteins():
    with pytest.raises(motifsmith.UsageError, match="DNA and RNA only"):
        motifsmith.discover(["MKWHEDGKLCYP", "PQWHEDGKLCYE"], method="regex")


def test_central_is_refused_when_sequences_have_no_centre():
    sequences = motifsmith.simulate(WORD, count=20, length=20).sequences
    with pytest.raises(motifsmith.UsageError, match="needs sequences"):
        motifsmith.discover(sequences, objective="central")


def test_methods_lists_every_stage_and_its_settings(run):
    listing = run("methods").out
    assert len(METHODS) == 21
    assert all(f"\n{stage.name} ({stage.kind}" in listing for stage in STAGES)
    assert "runs=100" in run("methods", "gibbs").out


def test_the_examples_of_extending_run_and_find_their_motif():
    page = (Path(__file__).parents[2] / "docs/extending.md").read_text()
    names = {}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)
        assert holds_word(names["result"].motifs[0], WORD[1:-1])


def test_an_objective_of_the_wrong_shape_is_explained(planted):
    with pytest.raises(motifsmith.UsageError, match="a number for each"):
        motifsmith.discover(planted, objective=lambda problem, population: 1.0)


def test_another_package_adds_a_stage_through_an_entry_point(run, fasta, tmp_path, monkeypatch):
    (tmp_path / "guesser.py").write_text(
        'def seed(problem, rng, *, word="GGGGTTTT"):\n    "A guess."\n    return [word]\n'
    )
    (tmp_path / "guesser-1.dist-info").mkdir()
    (tmp_path / "guesser-1.dist-info/METADATA").write_text("Name: guesser\nVersion: 1\n")
    (tmp_path / "guesser-1.dist-info/entry_points.txt").write_text("[motifsmith.seeders]\nguess = guesser:seed\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "word=GGGGTTTT" in run("methods", "guess").out
    assert run("discover", fasta, "--method", "guess", "--option", "word=GACCTAG").status == 0
    assert holds_word(motifsmith.load("motifsmith_out").motifs[0], WORD)
