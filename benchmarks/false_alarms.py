"""How often `discover` reports a motif where there is none.

python benchmarks/false_alarms.py --sets 400
python benchmarks/false_alarms.py --sets 100 --genome genome.fa.gz

Without a genome, the sets are simulated: 5 to 3,000 sequences of DNA, RNA or protein, of any GC content,
every fourth with a control. With one, random windows are searched against other random windows.
"""

import argparse
from collections import Counter

import numpy as np

import motifsmith
from motifsmith.api.inputs import Reader


def simulated(index, rng):
    alphabet = ("dna", "rna", "protein", "dna", "dna")[index % 5]
    count = int(np.exp(rng.uniform(np.log(5), np.log(3000))))
    length, gc = int(rng.choice([30, 60, 100, 200, 500] if count < 300 else [30, 60, 100])), rng.uniform(0.25, 0.75)
    ours, theirs = (
        motifsmith.simulate(count=count, length=length, gc=gc, alphabet=alphabet, seed=int(seed)).sequences
        for seed in rng.integers(2**32, size=2)
    )
    controlled = index % 4 == 3
    return f"{alphabet}{' with a control' * controlled}", ours, theirs if controlled else None


def windows(genome, rng):
    count, length = int(rng.choice([20, 200, 2000])), int(rng.choice([100, 200]))
    starts = length * rng.choice(len(genome.codes) // length, (2, count), replace=False)
    ours, theirs = ([genome.alphabet.decode(genome.codes[start : start + length]) for start in row] for row in starts)
    return f"{count} windows", ours, theirs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=400)
    parser.add_argument("--genome")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    genome = options.genome and Reader().sequences(options.genome, "genome", None)
    rng, sets, alarms = np.random.default_rng(options.seed), Counter(), Counter()
    for index in range(options.sets):
        kind, ours, theirs = windows(genome, rng) if genome else simulated(index, rng)
        motifs = motifsmith.discover(ours, control=theirs, threads=options.threads).motifs
        sets[kind] += 1
        alarms[kind] += bool(motifs)
        if motifs:
            print(f"set {index}, {kind}: {motifs[0].consensus}, E = {motifs[0].evalue:.2g}")
    for kind in sorted(sets):
        print(f"{kind}: {alarms[kind]} of {sets[kind]}")
    print(f"all: {alarms.total()} of {sets.total()}")


if __name__ == "__main__":
    main()
