"""Ways to score a site. Each follows `motifsmith.core.model.Model`."""

from importlib import import_module

from motifsmith.core.errors import DataError
from motifsmith.core.model import Model

# A stored model's `kind` is the name of its module here.
_CLASSES = {
    "matrix": "Matrix",
}


def model_class(kind: str) -> type[Model]:
    if kind not in _CLASSES:
        raise DataError(f"unknown kind of model {kind!r}; a newer motifsmith may read it")
    return getattr(import_module(f"motifsmith.models.{kind}"), _CLASSES[kind])
