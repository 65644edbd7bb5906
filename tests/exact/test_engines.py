"""Each engine, in each form of the problem, against brute force."""

import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import motifsmith
from motifsmith.core.alphabet import DNA, PROTEIN
from motifsmith.core.execution import InlineExecutor
from motifsmith.core.sequences import Sequences
from motifsmith.exact import instance as instance_module
from motifsmith.exact.instance import Instance
from motifsmith.exact.planning import ENGINES, Limits, Plan, plan
from motifsmith.exact.pruned import Pruned
from motifsmith.exact.query import Query
from motifsmith.exact.references import common_neighbours
from motifsmith.exact.solve import solve
from motifsmith.exact.voting import Voting

FAR = 99


def distances(words, codes, size, edits):
    """(places, words): the distance to each window or, with edits, to the best substring that ends at each letter."""
    length, columns = words.shape[1], np.ascontiguousarray(words.T)
    rows = [np.full(len(words), FAR, np.int8)]
    if not edits:
        windows = (codes[start : start + length] for start in range(len(codes) - length + 1))
        return np.array(rows + [(columns != w[:, None]).sum(axis=0, dtype=np.int8) for w in windows if size not in w])
    costs = fresh = [np.full(len(words), row, np.int8) for row in range(length + 1)]
    for code in codes:
        before, costs = costs, [fresh[0]]
        for row in range(length):
            costs.append(np.minimum(before[row] + (columns[row] != code), np.minimum(before[row + 1], costs[row]) + 1))
        costs = fresh if code == size else costs
        rows.append(costs[-1])
    return np.array(rows)


def brute_force(instance):
    query, size = instance.query, instance.sequences.alphabet.size
    words = np.indices((size,) * query.length, np.uint8).reshape(query.length, -1).T
    strands = [words, 3 - words[:, ::-1]] if query.both_strands else [words]

    def tables(sequences):
        for start, stop in itertools.pairwise(sequences.offsets):
            table = np.min(
                [distances(w, sequences.codes[start : stop - 1], size, query.edits) for w in strands], axis=0
            )
            yield table if query.every_site else table.min(axis=0, keepdims=True)

    support = sites = total = 0
    for table in tables(instance.sequences):
        near = table <= query.distance
        support, sites, total = support + near.any(axis=0), sites + near.sum(axis=0), total + (table * near).sum(axis=0)
    chosen = sites >= query.needed
    for table in tables(instance.control):
        chosen &= table.min(axis=0) > query.distance
    rows = [
        (words[i].tolist(), support[i], sites[i], total[i])
        for i in np.flatnonzero(chosen)
        if words[i].tolist() <= strands[-1][i].tolist()
    ]
    return sorted(rows, key=lambda row: (-row[2], row[3], row[0]))


def solved(instance, engine, executor=None, depth=None, top=None):
    chosen = Plan(instance, engine(instance), Limits())
    if depth and chosen.seconds >= 0:
        chosen.engine.depth = depth
    answers = solve(chosen, executor or InlineExecutor(), top=top)
    return list(zip(answers.words.tolist(), answers.support, answers.sites, answers.total_distance, strict=True))


def random_instance(form, seed):
    """Ragged sequences, with unknown letters and damaged copies of one word."""
    rng = np.random.default_rng([seed, *form.encode()])
    alphabet = PROTEIN if seed % 4 == 3 else DNA
    length = int(rng.integers(2, 4) if alphabet is PROTEIN else rng.integers(2, 8) if form == "edits" else 3 + seed % 6)
    length = 9 if seed == 12 and form != "edits" else length  # longer than the tail of a block of votes
    distance, word = int(rng.integers(min(length - 1, length // 2) + 1)), rng.integers(alphabet.size, size=length)

    def draw(count, copies):
        texts = []
        for _ in range(count):
            pieces = [rng.integers(alphabet.size, size=rng.integers(12)) for _ in range(2)]
            pieces[1:1] = [word] * rng.choice(copies)
            codes = np.concatenate(pieces)
            damaged = rng.random(len(codes)) < 0.12
            texts.append(alphabet.decode(np.where(damaged, rng.integers(alphabet.size + 1, size=len(codes)), codes)))
        return Sequences.from_strings(texts, alphabet)

    count = int(rng.integers(1, 7))
    needed = {"all": count, "votes": int(rng.integers(2, 8))}.get(form, int(rng.integers(1, count + 1)))
    query = Query(length, distance, needed, form == "votes", form == "edits", alphabet is DNA and seed % 3 == 1)
    controls = 3 if form == "control" or (form != "all" and seed % 5 == 0) else 0
    return Instance(draw(count, [0, 1, 1, 1, 1, 1, 1, 2]), draw(controls, [0]), query)


@pytest.mark.parametrize("form", ["all", "quorum", "votes", "control", "edits"])
def test_every_engine_equals_brute_force(form):
    with_answers = 0
    for seed in range(21):
        instance = random_instance(form, seed)
        expected = brute_force(instance)
        with_answers += bool(expected)
        for engine in (engine for engine in ENGINES if engine.suits(instance)):
            for depth in (1, 2, 4) if engine is Pruned else (None,):
                assert solved(instance, engine, depth=depth) == expected, (seed, engine.name, depth)
    assert with_answers >= 10


@pytest.mark.parametrize(("quorum", "strand", "controls"), [(9, "given", 0), (6, "both", 0), (7, "given", 4)])
def test_engines_agree_on_words_too_long_for_brute_force(quorum, strand, controls):
    made = motifsmith.simulate(11, count=9, length=150, mismatches=2, strand=strand, controls=controls, seed=quorum)
    instance = Instance.of(made.sequences, made.control, Query(11, 3, quorum, both_strands=strand == "both"))
    first, *others = (solved(instance, engine) for engine in ENGINES)
    assert first
    assert others == [first, first]


@pytest.mark.parametrize(
    ("length", "distance", "options"),
    [(24, 3, {}), (40, 10, {}), (64, 9, {}), (13, 5, {"alphabet": "protein"}), (64, 2, {"edits": True})],
)
def test_long_planted_words_are_found(length, distance, options):
    made = motifsmith.simulate(length, mismatches=distance, length=120, **options)
    query = Query(length, distance, 20, edits="edits" in options)
    answers = solve(plan(made.sequences, query), InlineExecutor())
    assert made.sequences.alphabet.decode(answers.words[0]) == made.motifs[0].consensus


class PicklingExecutor(ThreadPoolExecutor):
    def submit(self, function, *arguments):
        return super().submit(pickle.loads(pickle.dumps(function)), *arguments)


@pytest.mark.parametrize("engine", ENGINES)
def test_answers_do_not_depend_on_how_the_work_is_split(engine, monkeypatch):
    instance = Instance.of(motifsmith.simulate(count=6, length=60).sequences, None, Query(10, 3, 5))
    whole = solved(instance, engine)
    monkeypatch.setattr(instance_module, "FIRST_ROOM", 2)
    monkeypatch.setattr(instance_module, "MOST_CANDIDATES", len(whole) // 2)
    with PicklingExecutor(2) as executor:
        assert solved(instance, engine, executor) == whole
        assert solved(instance, engine, executor, top=7) == whole[:7]


def test_the_engine_is_chosen_by_cost():
    sequences = motifsmith.simulate().sequences
    assert isinstance(plan(sequences, Query(17, 6, 20)).engine, Voting)
    assert isinstance(plan(sequences, Query(22, 5, 20)).engine, Pruned)


def test_common_neighbours_are_counted_exactly():
    words = np.array(list(itertools.product(range(4), repeat=6)))
    near_zeros = words[(words != 0).sum(axis=1) <= 2]
    counts = [((near_zeros != (np.arange(6) < apart)).sum(axis=1) <= 2).sum() for apart in range(7)]
    assert common_neighbours(6, 2, 4).tolist() == counts


def test_the_search_starts_from_the_pair_with_fewest_candidates():
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list(letters), 90)) for letters in ("ACGT", "AAAC", "ACGT", "GTTT", "ACGT")]
    engine = Pruned(Instance.of(Sequences.from_strings(texts, DNA), None, Query(17, 6, 5)))
    assert engine.seconds > 0
    engine.seconds = 1000  # long enough for the choice to pay
    engine.prepare()
    assert set(engine.order[:2]) == {1, 3}
