"""results.json: everything a run produced."""

import json
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from motifsmith import __version__
from motifsmith.core.alphabet import ALPHABETS, Alphabet
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError
from motifsmith.core.motif import Match, Motif, Summary
from motifsmith.core.result import Result, Source
from motifsmith.core.sequences import Catalogue, Origins
from motifsmith.core.sites import Sites
from motifsmith.models import model_class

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
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise DataError(f"{name} is not a whole results.json from motifsmith ({error!r})") from None


def _restore(stored: dict[str, Any]) -> Result:
    alphabet, sequences = ALPHABETS[stored["alphabet"]], stored["sequences"]
    if origins := sequences["origins"]:
        origins = Origins(origins["chromosomes"], np.array(origins["starts"], int), np.array(origins["reverse"], bool))
    return Result(
        motifs=[_restore_motif(motif, alphabet) for motif in stored["motifs"]],
        sequences=Catalogue(sequences["ids"], np.array(sequences["lengths"], int), origins),
        background=Background(alphabet, tuple(np.array(table, float) for table in stored["background"])),
        both_strands=stored["both_strands"],
        parameters=stored["parameters"],
        sources=[Source(**source) for source in stored["sources"]],
        notes=stored["notes"],
    )


def _restore_motif(stored: dict[str, Any], alphabet: Alphabet) -> Motif:
    types = {"reverse": bool, "score": float}
    return Motif(
        id=stored["id"],
        model=model_class(stored["model"]["kind"]).from_dict(stored["model"], alphabet),
        name=stored["name"],
        site_count=stored["site_count"],
        log10_evalue=stored["log10_evalue"],
        sites=Sites(**{key: np.array(values, types.get(key, int)) for key, values in stored["sites"].items()}),
        summary=stored["summary"] and Summary(**stored["summary"]),
        matches=tuple(_restore_match(match, alphabet) for match in stored["matches"]),
        factor_class=stored["factor_class"],
        family=stored["family"],
        taxon=stored["taxon"],
        score=stored["score"],
        totals=stored["totals"] and np.array(stored["totals"], float),
    )


def _restore_match(stored: dict[str, Any], alphabet: Alphabet) -> Match:
    columns: Any = np.array(stored["probabilities"], float).reshape(-1, alphabet.size)
    return Match(**stored | {"probabilities": columns})
