import csv
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import motifsmith
from motifsmith.api.results import RESULT_FILES
from motifsmith.core.processes import side_by_side
from motifsmith.discovery import objectives

WORDS = {"a": "TGACCTAGGA", "b": "TCCTAGGTCA", "c": "CCGTTAACAT"}  # b is a, reversed


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for seed, (name, word) in enumerate(WORDS.items()):
        motifsmith.simulate(word, count=300, length=60, share=0.5, seed=seed, output=folder / name)
    return folder


@pytest.fixture
def inputs(originals, tmp_path, run):
    return [Path(shutil.copy(originals / name / "sequences.fa", f"{name}.fa")) for name in WORDS]


def statuses(folder="motifsmith_batch"):
    rows = csv.DictReader(Path(folder, "samples.tsv").read_text().splitlines(), delimiter="\t")
    return {row["name"]: row["status"] for row in rows}


def contents(folder):
    """Only `samples.tsv` tells a skipped sample from a fresh one."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != "samples.tsv")
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def test_each_folder_is_what_discover_writes_and_the_index_clusters_them(run, inputs):
    assert run("batch", *inputs, "--threads", 2, "--seed", 3, "-o", "out").status == 0
    assert run("discover", inputs[1], "--seed", 3, "-o", "alone").status == 0
    for name in RESULT_FILES:
        assert Path("out/b", name).read_bytes() == Path("alone", name).read_bytes()
    index = Path("out/index.html").read_text()
    clusters = [re.findall(r'href="(\w)/report.html#motif-1"', row) for row in index.split("<tr>")]
    assert [sorted(names) for names in clusters if names] == [["a", "b"], ["c"]]
    for page, anchor in re.findall(r'href="([^"#:]+)#([^"]+)"', index):
        assert f'id="{anchor}"' in Path("out", page).read_text()


def test_bad_inputs_do_not_stop_the_rest(run, inputs):
    Path("<b>empty.fa").touch()
    outcome = run("batch", "<b>empty.fa", inputs[0], "missing.fa", "-", "--threads", 1)
    assert outcome.status == 1
    assert statuses() == {"<b>empty": "failed", "a": "done", "missing": "failed", "-": "failed"}
    assert [line.split(": ")[2] for line in outcome.err.splitlines()] == ["<b>empty", "missing", "-"]
    index = Path("motifsmith_batch/index.html").read_text()
    assert "&lt;b&gt;empty.fa is empty" in index
    assert "<b>" not in index


@pytest.mark.parametrize("arguments", [(), ("a.fa", "--width", "2"), ("a.fa", "--threads", "0")])
def test_a_wrong_command_writes_nothing(run, inputs, arguments):
    outcome = run("batch", *arguments)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert not Path("motifsmith_batch").exists()


def test_a_rerun_does_only_what_changed(run, inputs, monkeypatch):
    def rerun(*options):
        assert run("batch", "--sheet", "sheet.csv", "--threads", 1, *options).status == 0
        return "".join(name for name, status in statuses().items() if status == "done")

    Path("sheet.csv").write_text("sequences,control\na.fa,c.fa\nb.fa,\n")
    assert rerun() == "ab"
    first = contents("motifsmith_batch")
    inputs[0].touch()
    assert rerun() == ""
    assert contents("motifsmith_batch") == first
    for path, expected in ((inputs[1], "b"), (inputs[2], "a")):
        before = path.stat()
        path.write_text(path.read_text().replace("A", "C", 1))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert rerun() == expected
    Path("motifsmith_batch/b/sites.bed").write_text("")
    assert rerun() == "b"
    Path("sheet.csv").write_text("sequences,control,width\na.fa,c.fa,10\nb.fa,\n")
    assert rerun() == "a"
    assert rerun("--force") == "ab"
    monkeypatch.setattr(motifsmith, "__version__", "99")
    assert rerun() == "ab"
    assert rerun("--seed", 1) == "ab"


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_batch_leaves_no_worker_and_resumes(run, inputs, stop):
    paths = [shutil.copy(inputs[number % 3], f"{number}.fa") for number in range(6)]
    command = ["batch", *paths]
    process = subprocess.Popen([sys.executable, "-m", "motifsmith", *command, "--threads", "2"], stdout=subprocess.PIPE)
    while process.poll() is None and not list(Path().glob("motifsmith_batch/*/finished.json")):
        time.sleep(0.002)
    process.send_signal(stop)
    process.communicate(timeout=60)  # the pipe ends only when the workers, which share it, are gone too
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    finished = {path.parent.name for path in Path().glob("motifsmith_batch/*/finished.json")}
    assert 0 < len(finished) < len(paths)
    unfinished = Path("motifsmith_batch", min({Path(path).stem for path in paths} - finished))
    unfinished.mkdir(exist_ok=True)
    (unfinished / ".sites.bed.0123abcd.tmp").write_text("half")

    assert run(*command, "--threads", 1).status == 0
    assert {name for name, status in statuses().items() if status == "skipped"} == finished
    run(*command, "--threads", 1, "-o", "undisturbed")
    assert contents("motifsmith_batch") == contents("undisturbed")


def test_a_job_that_kills_its_process_fails_alone():
    harmless = signal.SIGCONT, signal.SIGURG, signal.SIGWINCH
    jobs = [f"__import__('signal').raise_signal({int(each)}) or {int(each)}" for each in (signal.SIGKILL, *harmless)]
    results = dict(side_by_side(eval, jobs, 2))
    assert [results[job] for job in jobs] == [None, *harmless]


def test_a_cluster_gives_the_same_files_without_seeing_the_inputs(run, inputs, client, tmp_path):
    workers_folder = tmp_path / "elsewhere"
    workers_folder.mkdir()
    before = client.run(os.getcwd)
    client.run(os.chdir, workers_folder)
    try:
        command = ("batch", *inputs[:2], "missing.fa", "--control", inputs[2])
        assert run(*command, "--scheduler", client.scheduler.address, "-o", "there").status == 1
    finally:
        client.run(os.chdir, next(iter(before.values())))
    run(*command, "--threads", 1, "-o", "here")
    assert statuses("there") == {"a": "done", "b": "done", "missing": "failed"}
    assert contents("there") == contents("here")


def test_python_takes_names_functions_and_several_alphabets(inputs):
    motifsmith.simulate("WHCKDYMF", alphabet="protein", count=30, length=60, output="protein")
    named = {"../up": inputs[0], "index.html": "protein/sequences.fa"}
    options = {"known": None, "threads": 2, "objective": lambda *arguments: objectives.likelihood(*arguments)}
    for _ in range(2):  # a function may have changed, so nothing is skipped
        result = motifsmith.batch(named, output="out", **options)
        assert list(result.to_pandas().status) == ["done", "done"]
    assert [sample.folder for sample in result.samples] == [Path("out/_._up"), Path("out/index.html_")]
    assert "WHCKDYMF" in result.clusters["protein"].motifs[0].consensus
    assert result.clusters["dna"].runs == ["../up"]
    assert len(result.samples[0].load().motifs[0].sites) >= 140
