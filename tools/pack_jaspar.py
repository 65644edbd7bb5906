"""Pack the latest version of each JASPAR CORE matrix into the file that motifsmith ships.

pip install pyjaspar && python tools/pack_jaspar.py
"""

import json
import sqlite3
from importlib.resources import files

import numpy as np

from motifsmith.formats.jaspar_core import PACKED


def annotation(database, matrix, tag):
    """A dimer has a value for each factor."""
    rows = database.execute("SELECT val FROM matrix_annotation WHERE id = ? AND tag = ?", (matrix, tag))
    return "::".join(dict.fromkeys(value.strip() for (value,) in rows if value and value.strip()))


def main():
    source = sqlite3.connect(f"file:{files('pyjaspar') / 'data/JASPAR2026.sqlite'}?mode=ro", uri=True)
    database = sqlite3.connect(":memory:")
    source.backup(database)
    database.execute("CREATE INDEX by_matrix ON matrix_annotation (id, tag)")
    latest = "SELECT id, base_id, MAX(version), name FROM matrix WHERE collection = 'CORE' GROUP BY base_id ORDER BY 2"
    labels, counts = [], []
    for matrix, base_id, version, name in database.execute(latest).fetchall():
        cells = database.execute("SELECT val FROM matrix_data WHERE id = ? ORDER BY col, row", (matrix,)).fetchall()
        counts.append(np.array(cells, np.float32).reshape(-1, 4))
        tags = [annotation(database, matrix, tag) for tag in ("class", "family", "tax_group")]
        labels.append([f"{base_id}.{version}", name.strip(), *tags])
    np.savez_compressed(
        PACKED,
        counts=np.concatenate(counts),
        widths=np.array([len(matrix) for matrix in counts], np.uint8),
        labels=np.frombuffer(json.dumps(labels).encode(), np.uint8),
    )
    print(f"{len(labels)} matrices in {PACKED}")


if __name__ == "__main__":
    main()
