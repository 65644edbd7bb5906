"""Runs on a real local Dask cluster of worker processes."""

import os
import signal
import socket

import pytest

import motifsmith


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    motifsmith.simulate(["TGACCTAGGA", "CCGTTAAC"], count=4000, length=100, share=0.1, output=folder / "input")
    assert len(motifsmith.discover(folder / "input/sequences.fa", output=folder).motifs) == 2
    return folder


def assert_same_files(folder, local):
    for name in ("motifs.meme", "sites.bed"):
        assert (folder / name).read_bytes() == (local / name).read_bytes()


def test_a_cluster_gives_the_same_files(run, client, local, tmp_path):
    outcome = run("discover", local / "input/sequences.fa", "--scheduler", client.scheduler.address, "-o", "out")
    assert outcome.status == 0
    assert_same_files(tmp_path / "out", local)


def test_a_worker_killed_midway_changes_nothing(client, local, tmp_path):
    killed = []

    def kill_the_busiest(step, done):
        if step.startswith("refitting"):
            holdings = client.has_what()
            killed.append(client.run(os.getpid)[max(holdings, key=lambda worker: len(holdings[worker]))])
            os.kill(killed[-1], signal.SIGKILL)

    motifsmith.discover(local / "input/sequences.fa", output=tmp_path, scheduler=client, progress=kill_the_busiest)
    assert len(killed) == 1
    assert_same_files(tmp_path, local)


def test_a_scheduler_that_does_not_answer_is_one_clear_line(run, local, monkeypatch):
    monkeypatch.setattr("motifsmith.core.distributed.PATIENCE", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        outcome = run("discover", local / "input/sequences.fa", "--scheduler", address)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert f"no Dask scheduler answers at {address}" in outcome.err


def tasks_run(client):
    return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)


@pytest.mark.parametrize("options", [["--qvalues"], ["--best"]])
def test_a_scan_on_a_cluster_gives_the_same_rows(run, client, local, options, monkeypatch):
    monkeypatch.setattr("motifsmith.analysis.scan.LONGEST_CHUNK", 50_000)
    command, before = ("scan", local, local / "input/sequences.fa", *options), tasks_run(client)
    outcome = run(*command, "--scheduler", client.scheduler.address)
    assert tasks_run(client) > before + 8
    assert outcome.out.count("\n") > 800
    assert outcome == run(*command)


@pytest.mark.parametrize(
    "options", [["-l", 9, "-d", 2], ["-l", 7, "-d", 1, "--edits"], ["-l", 9, "-d", 1, "--votes", 4]]
)
def test_planted_on_a_cluster_gives_the_same_words(run, client, options):
    motifsmith.simulate(9, count=8, length=100, mismatches=1, output="input")
    command, before = ("planted", "input/sequences.fa", *options), tasks_run(client)
    outcome = run(*command, "--scheduler", client.scheduler.address)
    assert tasks_run(client) > before
    assert outcome.out.count("\n") > 1
    assert outcome == run(*command)


def test_a_bad_output_folder_is_refused_before_any_work(run, tmp_path):
    (tmp_path / "taken").touch()
    assert "taken is a file" in run("discover", "missing.fa", "-o", "taken/out").err
