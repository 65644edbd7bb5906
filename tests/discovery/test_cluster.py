"""Runs on a real local Dask cluster of worker processes."""

import os
import signal
import socket

import pytest
from distributed import Client, LocalCluster

import motifsmith


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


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
