"""Restricted machines, crowded folders and interrupted writes."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from genomes import fasta, random_dna, write

from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.execution import usable_cores
from motifsmith.formats.files import check_output, write_files

EXAMPLE = Path(__file__).parents[2] / "examples" / "simulated_peaks.fa"
# Root may write anywhere, so a read-only folder is one in which no temporary file can be made.
READ_ONLY = """
import tempfile
def refuse(**_): raise PermissionError(13, 'Permission denied')
tempfile.TemporaryFile = refuse
"""
KERNEL = """
import numpy as np
from motifsmith.kernels.words import count_pairs
c = np.zeros((1, 1), np.int32)
count_pairs(*np.zeros((2, 3), np.int32), c)
print(c.sum())
"""


def python(script, **environment):
    return subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, env=os.environ | environment)


def contents(folder):
    return {path.name: path.read_text() for path in Path(folder).iterdir()}


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    output, _ = python(READ_ONLY + KERNEL, MOTIFSMITH_CACHE=str(tmp_path / "cache")).communicate()
    assert (output.strip(), list(tmp_path.rglob("*.nb?"))) == (b"3", [])


def test_jobs_can_fill_one_cache_together(tmp_path):
    jobs = [python(KERNEL, MOTIFSMITH_CACHE=str(tmp_path / "cache")) for _ in range(2)]
    assert [job.communicate()[0].strip() for job in jobs] == [b"3", b"3"]
    assert python(KERNEL, MOTIFSMITH_CACHE=str(tmp_path / "cache")).communicate()[0].strip() == b"3"


def test_a_cgroup_quota_limits_the_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)), raising=False)
    limits = ("150000 100000\n", "max 100000\n")
    assert [usable_cores(Path(write("cpu.max", limit))) for limit in limits] == [2, 64]


def test_other_files_and_the_input_stay_in_the_output_folder(run):
    write_files("out", {"notes.txt": "mine", "peaks.fa": EXAMPLE.read_bytes()})
    before = contents("out")
    assert run("discover", "out/peaks.fa", "-o", "out", "--threads", 1).status == 0
    assert before.items() < contents("out").items()


def test_an_input_with_the_name_of_an_output_is_not_replaced(run):
    write_files("out", {"sites.bed": "".join(f"c\t{start}\t{start + 50}\n" for start in range(0, 900, 90))})
    genome, before = write("g.fa", fasta({"c": random_dna(np.random.default_rng(0), 5000)})), contents("out")
    Path("link.bed").symlink_to("out/sites.bed")
    outcome = run("discover", "link.bed", "--genome", genome, "-o", "out", "--threads", 1)
    assert (outcome.status, contents("out")) == (2, before)
    assert "sites.bed is an input" in outcome.err
    assert (run("background", genome, "-o", genome).status, Path(genome).read_text()[0]) == (2, ">")


def test_an_unusable_output_is_known_beforehand_and_the_check_leaves_nothing(monkeypatch):
    check_output("new/folder", ["a"], ["absent", None, ["ACGT"]])
    assert list(Path().iterdir()) == []
    with pytest.raises(DataError, match="file is a file"):
        check_output(Path(write("file", ""), "below"))
    with pytest.raises(UsageError, match="is an input"):
        check_output(".", ["file"], [Path("file").absolute()])

    def refuse(**_):
        raise PermissionError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    with pytest.raises(DataError, match="cannot write to new: Read-only"):
        check_output("new")


@pytest.mark.parametrize(
    ("fault", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), DataError)]
)
def test_an_interrupt_or_a_full_disk_leaves_the_earlier_results(fault, raised):
    def failing():
        yield "half"
        raise fault

    write_files("out", {"a": "old", "b": "old"})
    with pytest.raises(raised):
        write_files("out", {"a": "new", "b": failing()})
    assert contents("out") == {"a": "old", "b": "old"}


def test_an_interrupt_between_two_renames_does_not_mix_two_runs(monkeypatch):
    write_files("out", {"a": "old", "b": "old"})
    rename = Path.replace

    def interrupted(path, target):
        rename(path, target)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_files("out", {"a": "new", "b": "new"})
    assert contents("out") == {"a": "new", "b": "new"}


def test_a_kill_leaves_no_half_written_file_under_a_final_name():
    write_files("out", {"a": "old"})
    script = (
        "import os\nfrom motifsmith.formats.files import write_files\n"
        "def pieces():\n    yield 'x' * 10**6\n    os.kill(os.getpid(), 9)\n"
        "write_files('out', {'a': 'new', 'b': pieces()})"
    )
    job = python(script)
    job.communicate()
    assert job.returncode == -signal.SIGKILL
    assert {name: text for name, text in contents("out").items() if name[0] != "."} == {"a": "old"}


def test_a_scan_with_a_hit_at_every_letter_drops_none(run):
    path = write("in.fa", fasta({"a": "A" * 300_000}))
    arguments = ["scan", "AAAAAAAAAA", path, "--strand", "given", "--background", "uniform", "--threads", "1"]
    assert sum(line.count("AAAAAAAAAA") > 0 for line in run(*arguments).out.splitlines()) == 300_000 - 9
