"""Errors that a user can act on. The command line prints them as one line."""


class MotifsmithError(Exception):
    """Base of the errors that motifsmith raises on purpose."""


class DataError(MotifsmithError, ValueError):
    """An input cannot be used. Exit status 1."""


class UsageError(MotifsmithError, ValueError):
    """An option, or a combination of them, is impossible. Exit status 2."""
