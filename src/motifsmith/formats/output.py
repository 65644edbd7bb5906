"""Write one text where an `-o` option says."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from motifsmith.formats.files import PathName, write_files


def write_output(output: PathName, pieces: Iterable[str], inputs: Iterable[object] = ()) -> None:
    """`-` is standard output. A pipe or device is written in place, and a file whole or not at all."""
    path = Path(output)
    if os.fspath(output) == "-":
        sys.stdout.writelines(pieces)
    elif path.is_fifo() or path.is_char_device() or (path.is_relative_to("/dev") and path.is_symlink()):
        with path.open("a", encoding="utf-8") as stream:
            stream.writelines(pieces)
    else:
        write_files(path.parent, {path.name: pieces}, inputs)
