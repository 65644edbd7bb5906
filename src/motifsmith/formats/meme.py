"""MEME's text formats. The minimal one is written; the output of MEME, STREME and DREME is read too."""

import re
from collections.abc import Sequence

import numpy as np

from motifsmith.core.alphabet import DNA, PROTEIN, RNA, Alphabet
from motifsmith.core.background import Background
from motifsmith.core.motif import USUAL_SITE_COUNT, Motif, format_log10
from motifsmith.formats.matrix_rows import split_rows
from motifsmith.formats.matrix_values import MotifFile, alphabet_of, parse_log10, parse_number, site_count
from motifsmith.formats.matrix_writers import label

SIGNATURE = re.compile(r'^[ \t"]*(MEME\s+version|(letter-probability|log-odds)\s+matrix)', re.MULTILINE)
_MOTIF = re.compile(r'^[ \t"]*MOTIF[ \t]+(\S.*)', re.MULTILINE)
_MATRIX = re.compile(
    r'^[ \t"]*(letter-probability|log-odds)\s+matrix(.*)((?:\n[ \t",;]*(?:-?[\d.].*)?(?=\n|\Z))*)', re.MULTILINE
)
_SETTING = re.compile(r"\b(\w++)\s*=\s*([^\s\";]+)")
_BACKGROUND = re.compile(r"Background letter frequencies.*+((?:[\s\",;]+[A-Z]\s+[\d.][\d.eE+-]*)+)")


def format_meme(motifs: Sequence[Motif], background: Background, both_strands: bool) -> str:
    alphabet = background.alphabet
    lines = ["MEME version 5", "", f"ALPHABET= {alphabet.letters}", ""]
    if alphabet.nucleic:
        lines += ["strands: + -" if both_strands else "strands: +", ""]
    frequencies = zip(alphabet.letters, background.frequencies, strict=True)
    lines += [
        "Background letter frequencies",
        " ".join(f"{letter} {share:.6f}" for letter, share in frequencies),
        "",
    ]
    for motif in motifs:
        evalue = "0" if motif.log10_evalue is None else format_log10(motif.log10_evalue)
        sites = USUAL_SITE_COUNT if motif.site_count is None else max(round(motif.site_count), 1)
        lines += [
            f"MOTIF {label(motif)}",
            f"letter-probability matrix: alength= {alphabet.size} w= {motif.width} nsites= {sites} E= {evalue}",
            *(" " + " ".join(f"{share:.6f}" for share in column) for column in motif.probabilities.tolist()),
            "",
        ]
    return "\n".join(lines) + "\n"


def parse_meme(text: str, file: MotifFile) -> None:
    header, *parts = _MOTIF.split(text)
    line = header.count("\n") + 1
    if stray := _MATRIX.search(header):
        raise file.error(header.count("\n", 0, stray.start()) + 1, "the matrix has no name; put `MOTIF name` above it")
    alphabet = _read_header(header, file)
    for title, body in zip(parts[::2], parts[1::2], strict=True):
        _read_motif(title, body, alphabet, file, line)
        line += body.count("\n")
        if "ALPHABET" in body:  # files joined end to end
            alphabet = _read_header(body[body.index("ALPHABET") :], MotifFile(file.name))


def _read_header(header: str, file: MotifFile) -> Alphabet | None:
    alphabet = None
    if found := re.search(r"ALPHABET\s*=\s*([A-Za-z]+)", header):
        if (alphabet := alphabet_of(found[1])) is None:
            line = header.count("\n", 0, found.start()) + 1
            raise file.error(line, f"the alphabet is {found[1][:30]}; it must be ACGT, ACGU or the 20 amino acids")
    elif found := re.search(r"ALPHABET.{0,200}\b(DNA|RNA|PROTEIN)-LIKE", header):
        alphabet = {"DNA": DNA, "RNA": RNA, "PROTEIN": PROTEIN}[found[1]]
    if found := re.search(r"^[^\w\n]*strands:(.*)", header, re.MULTILINE):
        file.both_strands = "-" in found[1]
    if found := _BACKGROUND.search(header):
        pairs = re.findall(r"([A-Z])\s+([\d.][\d.eE+-]*)", found[1])
        file.set_background({letter: parse_number(share) for letter, share in pairs})
    return alphabet


def _read_motif(title: str, body: str, alphabet: Alphabet | None, file: MotifFile, line: int) -> None:
    # The full format goes on with `width = 15  sites = 50`.
    id, *name = re.split(r"\swidth\s*=", title)[0].rstrip(",; \t").split() or ["motif"]
    matrices = {found[1]: found for found in reversed(list(_MATRIX.finditer(body)))}
    if not (found := matrices.get("letter-probability") or matrices.get("log-odds")):
        raise file.error(line, f"motif {id} has no letter-probability matrix; is the file cut short?")
    line += body.count("\n", 0, found.start())
    settings = dict(_SETTING.findall(found[2]))
    rows = [row for row in split_rows(found[3], file, line) if row.text]
    width = parse_number(settings.get("w"))
    if not rows or width not in (None, len(rows)):
        promised = "" if width is None else f", but w= {width:g}"
        raise file.error(line, f"motif {id} has {len(rows)} rows of numbers{promised}; is a row damaged or missing?")
    alphabet = alphabet or (PROTEIN if len(rows[0].values) == PROTEIN.size else DNA)
    for row in rows:
        if len(row.values) != alphabet.size:
            complaint = f"{row.text[:60]!r} is not {alphabet.size} numbers; give one for each of {alphabet.letters}"
            raise file.error(row.line, complaint)
    # STREME gives a p-value, or a score that is one, where it has no E-value.
    log10_pvalue = parse_log10(settings.get("P") or settings.get("S"))
    file.add(
        id,
        np.array([row.values for row in rows]),
        alphabet,
        line,
        name=" ".join(name),
        site_count=site_count(parse_number(settings.get("nsites")) or 0),
        log10_evalue=parse_log10(settings.get("E")),
        score=log10_pvalue and -log10_pvalue,
    )
