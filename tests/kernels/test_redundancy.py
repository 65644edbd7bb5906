import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from reference import random_text, reverse_complement

from motifsmith.core.alphabet import DNA
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.local_background import LocalBackground, find_copies
from motifsmith.kernels.redundancy import LONGEST_PERIOD, NEIGHBOURHOOD, TANDEM_RUN, TANDEM_TRUST
from motifsmith.stats.markov import fit_background


@given(st.integers(0, 2**32))
def test_the_local_background_equals_its_definition(seed):
    rng = np.random.default_rng(seed)
    text = random_text(rng, 120, "AACGT") + random_text(rng, rng.integers(1, 8)) * 12 + random_text(rng, 30, "ACGGT")
    sequences = Sequences.from_strings([text], DNA)
    markov, codes = fit_background(sequences, order=1, both_strands=False), DNA.encode(text).astype(int)

    def foretold(at):
        run = np.arange(at - TANDEM_RUN, at)
        return [
            codes[at - p] for p in range(1, LONGEST_PERIOD + 1) if run[0] >= p and (codes[run] == codes[run - p]).all()
        ]

    expected, tails = [], [at for at in range(len(codes)) if codes[at] in foretold(at)]
    for at in range(1, len(codes)):
        near = np.setdiff1d(
            np.arange(max(at - NEIGHBOURHOOD, 0), min(at + NEIGHBOURHOOD + 1, len(codes))), [at, *tails]
        )
        tilted = markov.transitions[1][codes[at - 1]] * (
            np.bincount(codes[near], minlength=4) / markov.frequencies + 30
        )
        alike = near[(near > 0) & (codes[near - 1] == codes[at - 1])]
        local = (np.bincount(codes[alike], minlength=4) + 50 * tilted / tilted.sum()) / (len(alike) + 50)
        if foretold(at):
            local = (1 - TANDEM_TRUST) * local + TANDEM_TRUST * np.eye(4)[foretold(at)[0]]
        expected.append(np.log(markov.frequencies / local)[codes[at]])

    found = LocalBackground(markov, markov.frequencies, 30.0, 50.0).log_corrections(sequences.codes, sequences.offsets)
    np.testing.assert_allclose(found[1:-1], expected, atol=1e-4)


def test_duplicates_overlaps_and_diverged_repeats_are_copies_but_shared_sites_are_not():
    rng = np.random.default_rng(0)
    first, site = random_text(rng, 300), random_text(rng, 30)
    diverged = "".join(rng.choice(list("ACGT")) if rng.random() < 0.1 else letter for letter in first)
    texts = [first, first, first[150:] + random_text(rng, 150), reverse_complement(diverged)]
    texts += [random_text(rng, 135) + site + random_text(rng, 135) for _ in range(3)]
    copies = find_copies(Sequences.from_strings(texts, DNA), both_strands=True).reshape(7, 301)[:, :300]
    np.testing.assert_allclose(copies.mean(axis=1), [0, 1, 0.5, 1, 0, 0, 0], atol=0.08)
