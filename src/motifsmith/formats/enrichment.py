"""The tables of `enrich`."""

from collections.abc import Sequence

from motifsmith.analysis.enrichment.ranking import Row
from motifsmith.core.motif import format_log10
from motifsmith.formats.table import format_table


def enrichment_columns(rows: Sequence[Row]) -> dict[str, list[object]]:
    """The table by column. The test's own columns come last."""
    records = [
        {
            **{"set": row.set, "motif": row.motif.id, "name": row.motif.name, "family": row.motif.family},
            **{"consensus": row.motif.consensus, "significant": row.significant, "group": row.group},
            **{"pvalue": format_log10(row.log10_pvalue), "evalue": format_log10(row.log10_evalue)},
            **{"qvalue": format_log10(row.log10_qvalue), "log10_evalue": row.log10_evalue},
            **{"threshold": row.outcome.threshold, "sites": row.outcome.sites, "total": row.outcome.total},
            **{"expected": row.outcome.expected, "enrichment": row.outcome.enrichment, **row.outcome.details},
        }
        for row in rows
    ]
    return {column: [record.get(column) for record in records] for column in max(records, key=len)}


def format_enrichment(rows: Sequence[Row]) -> str:
    columns = enrichment_columns(rows)
    return format_table(list(columns), zip(*columns.values(), strict=True))


def significance_by_set(rows: Sequence[Row], sets: Sequence[str]) -> dict[str, list[float]]:
    """For each motif's id, best first, -log10 of its p-value in each set."""
    table = {row.motif.id: [0.0] * len(sets) for row in rows}
    columns = {name: column for column, name in enumerate(sets)}
    for row in rows:
        table[row.motif.id][columns[row.set]] = abs(row.log10_pvalue)
    return table


def format_by_set(rows: Sequence[Row], sets: Sequence[str]) -> str:
    names = {row.motif.id: row.motif.name for row in rows}
    lines = ([id, names[id], *values] for id, values in significance_by_set(rows, sets).items())
    return format_table(["motif", "name", *sets], lines)
