"""`batch`: discover motifs in many inputs."""

import os
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Unpack

from motifsmith.api.batch_results import INDEX_FILES, BatchResult, Outcome, write_index
from motifsmith.api.discover import DiscoverOptions, Search, check_options, finish, read_search
from motifsmith.api.results import RESULT_FILES, load
from motifsmith.api.resuming import Fingerprints, is_finished, mark_finished
from motifsmith.api.samples import Inputs, Sample, list_samples
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.execution import Progress, Scheduler, no_progress, open_executor, thread_pool, usable_cores
from motifsmith.core.processes import side_by_side
from motifsmith.core.result import Result
from motifsmith.formats.files import PathName, check_output

CLUSTER_SAMPLES = 32  # on a cluster at once, unless `threads` says otherwise


@dataclass(frozen=True, eq=False)
class _Job:
    sample: Sample
    fingerprint: str


def batch(
    inputs: Inputs = (),
    *,
    sheet: PathName | None = None,
    output: PathName = "motifsmith_batch",
    force: bool = False,
    threads: int | None = None,
    scheduler: Scheduler = None,
    progress: Progress = no_progress,
    **options: Unpack[DiscoverOptions],
) -> BatchResult:
    """Run `discover` on each input, and cluster the motifs across them. A bad input is listed in `failed`.

    The inputs run in processes, so a script must call this under `if __name__ == "__main__":`.

    Args:
        inputs: paths, or paths by name.
        sheet: a table with a row for each input, and a column for each option in which they differ.
        output: gets a folder for each input, `index.html` and `samples.tsv`.
        force: also run the inputs that are finished and unchanged.
        threads: by default, all usable cores. With a scheduler, how many inputs are under way at once.
        scheduler: the address of a Dask scheduler, or a client. Its workers need not see any file.
        options: those of `discover`.
    """
    if threads is not None and threads < 1:
        raise UsageError(f"--threads must be at least 1, not {threads}")
    notes: list[str] = []
    if genes := options.pop("genes", None):
        if inputs or not isinstance(genes, str | os.PathLike):
            raise UsageError("give the files of genes as the inputs; with --annotation, every input is a gene list")
        inputs = genes
    shared: dict[str, Any] = {
        key: list(value) if isinstance(value, Iterator) else value for key, value in options.items()
    }
    if not (samples := list_samples(inputs, sheet, shared, output, notes)):
        raise UsageError("there is no input; give files, or --sheet")
    _check_any(samples)
    check_output(output, INDEX_FILES, [sheet, *(sample.path for sample in samples)])

    progress("checking", 0.0)
    fingerprints = Fingerprints()
    states = [_state(sample, fingerprints, force) for sample in samples]
    outcomes = {state.folder: state for state in states if isinstance(state, Outcome)}
    # The largest go first, so that no core is left with one at the end.
    jobs = sorted((state for state in states if isinstance(state, _Job)), key=_size, reverse=True)
    if jobs:
        running = (
            _locally(jobs, threads or usable_cores()) if scheduler is None else _remotely(jobs, threads, scheduler)
        )
        for count, outcome in enumerate(running, 1):
            outcomes[outcome.folder] = outcome
            progress(f"{count} of {len(jobs)} inputs", count / len(jobs))
    return write_index([outcomes[sample.folder] for sample in samples], Path(output), notes)


def _check_any(samples: list[Sample]) -> None:
    """Options that suit no sample are a mistake in the command, not in the samples."""
    for sample in samples[1:]:
        with suppress(UsageError):
            check_options(sample.options)
            return
    check_options(samples[0].options)


def _state(sample: Sample, fingerprints: Fingerprints, force: bool) -> Outcome | _Job:
    try:
        fingerprint = fingerprints.of(sample)
        if not force and is_finished(sample.folder, fingerprint):
            return Outcome.of(sample, "skipped", load(sample.folder))
    except (DataError, OSError) as error:
        return Outcome.failure(sample, error)
    return _Job(sample, fingerprint)


def _size(job: _Job) -> int:
    with suppress(OSError):
        return Path(job.sample.path).stat().st_size
    return 0


def _locally(jobs: list[_Job], cores: int) -> Iterator[Outcome]:
    processes = min(cores, len(jobs)) if _can_pickle(jobs[0]) else 1
    run = partial(_run, partial(_search, threads=cores // processes))
    if processes == 1:
        yield from map(run, jobs)
        return
    for job, outcome in side_by_side(run, jobs, processes):
        yield outcome or Outcome.failure(job.sample, DataError("its process was killed, perhaps for lack of memory"))


def _can_pickle(job: _Job) -> bool:
    """A user's own stage may be a function that no other process can import."""
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        return b"__main__" not in pickle.dumps(job.sample.options)
    return False


def _remotely(jobs: list[_Job], threads: int | None, scheduler: Scheduler) -> Iterator[Outcome]:
    """Threads here read and write the files; each search is one task of the cluster."""
    with ThreadPoolExecutor(threads or CLUSTER_SAMPLES) as clerks, open_executor(None, scheduler) as cluster:
        try:
            futures = [clerks.submit(_run, partial(_search_on, cluster), job) for job in jobs]
            yield from (future.result() for future in as_completed(futures))
        finally:
            clerks.shutdown(wait=False, cancel_futures=True)


def _run(searcher: Callable[[Search], Result], job: _Job) -> Outcome:
    sample = job.sample
    try:
        check_output(sample.folder, RESULT_FILES, [sample.path, *sample.options.values()])
        search, known = read_search(sample.path, sample.options)
        result = finish(searcher(search), known, sample.folder)
        mark_finished(sample.folder, job.fingerprint)
    except Exception as error:  # whatever it is, the other samples go on
        return Outcome.failure(sample, error)
    return Outcome.of(sample, "done", result)


def _search(search: Search, threads: int) -> Result:
    with thread_pool(threads) as executor:
        return search.run(executor)


def _search_on(cluster: Executor, search: Search) -> Result:
    return cluster.submit(partial(_search, search, 1)).result()
