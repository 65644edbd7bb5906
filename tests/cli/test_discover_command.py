import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest
from reference import reverse_complement

EXAMPLE = Path(__file__).parents[2] / "examples" / "simulated_peaks.fa"


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=True, **options)


def test_the_sites_in_the_bed_file_spell_the_motif(run):
    assert run("simulate", "TGACCTAGGA", "-n", 30, "--length", 80, "--strand", "both", "-o", "sim").status == 0
    outcome = run("discover", "sim/sequences.fa")
    lines = Path("sim/sequences.fa").read_text().split()
    letters = dict(zip(lines[::2], lines[1::2], strict=True))
    rows = [line.split("\t") for line in Path("motifsmith_out/sites.bed").read_text().splitlines()]
    assert (outcome.status, len(rows)) == (0, 30)
    for name, start, end, motif, _, strand in rows:
        site = letters[f">{name}"][int(start) : int(end)]
        assert motif == f"1-{site if strand == '+' else reverse_complement(site)}"
        assert motif in outcome.out
        assert f"MOTIF {motif}" in Path("motifsmith_out/motifs.meme").read_text()


def test_finding_nothing_is_a_success(run):
    run("simulate", "-o", "sim")
    assert run("discover", "sim/sequences.fa", "-o", "out").status == 0
    assert "MOTIF" not in Path("out/motifs.meme").read_text()


def test_compressed_standard_input_equals_the_file(run, tmp_path):
    run("discover", EXAMPLE, "-o", "file")
    python("-m", "motifsmith", "discover", "-", "-o", "piped", input=gzip.compress(EXAMPLE.read_bytes()))
    assert Path("piped/sites.bed").read_text() == Path("file/sites.bed").read_text() != ""


@pytest.mark.parametrize(
    ("content", "options", "status"),
    [
        (b"", [], 1),
        (gzip.compress(b">a\n" + b"ACGT" * 500)[:-12], [], 1),
        (bytes(range(256)), [], 1),
        (b">a\nAC\n", [], 1),
        (b">a\nACGTACGT\n", ["--width", "3"], 2),
        (b">a\nACGTACGT\n", ["--motifs", "0"], 2),
        (b">a\nACGTACGT\n", ["--sites", "often"], 2),
        (b">a\nACGTACGT\n", ["--nonsense"], 2),
        (b">a\nMKVLEEFIPQ\n", ["--strand", "both"], 2),
        (b">a\nACGTACGT\n", ["-o", "out/motifs.meme/below"], 1),
    ],
)
def test_a_fault_is_one_line_and_leaves_earlier_output(run, content, options, status):
    Path("out").mkdir()
    Path("out/motifs.meme").write_text("earlier")
    Path("input").write_bytes(content)
    outcome = run("discover", "input", "-o", "out", *options)
    assert (outcome.status, outcome.err.count("\n")) == (status, 1)
    assert [(path.name, path.read_text()) for path in Path("out").iterdir()] == [("motifs.meme", "earlier")]


def test_help_imports_neither_numba_nor_numpy():
    script = "import sys; from motifsmith.cli.main import main; main(['--help']); print(sorted(sys.modules))"
    modules = python("-c", script, text=True).stdout
    assert "'click'" in modules
    assert "'numba'" not in modules
    assert "'numpy'" not in modules


def test_the_first_compile_says_so_and_the_second_run_reuses_it(tmp_path):
    command = ("-m", "motifsmith", "simulate", "-o", tmp_path / "out")
    environment = os.environ | {"MOTIFSMITH_CACHE": str(tmp_path / "cache")}
    assert [b"compiling" in python(*command, env=environment).stderr for _ in range(2)] == [True, False]
