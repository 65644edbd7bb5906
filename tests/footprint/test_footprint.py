import itertools
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import expm

import motifsmith
from motifsmith.analysis.footprint.conservation import Loci, measure_conservation
from motifsmith.analysis.footprint.neutral import Neutral, log_likelihoods
from motifsmith.analysis.footprint.trees import Tree, join_neighbours
from motifsmith.core.alphabet import DNA
from motifsmith.core.execution import InlineExecutor
from motifsmith.core.sequences import Sequences

NAMES = ["ref", "near", "mid", "other", "far"]
NEWICK = "((ref:0.1,near:0.05):0.15,(mid:0.2,other:0.3):0.1,far:0.4);"
TREE = Tree(NAMES, np.array([5, 5, 6, 6, 7, 7, 7]), np.array([0.1, 0.05, 0.2, 0.3, 0.4, 0.15, 0.1]))
FREQUENCIES, KAPPA, WORD = np.array([0.3, 0.2, 0.2, 0.3]), 4.0, "TGACGCATGG"


def transition(length):
    rates = np.array(
        [[(a != b) * FREQUENCIES[b] * (KAPPA if a % 2 == b % 2 else 1) for b in range(4)] for a in range(4)]
    )
    return expm((rates - np.diag(rates.sum(axis=1))) * length / (FREQUENCIES @ rates.sum(axis=1)))


def evolve(count, rng, rate=1.0):
    letters = {7: rng.choice(4, count, p=FREQUENCIES)}
    for node in reversed(range(7)):
        chances = transition(rate * TREE.lengths[node]).cumsum(axis=1)[letters[TREE.parents[node]], :3]
        letters[node] = (rng.random((count, 1)) > chances).sum(axis=1)
    return np.stack([letters[leaf] for leaf in range(5)], axis=1).astype(np.uint8)


def measure(columns, tree, window=15):
    reference = Sequences.from_strings([DNA.decode(columns[:, 0])], DNA)
    loci = Loci(reference, NAMES, np.pad(columns, ((0, 1), (0, 0)), constant_values=4))
    return measure_conservation(loci, tree, window, 0.05, np.random.default_rng(0), InlineExecutor())


def test_pruning_equals_enumeration():
    columns = np.array([[0, 0, 0, 0, 0], [0, 2, 1, 3, 3], [1, 4, 4, 4, 3], [4, 4, 4, 4, 4]], np.uint8)
    steps = [np.c_[transition(length), np.ones(4)] for length in TREE.lengths]

    def likelihood(column):
        states = ((*column, *inner) for inner in itertools.product(range(4), repeat=3))
        return sum(FREQUENCIES[s[7]] * np.prod([steps[n][s[TREE.parents[n]], s[n]] for n in range(7)]) for s in states)

    found = log_likelihoods([Neutral(TREE, FREQUENCIES, KAPPA)], columns)[:, 0]
    assert found == pytest.approx(np.log([likelihood(column) for column in columns]), abs=1e-9)


def test_a_thousand_species_do_not_underflow():
    star = Neutral(Tree(["x"] * 1000, np.full(1000, 1000), np.full(1000, 100.0)), np.full(4, 0.25), 1.0)
    assert log_likelihoods([star], np.zeros((1, 1000), np.uint8)).item() == pytest.approx(1000 * np.log(0.25))


def test_selection_holds_letters_at_their_frequencies():
    favoured = np.array([0.9, 0.02, 0.05, 0.03])
    selected = Neutral(TREE, FREQUENCIES, KAPPA, favoured).scaled(1000)
    assert selected.transitions()[4] == pytest.approx(np.tile(favoured, (4, 1)))


def test_neighbour_joining_recovers_an_additive_tree():
    clades = TREE.clades()
    distances = np.einsum("b,bij->ij", TREE.lengths, clades[:, :, None] ^ clades[:, None, :])
    assert sorted(join_neighbours(NAMES, distances).fitted(distances).lengths) == pytest.approx(sorted(TREE.lengths))


def test_a_pruned_tree_keeps_its_distances():
    pruned = TREE.pruned(["other", "ref", "near"])
    assert (pruned.parents.tolist(), pruned.lengths.tolist()) == ([4, 3, 3, 4], [0.4, 0.1, 0.05, 0.15])


@pytest.mark.parametrize("tree", [replace(TREE, lengths=TREE.lengths * 70), None])
@pytest.mark.parametrize("window", [5, 15, 60])
def test_pvalues_are_conservative_without_conservation(tree, window):
    rng = np.random.default_rng(window)
    columns = evolve(100_000, rng)
    columns[:, 1:][np.repeat(rng.random((2500, 4)) < 0.25, 40, axis=0)] = 4
    found = measure(columns, tree, window)
    assert found.neutral.tree.lengths.sum() == pytest.approx(TREE.lengths.sum(), rel=0.03)
    assert found.neutral.kappa == pytest.approx(KAPPA, rel=0.05)
    for level in (0.5, 0.1, 0.01, 0.001):
        assert np.mean(10**-found.scores <= level) <= level
    assert np.mean(10**-found.scores <= 0.1) > 0.01
    assert not len(found.elements)


def test_elements_are_found_and_do_not_slow_the_neutral_rate():
    rng = np.random.default_rng(0)
    columns, slow = evolve(20_000, rng), np.arange(20_000) % 200 >= 160
    columns[slow] = evolve(slow.sum(), rng, 0.1)
    found = measure(columns, TREE)
    called = np.concatenate([np.arange(*span) for span in zip(found.elements.start, found.elements.end, strict=True)])
    assert slow[called].mean() > 0.85
    assert slow[called].sum() > 0.9 * slow.sum()
    assert found.neutral.tree.lengths.sum() == pytest.approx(TREE.lengths.sum(), rel=0.06)


@pytest.fixture(scope="module")
def loci():
    """A conserved site at 100 of each locus, and in the first a copy at 30 that only the reference has."""
    rng = np.random.default_rng(3)
    alignments = [evolve(200, rng) for _ in range(12)]
    for columns in alignments:
        columns[100:110] = DNA.encode(WORD)[:, None]
    alignments[0][30:40, 0] = DNA.encode(WORD)
    return [dict(zip(NAMES, map(DNA.decode, columns.T), strict=True)) for columns in alignments]


def write_fasta(loci):
    """With an insertion in `far`, and one locus without `mid`."""
    Path("loci").mkdir()
    for number, rows in enumerate(loci):
        texts = {name: text[:50] + ("ACG" if name == "far" else "---") + text[50:] for name, text in rows.items()}
        records = [f">{name} x\r\n{text}\r\n" for name, text in texts.items() if (number, name) != (3, "mid")]
        Path(f"loci/g{number:02}.fa").write_text("".join(records))


def spans(path):
    return [
        (name, int(start), int(end)) for name, start, end, *_ in map(str.split, Path(path).read_text().splitlines())
    ]


def test_fasta_loci(run, loci):
    write_fasta(loci)
    outcome = run("footprint", "loci", "-o", "out", "--motifs", 1, "--width", 10, "--window", 10)
    assert spans("out/sites.bed") == [(f"g{number:02}", 100, 110) for number in range(12)]
    elements = spans("out/conserved.bed")
    assert sum(start <= 100 and end >= 110 for _, start, end in elements) >= 10
    assert sum(end - start for _, start, end in spans("out/conservation.bedGraph")) == 12 * 200
    kept = motifsmith.footprint("loci", motifs=1, width=10, all_sites=True).motifs[0]
    planted = {(0, 30), *((number, 100) for number in range(12))}
    assert planted <= set(zip(kept.sites.sequence.tolist(), kept.sites.start.tolist(), strict=True))
    assert len(kept.sites) <= len(planted) + 1  # a chance window may be called too
    assert f"{len(kept.sites) - 12} sites that are not conserved" in outcome.err


def test_maf_is_placed_on_the_plus_strand_of_the_reference(run, loci):
    blocks = []
    for number, rows in enumerate(loci):
        for first, end in ((105, 200), (0, 108)):  # out of order, overlapping, and cut inside the site
            start, strand = 1000 * number + first, "+-"[(number + first) % 2]
            texts = {name: text[first:end] for name, text in reversed(rows.items())}
            if strand == "-":
                start = 50_000 - start - (end - first)
                texts = {name: text[::-1].translate(str.maketrans("ACGT", "TGCA")) for name, text in texts.items()}
            lines = [f"s {name}.chr2 {start} {end - first} {strand} 50000 {text}\n" for name, text in texts.items()]
            blocks.append("a score=0\n" + "".join(lines) + "e gone.chr1 0 9 + 99 I\n\n")
    Path("a.maf").write_text("##maf version=1\n" + "".join(blocks) + "a\ns far.chr1 0 2 + 9 AC\n")
    outcome = run("footprint", "a.maf", "--reference", "ref", "-o", "out", "--motifs", 1, "--width", 10)
    assert "36 reference letters in more than one block" in outcome.err
    assert "1 alignments without the reference" in outcome.err
    assert spans("out/sites.bed") == [("chr2", 1000 * number + 100, 1000 * number + 110) for number in range(12)]
    covered = [place for _, start, end in spans("out/conservation.bedGraph") for place in range(start, end)]
    assert covered == [1000 * number + place for number in range(12) for place in range(200)]


@pytest.mark.parametrize("newick", [NEWICK, f"({NEWICK[:-1]}:1,unused:2);", "((ref,near),(mid,other)95,'far');"])
def test_trees_as_people_have_them(run, loci, newick):
    pytest.importorskip("Bio")
    write_fasta(loci)
    tree = motifsmith.footprint("loci", tree=newick, motifs=1, width=10).neutral.tree
    assert (tree.names, tree.lengths[:5].tolist()) == (NAMES, pytest.approx(TREE.lengths[:5], abs=0.06))


def test_a_name_that_is_not_in_the_tree(run, loci):
    pytest.importorskip("Bio")
    write_fasta(loci)
    Path("t.nwk").write_text(NEWICK.replace("far", "distant"))
    outcome = run("footprint", "loci", "--tree", "t.nwk", "-o", "out")
    assert (outcome.status, Path("out").exists()) == (1, False)
    assert "have far, mid, near, other, ref; the tree has distant, mid, near, other, ref" in outcome.err


def test_without_biopython_a_tree_says_what_to_install(run, loci, monkeypatch):
    write_fasta(loci)
    monkeypatch.setitem(sys.modules, "Bio.Phylo", None)
    assert "motifsmith[bio]" in run("footprint", "loci", "--tree", NEWICK).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">a\nACGT\n>b\nACG\n", "not aligned"),
        (">a\nACGT\n>a\nACGT\n", "two sequences of a"),
        (">a\nACGT\n>b\n----\n", "no other species"),
        (">a\nMKVLEEFIPQ\n>b\nMKVLEEFIPQ\n", "proteins"),
        ("a\ns a.1 0 4 + 9 ACGT\ns b.1 0 4 + 9 ACG\n", "line 3"),
        ("CLUSTAL W\n", "give aligned FASTA or MAF"),
    ],
)
def test_bad_alignments(run, text, message):
    Path("bad").write_text(text)
    outcome = run("footprint", "bad")
    assert (outcome.status, message in outcome.err) == (1, True)
