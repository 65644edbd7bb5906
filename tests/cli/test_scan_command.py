import gzip
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from reference import random_text, reverse_complement

import motifsmith
from motifsmith.api.inputs import Reader

FASTA = ">one\nCCGATTACAGG\n>=two;é\nNTGTAATC\n"
UNIFORM = ("--background", "uniform")


@pytest.fixture
def fasta(tmp_path):
    (tmp_path / "in.fa").write_text(FASTA, "utf-8")
    return "in.fa"


def test_each_format_of_a_worked_example(run, fasta):
    # Each column scores log2(4 * 20.025 / 20.1) = 1.99 bits, and one word in 4**7 does as well.
    assert run("scan", "GATTACA", fasta, *UNIFORM, "--qvalues").out.splitlines() == [
        "sequence\tstart\tend\tmotif\tname\tstrand\tscore\tscaled\tpvalue\tqvalue\tmatch",
        "one\t2\t9\tGATTACA\t\t+\t13.93\t1.000\t6.10e-05\t3.66e-04\tGATTACA",
        "'=two;é\t1\t8\tGATTACA\t\t-\t13.93\t1.000\t6.10e-05\t3.66e-04\tGATTACA",
    ]
    assert run("scan", "GATTACA", fasta, *UNIFORM, "-o", "hits.bed") == (0, "", "")
    assert Path("hits.bed").read_text("utf-8") == "one\t2\t9\tGATTACA\t139\t+\n=two;é\t1\t8\tGATTACA\t139\t-\n"
    run("scan", "GATTACA", fasta, *UNIFORM, "-o", "hits.bed.gz")
    assert gzip.decompress(Path("hits.bed.gz").read_bytes()) == Path("hits.bed").read_bytes()
    assert run("scan", "GATTACA", fasta, *UNIFORM, "--format", "gff").out.splitlines()[::2] == [
        "##gff-version 3",
        "%3Dtwo%3B%C3%A9\tmotifsmith\tnucleotide_motif\t2\t8\t13.93\t-\t.\tName=GATTACA;pvalue=6.10e-05;sequence=GATTACA",
    ]


def test_rows_equal_pythons_formatting_of_the_arrays(run):
    rng = np.random.default_rng(0)
    texts = {"x" * (1 + 13 * index): random_text(rng, 700) for index in range(5)}
    Path("in.fa").write_text("".join(f">{id}\n{text}\n" for id, text in texts.items()))
    rows = [line.split("\t") for line in run("scan", "jaspar:CTCF", "in.fa", "--pvalue", 1).out.splitlines()[1:]]
    found = motifsmith.scan("jaspar:CTCF", texts, pvalue=1, threads=1)
    table = found.to_pandas()
    assert len(rows) == len(table) > 20_000
    for row, site in zip(rows, table.itertuples(index=False), strict=True):
        word = texts[site.sequence][site.start : site.end]
        assert row[:7] == [*map(str, site[:6]), f"{site.score:.2f}"]
        assert row[9] == (word if site.strand == "+" else reverse_complement(word))
        assert row[8] == f"{float(row[8]):.2e}"
    np.testing.assert_allclose([float(row[7]) for row in rows], found.scaled, atol=5.1e-4)
    np.testing.assert_allclose([float(row[8]) for row in rows], found.pvalue, rtol=5.1e-3)


def test_a_file_read_in_parts_gives_the_same_rows(run, monkeypatch):
    motifsmith.simulate("GATTACAG", count=300, length=20_000, output=".")
    command = ("scan", "motifs.meme", "sequences.fa", "--qvalues", *UNIFORM)
    whole, batches, parts = run(*command), Reader.batches, []

    def in_parts(reader, given, role, alphabet):
        parts.extend(batches(reader, given, role, alphabet, 1000))
        return iter(parts)

    monkeypatch.setattr(Reader, "batches", in_parts)
    assert run(*command) == whole
    assert len(parts) > 1 and whole.out.count("\n") > 300


def test_sites_in_regions_are_placed_on_the_genome(run):
    Path("genome.fa").write_text(">chr1\n" + "C" * 50 + "GATTACA" + "C" * 20 + "TGTAATC" + "C" * 50 + "\n")
    Path("regions.bed").write_text("chr1\t40\t100\tr\t0\t-\n")
    command = ("scan", "GATTACA", "regions.bed", "--genome", "genome.fa", *UNIFORM)
    assert sorted(run(*command, "--format", "bed").out.splitlines()) == [
        "chr1\t50\t57\tGATTACA\t139\t+",
        "chr1\t77\t84\tGATTACA\t139\t-",
    ]
    (row,) = run(*command, "--alphabet", "rna").out.splitlines()[1:]
    assert row.startswith("chr1\t77\t84\tGATTACA\t\t-") and row.endswith("GAUUACA")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("GATA", "in.fa", *UNIFORM), 2, "GATA cannot reach --pvalue 0.0001: the best site of GATA has p = 3.9e-03"),
        (("jaspar:CTCF", "protein.fa"), 1, "is dna"),
        (("GATTACA", "in.fa", "--pvalue", 0), 2, "--pvalue"),
        (("GATTACA", "in.fa", "--min-scaled", 85), 2, "--min-scaled"),
        (("GATTACA", "in.fa", "--pseudocount", -1), 2, "--pseudocount"),
        (("GATTACA", "in.fa", "--order", 9), 2, "--order"),
        (("GATTACA", "in.fa", *UNIFORM, "--qvalues", "--format", "bed"), 2, "no column for q-values"),
        (("GATTACA", "in.fa", "-o", "in.fa"), 2, "is an input"),
    ],
)
def test_mistakes_get_one_line(run, fasta, arguments, status, message):
    Path("protein.fa").write_text(">p\nMKVLEEPQFILKEQ\n")
    outcome = run("scan", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (status, "", 1)
    assert message in outcome.err


def test_a_short_motif_among_others_gets_a_note(run, fasta):
    outcome = run("scan", "jaspar:MA0004,MA0139", fasta)
    assert outcome.status == 0 and "note: motif MA0004.1 cannot reach" in outcome.err


def test_a_closed_pipe_ends_the_scan_quietly(run):
    motifsmith.simulate(count=100, length=5000, output=".")
    arguments = ["scan", "GATTACA", "sequences.fa", "--pvalue", "1"]
    run(*arguments, "-o", os.devnull)  # compiles
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "motifsmith", *arguments], **pipes) as process:
        assert process.stdout.readline().startswith(b"sequence")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
