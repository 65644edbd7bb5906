"""A stage's own settings are the keyword-only parameters of its function that have a default."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias, get_args, get_origin

from motifsmith.core.errors import UsageError

# A stage with a keyword `report` is given one of these. It takes a line for the log, and figures for results.json.
Report: TypeAlias = Callable[[str, dict[str, Any]], None]


def no_report(line: str, figures: dict[str, Any]) -> None:
    """The default listener."""


@dataclass(frozen=True)
class About:
    """What a setting means and its range, to go in `Annotated`."""

    meaning: str = ""
    least: float = -math.inf
    most: float = math.inf


@dataclass(frozen=True)
class Setting:
    name: str
    default: Any
    kind: type
    choices: tuple[Any, ...]
    about: About

    @property
    def allowed(self) -> str:
        if self.choices:
            return ", ".join(map(str, self.choices))
        noun = {int: "a whole number", float: "a number", bool: "yes or no"}.get(self.kind, "text")
        least, most = self.about.least, self.about.most
        return noun + f" from {least:g}" * math.isfinite(least) + f" to {most:g}" * math.isfinite(most)

    def parse(self, given: object) -> Any:
        """The value of some text from the command line, or of a Python object."""
        try:
            value = given
            if self.kind is bool:
                value = {"yes": True, "true": True, "no": False, "false": False}[str(given).lower()]
            elif self.kind in (int, float):
                value = self.kind(str(given))
                if not (math.isfinite(value) and self.about.least <= value <= self.about.most):
                    raise ValueError
            return self.choices[self.choices.index(value)] if self.choices else value
        except (ValueError, KeyError, OverflowError):
            raise UsageError(f"cannot use --option {self.name}={given}; give {self.allowed}") from None


def settings_of(function: Callable[..., Any]) -> dict[str, Setting]:
    """
    >>> def rule(problem, elite, rng, *, size: Annotated[int, About("members", 2, 99)] = 10): ...
    >>> settings_of(rule)["size"].allowed
    'a whole number from 2 to 99'
    """
    settings = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY and parameter.default is not parameter.empty and name != "report":
            hint, *notes = get_args(parameter.annotation) if get_origin(parameter.annotation) is Annotated else [None]
            hint = hint or parameter.annotation
            kind = next((kind for kind in (int, float) if kind in get_args(hint)), type(parameter.default))
            about = next((note for note in notes if isinstance(note, About)), About())
            choices = get_args(hint) if get_origin(hint) is Literal else ()
            settings[name] = Setting(name, parameter.default, float if hint is float else kind, choices, about)
    return settings
