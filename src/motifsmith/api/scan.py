"""`scan`: every site of known motifs."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np

from motifsmith.analysis.matcher import prepare_motifs
from motifsmith.analysis.pieces import composition, join
from motifsmith.analysis.scan import Batch, Scan, stream_sites
from motifsmith.api.inputs import BackgroundLike, Reader, SequencesLike
from motifsmith.api.motifs import MotifsLike, read_motifs
from motifsmith.core.alphabet import alphabet_named, searches_both_strands
from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.execution import Progress, Scheduler, no_progress, open_executor, usable_cores
from motifsmith.core.motif import Motif, format_log10
from motifsmith.core.sequences import Sequences
from motifsmith.core.sites import Sites
from motifsmith.formats.files import PathName, check_output
from motifsmith.formats.hits import format_hits
from motifsmith.formats.output import is_stream, write_output
from motifsmith.formats.table import data_frame
from motifsmith.stats.scores import RandomWords

if TYPE_CHECKING:
    from pandas import DataFrame

USUAL_PVALUE = 1e-4
MOST_CONTEXTS = 4**5
CLUSTER_TASKS = 128


class ScanOptions(TypedDict, total=False):
    """The keywords of a scan.

    Attributes:
        pvalue: the largest of a site. It is 1e-4, unless `min_scaled` or `best` is given.
        min_scaled: the lowest score of a site, on a scale from the motif's worst (0) to its best (1).
        best: report only the best site of each motif in each sequence.
        qvalues: add q-values, at the cost of a second pass.
        background: sequences, a model or `uniform`. By default, the first part of the scanned sequences.
        order: of the Markov background for p-values; 0 by default. Scores use its letter frequencies.
        pseudocount: letters of the background added to each column of a matrix; 0.1 by default.
        alphabet: `dna`, `rna` or `protein`; detected by default.
        strand: `both` or `given`. By default DNA uses both.
        genome: turns regions into sequences.
        size: letters about each region's summit. By default, the whole region.
    """

    pvalue: float | None
    min_scaled: float | None
    best: bool
    qvalues: bool
    background: BackgroundLike | None
    order: int
    pseudocount: float
    alphabet: str
    strand: str
    genome: PathName | None
    size: int | str | None


@dataclass(frozen=True, eq=False)
class ScanResult:
    """Arrays with an entry per site, by sequence, start, motif and strand.

    `motif` indexes `motifs`, and `sites.sequence` indexes `sequences.ids`.
    """

    _scan: Scan
    _found: Batch

    @property
    def motifs(self) -> Sequence[Motif]:
        return self._scan.motifs

    @property
    def sequences(self) -> Sequences:
        return self._found.sequences

    @property
    def notes(self) -> list[str]:
        return self._scan.notes

    @property
    def motif(self) -> Array:
        return self._found.motif

    @property
    def sites(self) -> Sites:
        return self._found.sites

    @property
    def scaled(self) -> Array:
        return self._found.scaled

    @property
    def pvalue(self) -> Array:
        return 10 ** self._found.log10_pvalue.astype(float)

    @property
    def qvalue(self) -> Array | None:
        return None if self._found.log10_qvalue is None else 10 ** self._found.log10_qvalue.astype(float)

    def __len__(self) -> int:
        return len(self.sites)

    def __repr__(self) -> str:
        return f"ScanResult({len(self)} sites, {len(self.motifs)} motifs, {len(self.sequences)} sequences)"

    def save(self, path: PathName, format: str = "auto") -> None:
        """Write `tsv`, `bed` or `gff`; by default, as the name ends."""
        write_output(path, format_hits(self._scan, [self._found], _format_for(path, format)))

    def to_pandas(self) -> "DataFrame":
        """A row per site, placed on the genome if the input was regions."""
        names, start, reverse = self.sites.placed(self.sequences.catalogue)
        ids, labels = np.array([(motif.id, motif.name) for motif in self.motifs], object)[self.motif].T
        columns = {"sequence": names, "start": start, "end": start + self.sites.length, "motif": ids, "name": labels}
        columns |= {"strand": np.where(reverse, "-", "+"), "score": self.sites.score, "scaled": self.scaled}
        return data_frame(columns | {"pvalue": self.pvalue} | ({"qvalue": self.qvalue} if self._scan.qvalues else {}))


def scan(
    motifs: MotifsLike,
    sequences: SequencesLike,
    *,
    threads: int | None = None,
    scheduler: Scheduler = None,
    progress: Progress = no_progress,
    **options: Unpack[ScanOptions],
) -> ScanResult:
    """Every site of the motifs, as arrays. See `ScanOptions`; `stream_scan` and `write_scan` hold fewer at once.

    >>> found = scan("GATTACA", ["CCGATTACAGG", "TGTAATC"], background="uniform")
    >>> found.sites.start.tolist(), found.sites.reverse.tolist(), f"{found.pvalue[0]:.1e}"
    ([2, 0], [False, True], '6.1e-05')
    """
    prepared, parts = prepare_scan(motifs, sequences, options)
    with _workers(threads, scheduler) as (executor, ahead):
        batches = list(stream_sites(prepared, [join(list(parts))], executor, ahead=ahead, progress=progress))
    return ScanResult(prepared, Batch.concatenate(batches))


def stream_scan(
    motifs: MotifsLike,
    sequences: SequencesLike,
    *,
    threads: int | None = None,
    scheduler: Scheduler = None,
    **options: Unpack[ScanOptions],
) -> Iterator[ScanResult]:
    """The sites of `scan`, a part at a time. The `sequences` of a part may be only some of the input's."""
    prepared, parts = prepare_scan(motifs, sequences, options)
    with _workers(threads, scheduler) as (executor, ahead):
        for batch in stream_sites(prepared, parts, executor, ahead=ahead):
            yield ScanResult(prepared, batch)


def write_scan(
    motifs: MotifsLike,
    sequences: SequencesLike,
    output: PathName = "-",
    *,
    format: str = "auto",
    threads: int | None = None,
    scheduler: Scheduler = None,
    progress: Progress = no_progress,
    **options: Unpack[ScanOptions],
) -> list[str]:
    """Stream the sites to a file, whole or not at all, or to standard output for `-`. Returns the notes."""
    if not is_stream(output):
        inputs = (motifs, sequences, options.get("background"), options.get("genome"))
        check_output(Path(output).parent, [Path(output).name], inputs)
    with _workers(threads, scheduler) as (executor, ahead):
        prepared, parts = prepare_scan(motifs, sequences, options)
        batches = stream_sites(prepared, parts, executor, ahead=ahead, progress=progress)
        write_output(output, format_hits(prepared, batches, _format_for(output, format)))
    return prepared.notes


def prepare_scan(
    motifs: MotifsLike, sequences: SequencesLike, options: ScanOptions
) -> tuple[Scan, Iterable[Sequences]]:
    """Each motif's threshold and p-values, and the sequences, of which only the first part has been read."""
    if unknown := options.keys() - ScanOptions.__annotations__.keys():
        raise TypeError(f"scan() got an unexpected keyword argument {min(unknown)!r}")
    pvalue, min_scaled, best = options.get("pvalue"), options.get("min_scaled"), options.get("best", False)
    if pvalue is None:
        pvalue = 1.0 if best or min_scaled is not None else USUAL_PVALUE
    if not 0 < pvalue <= 1:
        raise UsageError(f"--pvalue must be above 0 and at most 1, not {pvalue}")
    if min_scaled is not None and not 0 <= min_scaled <= 1:
        raise UsageError(f"--min-scaled must be from 0 to 1, not {min_scaled}")
    reader = Reader(genome=options.get("genome"), size=options.get("size") or "given")
    named = options.get("alphabet", "auto")
    if named == "auto" and isinstance(sequences, Sequences):  # its checksum would take longer than the scan
        parts = iter([sequences])
    else:
        parts = reader.batches(sequences, "sequences", None if named == "auto" else alphabet_named(named))
    first = next(parts)
    both_strands = searches_both_strands(first.alphabet, options.get("strand", "auto"))
    listed = read_motifs(motifs, alphabet=first.alphabet, reader=reader)
    if not listed:
        raise DataError("there is no motif to scan with")
    order = options.get("order", 0)
    background = _background(reader, options.get("background"), first, both_strands, order)
    matcher, scales = prepare_motifs(
        listed,
        RandomWords.from_background(background, order, both_strands),
        both_strands,
        pseudocount=options.get("pseudocount", 0.1),
        pvalue=pvalue,
        min_scaled=min_scaled or 0.0,
    )
    notes = reader.notes
    if len(short := np.flatnonzero(~scales.reachable)):
        least = format_log10(float(scales.log10_pvalues[scales.offsets[short[0]]]))
        message = (
            f"{_some(listed, short.tolist())} cannot reach --pvalue {pvalue:g}:"
            f" the best site of {listed[short[0]].id} has p = {least}; raise --pvalue or use --min-scaled"
        )
        if len(short) == len(listed):
            raise UsageError(message)
        notes.append(message)
    if matcher.others:
        notes.append(f"p-values of {_some(listed, list(matcher.others))} are estimates from a sample of order-0 words")
    return Scan(listed, matcher, scales, best, options.get("qvalues", False), notes), chain([first], parts)


def _background(
    reader: Reader, given: BackgroundLike | None, sequences: Sequences, both_strands: bool, order: int
) -> Background:
    alphabet = sequences.alphabet
    if order < 0 or alphabet.size ** min(order, 9) > MOST_CONTEXTS:
        raise UsageError(f"--order must be from 0 to {5 if alphabet.nucleic else 2} for a scan, not {order}")
    if isinstance(given, str) and given == "uniform":
        return Background.uniform(alphabet)
    if given is None and order == 0:
        return composition(sequences)
    return reader.background(sequences if given is None else given, alphabet, both_strands, order)


def _some(motifs: Sequence[Motif], indices: list[int]) -> str:
    names = ", ".join(motifs[index].id for index in indices[:3])
    return f"motif {names}" if len(indices) == 1 else f"{len(indices):,} motifs ({names}{', ...' * (len(indices) > 3)})"


@contextmanager
def _workers(threads: int | None, scheduler: Scheduler) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many waiting tasks keep it busy."""
    with open_executor(threads, scheduler) as executor:
        yield executor, 2 * (threads or usable_cores()) - 1 if scheduler is None else CLUSTER_TASKS


def _format_for(path: PathName, format: str) -> str:
    endings = {".bed": "bed", ".gff": "gff", ".gff3": "gff"}
    return endings.get(Path(str(path).lower().removesuffix(".gz")).suffix, "tsv") if format == "auto" else format
