"""Know whether a sample's folder already holds its result.

A stamp is written after the output files. It holds a fingerprint of what made them, and their checksums.
"""

import hashlib
import json
import os
import pickle
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import motifsmith
from motifsmith.api.results import RESULT_FILES
from motifsmith.api.samples import FILE_OPTIONS, Sample
from motifsmith.core.errors import DataError
from motifsmith.formats.files import PathName, display_name, write_files

STAMP = "finished.json"


@dataclass
class Fingerprints:
    """A file that many samples share is read once."""

    _files: dict[Path, object] = field(default_factory=dict)

    def of(self, sample: Sample) -> str:
        options = {key: self._value(key, value) for key, value in sample.options.items()}
        described = json.dumps([motifsmith.__version__, self._file(sample.path), options], sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()

    def _value(self, key: str, value: object) -> object:
        if isinstance(value, os.PathLike) or (isinstance(value, str) and key in FILE_OPTIONS):
            if value in FILE_OPTIONS.get(key, ()):
                return value
            # A genome is too large to read for this.
            return _size_and_time(Path(value)) if key == "genome" and Path(value).is_file() else self._file(value)
        if isinstance(value, str | int | float | None):
            return value
        if isinstance(value, Mapping):
            return {str(name): self._value(key, part) for name, part in value.items()}
        if isinstance(value, list | tuple):
            return [self._value(key, part) for part in value]
        if callable(value):  # nothing tells whether a function still does the same
            return uuid.uuid4().hex
        return hashlib.sha256(pickle.dumps(value)).hexdigest()

    def _file(self, given: PathName) -> object:
        """Its name and content, so that a project can be moved. What is not a file stands for itself."""
        path = Path(given)
        if path not in self._files:
            if os.path.isfile(path):  # noqa: PTH113 (a long word must not raise)
                self._files[path] = path.name, _checksum(path)
            elif os.path.isdir(path):  # noqa: PTH112
                self._files[path] = [self._file(inner) for inner in sorted(path.iterdir()) if inner.is_file()]
            elif os.path.exists(path) or os.fspath(given) == "-":  # noqa: PTH110
                raise DataError(f"{display_name(given)} can be read only once; batch needs it saved as a file")
            else:
                return os.fspath(given)
        return self._files[path]


def is_finished(folder: Path, fingerprint: str) -> bool:
    with suppress(OSError):
        return (folder / STAMP).read_bytes() == _stamp(folder, fingerprint)
    return False


def mark_finished(folder: Path, fingerprint: str) -> None:
    write_files(folder, {STAMP: _stamp(folder, fingerprint)})
    for name in (*RESULT_FILES, STAMP):
        for left_by_a_kill in folder.glob(f".{name}.*.tmp"):
            left_by_a_kill.unlink(missing_ok=True)


def _stamp(folder: Path, fingerprint: str) -> bytes:
    return json.dumps({"fingerprint": fingerprint} | {name: _checksum(folder / name) for name in RESULT_FILES}).encode()


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _size_and_time(path: Path) -> object:
    status = path.stat()
    return path.name, status.st_size, status.st_mtime_ns
