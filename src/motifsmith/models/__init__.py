"""Ways to score a site. Each follows `motifsmith.core.model.Model`."""

from importlib import import_module
from importlib.util import find_spec

from motifsmith.core.errors import DataError
from motifsmith.core.model import Model


def model_class(kind: str) -> type[Model]:
    """The class of a stored model: kind `two_blocks` is `TwoBlocks` in `two_blocks.py`."""
    module = f"{__name__}.{kind}"
    if not kind.isidentifier() or find_spec(module) is None:
        raise DataError(f"unknown kind of model {kind!r}; a newer motifsmith may read it")
    return getattr(import_module(module), kind.title().replace("_", ""))
