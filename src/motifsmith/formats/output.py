"""Write one text where an `-o` option says."""

import gzip
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from motifsmith.formats.files import PathName, write_files


def is_stream(output: PathName) -> bool:
    """Renaming a finished file over a pipe or a device would destroy it."""
    path = Path(output)
    is_descriptor = path.is_relative_to("/dev") and path.is_symlink()  # such as /dev/stdout
    return os.fspath(output) == "-" or path.is_fifo() or path.is_char_device() or is_descriptor


def write_output(output: PathName, pieces: Iterable[str | bytes], inputs: Iterable[object] = ()) -> None:
    """`-` is standard output. A pipe or device is written in place, and a file whole or not at all."""
    path = Path(output)
    blocks = (piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    if path.suffix.lower() == ".gz":  # a gzip file may be several end to end
        blocks = (gzip.compress(block, 1, mtime=0) for block in blocks)
    if os.fspath(output) == "-" and not hasattr(sys.stdout, "buffer"):  # a notebook
        sys.stdout.writelines(block.decode() for block in blocks)
    elif os.fspath(output) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.writelines(blocks)
    elif is_stream(path):
        with path.open("ab") as stream:
            stream.writelines(blocks)
    else:
        write_files(path.parent, {path.name: blocks}, inputs)
