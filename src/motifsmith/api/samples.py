"""The samples of a batch, from paths or a sheet: each has a name, a folder, an input and options."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, get_args

from motifsmith.api.discover import DiscoverOptions
from motifsmith.core.errors import DataError
from motifsmith.formats import cells
from motifsmith.formats.files import InputFile, PathName
from motifsmith.formats.sample_sheet import Row, parse_sheet

# Paths, or paths by name.
Inputs: TypeAlias = PathName | Iterable[PathName] | Mapping[str, PathName]

# The options that may name files, each with the words that it takes instead.
FILE_OPTIONS = {
    **dict.fromkeys(("genome", "annotation", "background", "weights", "position_prior", "mask_motifs"), ()),
    "control": ("genome", "shuffle"),
    "known": ("auto", "jaspar", "none"),
    "mask": ("lowercase", "low-complexity"),
}
REPEATABLE = ("mask", "mask_motifs")
SHEET_OPTIONS = DiscoverOptions.__annotations__.keys() - {"genes", "options", "start"}
TRUTH = {"yes": True, "y": True, "true": True, "1": True, "no": False, "n": False, "false": False, "0": False}
RESERVED = re.compile(r"index\.html|samples\.tsv|clusters-(dna|rna|protein)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Sample:
    """One input of a batch. `options` are those of `discover`."""

    name: str
    path: str
    options: Any
    folder: Path


def list_samples(
    inputs: Inputs, sheet: PathName | None, shared: Mapping[str, Any], output: PathName, notes: list[str]
) -> list[Sample]:
    """A filled cell of the sheet overrides the `shared` option."""
    if isinstance(inputs, Mapping):
        rows = [Row(os.fspath(path), os.fspath(path), str(name), {}) for name, path in inputs.items()]
    else:
        given = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        rows = [Row(path, path, "", {}) for path in dict.fromkeys(os.fspath(each) for each in given)]
    paths_and_options: list[tuple[str, dict[str, Any]]] = [(row.path, {}) for row in rows]
    if sheet is not None:
        file, beside = InputFile(sheet, checksum=False), Path(sheet).parent
        if not (listed := parse_sheet(file.text_blocks(), file.name, SHEET_OPTIONS, notes)):
            raise DataError(f"{file.name} lists no input; give it a row for each")
        rows += listed
        for row in listed:
            own = {key: _value(key, text, row.place, beside) for key, text in row.options.items()}
            paths_and_options.append((_located(row.path, beside), own))
    samples, takers = [], dict[str, Row]()
    for row, name, (path, own) in zip(rows, _names(rows), paths_and_options, strict=True):
        folder = re.sub(r"^[.-]|[^\w.+-]+|\.$", "_", name)
        folder += "_" * bool(RESERVED.fullmatch(folder))
        if (other := takers.setdefault(folder.casefold(), row)) is not row:
            raise DataError(
                f"{other.place} and {row.place} would share the folder {folder}; name them apart in a sheet"
            )
        samples.append(Sample(name, path, {**shared, **own}, Path(output, folder)))
    return samples


def _names(rows: list[Row]) -> list[str]:
    """By default a file's name without its ending; where those clash, with the ending or with its folders.

    >>> _names([Row("", path, "", {}) for path in ("x/a/peaks.bed", "x/b/peaks.bed", "c.1.fa.gz", "d.fa", "d.bed")])
    ['a_peaks', 'b_peaks', 'c.1', 'd.fa', 'd.bed']
    """
    choices = []
    for row in rows:
        *folders, whole = Path(row.path).parts or ["input"]
        stem = Path(re.sub(r"(?i)(?<=.)\.(b?gz|bz2|xz|zst)$", "", whole)).stem or "input"
        longer = ("_".join([*folders[-depth:], stem]) for depth in range(1, len(folders) + 1))
        choices.append([row.name] if row.name else [stem, *longer, whole])
    while True:
        counts = Counter(names[0].casefold() for names in choices)
        if not (clashing := [names for names in choices if counts[names[0].casefold()] > 1 and len(names) > 1]):
            return [names[0] for names in choices]
        for names in clashing:
            del names[0]


def _located(text: str, beside: Path) -> str:
    """A relative path starts at the sheet's folder or, if nothing is there, at the working folder."""
    text = os.path.expanduser(text)  # noqa: PTH111 (must not raise)
    return str(beside / text) if os.path.exists(beside / text) else text  # noqa: PTH110


def _value(key: str, text: str, place: str, beside: Path) -> object:
    """A cell, as the type that the option takes."""
    if key in FILE_OPTIONS:
        parts = [part.strip() for part in re.split("[,;]", text)] if key in REPEATABLE else [text]
        found = [part.lower() if part.lower() in FILE_OPTIONS[key] else _located(part, beside) for part in parts]
        return found if key in REPEATABLE else found[0]
    annotation = DiscoverOptions.__annotations__[key]
    types = get_args(annotation) or (annotation,)
    if str in types:
        whole = cells.position(text) if int in types else None
        return text.lower().replace("\N{EN DASH}", "-") if whole is None else whole
    value: object
    if bool in types:
        value, expected = TRUTH.get(text.lower()), "yes or no"
    elif float in types:
        value, expected = cells.number(text), "a number"
    else:
        value, expected = cells.position(text), "a whole number"
    if value is None:
        raise DataError(f"{place}: {key} is {text!r}; write {expected}")
    return value
