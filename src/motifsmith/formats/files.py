"""Read a file whatever its compression, and write files whole or not at all."""

import lzma
import os
import sys
import uuid
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from xopen import xopen

from motifsmith.core.errors import DataError

PathName: TypeAlias = str | os.PathLike[str]


def display_name(path: PathName) -> str:
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def read_bytes(path: PathName) -> bytes:
    """The content of a plain, gzip, bzip2, xz or zstd file; `-` is standard input."""
    try:
        with open(sys.stdin.fileno() if os.fspath(path) == "-" else path, "rb", closefd=os.fspath(path) != "-") as raw:
            return xopen(raw, "rb", threads=0).read()
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise DataError(f"cannot read {display_name(path)}: {error.strerror}") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise DataError(f"{display_name(path)} is truncated or damaged ({error}); get it again") from None


def write_files(folder: PathName, contents: Mapping[str, str | bytes | Iterable[str]]) -> None:
    """Write all the files under temporary names, and only then give them their final ones."""
    folder, token = Path(folder), uuid.uuid4().hex[:8]
    staged = {name: folder / f".{name}.{token}.tmp" for name in contents}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for name, content in contents.items():
                if (folder / name).is_dir():
                    raise DataError(f"cannot write {folder / name}: it is a folder")
                with staged[name].open("wb") as file:
                    for piece in [content] if isinstance(content, str | bytes) else content:
                        file.write(piece if isinstance(piece, bytes) else piece.encode())
            for name, temporary in staged.items():
                temporary.replace(folder / name)
        finally:
            for temporary in staged.values():
                temporary.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"cannot write to {folder}: {error.strerror}") from None
