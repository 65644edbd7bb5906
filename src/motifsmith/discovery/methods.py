"""The table of methods: which seeders, refiners and search a run chains."""

from typing import TypedDict

from motifsmith.core.errors import UsageError
from motifsmith.discovery.auto import auto, hybrid
from motifsmith.discovery.plan import Method


class MethodOptions(TypedDict, total=False):
    """The keywords of `discover` that choose its stages.

    Attributes:
        method: a row of `METHODS`.
    """

    method: str


METHODS: dict[str, Method] = {"auto": auto, "hybrid": hybrid}


def choose_method(options: MethodOptions) -> tuple[Method, dict[str, object]]:
    """The method, and its description for `results.json`."""
    name = options.get("method", "auto")
    if name not in METHODS:
        raise UsageError(f"unknown method {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name], {"method": name}
