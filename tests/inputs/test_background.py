from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from genomes import fasta, random_dna, two_bit, write
from reference import reverse_complement

import motifsmith
from motifsmith.api.inputs import Reader
from motifsmith.core.alphabet import DNA, PROTEIN, RNA
from motifsmith.core.errors import DataError, UsageError

LETTERS = random_dna(np.random.default_rng(4), 40_000, 0.4).replace("CG", "CA").replace("AAT", "AAA")
PAIRS = np.array([[0.2, 0.1, 0.05, 0.05], [0.05, 0.05, 0.02, 0.08], [0.1, 0.02, 0.02, 0.06], [0.05, 0.03, 0.11, 0.01]])
MEME = "# order 0\na 0.4\nc 0.2\ng 0.2\nt 2e-1 # a remark\n\n" + "".join(
    f"{'acgt'[first]}{'acgt'[second]}\t{value}\n" for (first, second), value in np.ndenumerate(PAIRS)
)
INCLUSIVE = (
    "#INCLUSive Background Model v1.0\n#\n#Order = 1\n#Organism = x\n#\n\n#snf\n0.4\t0.2\t0.2\t0.2\t\n\n"
    "#oligo frequency \n0.4\n0.2\n0.2\n0.2\n\n#transition matrix\n"
) + "".join("\t".join(map(str, row / row.sum())) + "\t\n" for row in PAIRS)


def read(text, alphabet=DNA, order=None):
    return Reader().background(write("model", text), alphabet, True, order)


@pytest.mark.parametrize("text", [MEME, INCLUSIVE], ids=["meme", "motifsampler"])
@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: text.replace(".", ",")]
)
def test_both_formats_read_to_the_same_model(text, saved):
    assert read(saved(text)).word_probabilities(2) == pytest.approx(PAIRS.ravel())
    assert (read(text, RNA, 0).alphabet, read(text, order=0).order) == (RNA, 0)


@pytest.mark.parametrize("strand", ["given", "both"])
def test_the_command_writes_the_frequencies_of_the_words(run, strand):
    outcome = run("background", write("s.fa", fasta({"a": LETTERS})), "--order", 2, "--strand", strand)
    written = dict(line.split() for line in outcome.out.splitlines() if line[0] != "#")
    text = LETTERS + reverse_complement(LETTERS) * (strand == "both")
    counts = Counter(text[start : start + length] for length in (1, 2, 3) for start in range(len(text)))
    assert len(written) == 4 + 16 + 64
    assert [float(value) for value in written.values()] == pytest.approx(
        [counts[word] / len(text) for word in written], abs=6e-4
    )


@pytest.mark.parametrize("order", [0, 1, 3])
@pytest.mark.parametrize("format", ["meme", "motifsampler"])
def test_a_written_model_reads_back(format, order):
    model = motifsmith.background([LETTERS], order=order, format=format, output="out/model.bg")
    back = motifsmith.background("out/model.bg")
    assert back.order == order
    for ours, theirs in zip(model.transitions, back.transitions, strict=True):
        assert theirs == pytest.approx(ours, abs=1e-5)


def test_protein_models_are_written_only_for_meme():
    protein = ["MKVLAAGIEQLFPDEWRSTHNYC" * 9]
    model = motifsmith.background(protein, output="model.bg")
    assert read(Path("model.bg").read_text(), PROTEIN).frequencies == pytest.approx(model.frequencies, abs=1e-6)
    with pytest.raises(UsageError, match="only nucleotides"):
        motifsmith.background(protein, output="other.bg", format="motifsampler")
    assert not Path("other.bg").exists()


def test_a_large_genome_is_sampled_from_end_to_end(monkeypatch):
    monkeypatch.setattr("motifsmith.api.inputs.FITTED_PIECE", 100)
    monkeypatch.setattr("motifsmith.api.inputs.MOST_FITTED", 3000)
    reader = Reader()
    model = reader.background(write("g.2bit", two_bit({"a": "A" * 30_000, "c": "C" * 10_000})), DNA, False, 0)
    assert model.frequencies == pytest.approx([0.75, 0.25, 0, 0], abs=0.03)
    assert "even sample of 1/16" in reader.notes[0]


def test_discover_and_simulate_take_a_model_file():
    write("model", "A 0.7\nC 0.1\nG 0.1\nT 0.1\n")
    sequences = motifsmith.simulate(background="model").sequences
    assert "".join(sequences).count("A") / sequences.letter_count == pytest.approx(0.7, abs=0.02)
    result = motifsmith.discover(sequences, background="model", threads=1)
    assert result.background.frequencies == pytest.approx([0.7, 0.1, 0.1, 0.1])


@pytest.mark.parametrize(
    ("text", "alphabet", "message"),
    [
        (MEME.replace("gc\t0.02\n", ""), DNA, "lacks the word 'GC'"),
        (MEME.replace("0.11", "high"), DNA, "line 21: 'high' is not a probability"),
        (INCLUSIVE[:-30], DNA, "get the whole file again"),
        (MEME, PROTEIN, "is dna, but the sequences are protein"),
    ],
)
def test_a_bad_model_is_named(text, alphabet, message):
    with pytest.raises(DataError, match=f"^model.*{message}"):
        read(text, alphabet)
