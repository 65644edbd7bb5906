"""Accept sequences and backgrounds as paths or as objects, and keep a record of what was read."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError
from motifsmith.core.result import Source
from motifsmith.core.sequences import Sequences
from motifsmith.formats.files import PathName, display_name, read_bytes
from motifsmith.formats.sequences import IGNORED, assemble, parse_sequences

# A path, `-` for standard input, strings, a mapping from id to string, or Sequences.
SequencesLike: TypeAlias = PathName | Iterable[str] | Mapping[str, str] | Sequences
BackgroundLike: TypeAlias = SequencesLike | Background


@dataclass
class Reader:
    """Reads the inputs of one run. `notes` count what was skipped or changed."""

    sources: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    genome: PathName | None = None
    size: int | str = "auto"
    top: int | None = None

    def sequences(self, given: SequencesLike, role: str, alphabet: Alphabet | None) -> Sequences:
        """The alphabet is detected when it is None."""
        name = f"the {role} in memory"
        if isinstance(given, Sequences):
            if alphabet and alphabet.size != given.alphabet.size:
                raise DataError(f"{name} are {given.alphabet.name}, not {alphabet.name}")
            sequences = replace(given, alphabet=alphabet or given.alphabet)
        elif isinstance(given, str | os.PathLike):
            name = display_name(given)
            return parse_sequences(self.content(given, role), name, alphabet)
        else:
            texts = list(given.values() if isinstance(given, Mapping) else given)
            headers = list(map(str, given)) if isinstance(given, Mapping) else [""] * len(texts)
            bodies = [str(text).encode("ascii", "replace").translate(None, IGNORED) for text in texts]
            sequences = assemble(headers, bodies, name, alphabet)
        self.sources.append(Source(role, name, hashlib.sha256(sequences.codes.data).hexdigest()))
        return sequences

    def content(self, path: PathName, role: str) -> bytes:
        """A file's bytes, decompressed. Their checksum is recorded."""
        data = read_bytes(path)
        self.sources.append(Source(role, display_name(path), hashlib.sha256(data).hexdigest()))
        return data

    def background(
        self, given: BackgroundLike, alphabet: Alphabet, both_strands: bool, order: int | None
    ) -> Background:
        """A model as it is, or one fitted to sequences; to order 3 (1 for protein) when `order` is None."""
        from motifsmith.stats.markov import fit_background

        if isinstance(given, Background):
            if given.alphabet.size != alphabet.size:
                raise DataError(f"the background is {given.alphabet.name}, but the sequences are {alphabet.name}")
            return replace(given, alphabet=alphabet)
        order = (3 if alphabet.nucleic else 1) if order is None else order
        return fit_background(self.sequences(given, "background", alphabet), order=order, both_strands=both_strands)
