"""Read a file whatever its compression, and write files whole or not at all."""

import codecs
import hashlib
import os
import signal
import sys
import tempfile
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, pairwise
from pathlib import Path
from typing import IO, Literal, TypeAlias

from motifsmith.core.errors import DataError, UsageError

PathName: TypeAlias = str | os.PathLike[str]
# Text as blocks of whole lines that end in LF, each with the number of its first line.
TextBlocks: TypeAlias = Iterable[tuple[int, bytes]]

BLOCK_BYTES = 2**20
TWO_BIT_MARKS = {b"\x43\x27\x41\x1a": "<", b"\x1a\x41\x27\x43": ">"}  # with their byte orders
_COMPRESSIONS: dict[bytes, Literal["gz", "bz2", "xz", "zst"]] = {
    b"\x1f\x8b": "gz",
    b"BZh": "bz2",
    b"\xfd7zXZ\0": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
}
# What people give by mistake, by its first bytes.
_NOT_TEXT = {
    (b"BAM\1", b"CRAM\2", b"CRAM\3", b"@HD\tVN", b"@SQ\tSN"): "holds alignments (BAM, CRAM or SAM); call peaks first",
    (b"PK\3\4", b"\xd0\xcf\x11\xe0"): "is a spreadsheet, a document or a zip archive; save or unpack it as plain text",
    (b"{\\rtf", b"%PDF", b"<!DOCTYPE", b"<!doctype", b"<html"): "is a document or a web page; save it as plain text",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "is UTF-16 text; save it as UTF-8",
    (b"\x26\xfc\x8f\x88",): "is a bigWig file; convert it with bigWigToBedGraph",
    (b"\xeb\xf2\x89\x87",): "is a bigBed file; convert it with bigBedToBed",
    (b"X\n\0\0", b"RDX"): "is an R data file; write it out as text",
    tuple(_COMPRESSIONS): "is compressed twice; decompress it once",
}


def display_name(path: PathName) -> str:
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def first_bytes(path: PathName, count: int) -> bytes:
    """The start of a regular file as it is stored. Nothing for a pipe, which can be read only once."""
    with suppress(OSError):
        if os.fspath(path) != "-" and Path(path).is_file():
            with Path(path).open("rb") as file:
                return file.read(count)
    return b""


def is_two_bit(path: PathName) -> bool:
    return first_bytes(path, 4) in TWO_BIT_MARKS


class InputFile:
    """A plain, gzip, bzip2, xz or zstd file, read a block at a time; `-` is standard input.

    Attributes:
        checksum: SHA-256 of the decompressed bytes read so far, if it is wanted.
        share_read: how much of the file has been read; 1 for a pipe, whose size is unknown.
    """

    def __init__(self, path: PathName, checksum: bool = True) -> None:
        self.path, self.name = path, display_name(path)
        self.checksum, self._hashing = hashlib.sha256(), checksum
        self.share_read = 1.0

    def blocks(self) -> Iterator[bytes]:
        piped = os.fspath(self.path) == "-"
        try:
            with open(sys.stdin.fileno() if piped else self.path, "rb", closefd=not piped) as raw:
                size = os.fstat(raw.fileno()).st_size if raw.seekable() else 0
                for block in self._decompressed(raw, raw.peek(6)):
                    if self._hashing:
                        self.checksum.update(block)
                    self.share_read = raw.tell() / size if size else 1.0
                    yield block
        except OSError as error:
            raise DataError(f"cannot read {self.name}: {error.strerror or error}") from None

    def _decompressed(self, raw: IO[bytes], start: bytes) -> Iterator[bytes]:
        compression = next((name for magic, name in _COMPRESSIONS.items() if start.startswith(magic)), None)
        if compression is None:
            yield from iter(lambda: raw.read(BLOCK_BYTES), b"")
            return
        from xopen import xopen

        try:
            with xopen(raw, "rb", threads=0, format=compression) as stream:
                yield from iter(lambda: stream.read(BLOCK_BYTES), b"")
        except MemoryError:
            raise
        except Exception as error:  # each decompressor has its own
            raise DataError(f"{self.name} is truncated or damaged ({error}); get it again") from None

    def text_blocks(self) -> Iterator[tuple[int, bytes]]:
        """The file as `TextBlocks`. Only a line longer than a block is ever cut."""
        import numpy as np

        line, rest = 1, b""
        for index, (block, following) in enumerate(pairwise(chain(self.blocks(), [b""]))):
            block = block if index else self._checked_start(block)
            if b"\0" in block:
                raise DataError(f"{self.name} is not a text file, or is damaged: it holds zero bytes")
            block = rest + block + b"\n" * (not following and not block.endswith(b"\n"))
            # A last CR may be half of a CRLF.
            cut = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1 or len(block.removesuffix(b"\r"))
            text, rest = _unix_lines(block[:cut]), block[cut:]
            yield line, text
            line += int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))

    def _checked_start(self, block: bytes) -> bytes:
        for starts, complaint in _NOT_TEXT.items():
            if block.startswith(starts):
                raise DataError(f"{self.name} {complaint}")
        if block[257:262] == b"ustar":
            raise DataError(f"{self.name} is a tar archive; unpack it, and give the file inside")
        return block.removeprefix(codecs.BOM_UTF8)


def _unix_lines(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def as_text_blocks(data: bytes) -> list[tuple[int, bytes]]:
    return [(1, _unix_lines(data.removeprefix(codecs.BOM_UTF8)).removesuffix(b"\n") + b"\n")]


def peek_text(blocks: TextBlocks, name: str) -> tuple[bytes, TextBlocks]:
    """The start of the text, past blank lines, and the blocks from there on. An empty file is an error."""
    remaining = iter(blocks)
    for line, block in remaining:
        if block and not block.isspace():
            return block[:BLOCK_BYTES].lstrip(), chain([(line, block)], remaining)
    raise DataError(f"{name} is empty; check the step that wrote it")


def numbered_lines(blocks: TextBlocks) -> Iterator[tuple[int, str]]:
    """Each line with its number, decoded and without its ending."""
    rest = b""
    for first, block in blocks:
        whole, ending, rest = (rest + block).rpartition(b"\n")
        if ending:
            yield from enumerate(whole.decode(errors="replace").split("\n"), first)


def read_bytes(path: PathName) -> bytes:
    """The whole content of an `InputFile`."""
    return b"".join(InputFile(path, checksum=False).blocks())


def check_output(folder: PathName, names: Iterable[str] = (), inputs: Iterable[object] = ()) -> None:
    """Refuse, before the work starts, to write these files where they cannot go or would replace an input.

    Nothing is left behind. `inputs` may hold anything: only the paths among them count.
    """
    folder = Path(folder)
    paths = [given for given in inputs if isinstance(given, str | os.PathLike)]
    try:
        existing = next((place for place in (folder, *folder.parents) if place.exists()), folder)
        if not existing.is_dir():
            raise DataError(f"cannot write to {folder}: {existing} is a file; choose another output")
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise DataError(f"cannot write to {folder}: {error.strerror}; choose another output") from None
    for name in names:
        if (folder / name).is_dir():
            raise DataError(f"cannot write {folder / name}: it is a folder")
        if any(_same_file(folder / name, path) for path in paths):
            raise UsageError(f"{folder / name} is an input, and the output would replace it; choose another output")


def _same_file(output: Path, path: PathName) -> bool:
    with suppress(OSError, ValueError):  # either may not exist
        return output.samefile(path)
    return False


@contextmanager
def _finishing_first() -> Iterator[None]:
    """Put off Ctrl-C until the block ends. Only the main thread is ever interrupted."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is None:
        yield
        return
    interrupts: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if interrupts:
            signal.raise_signal(signal.SIGINT)


def write_files(
    folder: PathName, contents: Mapping[str, str | bytes | Iterable[str | bytes]], inputs: Iterable[object] = ()
) -> None:
    """Write all the files under temporary names, and only then give them their final ones. See `check_output`."""
    check_output(folder, contents, inputs)
    folder, token = Path(folder), uuid.uuid4().hex[:8]
    staged = {name: folder / f".{name}.{token}.tmp" for name in contents}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for name, content in contents.items():
                with staged[name].open("wb") as file:
                    for piece in [content] if isinstance(content, str | bytes) else content:
                        file.write(piece if isinstance(piece, bytes) else piece.encode())
            with _finishing_first():
                for name, temporary in staged.items():
                    temporary.replace(folder / name)
        finally:
            for temporary in staged.values():
                temporary.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"cannot write to {folder}: {error.strerror}") from None
