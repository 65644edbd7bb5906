"""Read the genes and transcripts of a GFF3 or GTF file, and lists of gene names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from motifsmith.analysis.promoters import Annotation
from motifsmith.core.errors import DataError
from motifsmith.core.regions import Regions
from motifsmith.formats.cells import filled_lines, first_delimiter, is_comment, position, split_cells
from motifsmith.formats.files import TextBlocks

_WHOLE = r"\w*gene|\w*transcript|\w*RNA"
_PARTS = r"exon|CDS"
_ATTRIBUTE = re.compile(r'(?<![^\s=;"])([^\s=;"]++)(?:=|\s+"*)([^;"]*)')
_GENE_NAMES = ("gene_id", "gene_name", "gene", "locus_tag", "gene_symbol")
_TRANSCRIPT_NAMES = ("transcript_id", "transcript_name")
_ALIASES = ("Alias", "gene_synonym", "old_locus_tag", "Dbxref", "db_xref")


@dataclass
class _Feature:
    index: int
    parent: str | None
    start: int
    end: int


def parse_annotation(blocks: TextBlocks, name: str) -> Annotation:
    """A gene or transcript with no line of its own spans the lines of its parts."""
    features: dict[tuple[str, bool, str], _Feature] = {}
    names: dict[str, list[int]] = {}
    aliases: dict[str, list[int]] = {}
    for chromosome, start, end, minus, attributes in _lines(blocks, name):
        for key, parent, labels in _owners(attributes):
            feature = features.setdefault((chromosome, minus, key), _Feature(len(features), parent, start, end))
            feature.start, feature.end = min(feature.start, start), max(feature.end, end)
            # Ensembl and NCBI put the kind before an id, as in gene:YAL001C and gene-TP53.
            for label in {
                key,
                re.sub("^(gene|transcript|rna)[:-]", "", key),
                *filter(None, map(attributes.get, labels)),
            }:
                _list_once(names, unquote(label), feature.index)
            if parent is None:
                for label in ",".join(filter(None, map(attributes.get, _ALIASES))).split(","):
                    _list_once(aliases, unquote(label).rpartition(":")[2], feature.index)
    if not features:
        raise DataError(f"{name} has no gene, transcript, exon or CDS with an id; give a GFF3 or GTF file")
    chromosomes = {chromosome: index for index, chromosome in enumerate(dict.fromkeys(key[0] for key in features))}
    rows = [
        (
            chromosomes[chromosome],
            own.start,
            own.end,
            minus,
            features.get((chromosome, minus, own.parent or ""), own).index,
        )
        for (chromosome, minus, _), own in features.items()
    ]
    numbers, starts, ends, reverse, genes = np.array(rows).T
    return Annotation(Regions(list(chromosomes), numbers, starts, ends, reverse.astype(bool)), genes, names, aliases)


def _list_once(table: dict[str, list[int]], label: str, index: int) -> None:
    if label and table.setdefault(label, [index])[-1] != index:
        table[label].append(index)


def _owners(attributes: dict[str, str]) -> list[tuple[str, str | None, tuple[str, ...]]]:
    """The id, the parent and the naming attributes of each feature that a line belongs to."""
    if "ID" in attributes or "Parent" in attributes:  # GFF3
        parent = attributes.get("Parent", "").partition(",")[0] or None
        if parent and re.fullmatch(_PARTS, attributes[" type"]):
            return [(parent, None, _GENE_NAMES)]
        return [
            (attributes.get("ID") or parent or "", parent, ("Name", *(_TRANSCRIPT_NAMES if parent else _GENE_NAMES)))
        ]
    gene = attributes.get("gene_id") or attributes.get("gene_name") or attributes.get("Name")
    transcript = attributes.get("transcript_id")
    owners: list[tuple[str, str | None, tuple[str, ...]]] = [(gene, None, _GENE_NAMES)] if gene else []
    return owners + ([(transcript, gene, _TRANSCRIPT_NAMES)] if transcript and transcript != gene else [])


def _lines(blocks: TextBlocks, name: str) -> Iterator[tuple[str, int, int, bool, dict[str, str]]]:
    """The chromosome, start, end, strand and attributes of the lines that matter. The attribute " type" is added."""
    parts_matter = True
    for first, block in blocks:
        block, sequences, _ = block.partition(b"##FASTA")
        text = block.decode(errors="replace")
        # Most lines of a large file are exons, which say nothing new once whole genes have lines.
        parts_matter = parts_matter and not re.search(r'(?m)^\S+\t[^\t\n]*\t"?(gene|transcript|mRNA)"?\t', text)
        kinds = re.compile(f"{_WHOLE}|{_PARTS}" if parts_matter else _WHOLE)
        for number, line in enumerate(text.split("\n"), first):
            cells = line.split("\t", 8) if "\t" in line else line.split(None, 8)
            if len(cells) < 9 or not kinds.fullmatch(cells[2].strip('" ')) or is_comment(line):
                continue
            chromosome, _, kind, start, end, _, strand = (cell.strip('" ') for cell in cells[:7])
            first_letter, last_letter = position(start), position(end)
            if first_letter is None or last_letter is None or first_letter > last_letter:
                raise DataError(f"{name} line {number}: {start!r} to {end!r} is not a stretch; correct the positions")
            attributes = {key: value.strip() for key, value in _ATTRIBUTE.findall(cells[8].replace('\\"', '"'))}
            yield chromosome, first_letter - 1, last_letter, strand == "-", attributes | {" type": kind}
        if sequences:
            return


def parse_gene_table(blocks: TextBlocks) -> list[list[str]]:
    """The cells of a gene list: a name a line, all on one line, or a table."""
    lines = [line for _, line in filled_lines(blocks) if not is_comment(line)]
    delimiter = first_delimiter(lines[1:] or lines)
    rows = [split_cells(line, delimiter) for line in lines]
    return [[cell] for cell in rows[0] if cell] if len(rows) == 1 else rows
