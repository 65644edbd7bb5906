"""The XML that MEME, STREME and DREME write."""

from xml.etree import ElementTree

import numpy as np

from motifsmith.formats.matrix_values import MotifFile, alphabet_of, parse_log10, parse_number, site_count


def parse_meme_xml(text: str, file: MotifFile) -> None:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise file.error(None, f"the XML is damaged or cut short ({error}); get it again") from None
    if root.tag.upper() not in ("MEME", "STREME", "DREME"):
        raise file.error(None, f"this XML holds <{root.tag[:40]}>; only MEME's, STREME's and DREME's is read")
    symbols = {letter.get("id", ""): letter.get("symbol", "") for letter in root.iter("letter")}
    for background in root.findall("model/background") + root.findall("model/background_frequencies/alphabet_array"):
        file.set_background(_shares(background, symbols))
    if (strands := root.findtext("model/strands")) is not None:
        file.both_strands = strands.strip() == "both"
    for motif in root.iterfind("motifs/motif"):
        id = motif.get("name") or motif.get("seq") or motif.get("id") or "motif"
        positions = motif.findall("pos") or motif.findall("probabilities/alphabet_matrix/alphabet_array")
        columns = [_shares(position, symbols) for position in positions]
        if not columns or (alphabet := alphabet_of("".join(columns[0]))) is None:
            raise file.error(None, f"motif {id} is not over ACGT, ACGU or the 20 amino acids, so it cannot be read")
        numbers = {key: parse_number(value) or 0 for key, value in motif.items()}
        sites = numbers.get("sites") or numbers.get("nsites") or numbers.get("npassing")
        log10_pvalue = parse_log10(motif.get("test_pvalue"))
        file.add(
            id,
            np.array([[column.get(letter) for letter in alphabet.letters] for column in columns], float),
            alphabet,
            None,
            name=motif.get("alt", ""),
            site_count=site_count(sites or numbers.get("train_pos_count", 0) + numbers.get("test_pos_count", 0)),
            log10_evalue=parse_log10(motif.get("e_value") or motif.get("evalue") or motif.get("test_evalue")),
            score=log10_pvalue and -log10_pvalue,
        )


def _shares(element: ElementTree.Element, symbols: dict[str, str]) -> dict[str, float | None]:
    """MEME gives each letter an element, and the others an attribute."""
    if len(element):
        return {symbols.get(value.get("letter_id", ""), "?"): parse_number(value.text) for value in element}
    return {key: parse_number(value) for key, value in element.items() if len(key) == 1 and key.isupper()}
