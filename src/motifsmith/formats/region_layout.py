"""Tell from a table's content which columns hold its regions, and whether they count from 0 or from 1."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from motifsmith.formats.cells import DELIMITERS, is_comment, number, position, split_cells

STRANDS = {"+": False, "-": True, ".": False, "*": False, "?": False}
_LOCUS = re.compile(
    r'\s*"?([^\s"]+?):(\d[\d,]*)(?:\s*(?:-|\u2013|\.\.)\s*(\d[\d,]*))?(?::([-+.*])|\(([-+.])\))?"?(?=[\s,;]|$)'
)
_READ = re.compile("[ACGTUNacgtun]{4,}")
# Column titles in lower case without punctuation, the preferred first.
_TITLES = {
    "chromosome": "chrom chr chromosome seqnames seqname seqid contig chromosomescaffoldname chromosomename genoname "
    "sequence sequencename sequenceid",
    "start": "chromstart start startposition peakstart genestartbp txstart genostart begin summit pos position",
    "end": "chromend end stop endposition peakend geneendbp txend genoend",
    "name": "name peakid peakname id peak geneid genestableid",
    "strand": "strand",
    "strength": "signalvalue foldenrichment signal normalizedtagcount peakscore score log10pvalue",
    "summit": "abssummit summit peak",
    "width": "width length",
}
# Titles that only tools which count from 1 write: Bioconductor, MACS, HOMER and BioMart.
_ONE_BASED = {"seqnames", "abssummit", "peakid", "chromosomescaffoldname", "chromosomename"}


@dataclass(frozen=True)
class Layout:
    """Column numbers, None where there is no such column.

    Attributes:
        delimiter: ":" for `chr:start-end`.
        base: the number of a chromosome's first letter.
        summit_is_offset: the summit counts from the region's start.
    """

    delimiter: str
    chromosome: int = 0
    start: int = 1
    end: int | None = 2
    base: int = 0
    name: int | None = None
    strand: int | None = None
    strength: int | None = None
    summit: int | None = None
    summit_is_offset: bool = True
    row_names: bool = False  # R and pandas put them first; the columns above count from after them

    def cells(self, line: str) -> list[str]:
        if self.delimiter == ":":
            return _locus_cells(line)
        return split_cells(line, self.delimiter)[self.row_names :]

    def spans(self, cells: list[str]) -> tuple[int | None, int | None]:
        """The start and end as written; None for one that is missing or no whole number."""
        columns = self.start, self.start if self.end is None else self.end
        start, end = (position(cells[column]) if column < len(cells) else None for column in columns)
        return start, end


def is_annotation(line: str) -> bool:
    return is_comment(line) or re.match(r'\s*"?(track|browser)\b(?![-_.])', line) is not None


def find_layout(lines: Sequence[str]) -> Layout | None:
    """The layout that fits most of these lines, from the top of a file; None if they hold no regions."""
    data = [line for line in lines if not is_annotation(line) and len(line) < 2**16]
    candidates = [Layout(":", base=1, strand=3), *filter(None, (_layout(lines, each) for each in DELIMITERS))]
    fits = [sum(None not in layout.spans(layout.cells(line)) for line in data) for layout in candidates]
    # A table may well name its rows chr:start-end, so its own columns win a tie.
    best = max(range(len(fits)), key=lambda index: (fits[index], index > 0, -index))
    layout = candidates[best]
    # Reads with their counts, as SELEX gives them, look like regions on oddly named chromosomes.
    reads = sum(bool(_READ.fullmatch("".join(layout.cells(line)[layout.chromosome :][:1]))) for line in data)
    return layout if fits[best] > 2 * reads else None


def _locus_cells(line: str) -> list[str]:
    match = _LOCUS.match(line)
    if match is None:
        return [line]
    return [match[1], match[2].rstrip(","), (match[3] or match[2]).rstrip(","), match[4] or match[5] or "."]


def _layout(lines: Sequence[str], delimiter: str) -> Layout | None:
    table = [(line, split_cells(line, delimiter)) for line in lines if len(line) < 2**16]
    is_data = [
        not is_annotation(line) and any(position(cell) is not None for cell in cells[1:]) and not _is_numbering(cells)
        for line, cells in table
    ]
    # A title above the table may hold a number too, so the data start after the last row of column titles.
    for index in reversed(range(len(table))):
        rows = [cells for (_, cells), data in zip(table[index + 1 :], is_data[index + 1 :], strict=True) if data]
        if not is_data[index] and rows and (layout := _titled_layout(table[index][1], rows, delimiter)):
            return layout
    rows = [cells for (_, cells), data in zip(table, is_data, strict=True) if data and len(cells) >= 3]
    rows = [row for row in rows if sum(position(cell) is not None for cell in row[1:6]) >= 2]
    if not rows:
        return None
    automatic = any(
        (cells[:2] == ["V1", "V2"] and len(cells) < len(rows[0])) or cells[:1] == [""] for _, cells in table[:1]
    )
    row_names = automatic or _has_row_numbers(rows)
    return replace(_untitled_layout([row[row_names:] for row in rows], delimiter), row_names=row_names)


def _is_numbering(cells: list[str]) -> bool:
    """The titles that pandas gives to unnamed columns."""
    numbers = [cell for cell in cells if cell]
    return len(numbers) > 2 and numbers == [str(index) for index in range(len(numbers))]


def _has_row_numbers(rows: list[list[str]]) -> bool:
    counted = any(all(position(row[0]) == index for index, row in enumerate(rows, first)) for first in (0, 1))
    return counted and len(rows) > 2 and _are_spans(rows, 2) and not _all_in(rows, 4, "+", "-")


def _are_spans(rows: list[list[str]], column: int) -> bool:
    """Whether this column and the next are a start and an end in most rows."""
    pairs = [[position(cell) for cell in row[column : column + 2]] for row in rows]
    spans = sum(len(pair) == 2 and pair[0] is not None and pair[1] is not None and pair[0] <= pair[1] for pair in pairs)
    return 2 * spans > len(rows)


def _all_in(rows: list[list[str]], column: int, *values: str) -> bool:
    return all(len(row) > column and row[column] in values for row in rows)


def _are_numbers(rows: list[list[str]], *columns: int) -> bool:
    """In most rows, so that one stray cell does not change the kind of file."""
    counts = (sum(len(row) > column and number(row[column]) is not None for row in rows) for column in columns)
    return all(2 * count > len(rows) for count in counts)


def _titled_layout(header: list[str], rows: list[list[str]], delimiter: str) -> Layout | None:
    titles = [re.sub(r"\(cmd=.*|[^a-z0-9]", "", cell.lower()) for cell in header]
    titles = titles[1:] if header[:1] == ["#"] and delimiter == " " else titles
    found = {
        role: next((titles.index(title) for title in choices.split() if title in titles), None)
        for role, choices in _TITLES.items()
    }
    chromosome, start, end, width = (found.pop(role) for role in ("chromosome", "start", "end", "width"))
    if chromosome is None or start is None:
        return None
    # R leaves the row names without a title.
    row_names = all(len(row) == len(titles) + 1 for row in rows) and _are_spans(rows, start + 1)
    rows = [row[row_names:] for row in rows]
    summit = found["summit"]
    if summit is not None and (end is None or not _are_numbers(rows, summit)):
        found["summit"] = summit = None
    if summit is not None and found["name"] == summit:
        found["name"] = None
    layout = Layout(delimiter, chromosome, start, end, row_names=row_names)
    spans = [(*layout.spans(row), row) for row in rows]
    whole = [(first, last, row) for first, last, row in spans if first is not None and last is not None]
    base = int(end is None or bool(_ONE_BASED.intersection(titles)) or titles[:3] == ["geneid", "chr", "start"])
    if width is not None:
        excess = {(position("".join(row[width : width + 1])) or 0) - last + first for first, last, row in whole}
        base = excess.pop() if excess in ({0}, {1}) else base
    # MACS 1 and narrowPeak count the summit from the start; other tables give its position.
    absolute = False
    if summit is not None and titles[summit] != "peak":
        inside = [first <= (position("".join(row[summit : summit + 1])) or 0) <= last for first, last, row in whole]
        absolute = titles[summit] == "abssummit" or 2 * sum(inside) > len(inside)
    return replace(layout, base=base, summit_is_offset=not absolute, **found)  # type: ignore[arg-type]


def _untitled_layout(rows: list[list[str]], delimiter: str) -> Layout:
    if _are_spans(rows, 3) and _all_in(rows, 6, *STRANDS) and not _are_spans(rows, 1):
        return Layout(delimiter, start=3, end=4, base=1, strand=6, strength=5)  # GFF and GTF
    strands = ("+", "-") if _are_spans(rows, 1) else ("+", "-", "0", "1")
    if _are_spans(rows, 2) and _all_in(rows, 4, *strands):
        return Layout(delimiter, 1, 2, 3, base=1, name=0, strand=4, strength=5)  # HOMER
    if _are_spans(rows, 2) and not _are_spans(rows, 1):
        return Layout(delimiter, 1, 2, 3, name=0, strength=5, strand=6)  # BED after a column of names
    if _all_in(rows, 3, *STRANDS) and not _all_in(rows, 3, "."):
        return Layout(delimiter, strand=3, strength=4)
    if _are_numbers(rows, 3) and all(not any(row[4:]) for row in rows):
        return Layout(delimiter, strength=3)  # bedGraph
    bed = Layout(delimiter, name=3, strength=4, strand=5)
    rows = [row for row in rows if len(row) > 8]
    if not _are_numbers(rows, 6, 7) or all(map(_has_thick_part, rows)):
        return bed
    peaks = replace(bed, strength=6 if len({row[6] for row in rows}) > 1 else 4)
    return replace(peaks, summit=9) if _are_numbers(rows, 9) else peaks


def _has_thick_part(row: list[str]) -> bool:
    """Columns 7 and 8 are positions in BED, and a signal and a p-value in narrowPeak and broadPeak."""
    start, end, thick_start, thick_end = (position(row[column]) for column in (1, 2, 6, 7))
    if start is None or end is None or thick_start is None or thick_end is None:
        return False
    return start <= thick_start <= thick_end <= end or (thick_start == thick_end == 0 and row[8] != "-1")
