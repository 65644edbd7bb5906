"""Turn the user's choice of stages into a method: a function from a problem to a plan."""

import inspect
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeAlias, TypedDict

from motifsmith.core.errors import UsageError
from motifsmith.discovery import objectives
from motifsmith.discovery.auto import auto, hybrid
from motifsmith.discovery.plan import Method, Plan
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import UNAIDED, Stopping
from motifsmith.discovery.stage_settings import settings_of
from motifsmith.discovery.stages import PLURALS, Stage, find_stage
from motifsmith.discovery.starts import Start, given_starts, random_starts

# A name, or the user's own function.
Choice: TypeAlias = str | Callable[..., Any]

CHAINS: dict[str, Method] = {"auto": auto, "hybrid": hybrid}
STOPPING = Stage("search", "search", Stopping)  # the settings that every search has


class MethodOptions(TypedDict, total=False):
    """The keywords of `discover` that choose its stages. See docs/methods.md.

    Attributes:
        method: `auto`, `hybrid`, or a stage, which then runs with its usual partners.
        seeder, refiner, search: replace that part of the method; `none` leaves it out.
        objective: what ranks the motifs, and what a search maximises.
        options: the stages' own settings, by `name` or by `stage.name`.
        start: motifs, motif files, matrices or words to begin from.
    """

    method: str
    seeder: Choice | Sequence[Choice] | None
    refiner: Choice | Sequence[Choice] | None
    search: Choice | None
    objective: Choice | None
    options: Mapping[str, object] | None
    start: Start | Iterable[Start] | None


@dataclass(frozen=True)
class Recipe:
    """A method. Any kind that `stages` lacks comes from `chain`.

    Attributes:
        values: the settings given to each stage, by its name.
        reports: what stages said of their work; it fills as they run.
    """

    chain: Method | None
    stages: dict[str, list[Stage]]
    values: dict[str, dict[str, Any]]
    starts: list[Start]
    reports: list[dict[str, Any]] = field(default_factory=list)

    def __call__(self, problem: Problem) -> Plan:
        plan = self.chain(problem) if self.chain else Plan((), (), None)
        chosen = {kind: tuple(self._bind(stage, problem) for stage in group) for kind, group in self.stages.items()}
        seeders, refiners = chosen.get("seeder", plan.seeders), chosen.get("refiner", plan.refiners)
        if self.starts:
            seeders += (partial(given_starts, self.starts),)
        objective = chosen["objective"][0] if "objective" in chosen else plan.objective
        # EM would undo the work of another objective or site model, and do the work of a missing refiner.
        polish = bool(refiners) and objective is objectives.likelihood
        polish &= self.values.get("em", {}).get("model", "sites") == "sites"
        return replace(
            plan,
            seeders=seeders or (random_starts,),
            refiners=refiners,
            search=next(iter(chosen.get("search", [plan.search])), None),
            objective=objective,
            polish=polish,
            stopping=replace(plan.stopping if polish else UNAIDED, **self.values.get(STOPPING.name, {})),
        )

    def _bind(self, stage: Stage, problem: Problem) -> Callable[..., Any]:
        if stage.nucleic and not problem.alphabet.nucleic:
            raise UsageError(f"{stage.name} works on DNA and RNA only; proteins can use words, substrings or branching")
        function, keywords = stage.function, dict(self.values.get(stage.name, {}))
        if "report" in inspect.signature(function).parameters:
            keywords["report"] = partial(self._report, stage.name)
        return partial(function, **keywords) if keywords else function

    def _report(self, stage: str, line: str, figures: dict[str, Any]) -> None:
        logging.getLogger("motifsmith").info("%s: %s", stage, line)
        self.reports.append({"stage": stage, **figures})


def choose_method(options: MethodOptions) -> tuple[Method, dict[str, object]]:
    """The method, and its description for `results.json`."""
    name, starts = options.get("method", "auto"), listed(options.get("start"))
    asked = {kind: _stages(kind, options.get(kind)) for kind in PLURALS if listed(options.get(kind))}
    given = dict(options.get("options") or {})
    if name in CHAINS and not (asked or starts or given):
        return CHAINS[name], {"method": name}

    stages, presets = ({}, {}) if name in CHAINS else _with_partners(find_stage(name, "method"), asked)
    if starts and name not in [stage.name for stage in stages.get("seeder", [])]:
        stages["seeder"] = []
    stages |= asked
    if not starts and all(stages.get(kind) == [] for kind in ("seeder", "refiner", "search")):
        raise UsageError("with no seeder, refiner or search nothing would look for a motif; add one, or --start")

    tunable = [stage for group in stages.values() for stage in group] + [STOPPING] * (stages.get("search") != [])
    presets = {key: value for key, value in presets.items() if key.split(".")[0] in [stage.name for stage in tunable]}
    recipe = Recipe(CHAINS.get(name), stages, _assign(presets | given, tunable), starts)
    names = {kind: ",".join(stage.name for stage in group) or "none" for kind, group in stages.items()}
    values = {stage: {key: _stored(value) for key, value in own.items()} for stage, own in recipe.values.items()}
    begun = [getattr(start, "id", start if isinstance(start, str) else "matrix") for start in starts]
    return recipe, {"method": name, **names, "options": values, "start": begun, "reports": recipe.reports}


def listed(given: Any) -> list[Any]:
    single = isinstance(given, str) or not isinstance(given, Iterable) or getattr(given, "ndim", 0) == 2
    return [] if given is None else [given] if single else list(given)


def _stored(value: object) -> object:
    return value if isinstance(value, str | int | float) else repr(value)


def _stages(kind: str, given: object) -> list[Stage]:
    parts = [part for choice in listed(given) for part in (choice.split(",") if isinstance(choice, str) else [choice])]
    if len(parts) > 1 and (kind in ("search", "objective") or "none" in parts):
        raise UsageError(f"--{kind} takes {'none alone' if 'none' in parts else 'one name'}, not {len(parts)} names")
    if parts == ["none"] and kind != "objective":
        return []
    return [
        Stage(kind, getattr(part, "__name__", type(part).__name__), part) if callable(part) else find_stage(part, kind)
        for part in parts
    ]


def _with_partners(stage: Stage, asked: dict[str, list[Stage]]) -> tuple[dict[str, list[Stage]], dict[str, object]]:
    """The stages of `--method NAME` by kind, and the settings that it gives its partners."""
    if stage not in asked.get(stage.kind, [stage]):
        raise UsageError(f"--method {stage.name} is itself the {stage.kind}; leave out --method or --{stage.kind}")
    usual = {"objective": "likelihood"} | stage.partners
    partners = {kind: _stages(kind, usual.get(kind)) for kind in PLURALS}
    return partners | {stage.kind: [stage]}, stage.partners.get("options", {})


def _assign(given: dict[str, object], stages: list[Stage]) -> dict[str, dict[str, Any]]:
    """Give each value to every stage that has a setting of its name, or for `stage.name` to that stage."""
    known = [(stage.name, setting) for stage in stages for setting in settings_of(stage.function).values()]
    values: dict[str, dict[str, Any]] = {}
    for key, value in given.items():
        takers = [(stage, setting) for stage, setting in known if key in (setting.name, f"{stage}.{setting.name}")]
        if not takers:
            offered = ", ".join(f"{stage}.{setting.name}" for stage, setting in known) or "none"
            raise UsageError(f"no stage named in this run has the setting {key!r}; the settings are: {offered}")
        for stage, setting in takers:
            values.setdefault(stage, {})[setting.name] = setting.parse(value)
    return values
