"""The id, name and other facts in the lines above a matrix, as each format writes them."""

import re
from dataclasses import dataclass, field

from motifsmith.core.alphabet import IUPAC
from motifsmith.formats.matrix_values import parse_number

# TRANSFAC's, CIS-BP's, INCLUSive's and UniPROBE's.
_FIELD = re.compile(
    r"(?:(AC|ID|NA|DE|TF Name|Motif|Gene|Family)[\s,;]+|#\s*(ID|Score|W)\s*=\s*|#?\s*(Motif|Protein):\s*)(.*)"
)
_UNTITLING = re.compile(r"(XX|//|VV\s.*|CC\s.*|Probability matrix)")


@dataclass
class Title:
    """`known` holds fields of `Motif`. `by_position` says that the format has a row for each position."""

    id: str
    known: dict[str, object] = field(default_factory=dict)
    by_position: bool = False
    width: float | None = None


def read_title(lines: list[str]) -> Title:
    r"""
    >>> read_title(["# a comment", ">MA0004.1 Arnt"])
    Title(id='MA0004.1', known={'name': 'Arnt'}, by_position=False, width=None)
    >>> read_title(["TF Name\tANT", "Motif\tM2364"]).known
    {'name': 'ANT', 'family': ''}
    """
    if arrows := [line for line in lines if line.startswith(">")]:
        return _arrow_title(arrows[-1][1:].strip())
    matches = [found for line in lines if (found := _FIELD.fullmatch(line))]
    fields = {found[1] or f"#{found[2] or found[3]}": found[4].strip() for found in matches}
    if "#ID" in fields:
        title = _plain_title(fields["#ID"])
        known = title.known | {"score": parse_number(fields.get("#Score"))}
        return Title(title.id, known, True, parse_number(fields.get("#W")))
    keys = ("AC", "ID", "Motif", "#Protein", "#Motif", "Gene", "NA", "TF Name", "DE")
    if labels := [fields[key] for key in keys if fields.get(key)]:
        name = fields.get("NA") or fields.get("TF Name") or (fields.get("ID", "") if "AC" in fields else "")
        id = labels[0].split()[0]
        return Title(id, {"name": "" if name == id else name, "family": fields.get("Family", "")})
    plain = [line for line in lines if not line.startswith("#") and not _UNTITLING.fullmatch(line)]
    if plain:
        return _plain_title(plain[-1])
    return Title("_".join(lines[-1].lstrip("#").split()) if lines and lines[-1].startswith("#") else "")


def _plain_title(line: str) -> Title:
    id, *name = line.split(maxsplit=1) or [""]
    return Title(id, {"name": " ".join("".join(name).split())})


def _arrow_title(line: str) -> Title:
    """HOMER gives a consensus, a name and a threshold; the others an id and perhaps a name."""
    cells = next((cells for cells in (line.split("\t"), line.split(), re.split("[,;]", line)) if len(cells) > 2), [])
    if not cells or not set(cells[0]) <= set(IUPAC + "U") or parse_number(cells[2]) is None:
        return _plain_title(line)
    label, _, guess = cells[1].partition(",BestGuess:")
    title = _plain_title(label)
    factor = (guess or label).partition("/")[0] if guess or label.endswith("/Homer") else ""
    log_pvalue = parse_number(cells[3]) if len(cells) > 3 else None
    known = {"name": factor or title.known["name"], "score": -log_pvalue if log_pvalue else None}
    return Title(title.id or cells[0], known, by_position=True)
