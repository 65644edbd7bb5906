"""Whole runs on inputs as people have them."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from genomes import fasta, random_dna, write
from reference import holds_word, reverse_complement

import motifsmith
from motifsmith.core.alphabet import DNA
from motifsmith.stats.markov import shuffle_codes

WORD = "TGACCTAGCA"


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def planted(rng, count, length, word=WORD):
    starts = rng.integers(length - len(word), size=count)
    return [random_dna(rng, start) + word + random_dna(rng, length - start - len(word)) for start in starts]


def discover(sequences, **options):
    return motifsmith.discover(sequences, threads=1, known=None, **options)


def sites(folder="out"):
    return [line.split("\t") for line in Path(folder, "sites.bed").read_text("utf-8").splitlines()]


def test_a_resaved_file_gives_the_same_motifs_and_sites(run, rng):
    records = {f"s{number}": text for number, text in enumerate(planted(rng, 30, 60))}
    resaved = gzip.compress(b"\xef\xbb\xbf" + fasta(records, 7, "\r\n\r\n").lower().rstrip())
    for name, content in (("clean", fasta(records)), ("resaved", resaved)):
        run("discover", write(f"{name}.txt", content), "-o", name, "--threads", 1)
    assert len(sites("clean")) == 30
    for output in ("sites.bed", "motifs.meme", "motifs.tsv"):
        assert Path("clean", output).read_text() == Path("resaved", output).read_text()


def test_no_site_spans_an_unknown_and_shuffles_leave_unknowns_in_place(rng):
    texts = planted(rng, 30, 60) + [text for stray in "NR-" for text in planted(rng, 5, 60, f"TGACC{stray}AGCA")]
    result = discover(texts)
    found = result.motifs[0].sites
    spelled = [
        texts[index][start:end] for index, start, end in zip(found.sequence, found.start, found.end, strict=True)
    ]
    assert len(spelled) >= 28
    assert set("".join(spelled)) == set("ACGT")
    assert "15 unknown letters" in result.notes
    codes = DNA.encode("N".join([*texts, ""]))
    assert np.array_equal(shuffle_codes(codes, DNA, 2, rng) == 4, codes == 4)


def test_runs_of_n_add_no_windows_to_the_statistics(rng):
    texts = planted(rng, 12, 80)
    plain, padded = (discover([text + tail for text in texts]).motifs[0].log10_evalue for tail in ("", "N" * 800))
    assert padded == pytest.approx(plain, abs=3)


def test_rna_has_one_strand_and_u_in_every_output(run, rng):
    texts = [text.replace("T", "U") for text in planted(rng, 30, 60)]
    outcome = run("discover", write("reads", "\n".join(texts)), "-o", "out", "--threads", 1)
    for text in (
        outcome.out,
        *(Path("out", name).read_text() for name in ("motifs.meme", "motifs.tsv", "report.html")),
    ):
        assert WORD.replace("T", "U") in text
        assert WORD not in text
    assert {site[5] for site in sites()} == {"+"}


def test_awkward_ids_are_told_apart_and_counted_in_the_outputs(run, rng):
    names = ["a", "a", "", "x>y", "g\u00e8ne"] * 4
    text = "".join(f">{name}\n{letters}\n" for name, letters in zip(names, planted(rng, 20, 50), strict=True))
    outcome = run("discover", write("in.fa", text), "-o", "out", "--threads", 1)
    assert len({site[0] for site in sites()}) == 20
    assert {"x>y", "g\u00e8ne"} < {site[0] for site in sites()}
    note = "in.fa: 17 missing or repeated ids numbered"
    assert (outcome.err.count("\n"), note in outcome.err) == (1, True)
    assert note in json.loads(Path("out/results.json").read_text())["notes"]


def mutated(rng, text, rate):
    return "".join(rng.choice(list("ACGT")) if rng.random() < rate else letter for letter in text)


@pytest.mark.parametrize("kind", ["identical", "overlapping", "family", "microsatellite"])
def test_copies_do_not_outrank_the_real_motif(rng, kind):
    source = random_dna(rng, 300)
    extras = {
        "identical": [source[:100]] * 40,
        "overlapping": [source[start : start + 100] for start in range(0, 200, 5)],
        "family": [mutated(rng, source[:100], 0.1) for _ in range(40)],
        "microsatellite": planted(rng, 20, 100, "CA" * 20),
    }[kind]
    assert holds_word(discover(planted(rng, 25, 100) + extras).motifs[0], WORD)


def test_copies_alone_are_no_evidence(rng):
    assert discover([random_dna(rng, 100) for _ in range(5)] * 10).motifs == []


def test_a_repeat_that_is_the_motif_is_labelled_and_kept(rng):
    motif = discover(planted(rng, 100, 100, "GA" * 6)).motifs[0]
    assert holds_word(motif, "GAGAGAGA")
    assert motif.summary.repeat_like


def test_mixed_lengths_are_used_and_a_long_sequence_does_not_take_over(rng):
    result = discover(["", "ACG", random_dna(rng, 10), random_dna(rng, 10**6), *planted(rng, 60, 80)])
    assert holds_word(result.motifs[0], WORD)
    assert len(result.motifs) == 1
    assert "2 sequences too short for a motif" in result.notes


@pytest.mark.parametrize(("length", "gc"), [(20, 0.6), (1000, 0.6), (100, 0.35)])
def test_an_unlike_control_alone_gives_no_motif(rng, length, gc):
    texts, control = [random_dna(rng, 100, 0.6) for _ in range(200)], [random_dna(rng, length, gc) for _ in range(200)]
    assert discover(texts, control=control).motifs == []


@pytest.mark.parametrize(("count", "length"), [(2, 200), (3, 200), (1, 20_000)])
def test_very_few_sequences_run_and_are_not_significant_by_chance(rng, count, length):
    motifs = discover([random_dna(rng, length) for _ in range(count)], motifs=1).motifs
    assert not any(motif.significant for motif in motifs)


def test_one_long_sequence_gives_its_motif(rng):
    assert holds_word(discover(["".join(planted(rng, 50, 300))]).motifs[0], WORD)


@pytest.mark.parametrize(
    "content", [b"", gzip.compress(b">a\nACGT" * 99)[:-9], b"BAM\1\0", b"PK\3\4", b"chr1\t5\t90\n"]
)
def test_an_unusable_input_is_one_line_and_no_output(run, content):
    outcome = run("discover", write("input", content), "-o", "out")
    assert (outcome.status, outcome.err.count("\n"), Path("out").exists()) == (1, 1, False)


@pytest.mark.parametrize("alphabet", ["dna", "rna"])
def test_sites_of_regions_on_either_strand_spell_the_motif_on_the_genome(run, rng, alphabet):
    pieces = [reverse_complement(text) if index % 2 else text for index, text in enumerate(planted(rng, 40, 60))]
    chromosome = "".join(piece + random_dna(rng, 940) for piece in pieces)
    bed = "".join(f"1\t{1000 * index}\t{1000 * index + 60}\t.\t0\t{'+-'[index % 2]}\n" for index in range(40))
    genome = write("genome.fa", fasta({"chr1": chromosome}))
    run("discover", write("peaks.bed", bed), "--genome", genome, "--alphabet", alphabet, "-o", "out", "--threads", 1)
    assert len(sites()) == 40
    for name, start, end, motif, _, strand in sites():
        letters = chromosome[int(start) : int(end)]
        spelled = letters if strand == "+" else reverse_complement(letters)
        assert (name, motif.replace("U", "T")) == ("chr1", f"1-{spelled}")


def test_a_gene_list_stands_in_for_the_sequences(run, rng):
    chromosome = "".join(text + random_dna(rng, 100) for text in planted(rng, 20, 100) + planted(rng, 60, 100, ""))
    gff = "".join(f"c\t.\tgene\t{200 * n + 101}\t{200 * n + 200}\t.\t+\t.\tID=g{n}\n" for n in range(80))
    outcome = run(
        *("discover", "--genes", write("list", "\n".join([*(f"g{n}" for n in range(20)), "lost"]))),
        *("--annotation", write("a.gff", gff), "--genome", write("g.fa", fasta({"c": chromosome}))),
        *("--stop-at-neighbour", "-o", "out", "--threads", 1),
    )
    assert "1 names not in a.gff: lost" in outcome.err
    assert [int(site[1]) // 200 for site in sites()] == list(range(20))


def test_masks_weights_and_priors_steer_discovery(rng):
    other = "CGTTAACGGAT"
    texts = planted(rng, 40, 60) + planted(rng, 20, 60, other)
    assert holds_word(discover(texts).motifs[0], WORD)
    assert holds_word(discover(texts, mask_motifs=WORD).motifs[0], other)
    assert holds_word(discover(texts, weights=[0.1] * 40 + [1] * 20).motifs[0], other)
    prior = [np.ones(60) for _ in texts]
    for values, text in zip(prior[:40], texts, strict=False):
        values[max(text.index(WORD) - 8, 0) : text.index(WORD) + 18] = 1e-6
    assert holds_word(discover(texts, position_prior=prior).motifs[0], other)
