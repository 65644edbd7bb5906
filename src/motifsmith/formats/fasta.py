"""Split FASTA and FASTQ into letters and names, a block at a time."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motifsmith.core.errors import DataError
from motifsmith.formats.files import TextBlocks

START = b"\0"
IGNORED = b" \t\r\n0123456789"
SYMBOLS = string.ascii_letters + "*-.~?"
_STRAY = b"\xff"
_CHECKED = bytes(byte if byte == 0 or chr(byte) in SYMBOLS else _STRAY[0] for byte in range(256))
_HEADER = re.compile(rb"\n>[ \t]*(\S*)[^\n]*")
# What spreadsheets, R, editors and `cat` add to a FASTA file, and what it becomes.
_REPAIRS = (
    (rb"\xef\xbb\xbf|\xc2\xa0|\xe2\x80\x8b|[\x0b\x0c\x1a]", b" "),
    (rb'(?m)(?<![",;\t ])[",;\t ]++$', b""),
    (rb'(?m)^[" \t]+', b""),
    (rb"(?m)^(?:[;#].*|//)$", b""),
)


class Chunk(NamedTuple):
    """Letters with `START` before each record, and the records' names if they have any.

    Letters before the first `START` go on with the last record of the chunk before.
    """

    letters: bytes
    names: list[bytes] | None


def is_fasta(start: bytes) -> bool:
    return re.match(rb'(?:\s*[;#][^\n]*\n)*\s*"?>', start) is not None


def checked_letters(text: bytes) -> bytes | None:
    """Without spaces and numbers; None if anything else is there that no sequence holds."""
    letters = text.translate(_CHECKED, IGNORED)
    return None if _STRAY in letters else letters


def fasta_chunks(blocks: TextBlocks, name: str) -> Iterator[Chunk]:
    for line, block in blocks:
        if (chunk := _split_fasta(block)) is None:
            for pattern, replacement in _REPAIRS:
                block = re.sub(pattern, replacement, block)
            chunk = _split_fasta(block)
        if chunk is None:
            lines = enumerate(block.split(b"\n"), line)
            number, text = next(pair for pair in lines if pair[1][:1] != b">" and checked_letters(pair[1]) is None)
            raise stray_error(f"{name} line {number}", text.decode(errors="replace"))
        yield chunk


def _split_fasta(block: bytes) -> Chunk | None:
    if b">" not in block:  # the inside of a chromosome
        letters = block.replace(b"\n", b"")
        if (np.frombuffer(letters, np.uint8) - np.uint8(ord("A"))).max(initial=0) <= ord("z") - ord("A"):
            return Chunk(letters, [])
    parts = _HEADER.split(b"\n" + block)
    checked = checked_letters(START.join(parts[::2]))
    return None if checked is None else Chunk(checked, parts[1::2])


def stray_error(place: str, text: str) -> DataError:
    stray = next(symbol for symbol in text if symbol not in SYMBOLS + IGNORED.decode())
    remedy = "start each header on a new line" if stray == ">" else "remove it"
    near = text[max(text.index(stray) - 10, 0) :][:21]
    return DataError(f"{place}: {stray!r} in {near!r} is not a sequence letter; {remedy}")


def fastq_chunks(blocks: TextBlocks, name: str) -> Iterator[Chunk]:
    lines: list[bytes] = [b""]  # those not yet used; the last is unfinished
    first = 1
    for line, block in blocks:
        first = line - len(lines) + 1
        lines[-1:] = (lines[-1] + block).split(b"\n")
        headers, reads, used = _four_line_records(lines) or _any_records(lines, first, name)
        letters = checked_letters(START.join([b"", *reads]))
        if letters is None:
            read = next(read for read in reads if checked_letters(read) is None)
            number = first + lines.index(headers[reads.index(read)]) + 1
            raise stray_error(f"{name} line {number}", read.decode(errors="replace"))
        yield Chunk(letters, re.findall(rb"\n@[ \t]*(\S*)", b"\n".join([b"", *headers])))
        lines, first = lines[used:], first + used
    # The quality line of a last, empty read is blank, and editors drop it.
    if len(lines) >= 4 and lines[0].startswith(b"@") and not lines[1] and lines[2].startswith(b"+"):
        yield Chunk(START, (lines[0][1:].split() or [b""])[:1])
    elif any(map(bytes.strip, lines)):
        raise DataError(f"{name} line {first}: the last FASTQ record is cut short; get the file again")


def _four_line_records(lines: list[bytes]) -> tuple[list[bytes], list[bytes], int] | None:
    """The headers, the reads and how many lines they take, if the records are in the usual form."""
    used = (len(lines) - 1) // 4 * 4
    headers, reads, pluses, qualities = (lines[offset:used:4] for offset in range(4))
    marked = b"\n".join([b"", *headers]).count(b"\n@") + b"\n".join([b"", *pluses]).count(b"\n+")
    regular = marked == used // 2 and list(map(len, reads)) == list(map(len, qualities))
    return (headers, reads, used) if regular else None


def _any_records(lines: list[bytes], first: int, name: str) -> tuple[list[bytes], list[bytes], int]:
    """The same for records that are wrapped, padded or set apart by blank lines."""
    headers: list[bytes] = []
    reads: list[bytes] = []
    used, read, missing = 0, b"", None  # `missing` counts the qualities to come, once the + line is past
    for index, text in enumerate(map(bytes.strip, lines[:-1])):
        if index == used:
            if not text:
                used += 1
            elif not text.startswith(b"@"):
                found = text[:20].decode(errors="replace")
                raise DataError(f"{name} line {first + index}: a FASTQ record starts with @, not {found!r}; repair it")
        elif missing is None:
            read, missing = (read, len(read)) if text.startswith(b"+") else (read + text, None)
        elif (missing := missing - len(text)) < 0:
            raise DataError(f"{name} line {first + used}: this read and its qualities differ in length; repair it")
        if missing == 0:
            headers.append(lines[used].strip())
            reads.append(read)
            used, read, missing = index + 1, b"", None
    return headers, reads, used
