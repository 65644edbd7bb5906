"""Tell motif formats apart by their content, and write motifs in a chosen one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motifsmith.core.alphabet import DNA, IUPAC, RNA, Alphabet
from motifsmith.core.background import Background
from motifsmith.core.errors import DataError, UsageError
from motifsmith.core.motif import Motif
from motifsmith.formats import matrix_writers, meme
from motifsmith.formats.matrices import LAYOUTS, parse_matrices
from motifsmith.formats.matrix_values import MotifFile
from motifsmith.formats.results import parse_results
from motifsmith.models.matrix import Matrix

WRITERS = {
    "jaspar": matrix_writers.format_jaspar,
    "transfac": matrix_writers.format_transfac,
    "homer": matrix_writers.format_homer,
    "inclusive": matrix_writers.format_inclusive,
}
_LONGEST_WORD = 50
_WORDS = re.compile(rf"(?:\s*+[{IUPAC}U]{{3,{_LONGEST_WORD}}}+(?!\S))++\s*", re.IGNORECASE)
_SEQUENCES = re.compile(r"\s*[>@].*\n\s*[A-Za-z*-]{4,}[ \t]*\n")
_SITE = re.compile(r">(\S++)[ \t]++(.{0,200}?)[ \t]*+\d++\s++[a-z]*([ACGT]+)[a-z]*\s*")


def parse_motifs(text: str, name: str, rows: str = "auto") -> MotifFile:
    """The motifs of a file in any format. There may be none only where a tool has said so."""
    if rows not in LAYOUTS:
        raise UsageError(f"unknown --rows {rows!r}; choose letters or positions")
    file, start = MotifFile(name), text[:4096].lstrip()
    if start.startswith("{"):
        result = parse_results(text.encode(), name)
        return MotifFile(name, result.motifs, result.background, result.both_strands)
    if re.match(r"<(\?xml|!--|MEME|STREME|dreme)", start):
        from motifsmith.formats.meme_xml import parse_meme_xml

        parse_meme_xml(text, file)
    elif meme.SIGNATURE.search(text):
        meme.parse_meme(text, file)
    elif re.match(r"#\s*INCLUSive\s+Background", start, re.IGNORECASE):
        raise DataError(f"{name} is a background model, and holds no motif")
    elif _SEQUENCES.match(text):
        _parse_sites(text, file)
    elif _WORDS.fullmatch(text):
        file.motifs = [word_motif(word) for word in text.split()]
    else:
        parse_matrices(text, file, rows)
        if not file.motifs and not start.startswith("#INCLUSive Motif"):
            seen = f"it starts with {start.splitlines()[0][:40]!r}" if start else "it is empty"
            raise DataError(f"{name} holds no motif ({seen}); give MEME, JASPAR, TRANSFAC, HOMER or plain matrices")
    file.notes = [f"{name}: {note}: {count}" for note, count in Counter(file.notes).items()]
    return file


def word_motif(word: str, alphabet: Alphabet | None = None) -> Motif:
    return Motif(word.upper(), Matrix.from_word(word, alphabet or (RNA if "U" in word.upper() else DNA)))


def _parse_sites(text: str, file: MotifFile) -> None:
    """JASPAR's sites: `>id name number`, and then the site in upper case between lower-case flanks."""
    sites: dict[tuple[str, str], list[str]] = {}
    position = len(text) - len(text.lstrip())
    while found := _SITE.match(text, position):
        sites.setdefault((found[1], found[2]), []).append(found[3])
        position = found.end()
    if position < len(text) or any(len(words) < 2 or len(set(map(len, words))) > 1 for words in sites.values()):
        raise DataError(f"{file.name} holds sequences, not motifs; check the order of the arguments")
    for (id, name), words in sites.items():
        file.add(id, np.eye(4)[[DNA.encode(word) for word in words]].sum(axis=0), DNA, None, name=name)


def with_distinct_ids(motifs: Sequence[Motif]) -> list[Motif]:
    """Later motifs with an id that is taken get `_2`, `_3` and so on."""
    taken, copies, distinct = {motif.id for motif in motifs}, Counter[str](), []
    for motif in motifs:
        copies[motif.id] += 1
        if copies[motif.id] > 1:
            while (id := f"{motif.id}_{copies[motif.id]}") in taken:
                copies[motif.id] += 1
            taken.add(id)
            motif = replace(motif, id=id)
        distinct.append(motif)
    return distinct


def format_motifs(motifs: Sequence[Motif], format: str, background: Background, both_strands: bool) -> str:
    """Only MEME's format holds the background, the strands, or protein."""
    if format == "meme":
        return meme.format_meme(motifs, background, both_strands)
    if format not in WRITERS:
        raise UsageError(f"unknown format {format!r}; choose meme, {', '.join(WRITERS)}")
    if not background.alphabet.nucleic:
        raise UsageError(f"the {format} format cannot hold protein motifs; use --to meme")
    return WRITERS[format](motifs)
