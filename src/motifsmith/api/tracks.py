"""What the user knows of each sequence and each letter: masks, weights and position priors."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from motifsmith.analysis import masks
from motifsmith.analysis.pieces import masked
from motifsmith.analysis.windows import examples, on_chromosomes
from motifsmith.api.inputs import Reader
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.regions import Regions
from motifsmith.core.result import Source
from motifsmith.core.sequences import Sequences
from motifsmith.formats.fasta import is_fasta
from motifsmith.formats.files import PathName, TextBlocks
from motifsmith.formats.priors import parse_psp, parse_weights
from motifsmith.formats.regions import parse_regions, region_layout

if TYPE_CHECKING:
    from motifsmith.api.motifs import MotifsLike

# A file, an entry for each sequence, or entries by id.
PerSequence: TypeAlias = PathName | Iterable[Any] | Mapping[str, Any]


class Masker:
    """Hides letters in the input and in its control alike. `kinds` are `low-complexity` or files of regions."""

    def __init__(self, reader: Reader, kinds: Sequence[PathName], motifs: "MotifsLike | None", like: Sequences) -> None:
        self._notes, self._simple = reader.notes, "low-complexity" in kinds
        self._tracks: dict[str, Regions] = {}
        for path in (kind for kind in kinds if kind not in ("lowercase", "low-complexity")):
            if not Path(path).exists() and str(path).replace("-", "").replace("_", "").isalpha():
                raise UsageError(f"--mask takes lowercase, low-complexity or a BED file, not {str(path)!r}")
            with reader.text(path, "mask") as (start, blocks, file):
                self._tracks[file.name] = _track(reader, start, blocks, file.name, "a BED file")
        self._motifs = []
        if motifs:
            from motifsmith.api.motifs import read_motifs

            self._motifs = read_motifs(motifs, alphabet=like.alphabet, reader=reader, role="mask")

    def masked(self, sequences: Sequences, both_strands: bool, is_input: bool) -> Sequences:
        notes, flags = self._notes if is_input else [], {}
        if self._simple:
            flags["of low complexity"] = masks.low_complexity(sequences)
        if self._motifs:
            flags["in known motifs"] = masks.motif_sites(sequences, self._motifs, both_strands)
        for name, track in self._tracks.items():
            own = masks.places(sequences)
            covered = _on_sequences(track, name, own, notes, is_input and sequences.origins is None).merged()
            flags[f"in {name}"] = masks.paint(sequences, own, covered, np.ones(len(covered), bool))
        for what, hidden in flags.items():
            count = np.count_nonzero(hidden & (sequences.codes < sequences.alphabet.size))
            notes.append(f"{count:,} letters {what} masked")
            sequences = masked(sequences, hidden)
        return sequences


def _track(reader: Reader, start: bytes, blocks: TextBlocks, name: str, expected: str) -> Regions:
    if is_fasta(start) or (layout := region_layout(start)) is None:
        raise DataError(
            f"{name} holds no regions: it starts with {start[:20].decode(errors='replace')!r}; give {expected}"
        )
    return parse_regions(blocks, layout, name, reader.notes)


def _on_sequences(track: Regions, name: str, own: Regions, notes: list[str], required: bool) -> Regions:
    """The part of a track that lies on the sequences' chromosomes, numbered as they are."""
    track = on_chromosomes(track, name, own.chromosomes, "the input", notes, required)
    track = replace(track, start=np.maximum(track.start, 0))
    return track[(track.chromosome >= 0) & (track.lengths > 0)]


def read_weights(reader: Reader, given: PerSequence, sequences: Sequences) -> Array:
    """Scaled so that the largest is 1: no sequence may count as more than one piece of evidence."""
    name, entries = "the weights", given
    if isinstance(given, str | os.PathLike):
        with reader.text(given, "weights") as (_, blocks, file):
            name, entries = file.name, parse_weights(blocks, file.name)
    listed = _by_sequence(entries, sequences, name, "given the largest weight", reader.notes)
    known = np.array([entry is not None for entry in listed])
    weights = _amounts([entry for entry in listed if entry is not None], name)
    if weights.ndim != 1 or not weights.any():
        raise DataError(f"{name} must be one number for each sequence, and not all 0; correct them")
    scaled = np.ones(len(sequences))
    scaled[known] = weights / weights.max()
    if zeros := np.count_nonzero(scaled == 0):
        reader.notes.append(f"{zeros:,} sequences of weight 0 left out")
    return _recorded(reader, given, "weights", scaled)


def read_position_prior(reader: Reader, given: PerSequence, sequences: Sequences) -> Array:
    """A value for each of `sequences.codes`. A sequence with no positive value has a flat prior."""
    if not isinstance(given, str | os.PathLike):
        prior = _joined_priors(given, sequences, "the position priors", reader.notes)
    else:
        with reader.text(given, "position prior") as (start, blocks, file):
            if is_fasta(start):
                prior = _joined_priors(dict(parse_psp(blocks, file.name)), sequences, file.name, reader.notes)
            else:
                track = _track(reader, start, blocks, file.name, "a bedGraph or MEME PSP file")
                prior = _painted_prior(track, sequences, file.name, reader.notes)
    flat = np.maximum.reduceat(prior, sequences.offsets[:-1]) == 0
    if flat.all():
        raise DataError("the position prior is 0 for every letter of the input; check its names and positions")
    if flat.any():
        reader.notes.append(f"{flat.sum():,} sequences with no position prior given a flat one")
    prior[np.repeat(flat, sequences.lengths + 1)] = 1
    return _recorded(reader, given, "position prior", prior)


def _joined_priors(entries: Any, sequences: Sequences, name: str, notes: list[str]) -> Array:
    prior, lengths = np.zeros(len(sequences.codes)), sequences.lengths
    for index, entry in enumerate(_by_sequence(entries, sequences, name, None, notes)):
        if entry is not None:
            if (values := _amounts(entry, name)).shape != (lengths[index],):
                raise DataError(
                    f"{name}: {sequences.ids[index]} has {values.size:,} values for {lengths[index]:,} letters; "
                    "give one for each letter"
                )
            prior[sequences.offsets[index] : sequences.offsets[index + 1] - 1] = values
    return prior


def _painted_prior(track: Regions, sequences: Sequences, name: str, notes: list[str]) -> Array:
    own = masks.places(sequences)
    track = _on_sequences(track, name, own, notes, True)
    track = track[np.argsort(track.linear[0], kind="stable")]
    values = np.full(len(track), np.nan) if track.strength is None else track.strength
    starts, ends = track.linear
    faults = {
        "has no value of 0 or more; give a bedGraph, with negative scores shifted or cut": ~(values >= 0)
        | np.isinf(values),
        "overlaps the region before it; merge them": np.append(False, starts[1:] < ends[:-1]),
    }
    for fault, where in faults.items():
        if where.any():
            first = track[np.flatnonzero(where)[:1]]
            raise DataError(f"{name}: {first.chromosomes[first.chromosome[0]]} {first.start[0]} {first.end[0]} {fault}")
    return masks.paint(sequences, own, track, values)


def _by_sequence(entries: Any, sequences: Sequences, name: str, default: str | None, notes: list[str]) -> list[Any]:
    """An entry, or None, for each sequence. `default` says what becomes of those without."""
    if hasattr(entries, "index") and hasattr(entries, "to_dict") and isinstance(next(iter(entries.index), 0), str):
        entries = entries.to_dict()  # a pandas Series by id
    if not isinstance(entries, Mapping):
        if len(listed := list(entries)) != len(sequences):
            raise DataError(f"{name}: {len(listed):,} entries for {len(sequences):,} sequences; give one each, or ids")
        return listed
    listed = [entries.get(key) for key in sequences.ids]
    missing = sum(entry is None for entry in listed)
    if missing == len(sequences):
        theirs, ours = examples(list(map(str, entries))), examples(sequences.ids)
        raise DataError(f"{name} ({theirs}) and the input ({ours}) have no id in common; use the same ids")
    if missing and default:
        notes.append(f"{missing:,} sequences not in {name} {default}")
    if unused := len(entries) - len(sequences) + missing:
        notes.append(f"{name}: {unused:,} ids that are not in the input ignored")
    return listed


def _amounts(values: Any, name: str) -> Array:
    try:
        amounts = np.asarray(values, np.float64)
    except (TypeError, ValueError):
        raise DataError(f"{name} must be numbers; correct them") from None
    if len(wrong := amounts[~(np.isfinite(amounts) & (amounts >= 0))]):
        raise DataError(f"{name} must be finite and 0 or more, not {wrong[0]}; correct them")
    return amounts


def _recorded(reader: Reader, given: PerSequence, role: str, values: Array) -> Array:
    if not isinstance(given, str | os.PathLike):
        reader.sources.append(Source(role, f"the {role} in memory", hashlib.sha256(values.data).hexdigest()))
    return values
