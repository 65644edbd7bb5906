"""What each stage of the default pipeline adds: accuracy with one stage switched off at a time.

python benchmarks/stages.py DATA

DATA is laid out as `suites.py` describes. The figure is the share of sets whose first motif is the known one.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from suites import is_known_motif, print_row, read_suite, regulon_background, site_measures

import motifsmith
from motifsmith.discovery import auto, local_background, methods, position_prior
from motifsmith.discovery.refiners import gibbs
from motifsmith.discovery.seeders import branching, words

SUITES = ("few", "chip", "regulon", "yeast")


def without(stage):
    def method(problem):
        plan = auto.auto(problem)
        seeders, refiners = (
            tuple(each for each in kind if each is not stage) for kind in (plan.seeders, plan.refiners)
        )
        return replace(plan, seeders=seeders or (branching.seed,), refiners=refiners)

    return mock.patch.dict(methods.CHAINS, auto=method)


NO_PROFILE = np.where(np.array(position_prior.PROFILE_NAMES) == "none", 0, -np.inf)
NOTHING = mock.patch.dict({})
VARIANTS = {
    "the default": (NOTHING, {}),
    "`hybrid` (adds the discriminative step)": (NOTHING, {"method": "hybrid"}),
    "no word seeds (the input's own words only)": (without(words.seed), {}),
    "no seeds from the input's own words": (without(branching.seed), {}),
    "no Gibbs sampling": (without(gibbs.refine), {}),
    "no genetic search": (NOTHING, {"search": "none"}),
    "no shapes": (NOTHING, {"shape": "plain"}),
    "no learned site counts (`zoops`)": (NOTHING, {"sites": "zoops"}),
    "no position prior": (mock.patch("motifsmith.discovery.scorer.LOG_PRIORS", NO_PROFILE), {}),
    "no local background": (mock.patch.object(local_background, "STRENGTHS", local_background.STRENGTHS[:1]), {}),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, nargs="*", default=range(len(VARIANTS)))
    options = parser.parse_args()
    backgrounds = {"regulon": regulon_background(options.data)}
    print_row("pipeline", *SUITES, "CPU s", header=True)
    for name, (patch, keywords) in (list(VARIANTS.items())[row] for row in options.rows):
        shares, started = [], time.process_time()
        for suite in SUITES:
            found = []
            for known in read_suite(options.data, suite):
                with patch:
                    fixed = {"motifs": 3 if suite == "chip" else 1, "background": backgrounds.get(suite)}
                    result = motifsmith.discover(known.path, known=None, threads=1, **fixed, **keywords)
                found.append(
                    min(site_measures(result, known)[:2]) >= 0.5 if known.sites else is_known_motif(result, known)
                )
            shares.append(float(np.mean(found)))
        print_row(name, *shares, round(time.process_time() - started))


if __name__ == "__main__":
    main()
