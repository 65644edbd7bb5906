"""MEME's minimal motif format."""

from collections.abc import Sequence

from motifsmith.core.background import Background
from motifsmith.core.motif import Motif, format_log10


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
