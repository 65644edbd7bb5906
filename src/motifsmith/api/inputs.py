"""Accept sequences, regions and backgrounds as paths or as objects, and keep a record of what was read."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from motifsmith.core.alphabet import DNA, Alphabet, searches_both_strands
from motifsmith.core.arrays import offsets_of
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.result import Source
from motifsmith.core.sequences import Sequences, numbered_ids
from motifsmith.formats.fasta import START, Chunk, checked_letters, is_fasta, stray_error
from motifsmith.formats.files import (
    InputFile,
    PathName,
    TextBlocks,
    as_text_blocks,
    display_name,
    is_two_bit,
    peek_text,
    read_bytes,
)
from motifsmith.formats.sequences import Collector, check_size, first_records, named_chunk, sequence_chunks

if TYPE_CHECKING:
    from motifsmith.api.regions import GenomeReader

# A path, `-` for standard input, strings, a mapping from id to string, Biopython records, or Sequences.
# With a genome also regions: `chr:start-end` strings, rows as in BED, or a data frame.
SequencesLike: TypeAlias = PathName | Iterable[Any] | Mapping[str, str] | Sequences
BackgroundLike: TypeAlias = SequencesLike | Background

BATCH_LETTERS = 2**24
MOST_FITTED, FITTED_PIECE = 2**27, 2**16  # a background is fitted to an even sample of a larger input

RICH_BACKGROUND = 200_000  # letters from which a background of order 5 is well fitted


@dataclass
class Reader:
    """Reads the inputs of one run.

    Attributes:
        notes: count what was skipped or changed.
        genome: turns regions into sequences.
        size: letters about each summit, `given` for each region's own extent, or `auto`.
        top: take only this many regions or sequences; a control and a background stay whole.
        mask_lowercase: read lower case as unknown.
    """

    sources: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    genome: PathName | None = None
    size: int | str | None = "auto"
    top: int | None = None
    mask_lowercase: bool = False

    def sequences(self, given: SequencesLike, role: str, alphabet: Alphabet | None) -> Sequences:
        """The alphabet is detected when it is None."""
        (sequences,) = self.batches(given, role, alphabet, None)
        return sequences

    def batches(
        self, given: SequencesLike, role: str, alphabet: Alphabet | None, letters: int | None = BATCH_LETTERS
    ) -> Iterator[Sequences]:
        """The same a part at a time, so that a FASTA or 2bit file of any size can be streamed.

        A batch holds whole records, and ends soon after it has `letters`: a long chromosome comes alone.
        """
        top = self.top_for(role)
        if isinstance(given, Sequences):
            yield self._adopted(given, role, alphabet, top)
        elif not isinstance(given, str | os.PathLike):
            yield self._from_objects(given, role, alphabet)
        elif is_two_bit(given):
            from motifsmith.api.regions import GenomeReader

            chunks = GenomeReader(given, role, self).genome.chunks()
            yield from self._collected(chunks, display_name(given), role, alphabet or DNA, letters)
        else:
            with self.text(given, role) as (start, blocks, file):
                yield from self._from_text(start, blocks, file, role, alphabet, letters)

    def content(self, path: PathName, role: str) -> bytes:
        """A file's bytes, decompressed. Their checksum is recorded."""
        data = read_bytes(path)
        self.sources.append(Source(role, display_name(path), hashlib.sha256(data).hexdigest()))
        return data

    @contextmanager
    def text(self, path: PathName, role: str) -> Iterator[tuple[bytes, TextBlocks, InputFile]]:
        """The start of a file's text, its blocks, and the file. The checksum of what was read is recorded."""
        file, place = InputFile(path), len(self.sources)
        yield *peek_text(file.text_blocks(), file.name), file
        self.sources.insert(place, Source(role, file.name, file.checksum.hexdigest()))

    def background(
        self,
        given: BackgroundLike,
        alphabet: Alphabet | None,
        both_strands: bool | str,
        order: int | None,
        role: str = "background",
    ) -> Background:
        """A model, cut to `order`; or one fitted to sequences, to an order that suits them when `order` is None.

        The alphabet is detected when it is None; `both_strands` may then be a strand option, such as `auto`.
        """
        from motifsmith.formats.backgrounds import is_background, parse_background

        if isinstance(given, Background):
            return _adapted(given, "the background", alphabet, order)
        if not isinstance(given, str | os.PathLike) or is_two_bit(given):
            return self._fitted(self.batches(given, role, alphabet), both_strands, order)
        with self.text(given, role) as (start, blocks, file):
            if is_background(start):
                return _adapted(parse_background(start, blocks, file.name), file.name, alphabet, order)
            batches = self._from_text(start, blocks, file, role, alphabet, BATCH_LETTERS)
            return self._fitted(batches, both_strands, order)

    @cached_property
    def genome_reader(self) -> "GenomeReader":
        from motifsmith.api.regions import GenomeReader

        if self.genome is None:
            raise UsageError("this needs a genome; add --genome with a FASTA or 2bit file")
        return GenomeReader(self.genome, "genome", self)

    def top_for(self, role: str) -> int | None:
        """`top`, if it applies. Also checks `size`, so that a mistake shows whatever the input is."""
        if self.size not in (None, "auto", "given") and not (str(self.size).isdecimal() and 0 < int(self.size) < 10**9):
            raise UsageError(f"--size must be a number of letters or the word given, not {self.size!r}")
        if self.top is not None and self.top < 1:
            raise UsageError(f"--top must be at least 1, not {self.top}")
        return None if role in ("control", "background") else self.top

    def _from_text(
        self, start: bytes, blocks: TextBlocks, file: InputFile, role: str, alphabet: Alphabet | None, most: int | None
    ) -> Iterator[Sequences]:
        if sequences := self._from_regions(start, blocks, file.name, role, alphabet):
            return iter([sequences])
        chunks = sequence_chunks(start, blocks, file.name, self.notes)
        if most is None and self.top_for(role) is None:
            chunks = _refusing_early(chunks, file)
        return self._collected(chunks, file.name, role, alphabet, most)

    def _from_regions(
        self, start: bytes, blocks: TextBlocks, name: str, role: str, alphabet: Alphabet | None
    ) -> Sequences | None:
        """None, with the blocks unread, if the text holds no regions."""
        if is_fasta(start) or start.startswith(b"@"):
            return None
        from motifsmith.formats.regions import parse_regions, region_layout

        if (layout := region_layout(start)) is None:
            return None
        if self.genome is None:
            raise DataError(f"{name} holds regions, not sequences; add --genome with a FASTA or 2bit file")
        regions = parse_regions(blocks, layout, name, self.notes)
        return self.genome_reader.sequences(regions, name, role, alphabet, self.size or "auto", self.top_for(role))

    def _collected(
        self, chunks: Iterable[Chunk], name: str, role: str, alphabet: Alphabet | None, letters: int | None
    ) -> Iterator[Sequences]:
        if top := self.top_for(role):
            self.notes.append(f"{name}: at most the first {top:,} sequences taken")
            chunks = first_records(chunks, top)
        return Collector(name, alphabet, self.mask_lowercase, self.notes).batches(chunks, letters)

    def _from_objects(self, given: Any, role: str, alphabet: Alphabet | None) -> Sequences:
        name = f"the {role} in memory"
        is_frame = hasattr(given, "columns")
        items = [] if is_frame else list(given.values() if isinstance(given, Mapping) else given)
        first = items[0] if items else ""
        if is_frame or isinstance(first, tuple | list) or (isinstance(first, str) and ":" in first):
            lines = (item if isinstance(item, str) else "\t".join(map(str, item)) for item in items)
            text = given.to_csv(sep="\t", index=False) if is_frame else "\n".join(lines)
            start, blocks = peek_text(as_text_blocks(text.encode()), name)
            sequences = self._from_regions(start, blocks, name, role, alphabet)
            chunks: Iterable[Chunk] = () if sequences else sequence_chunks(start, blocks, name, self.notes)
        else:
            records = hasattr(first, "seq")
            headers = (
                map(str, given) if isinstance(given, Mapping) else (item.id for item in items) if records else None
            )
            texts = (item if isinstance(item, bytes) else str(item.seq if records else item).encode() for item in items)
            sequences, chunks = None, [named_chunk(headers, (_letters(text, name) for text in texts))]
        sequences = sequences or next(self._collected(chunks, name, role, alphabet, None))
        return self._recorded(sequences, role, name)

    def _adopted(self, given: Sequences, role: str, alphabet: Alphabet | None, top: int | None) -> Sequences:
        name = f"the {role} in memory"
        if alphabet and alphabet.size != given.alphabet.size:
            raise DataError(f"{name} are {given.alphabet.name}, not {alphabet.name}")
        if top is not None and top < len(given):
            origins = given.origins and type(given.origins)(*(column[:top] for column in vars(given.origins).values()))
            offsets = given.offsets[: top + 1]
            given = Sequences(given.alphabet, given.codes[: offsets[-1]], offsets, given.ids[:top], origins)
        return self._recorded(replace(given, alphabet=alphabet or given.alphabet), role, name)

    def _recorded(self, sequences: Sequences, role: str, name: str) -> Sequences:
        self.sources.append(Source(role, name, hashlib.sha256(sequences.codes.data).hexdigest()))
        return sequences

    def _fitted(self, batches: Iterable[Sequences], both_strands: bool | str, order: int | None) -> Background:
        from motifsmith.stats.markov import fit_background

        sequences, stride = _even_sample(batches)
        if stride > 1:
            self.notes.append(f"the background is fitted to an even sample of 1/{stride} of its sequences")
        if sequences.codes.min() == sequences.alphabet.size:
            raise DataError("the background's sequences hold only unknown letters; give others")
        if order is None:
            order = 1 if not sequences.alphabet.nucleic else 5 if sequences.letter_count >= RICH_BACKGROUND else 3
        if isinstance(both_strands, str):
            both_strands = searches_both_strands(sequences.alphabet, both_strands)
        return fit_background(sequences, order=order, both_strands=both_strands)


def _letters(text: bytes, name: str) -> bytes:
    letters = checked_letters(text)
    if letters is None or START in letters:
        raise stray_error(name, text.decode(errors="replace"))
    return letters


def _refusing_early(chunks: Iterable[Chunk], file: InputFile) -> Iterator[Chunk]:
    """Refuse a file as soon as its start shows that the whole is well past the limits."""
    letters = records = 0
    for chunk in chunks:
        letters, records = letters + len(chunk.letters), records + len(chunk.names or ())
        if letters > BATCH_LETTERS:
            check_size(file.name, (letters - records) / file.share_read / 1.25, records / file.share_read / 1.25)
        yield chunk


def _adapted(model: Background, name: str, alphabet: Alphabet | None, order: int | None) -> Background:
    if alphabet and model.alphabet.size != alphabet.size:
        raise DataError(f"{name} is {model.alphabet.name}, but the sequences are {alphabet.name}; give one that fits")
    if order is not None and not 0 <= order <= model.order:
        raise UsageError(f"{name} has order {model.order}, so --order must be from 0 to that, not {order}")
    return Background(alphabet or model.alphabet, model.transitions[: None if order is None else order + 1])


def _even_sample(batches: Iterable[Sequences]) -> tuple[Sequences, int]:
    """All the letters, or every `stride`-th piece of them where there are too many; and that stride."""
    pieces: list[Any] = []
    seen, stride = 0, 1
    for batch in batches:
        for first in range(0, len(batch.codes), FITTED_PIECE):
            if seen % stride == 0:
                pieces.append(batch.codes[first : first + FITTED_PIECE].copy())
            if len(pieces) * FITTED_PIECE > MOST_FITTED:
                pieces, stride = pieces[::2], stride * 2
            seen += 1
    end = np.array([batch.alphabet.size], np.uint8)
    codes = np.concatenate([part for piece in pieces for part in ((piece, end) if stride > 1 else (piece,))])
    return Sequences(batch.alphabet, codes, offsets_of(np.array([len(codes)])), numbered_ids(1)), stride
