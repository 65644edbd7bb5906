"""The table of stages. A stage's module is imported only when the stage is used or listed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from motifsmith.core.errors import UsageError

# Each kind of stage, and the name of both its package and its group of entry points.
PLURALS = {"seeder": "seeders", "refiner": "refiners", "search": "searches", "objective": "objectives"}


@dataclass(frozen=True)
class Stage:
    """A seeder, refiner, search or objective.

    Attributes:
        source: `module:function`, or the function.
        after: the methods that it follows.
        partners: the other stages of `--method NAME`, by kind, and under `options` their settings.
        nucleic: it works only on DNA and RNA.
    """

    kind: str
    name: str
    source: str | Callable[..., Any]
    after: str = ""
    partners: dict[str, Any] = field(default_factory=dict)
    nucleic: bool = False

    @property
    def function(self) -> Callable[..., Any]:
        return resolve_name(self.source) if isinstance(self.source, str) else self.source


def _own(kind: str, name: str, source: str, after: str = "", *, nucleic: bool = False, **partners: Any) -> Stage:
    return Stage(kind, name, f"{__package__}.{PLURALS[kind]}{source}", after, partners, nucleic)


_INPUT_WORDS: dict[str, Any] = {"seeder": "branching", "options": {"branching.by": "matrix"}}
STAGES = (
    _own("seeder", "words", ".words:seed", "YMF, oligo and dyad analysis", refiner="em"),
    _own("seeder", "regex", ".regex:seed", "DREME", nucleic=True, refiner="em"),
    _own("seeder", "word-clusters", ".word_clusters:seed", "CisFinder, peak-motifs", nucleic=True, refiner="em"),
    _own("seeder", "mismatches", ".mismatches:seed", "Weeder, FMotif", nucleic=True, refiner="em"),
    _own("seeder", "substrings", ".substrings:seed", "MCES", refiner="em"),
    _own("seeder", "cliques", ".cliques:seed", "WINNOWER, cWINNOWER, Pruner", nucleic=True, objective="consensus"),
    _own("seeder", "projection", ".projection:seed", "PROJECTION, EPP", nucleic=True, objective="consensus"),
    _own("seeder", "branching", ".letter_branching:seed", "modified candidates, MEME's starts", objective="consensus"),
    _own("seeder", "voting", ".voting:seed", "Voting, exVote", nucleic=True, objective="consensus"),
    _own("refiner", "em", ".em_models:refine", "MEME, STEME", **_INPUT_WORDS),
    _own("refiner", "online-em", ".online_em:refine", "EXTREME", seeder="words"),
    _own("refiner", "gibbs", ".gibbs_runs:refine", "site sampler, AlignACE, BioProspector, MotifSampler"),
    _own("refiner", "bayes", ".bayes:refine", "BioOptimizer, LOGOS", seeder="words"),
    _own("refiner", "discriminative", ".discriminative:refine", "ALSE, STREME", seeder="words", objective="enrichment"),
    _own("search", "genetic", ".genetic:rule", "FMGA, MDGA, GAME, GARPS, GAEM"),
    _own("search", "swarm", ".swarm:rule", "PSO, GSA-PSO"),
    _own("search", "bees", ".bees:rule", "ABC, MO-ABC"),
    _own("search", "ants", ".ants:rule", "ACO with Gibbs"),
    _own("search", "cuckoo", ".cuckoo:rule", "CS, MACS"),
    _own("search", "differential", ".differential:rule", "DE"),
    _own("search", "wolves", ".wolves:rule", "GWO"),
    *(_own("objective", name, f":{name}") for name in ("likelihood", "enrichment", "central", "consensus")),
)


def installed_stages() -> list[Stage]:
    """Those that other packages add, in the entry point groups `motifsmith.seeders` and so on."""
    from importlib.metadata import entry_points

    points = entry_points()
    return [
        Stage(kind, point.name, f"{point.module}:{point.attr}", partners={"refiner": "em"} if kind == "seeder" else {})
        for kind, plural in PLURALS.items()
        for point in points.select(group=f"motifsmith.{plural}")
    ]


def find_stage(name: str, option: str) -> Stage:
    """The stage that `--method` names, or one of the kind that another option asks for."""
    kinds = ("seeder", "refiner", "search") if option == "method" else (option,)
    known = [stage for stage in STAGES if stage.kind in kinds]
    if all(stage.name != name for stage in known):  # reading entry points is slow
        known += [stage for stage in installed_stages() if stage.kind in kinds]
    for stage in known:
        if stage.name == name:
            return stage
    others = {"method": ["auto", "hybrid"], "objective": []}.get(option, ["none"])
    raise UsageError(f"unknown {option} {name!r}; choose from {', '.join(others + [stage.name for stage in known])}")
