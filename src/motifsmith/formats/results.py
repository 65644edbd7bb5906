"""results.json: everything a run produced."""

import json
import math
from dataclasses import asdict, fields
from typing import Any, TypeVar

import numpy as np

from motifsmith import __version__
from motifsmith.core.alphabet import ALPHABETS, Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError
from motifsmith.core.motif import Match, Motif, Summary
from motifsmith.core.regions import STRIDE
from motifsmith.core.result import Result, Source
from motifsmith.core.sequences import Catalogue, Origins
from motifsmith.core.sites import Sites
from motifsmith.core.stored import LARGEST, distributions, numbers
from motifsmith.core.text import LONGEST_TEXT
from motifsmith.models import model_class

T = TypeVar("T")

FORMAT_VERSION = 1


def format_results(result: Result) -> str:
    catalogue = result.sequences
    stored = {
        "format": "motifsmith-results",
        "format_version": FORMAT_VERSION,
        "motifsmith_version": __version__,
        "parameters": result.parameters,
        "sources": [asdict(source) for source in result.sources],
        "notes": result.notes,
        "alphabet": result.alphabet.name,
        "both_strands": result.both_strands,
        "background": result.background.transitions,
        "motifs": [_store_motif(motif) for motif in result.motifs],
        "sequences": _as_dict(catalogue) | {"origins": catalogue.origins and _as_dict(catalogue.origins)},
    }
    return json.dumps(stored, default=_as_list, separators=(",", ":"), allow_nan=False) + "\n"


def _as_dict(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _as_list(values: Any) -> Any:
    return values.tolist() if isinstance(values, np.ndarray | np.generic) else list(values)


def _store_motif(motif: Motif) -> dict[str, Any]:
    return _as_dict(motif) | {
        "consensus": motif.consensus,
        "model": {"kind": motif.model.kind, **motif.model.to_dict()},
        "summary": motif.summary and asdict(motif.summary),
        "sites": _as_dict(motif.sites),
        "matches": [_as_dict(match) for match in motif.matches],
    }


def parse_results(data: bytes, name: str) -> Result:
    try:
        stored = json.loads(data)
        if stored["format_version"] > FORMAT_VERSION:
            raise DataError(f"{name} has format version {stored['format_version']}; upgrade motifsmith to read it")
        return _restore(stored)
    except DataError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise DataError(f"{name} is not a whole results.json from motifsmith ({error!r:.200})") from None


def _restore(stored: dict[str, Any]) -> Result:
    alphabet, catalogue = ALPHABETS[stored["alphabet"]], _restore_catalogue(stored["sequences"])
    tables = tuple(
        distributions(table, (alphabet.size**order, alphabet.size)) for order, table in enumerate(stored["background"])
    )
    numbers(tables[0], (1, alphabet.size), low=1 / LARGEST)  # scores divide by these
    json.dumps(stored["parameters"], allow_nan=False)  # raises if they cannot be saved again
    return _typed(
        Result,
        motifs=[_restore_motif(motif, alphabet, catalogue.lengths) for motif in stored["motifs"]],
        sequences=catalogue,
        background=Background(alphabet, tables),
        both_strands=stored["both_strands"],
        parameters=dict(stored["parameters"].items()),
        sources=[_typed(Source, **source) for source in stored["sources"]],
        notes=list(map(str, stored["notes"])),
    )


def _typed(record: type[T], /, **values: Any) -> T:
    """A dataclass, once its plain fields are seen to hold what their annotations say."""
    for name, annotation in record.__annotations__.items():
        value = values.get(name)
        if annotation in (str, bool, int):
            fits = type(value) is annotation or name not in values
        elif annotation is float or (annotation == float | None and value is not None):
            fits = isinstance(value, int | float) and math.isfinite(value)
        else:
            fits = True
        if not fits:
            raise ValueError(f"{name} is {value!r:.40}")
    return record(**values)


def _names(names: list[str], count: int) -> list[str]:
    "".join(names).encode()  # raises unless all are text that can be written
    if not isinstance(names, list) or len(names) != count:
        raise ValueError(f"{len(names)} names for {count} things")
    return names


def _whole(values: Any, count: int, low: int, high: int) -> Array:
    return numbers(values, (count,), low, high).astype(np.int64)


def _restore_catalogue(stored: dict[str, Any]) -> Catalogue:
    lengths, origins = _whole(stored["lengths"], -1, 0, LONGEST_TEXT), stored["origins"]
    if origins is not None:
        starts = _whole(origins["starts"], len(lengths), 0, STRIDE - LONGEST_TEXT)
        reverse = _whole(origins["reverse"], len(lengths), 0, 1).astype(bool)
        origins = Origins(_names(origins["chromosomes"], len(lengths)), starts, reverse)
    return Catalogue(_names(stored["ids"], len(lengths)), lengths, origins)


def _restore_motif(stored: dict[str, Any], alphabet: Alphabet, lengths: Array) -> Motif:
    model = model_class(stored["model"]["kind"]).from_dict(stored["model"], alphabet)
    width, summary, totals = len(model.probabilities), stored["summary"], stored["totals"]
    if summary is not None:
        summary = _typed(Summary, **summary | {"site_counts": numbers(summary["site_counts"], (-1,)).tolist()})
        _names([summary.shape, summary.position_prior], 2)
    labels = {key: stored[key] for key in ("id", "name", "factor_class", "family", "taxon")}
    _names(list(labels.values()), len(labels))
    numbers(stored["site_count"] or 0, (), low=0)
    return _typed(
        Motif,
        model=model,
        sites=_restore_sites(stored["sites"], lengths),
        summary=summary,
        matches=tuple(_restore_match(match, alphabet, width) for match in stored["matches"]),
        totals=None if totals is None else numbers(totals, (-1,), low=0),
        **labels,
        **{key: stored[key] for key in ("site_count", "log10_evalue", "score")},
    )


def _restore_sites(stored: dict[str, Any], lengths: Array) -> Sites:
    count = len(stored["start"])
    sites = Sites(
        sequence=_whole(stored["sequence"], count, 0, len(lengths) - 1),
        start=_whole(stored["start"], count, 0, LONGEST_TEXT),
        length=_whole(stored["length"], count, 1, LONGEST_TEXT),
        reverse=_whole(stored["reverse"], count, 0, 1).astype(bool),
        score=numbers(stored["score"], (count,)),
    )
    if (sites.end > lengths[sites.sequence]).any():
        raise ValueError("a site runs past the end of its sequence")
    return sites


def _restore_match(stored: dict[str, Any], alphabet: Alphabet, width: int) -> Match:
    columns = distributions(stored["probabilities"], (-1, alphabet.size))
    numbers(stored["offset"], (), -width, len(columns))
    return _typed(Match, **stored | {"probabilities": columns})
