"""Each seeder's defining property, with no refiner or search behind it."""

import math
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from reference import make_problem, random_text, reverse_complement, word_counts
from scipy.stats import fisher_exact

import motifsmith
from motifsmith.core.alphabet import DNA, IUPAC
from motifsmith.core.background import Background
from motifsmith.discovery.merging import merge
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.seeders import cliques, mismatches, projection, regex, substrings, words
from motifsmith.discovery.seeders.lmers import Lmers, open_sequences
from motifsmith.discovery.stages import find_stage


def best_words(name, problem, **settings):
    seeds = find_stage(name, "seeder").function(problem, np.random.default_rng(0), **settings)
    return [DNA.decode(seeds.matrix(member).argmax(axis=1)) for member in range(len(seeds))]


def distance(first, second):
    return sum(a != b for a, b in zip(first, second, strict=True))


def open_texts(problem: Problem, corpus=None):
    """The letters that seeders see, cut at sequence ends."""
    shard = (corpus or problem.corpus).shards[0]
    return [
        DNA.decode(shard.open_letters[start:stop])
        for start, stop in zip(shard.units[:-1, 0], shard.units[1:, 0], strict=True)
    ]


def test_a_word_has_the_z_score_of_its_poisson_likelihood_ratio():
    planted = motifsmith.simulate("GATTACAG", count=30, length=100)
    problem = make_problem(planted.sequences, both_strands=False, background=Background.uniform(DNA))
    counts = sum((word_counts(text, 8) for text in open_texts(problem)), Counter())
    seen, expected = counts["GATTACAG"], sum(n for word, n in counts.items() if "N" not in word) / 4**8
    seeds = words.seed(problem, np.random.default_rng(0))
    assert DNA.decode(seeds.matrix(0).argmax(axis=1)) == "GATTACAG"
    assert seeds.fitness[0] == pytest.approx(
        math.sqrt(2 * (seen * math.log(seen / expected) - seen + expected)), rel=0.01
    )


def test_regex_finds_the_wildcards_and_its_p_value_is_fishers():
    planted = motifsmith.simulate("GAYTCRC", count=200, length=50, share=0.5, strand="both")
    problem = make_problem(planted.sequences, control=motifsmith.simulate(count=200, length=50, seed=1).sequences)
    tested = regex.search(problem, 8, 100)
    best = min(tested, key=tested.get)
    assert "".join(IUPAC[bits] for bits in best) in ("GAYTCRC", "GYGARTC")
    spellings = [f"GA{y}TC{r}C" for y, r in product("CT", "AG")]
    spellings += list(map(reverse_complement, spellings))
    ours, theirs = (
        sum(any(word in text for word in spellings) for text in open_texts(problem, corpus))
        for corpus in (problem.corpus, problem.negatives)
    )
    exact = fisher_exact([[ours, 200 - ours], [theirs, 200 - theirs]], alternative="greater").pvalue
    assert tested[best] == pytest.approx(math.log(exact), abs=0.01)


def test_word_clusters_recover_a_matrix_wider_than_their_words():
    truth = motifsmith.Matrix.from_word("GATCRTTACGGC").probabilities
    problem = make_problem(motifsmith.simulate(truth, count=300, length=80).sequences, both_strands=False)
    matrix = find_stage("word-clusters", "seeder").function(problem, np.random.default_rng(0)).matrix(0)
    start = DNA.consensus(matrix).index("GATCRTTACGGC")
    np.testing.assert_allclose(matrix[start + 2 : start + 10], truth[2:10], atol=0.25)


def test_pieces_merge_across_offsets_and_strands():
    problem = make_problem([random_text(np.random.default_rng(0), 500)])
    pieces = ["GATTCACG", "TTCACGCT", reverse_complement("CAGATTCA"), "CCCCAAAA"]
    merged = merge(problem, [10 * np.eye(4)[DNA.encode(piece)] for piece in pieces], 5)
    assert [DNA.decode(table.argmax(axis=1)) for table in merged] == ["CAGATTCACGCT", "CCCCAAAA"]


def test_substrings_of_any_length_emerge_unless_the_control_has_them():
    own, shared = "GATCCGTAACGGTTCAGC", "TTGACGGATA"
    planted = motifsmith.simulate([own, shared], count=1500, length=100, share=0.05)
    control = motifsmith.simulate(shared, count=1500, length=100, share=0.05, seed=1).sequences
    problem = make_problem(planted.sequences, both_strands=False, control=control)
    assert len(problem.corpus.shards) > 1
    emerging = {DNA.decode(word): z for word, z in substrings.mine(problem, 20, 2.0)}
    assert own in emerging
    assert shared not in emerging
    assert own[4:] in best_words("substrings", problem)[0]


@pytest.mark.parametrize("both_strands", [False, True])
def test_the_index_walk_finds_what_brute_force_does(both_strands):
    rng = np.random.default_rng(1)
    problem = make_problem([random_text(rng, 22) for _ in range(8)], both_strands=both_strands)
    held = [{word for word in word_counts(text, 5) if "N" not in word} for text in open_texts(problem)]
    held = [own | {reverse_complement(word) for word in own if both_strands} for own in held]
    support = {
        word: sum(any(distance(word, other) <= 1 for other in own) for own in held)
        for word in map("".join, product("ACGT", repeat=5))
    }
    lmers = Lmers.of(problem, 5, 1000)
    found, counts = mismatches.walk(lmers, 1, 4)
    assert len(found) > 20
    assert dict(zip(map(DNA.decode, lmers.unpack(found)), counts, strict=True)) == {
        w: n for w, n in support.items() if n >= 4
    }


def test_a_full_index_walk_keeps_the_commonest_words(monkeypatch):
    lmers = Lmers.of(make_problem(motifsmith.simulate(count=30, length=40).sequences), 5, 2000)
    everything = dict(zip(*mismatches.walk(lmers, 1, 2), strict=True))
    monkeypatch.setattr(mismatches, "ROOM", 100)
    kept = dict(zip(*mismatches.walk(lmers, 1, 2), strict=True))
    assert kept == {word: count for word, count in everything.items() if count >= min(kept.values())}


@pytest.mark.parametrize("seed", range(10))
def test_pruning_keeps_the_planted_clique_and_few_other_edges(seed):
    planted = motifsmith.simulate(11, mismatches=2, count=10, length=80, share=0.8, strand="both", seed=seed)
    lmers, sites = Lmers.of(make_problem(planted.sequences), 11, 10_000), planted.motifs[0].sites
    first, second = (
        planted.sequences[i][start : start + 11] for i, start in zip(sites.sequence[:2], sites.start[:2], strict=True)
    )
    edge = first, reverse_complement(second) if sites.reverse[0] != sites.reverse[1] else second
    found = {
        tuple(map(DNA.decode, lmers.unpack(pair))): votes[0].sum()
        for anchors, tables in cliques.survivors(lmers, 2, [8], 10**12)
        for pair, votes in zip(anchors, tables, strict=True)
    }
    assert found[edge] >= 8
    assert len(found) < 20


def test_a_bucket_spells_the_word_whose_sites_agree_on_its_positions():
    rng, word, kept = np.random.default_rng(0), "GATTCACGGTCA", np.array([0, 2, 3, 6, 9, 11])
    texts = []
    for pair in combinations(np.setdiff1d(np.arange(12), kept), 2):
        site = "".join(reverse_complement(letter) if at in pair else letter for at, letter in enumerate(word))
        texts.append(random_text(rng, 60) + site + random_text(rng, 60))
    lmers = Lmers.of(make_problem(texts, both_strands=False), 12, 10_000)
    assert DNA.decode(lmers.unpack(projection.bucket_words(lmers, kept, 1, rng))[0]) == word


def test_low_dispersion_covers_pairs_of_positions_more_evenly_than_chance():
    rng, spread, drawn = np.random.default_rng(0), np.zeros((15, 15)), np.zeros((15, 15))
    for _ in range(40):
        projection.spread_positions(spread, 7, rng)
        chosen = projection.draw(np.ones(15), 7, rng)
        drawn[np.ix_(chosen, chosen)] += 1
    pairs = np.triu_indices(15, 1)
    assert spread[pairs].sum() == drawn[pairs].sum()
    assert spread[pairs].std() < drawn[pairs].std() / 2


def test_entropy_prefers_the_conserved_positions():
    problem = make_problem(motifsmith.simulate("GATCNNTGCAGT", count=60, length=40).sequences)
    weights = projection.entropy_weights(problem, DNA.encode("GATCAATGCAGT"), 2)
    assert weights[4:6].max() < np.delete(weights, [4, 5]).min() / 4


def test_branching_turns_a_site_into_the_word_a_letter_at_a_time():
    planted = motifsmith.simulate(13, mismatches=3, count=20, length=150)
    word, sites = planted.motifs[0].consensus, planted.motifs[0].sites
    lmers = Lmers.of(make_problem(planted.sequences), 13, 10_000)
    origins = [
        planted.sequences[index][start : start + 13] for index, start in zip(sites.sequence, sites.start, strict=True)
    ]
    ends = lmers.unpack(lmers.improved(lmers.pack(np.array(list(map(DNA.encode, origins)))), 3, 1)[0])
    assert word not in origins
    assert sum(DNA.decode(end) == word for end in ends) >= 18


def test_voting_proposes_the_word_that_every_sequence_votes_for():
    planted = motifsmith.simulate(9, mismatches=1, count=12, length=100)
    problem = make_problem(planted.sequences, both_strands=False)
    answers = best_words("voting", problem, length=9, mismatches=1, quorum=1.0)
    assert answers[0] == planted.motifs[0].consensus
    assert all(
        min(distance(answers[0], w) for w in word_counts(text, 9)) <= 1 for text in open_sequences(problem, 10_000)
    )


@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((name, {}) for name in ("cliques", "branching", "voting")),
        *(("projection", {"positions": how}) for how in ("random", "low-dispersion", "entropy")),
    ],
)
def test_a_planted_word_that_no_sequence_holds_is_reported(method, options):
    planted = motifsmith.simulate(13, mismatches=3, count=16, length=150, seed=3)
    result = motifsmith.discover(
        planted.sequences, method=method, options=options | {"length": 13}, motifs=1, known=None
    )
    word = planted.motifs[0].consensus
    assert DNA.decode(result.motifs[0].probabilities.argmax(axis=1)) in (word, reverse_complement(word))
