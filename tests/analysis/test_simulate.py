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
