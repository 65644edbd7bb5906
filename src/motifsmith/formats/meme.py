"""MEME's minimal motif format."""

import re
from collections.abc import Sequence

import numpy as np

from motifsmith.core.alphabet import DNA, PROTEIN, RNA
from motifsmith.core.background import Background
from motifsmith.core.motif import Motif, format_log10
from motifsmith.models.matrix import Matrix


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
        sites = 20 if motif.site_count is None else max(round(motif.site_count), 1)
        lines += [
            f"MOTIF {motif.id} {motif.name}".rstrip(),
            f"letter-probability matrix: alength= {alphabet.size} w= {motif.width} nsites= {sites} E= {evalue}",
            *(" " + " ".join(f"{share:.6f}" for share in column) for column in motif.probabilities),
            "",
        ]
    return "\n".join(lines) + "\n"


def parse_meme(text: str) -> list[Motif]:
    motifs = []
    for block in re.split(r"^MOTIF\s+", text, flags=re.MULTILINE)[1:]:
        words = block.partition("\n")[0].split()
        header, _, body = block.partition("letter-probability matrix")[2].partition("\n")
        rows = re.split(r"\n\s*[^\d\s.]", body)[0].strip().splitlines()
        counts = np.array([row.split() for row in rows], float)
        alphabet = PROTEIN if counts.shape[1] == 20 else RNA if "ALPHABET= ACGU" in text else DNA
        sites = re.search(r"nsites=\s*(\S+)", header)
        model = Matrix.from_counts(counts, alphabet)
        motifs.append(Motif(words[0], model, "".join(words[1:2]), float(sites[1]) if sites else None))
    return motifs
