"""`methods`: the stages that `discover` can chain."""

import inspect
from dataclasses import dataclass

from motifsmith.discovery.methods import STOPPING
from motifsmith.discovery.stage_settings import Setting, settings_of
from motifsmith.discovery.stages import PLURALS, STAGES, Stage, installed_stages


@dataclass(frozen=True)
class StageDescription:
    """`command` holds the options that `--method NAME` stands for; an objective has none."""

    kind: str
    name: str
    after: str
    essence: str
    command: str
    settings: list[Setting]


def methods() -> list[StageDescription]:
    """Every seeder, refiner, search and objective, those of other installed packages included.

    >>> [stage.name for stage in methods() if stage.kind == "objective"]
    ['likelihood', 'enrichment', 'central', 'consensus']
    """
    stages = sorted([*STAGES, *installed_stages()], key=lambda stage: list(PLURALS).index(stage.kind))
    return [_describe(stage) for stage in stages]


def _describe(stage: Stage) -> StageDescription:
    function, parts = stage.function, stage.partners | {stage.kind: stage.name}
    text = function.__doc__ or inspect.getmodule(function).__doc__ or ""
    words = [f"--{kind} {parts.get(kind, 'likelihood' if kind == 'objective' else 'none')}" for kind in PLURALS]
    words += [f"--option {key}={value}" for key, value in stage.partners.get("options", {}).items()]
    settings = settings_of(function) | (settings_of(STOPPING.function) if stage.kind == "search" else {})
    command = "" if stage.kind == "objective" else " ".join(words)
    return StageDescription(stage.kind, stage.name, stage.after, text.split("\n")[0], command, list(settings.values()))
