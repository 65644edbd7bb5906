"""Scan sequences in chunks, and stream the sites in a fixed order."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from motifsmith.analysis.matcher import STEPS_PER_BIT, Found, Matcher, Scales
from motifsmith.analysis.pieces import known_runs
from motifsmith.core.arrays import Array
from motifsmith.core.execution import Progress, no_progress
from motifsmith.core.motif import Motif
from motifsmith.core.sequences import Sequences
from motifsmith.core.sharing import Shared
from motifsmith.core.sites import Sites
from motifsmith.core.text import Text
from motifsmith.stats.false_discovery import log10_qvalues
from motifsmith.stats.scores import IMPOSSIBLE

# Letters in a chunk: few enough to stay in the cache, and to hold about `CHUNK_HITS` by chance.
LONGEST_CHUNK, SHORTEST_CHUNK, CHUNK_HITS = 2**19, 2**9, 2**18
SMALLEST_BATCH = 2**13
# The best site of a sequence is first sought among about this many.
LIKELY_BEST = 5


@dataclass(frozen=True, eq=False)
class Scan:
    """A scan that is ready for sequences. `notes` say what was skipped or estimated."""

    motifs: Sequence[Motif]
    matcher: Matcher
    scales: Scales
    best: bool = False
    qvalues: bool = False
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Batch:
    """Parallel arrays with an entry per site. `motif` is an index, and `scaled` the score from 0 to 1."""

    sequences: Sequences
    motif: Array
    sites: Sites
    scaled: Array
    log10_pvalue: Array
    log10_qvalue: Array | None

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Of batches from the same sequences."""
        qvalues = [part.log10_qvalue for part in parts if part.log10_qvalue is not None]
        return cls(
            parts[0].sequences,
            np.concatenate([part.motif for part in parts]),
            Sites.concatenate([part.sites for part in parts]),
            np.concatenate([part.scaled for part in parts]),
            np.concatenate([part.log10_pvalue for part in parts]),
            np.concatenate(qvalues) if qvalues else None,
        )

    def __getitem__(self, which: Array | slice) -> Self:
        qvalues = None if self.log10_qvalue is None else self.log10_qvalue[which]
        columns = self.motif[which], self.sites[which], self.scaled[which], self.log10_pvalue[which]
        return type(self)(self.sequences, *columns, qvalues)


@dataclass(frozen=True, eq=False)
class Chunk:
    """`codes` begin at `origin` in the whole. The chunk owns the sites that start from `start` to before `stop`.

    `bounds` are given when only the best site between each two is wanted. All but `origin` count within `codes`.
    """

    codes: Array
    origin: int
    start: int
    stop: int
    bounds: Array | None


def scan_chunk(matcher: Matcher, chunk: Chunk, likely: Array | None) -> Found:
    """One task. Hits come by position, motif and strand, and their positions count from the start of the whole."""
    if chunk.bounds is None or likely is None:
        found = matcher.find(Text.from_codes(chunk.codes, matcher.alphabet))
    else:
        found = _best_in_chunk(matcher, chunk.codes, chunk.bounds, likely)
    if len(matcher) > 1 or likely is not None:
        # Sorting values is several times as fast as sorting indices.
        keys = found.position.astype(np.int64) << 32 | np.arange(len(found.position))
        keys.sort()
        found = found.take(keys & 0xFFFFFFFF)
    found = found.take(slice(*found.position.searchsorted(np.array([chunk.start, chunk.stop], np.int32))))
    return found._replace(position=found.position + np.int64(chunk.origin))


def _best_in_chunk(matcher: Matcher, codes: Array, bounds: Array, likely: Array) -> Found:
    """Most sequences have a site at the `likely` thresholds; only the others need every window scored."""
    found, owners = replace(matcher, thresholds=likely).find(Text.from_codes(codes, matcher.alphabet)).best(bounds)
    parts, edges, lengths = [found], found.motif.searchsorted(np.arange(len(matcher) + 1)), np.diff(bounds)
    for motif in np.flatnonzero(likely > matcher.thresholds).tolist():
        lacking = np.ones(len(lengths), bool)
        lacking[owners[edges[motif] : edges[motif + 1]]] = False
        positions = np.flatnonzero(lacking.repeat(lengths)).astype(np.int32)
        rest = matcher.part(motif, motif + 1).find(Text.from_codes(codes[positions], matcher.alphabet))
        parts.append(rest._replace(motif=rest.motif + motif, position=positions[rest.position]).best(bounds)[0])
    found = Found.join(parts)
    return found.take(np.argsort(found.motif, kind="stable"))


def stream_sites(
    scan: Scan, parts: Iterable[Sequences], executor: Executor, *, ahead: int = 4, progress: Progress = no_progress
) -> Iterator[Batch]:
    """At least one batch for each part. Sites come by sequence, start, motif and strand.

    At most `ahead` tasks wait at a time. Only q-values need all the parts in memory at once.
    """
    scales, qvalues = scan.scales, None
    if scan.qvalues:
        parts = list(parts)
        counts, every_site = np.zeros(len(scales.log10_pvalues), np.int64), replace(scan, best=False)
        for sequences in parts:
            for found, _ in _run_chunks(every_site, sequences, executor, ahead, "counting", progress):
                np.add.at(counts, scales.entries(found), 1)
        qvalues = _log10_qvalues(scan, counts, np.concatenate([known_runs(sequences)[1] for sequences in parts]))
    for sequences in parts:
        chunks = _run_chunks(scan, sequences, executor, ahead, f"scanning from {sequences.ids[0]}", progress)
        for found in _merge_best(chunks, sequences) if scan.best else _gather(found for found, _ in chunks):
            entries, lengths = scales.entries(found), found.length.astype(np.int64)
            sites = Sites(*sequences.locate(found.position), lengths, found.reverse, found.score / STEPS_PER_BIT)
            statistics = scales.log10_pvalues[entries], None if qvalues is None else qvalues[entries]
            yield Batch(sequences, found.motif, sites, scales.scaled(found), *statistics)


def _run_chunks(
    scan: Scan, sequences: Sequences, executor: Executor, ahead: int, step: str, progress: Progress
) -> Iterator[tuple[Found, int]]:
    """The hits of each chunk in turn, and the position where the chunk ends."""
    scales, total = scan.scales, len(sequences.codes)
    strands = 1 + scan.matcher.both_strands
    matcher = replace(scan.matcher, thresholds=scan.matcher.thresholds + IMPOSSIBLE * ~scales.reachable)
    rates, likely = 10.0 ** scales.log10_pvalues[scales.offsets[1:] - 1][scales.reachable], None
    if scan.best:
        rate = LIKELY_BEST / (strands * min(max(float(np.median(sequences.lengths)), 1), LONGEST_CHUNK))
        rates, likely = np.minimum(rates, rate), np.maximum(scales.thresholds_at(rate), matcher.thresholds)
    letters = int(min(max(CHUNK_HITS / (strands * float(rates.sum()) + 1e-9), SHORTEST_CHUNK), LONGEST_CHUNK))
    spans = [(start, min(start + letters, total)) for start in range(0, total, letters)]
    chunks = (_chunk(sequences, *span, matcher.longest_site, scan.best) for span in spans)
    task = Shared(executor, partial(scan_chunk, matcher, likely=likely))
    for (_, stop), found in zip(spans, task.in_order(chunks, ahead), strict=True):
        yield found, stop
        progress(step, stop / total)


def _chunk(sequences: Sequences, start: int, stop: int, overlap: int, best: bool) -> Chunk:
    origin = max(start - overlap, 0)
    codes, bounds = sequences.codes[origin : stop + overlap], None
    if best:
        inner = sequences.offsets[slice(*sequences.offsets.searchsorted([origin + 1, origin + len(codes)]))]
        bounds = np.concatenate(([0], inner - origin, [len(codes)]))
    return Chunk(codes, origin, start - origin, stop - origin, bounds)


def _gather(parts: Iterator[Found]) -> Iterator[Found]:
    """Join chunks that hold few hits, since each batch has a fixed cost."""
    held, count = [], 0
    for part in parts:
        held.append(part)
        count += len(part.position)
        if count >= SMALLEST_BATCH:
            yield Found.join(held) if len(held) > 1 else part
            held, count = [], 0
    if held:
        yield Found.join(held)


def _merge_best(chunks: Iterator[tuple[Found, int]], sequences: Sequences) -> Iterator[Found]:
    """Hold back the best sites of a sequence until its last chunk has been seen."""
    held: list[Found] = []
    for part, end in chunks:
        found = Found.join([*held, part])
        owners = sequences.locate(found.position)[0]
        order = np.lexsort((-found.score, found.motif, owners))
        first = (np.diff(owners[order], prepend=-1) != 0) | (np.diff(found.motif[order], prepend=-1) != 0)
        winners = np.sort(order[first])
        finished = sequences.offsets[owners[winners] + 1] <= end
        held = [found.take(winners[~finished])]
        yield found.take(winners[finished])


def _log10_qvalues(scan: Scan, counts: Array, runs: Array) -> Array:
    """A q-value for each p-value in the scales, from the `counts` of each and the lengths of the runs of letters."""
    scales, matcher = scan.scales, scan.matcher
    windows = {width: np.maximum(runs - width + 1, 0).sum() for width in set(matcher.widths.tolist())}
    qvalues = np.empty(len(counts), np.float32)
    for motif, width in enumerate(matcher.widths.tolist()):
        own = slice(*scales.offsets[motif : motif + 2])
        tests = windows[width] * (1 + matcher.both_strands)
        qvalues[own] = log10_qvalues(scales.log10_pvalues[own], tests, counts[own].cumsum())
    return qvalues
