"""De novo motif discovery for DNA, RNA and protein.

Names load on first use, so that `import motifsmith` and `motifsmith --help` stay instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from motifsmith.api.affinity import affinity as affinity
    from motifsmith.api.background import background as background
    from motifsmith.api.batch import batch as batch
    from motifsmith.api.cluster import cluster as cluster
    from motifsmith.api.compare import compare as compare
    from motifsmith.api.convert import convert as convert
    from motifsmith.api.discover import discover as discover
    from motifsmith.api.enrich import enrich as enrich
    from motifsmith.api.evaluate import evaluate as evaluate
    from motifsmith.api.footprint import footprint as footprint
    from motifsmith.api.logo import logo as logo
    from motifsmith.api.methods import methods as methods
    from motifsmith.api.motifs import read_motifs as read_motifs
    from motifsmith.api.planted import planted as planted
    from motifsmith.api.report import report as report
    from motifsmith.api.results import load as load
    from motifsmith.api.scan import scan as scan
    from motifsmith.api.scan import stream_scan as stream_scan
    from motifsmith.api.scan import write_scan as write_scan
    from motifsmith.api.simulate import simulate as simulate
    from motifsmith.api.textbook_em import textbook_em as textbook_em
    from motifsmith.core.errors import DataError as DataError
    from motifsmith.core.errors import MotifsmithError as MotifsmithError
    from motifsmith.core.errors import UsageError as UsageError
    from motifsmith.core.motif import Motif as Motif
    from motifsmith.core.result import Result as Result
    from motifsmith.core.sequences import Sequences as Sequences
    from motifsmith.core.sites import Sites as Sites
    from motifsmith.models.matrix import Matrix as Matrix

__version__ = "0.1.0"

# Any other public name is a function in the module of that name under `api`.
_MODULES = {
    "DataError": "core.errors",
    "Matrix": "models.matrix",
    "Motif": "core.motif",
    "MotifsmithError": "core.errors",
    "Result": "core.result",
    "Sequences": "core.sequences",
    "Sites": "core.sites",
    "UsageError": "core.errors",
    "load": "api.results",
    "read_motifs": "api.motifs",
    "stream_scan": "api.scan",
    "write_scan": "api.scan",
}
_FUNCTIONS = (
    *("affinity", "background", "batch", "cluster", "compare", "convert", "discover", "enrich"),
    *("evaluate", "footprint", "logo", "methods", "planted", "report", "scan", "simulate", "textbook_em"),
)


def __getattr__(name: str) -> Any:
    if name not in __dir__():
        raise AttributeError(f"module 'motifsmith' has no attribute {name!r}")
    return getattr(import_module("motifsmith." + _MODULES.get(name, f"api.{name}")), name)


def __dir__() -> list[str]:
    return sorted([*_MODULES, *_FUNCTIONS])
