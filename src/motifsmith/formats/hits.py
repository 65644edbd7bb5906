"""The sites of a scan as TSV, BED6 or GFF3."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from urllib.parse import quote

import numpy as np

from motifsmith.analysis.scan import Batch, Scan
from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.errors import UsageError
from motifsmith.core.sequences import Sequences
from motifsmith.formats.table import cell
from motifsmith.kernels.rows import LETTERS, LONGEST_NUMBER, PIECE, STRIDE, write_rows

ROWS_AT_ONCE = 2**13  # so that the columns and the text stay in the cache
LOWEST_EXPONENT = -300


def format_hits(scan: Scan, batches: Iterable[Batch], format: str) -> Iterator[bytes]:
    """The header and then the rows, in pieces."""
    if format not in _LAYOUTS:
        raise UsageError(f"unknown format {format!r}; choose tsv, bed or gff")
    if format == "bed" and scan.qvalues:
        raise UsageError("BED has no column for q-values; use --format tsv or gff")
    header, quoted, labels, fields = _LAYOUTS[format](scan)
    rows = (
        piece
        for sequences, own in groupby(batches, lambda batch: batch.sequences)
        for piece in _Writer(sequences, scan.matcher.longest_site, quoted, labels, fields).write(own)
    )
    return chain([header.encode()], rows)


# A layout is a header, how to quote a sequence's name, a label for each motif, and each field with the text after it.
_Layout = tuple[str, Callable[[str], str], list[str], dict[str, str]]


def _tsv(scan: Scan) -> _Layout:
    columns = ["sequence", "start", "end", "motif", "name", "strand", "score", "scaled", "pvalue"]
    header = "\t".join([*columns, *["qvalue"] * scan.qvalues, "match"]) + "\n"
    labels = [f"{cell(motif.id)}\t{cell(motif.name)}" for motif in scan.motifs]
    fields = dict.fromkeys(["sequence", "start", "end", "motif", "strand", "score", "scaled"], "\t")
    fields |= {"p": "", "p_exponent": "\t"} | ({"q": "", "q_exponent": "\t"} if scan.qvalues else {})
    return header, cell, labels, fields | {"match": "\n"}


def _bed(scan: Scan) -> _Layout:
    fields = dict.fromkeys(["sequence", "start", "end", "motif", "bed_score"], "\t") | {"strand": "\n"}
    return "", str, ["_".join(motif.id.split()) for motif in scan.motifs], fields


def _gff(scan: Scan) -> _Layout:
    feature = "nucleotide_motif" if scan.matcher.alphabet.nucleic else "polypeptide_motif"
    labels = [
        f"Name={_gff_text(motif.id)}" + (f";Alias={_gff_text(motif.name)}" if motif.name else "")
        for motif in scan.motifs
    ]
    fields = {"sequence": f"\tmotifsmith\t{feature}\t", "first": "\t", "end": "\t", "score": "\t", "strand": "\t.\t"}
    fields |= {"motif": ";pvalue=", "p": "", "p_exponent": ";qvalue=" if scan.qvalues else ";sequence="}
    fields |= {"q": "", "q_exponent": ";sequence="} if scan.qvalues else {}
    return "##gff-version 3\n", _gff_text, labels, fields | {"match": "\n"}


def _gff_text(text: str) -> str:
    """
    >>> _gff_text("Pou5f1::Sox2;a=b")
    'Pou5f1::Sox2%3Ba%3Db'
    """
    return quote(text, safe=":^*$@!+?|")


_LAYOUTS = {"tsv": _tsv, "bed": _bed, "gff": _gff}
_KINDS = {
    **dict.fromkeys(["sequence", "motif", "strand", "p_exponent", "q_exponent"], PIECE),
    **{"start": 0, "first": 0, "end": 0, "bed_score": 0, "score": 2, "p": 2, "q": 2, "scaled": 3, "match": LETTERS},
}


class _Writer:
    def __init__(
        self,
        sequences: Sequences,
        longest_site: int,
        quoted: Callable[[str], str],
        labels: list[str],
        fields: dict[str, str],
    ) -> None:
        self.sequences, self.catalogue = sequences, sequences.catalogue
        self.fields = list(fields)
        origins, alphabet = sequences.origins, sequences.alphabet
        groups: dict[str, Sequence[str]] = {
            "sequence": list(map(quoted, origins.chromosomes if origins else sequences.ids)),
            "motif": labels,
            "strand": "+-",
            "exponent": [f"e{exponent:+03d}" for exponent in range(LOWEST_EXPONENT, 1)],
            "after": list(fields.values()),
        }
        pieces = [text.encode() for group in groups.values() for text in group]
        self.first = dict(zip(groups, offsets_of(np.array(list(map(len, groups.values())))).tolist(), strict=False))
        self.edges = offsets_of(np.fromiter(map(len, pieces), np.int64))
        self.pieces = np.frombuffer(bytearray().join([*pieces, bytes(STRIDE)]), np.uint8)
        self.symbols = np.frombuffer(bytearray(alphabet.letters + alphabet.wildcard, "ascii"), np.uint8)
        self.kinds, self.after = (
            np.array([_KINDS[name] for name in fields]),
            self.first["after"] + np.arange(len(fields)),
        )
        longest = np.maximum.reduceat(np.diff(self.edges), list(self.first.values()))
        row = longest[:2].sum() + len(fields) * (LONGEST_NUMBER + longest[-1]) + longest_site + STRIDE
        self.rows_at_once = max(min(ROWS_AT_ONCE, 2**24 // int(row)), 1)
        self.out = np.empty(self.rows_at_once * row, np.uint8)

    def write(self, batches: Iterable[Batch]) -> Iterator[bytes]:
        tables = self.kinds, self.after, self.pieces, self.edges, self.sequences.codes, self.symbols
        for batch in batches:
            for start in range(0, len(batch.motif), self.rows_at_once):
                columns = self._columns(batch[start : start + self.rows_at_once])
                values = np.array([columns[name] for name in self.fields], np.int64)
                yield self.out[: write_rows(values, *tables, self.out)].tobytes()

    def _columns(self, batch: Batch) -> dict[str, Array]:
        sites = batch.sites
        start, reverse = sites.placed(self.catalogue)[1:] if self.sequences.origins else (sites.start, sites.reverse)
        columns = {
            "sequence": sites.sequence,
            "start": start,
            "first": start + 1,
            "end": start + sites.length,
            "motif": self.first["motif"] + batch.motif,
            "strand": self.first["strand"] + reverse,
            "score": np.rint(100 * sites.score),
            "bed_score": np.rint(10 * sites.score).clip(0, 1000),
            "scaled": np.rint(1000 * batch.scaled),
            "match": 512 * (self.sequences.offsets[sites.sequence] + sites.start) + 2 * sites.length + sites.reverse,
        }
        for name, log10_values in (("p", batch.log10_pvalue), ("q", batch.log10_qvalue)):
            if log10_values is not None and name in self.fields:
                exponents = np.floor(log10_values - np.float32(np.log10(0.9995)))  # 9.996 rounds to 1.00e+01
                columns[name] = np.rint(100 * np.exp((log10_values - exponents) * np.float32(np.log(10))))
                columns[f"{name}_exponent"] = self.first["exponent"] - LOWEST_EXPONENT + exponents.astype(np.int64)
        return columns
