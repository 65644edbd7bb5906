from pathlib import Path

import pytest
from reference import reverse_complement

import motifsmith


def test_each_listed_site_is_the_word_with_exactly_d_changes():
    planted = motifsmith.simulate(15, count=40, length=90, mismatches=4, sites=2, share=0.5, strand="both")
    word, sites = planted.motifs[0].consensus, planted.motifs[0].sites
    assert (len(sites), len(set(sites.sequence))) == (40, 20)
    for index, start, reverse in zip(sites.sequence, sites.start, sites.reverse, strict=True):
        site = planted.sequences[index][start : start + 15]
        assert sum(a != b for a, b in zip(reverse_complement(site) if reverse else site, word, strict=True)) == 4


def test_sites_that_cannot_fit_are_refused():
    with pytest.raises(motifsmith.UsageError, match="do not fit"):
        motifsmith.simulate(10, length=25, sites=3)


def edit_distance(word, text, *, anywhere=False):
    costs = [0 if anywhere else index for index in range(len(text) + 1)]
    for row, letter in enumerate(word, 1):
        before, costs = costs, [row]
        for index, other in enumerate(text):
            costs.append(min(before[index] + (letter != other), before[index + 1] + 1, costs[-1] + 1))
    return min(costs) if anywhere else costs[-1]


def test_edited_sites_have_their_own_lengths_and_lie_within_d_edits():
    planted = motifsmith.simulate(14, count=60, length=50, mismatches=3, edits=True, sites=2, strand="both")
    word, sites = planted.motifs[0].consensus, planted.motifs[0].sites
    texts = [planted.sequences[index][a:b] for index, a, b in zip(sites.sequence, sites.start, sites.end, strict=True)]
    texts = [reverse_complement(text) if reverse else text for text, reverse in zip(texts, sites.reverse, strict=True)]
    assert max(edit_distance(word, text) for text in texts) == 3
    assert set(range(12, 17)) <= set(sites.length) <= set(range(11, 18))


@pytest.mark.parametrize("edits", [False, True])
def test_controls_hold_no_variant_and_leave_the_sequences_as_they_were(edits):
    options = {"mismatches": 2, "length": 150, "edits": edits, "strand": "both"}
    planted = motifsmith.simulate("GATTACRG", controls=8, **options)
    assert list(planted.sequences) == list(motifsmith.simulate("GATTACRG", **options).sequences)
    assert [len(text) for text in planted.control] == [150] * 8

    def nearest(word, text):
        if edits:
            return edit_distance(word, text, anywhere=True)
        return min(sum(a != b for a, b in zip(word, text[start:], strict=False)) for start in range(143))

    texts = [*planted.control, *map(reverse_complement, planted.control)]
    assert min(nearest(word, text) for word in ("GATTACAG", "GATTACGG") for text in texts) == 3


def test_controls_that_cannot_avoid_the_word_are_refused():
    with pytest.raises(motifsmith.UsageError, match="too common"):
        motifsmith.simulate("AC", mismatches=1, length=40, controls=2, strand="both")


def test_motifs_come_from_files_too(run):
    assert run("simulate", "GATTACA", "CCGGAAGT", "-o", "first").status == 0
    assert run("simulate", "first/motifs.meme", "--controls", 3, "--seed", 1, "-o", "second").status == 0
    text = Path("second/sequences.fa").read_text()
    assert min(text.count("GATTACA"), text.count("CCGGAAGT")) >= 20
    assert Path("second/control.fa").read_text().count(">") == 3
    assert "cannot read missing.meme" in run("simulate", "missing.meme").err


def test_a_seed_gives_the_same_sequences_in_every_version():
    assert (
        motifsmith.simulate(19, mismatches=7, count=1, length=40, strand="both").sequences[0]
        == "ACCGTGTGAAGGTCTGTGCGGCGAGTCACATTGTAGCCAA"
    )
