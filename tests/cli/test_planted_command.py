from pathlib import Path

import pytest
from reference import reverse_complement

import motifsmith


def simulated(*arguments, **options):
    made = motifsmith.simulate(*arguments, output="made", **options)
    return made, made.motifs[0].consensus


def rows(text):
    return [line.split("\t") for line in text.splitlines()[1:]]


def test_the_table_and_files_describe_the_planted_word(run):
    _, word = simulated(15, mismatches=3, length=200)
    status, out, err = run("planted", "made/sequences.fa", "-l", 15, "-d", 3, "-o", "out", "--threads", 1)
    assert (status, err) == (0, "")
    assert out.startswith("word\tsupport\ttotal_distance\texpected\t")
    assert [row[:3] for row in rows(out)] == [[word, "20", "60"]]
    assert Path("out/words.tsv").read_text() == out
    found, true = (Path(folder, "sites.bed").read_text().splitlines() for folder in ("out", "made"))
    assert [line.split("\t")[:4] for line in found] == [line.split("\t")[:4] for line in true]
    (motif,) = motifsmith.read_motifs("out/motifs.meme")
    assert motif.alphabet.decode(motif.probabilities.argmax(axis=1)) == word


def test_threads_do_not_change_the_output(run):
    simulated(13, mismatches=4)
    one, two = (run("planted", "made/sequences.fa", "-l", 13, "-d", 4, "-q", "95%", "--threads", n) for n in (1, 2))
    assert one == two
    assert len(rows(one.out)) > 10


@pytest.mark.parametrize(("length", "distance"), [(9, 3), (11, 4), (15, 6)])
def test_controls_leave_only_the_planted_word(length, distance):
    made = motifsmith.simulate(length, mismatches=distance, controls=60)
    word, options = made.motifs[0].consensus, {"length": length, "distance": distance, "threads": 1}
    assert motifsmith.planted(made.sequences, estimate=True, best=1, **options).plans[0].answers > 100_000
    assert [row.word for row in motifsmith.planted(made.sequences, control=made.control, **options).words] == [word]


def test_ranges_rank_the_true_length_and_distance_first(run):
    _, word = simulated(11, mismatches=2, length=300)
    status, out, err = run("planted", "made/sequences.fa", "-l", "8-13", "-d", "0-4", "--threads", 1)
    assert status == 0
    assert (rows(out)[0][0], rows(out)[0][-1]) == (word, "2")
    assert len({row[0] for row in rows(out)}) == len(rows(out)) > 1
    assert "(11,4)" in err


def test_votes_find_a_word_with_many_sites_in_few_sequences():
    made = motifsmith.simulate(12, mismatches=2, share=0.2, sites=6, length=300)
    result = motifsmith.planted(made.sequences, length=12, distance=2, votes="auto", threads=1)
    assert result.words[0].word == made.motifs[0].consensus
    assert len(result.motifs(1)[0].sites) == result.words[0].sites >= 24
    (plan,) = result.plans
    assert plan.answers <= 0.05 < 10 ** plan.instance.chance.log10_expected(plan.instance.query.needed - 1)[-1]


def test_edited_sites_on_both_strands_are_located_and_aligned():
    made = motifsmith.simulate(20, mismatches=2, edits=True, strand="both", length=80)
    word, true = made.motifs[0].consensus, made.motifs[0].sites
    options = {"length": 20, "distance": 2, "strand": "both", "threads": 1}
    assert not motifsmith.planted(made.sequences, **options).words
    (motif,) = motifsmith.planted(made.sequences, edits=True, **options).motifs()
    assert motif.consensus == motif.name == min(word, reverse_complement(word))
    assert (motif.sites.reverse == true.reverse ^ (motif.name != word)).all()
    assert max(abs(motif.sites.start - true.start).max(), abs(motif.sites.end - true.end).max()) <= 2
    assert len(set(motif.sites.length)) > 2
    assert motif.probabilities.max(axis=1).mean() > 0.95


def test_rna_keeps_its_letters_and_a_quorum_is_a_count_or_a_share():
    texts = ["GGAUUACAGG", "CAUUACAC", "UUUUUUUU", "ACG"]
    for quorum in (2, "2", 0.5, "0.3", "50%"):
        assert [row.word for row in motifsmith.planted(texts, length=6, distance=0, quorum=quorum).words] == ["AUUACA"]
    result = motifsmith.planted(texts, length=6, distance=0)
    assert not result.words
    assert "1 of the sequences have no room" in result.notes[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-l 15 -d 7", "answers by chance alone (--max-answers is 1000000); -l 15 -d 5 is feasible"),
        ("-l 40 -d 17", "of CPU time (--max-time is 1800 s); -l 40 -d 1"),
        ("-l 17 -d 6 --max-time 0.5", "is feasible, or raise the limit"),
        ("-l 9 -d 2 --max-memory 10", "MB (--max-memory is 10)"),
        ("-l 15 -d 4 --max-answers 3", "has more than 3 answers"),
        ("-l 9 -d 9", "-d must be from 0 to 8"),
        ("-l 65 -d 1", "-l must be from 1 to 64"),
        ("-l 12-9 -d 1", "rising range"),
        ("-l 9 -d 1 -q 21", "count from 1 to 20"),
        ("-l 9 -d 1 -q half", "not half"),
        ("-l 9 -d 1 -q 3 --votes 3", "give only one"),
        ("-l 9 -d 1 --votes 0", "--votes must be"),
        ("-l 9 -d 1 --votes 12001", "count from 1 to 12000"),
        ("-l 9 -d 1 --votes 5 --edits", "cannot go with --edits"),
    ],
)
def test_impossible_requests_are_refused_in_one_line(run, arguments, message):
    simulated(15, mismatches=1)
    status, out, err = run("planted", "made/sequences.fa", *arguments.split(), "--threads", 1, "-o", "out")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not Path("out").exists()


def test_an_estimate_does_not_search(run):
    simulated(15)
    status, out, _ = run("planted", "made/sequences.fa", "-l", 21, "-d", 8, "--estimate")
    assert (status, rows(out)[0][:4]) == (0, ["21", "8", "20", "voting"])
