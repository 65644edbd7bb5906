"""The `motifsmith` command: finds the subcommand, and turns errors into one line and an exit status."""

import gc
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import click

from motifsmith import __version__
from motifsmith.core.errors import MotifsmithError, UsageError

# Each other module here has a `command`, which imports the API only when it runs.
COMMANDS = sorted(
    name
    for _, name, _ in pkgutil.iter_modules([str(Path(__file__).parent)])
    if name not in ("main", "common") and not name.endswith("_options")
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"motifsmith.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # the reader has all it wants; click would exit with 1
            return 0


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="motifsmith")
def motifsmith() -> None:
    """Find motifs in DNA, RNA and protein sequences."""


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(f"motifsmith: {record.getMessage()}", err=True)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    logger, handler = logging.getLogger("motifsmith"), _StandardError()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        return motifsmith.main(arguments, prog_name="motifsmith", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except (MotifsmithError, OSError) as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        return _fail("out of memory", 1)
    except (click.Abort, KeyboardInterrupt):
        return _fail("interrupted", 130)
    finally:
        logger.removeHandler(handler)


def _fail(message: str, status: int) -> int:
    click.echo(f"motifsmith: error: {' '.join(message.splitlines())}", err=True)
    return status


def run() -> None:
    """The entry point. Each shortcut here saves tens of milliseconds of a run that takes under a second."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(500_000)
    status = main()
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        pass
    except OSError as error:
        status = _fail(f"cannot write to standard output: {error.strerror}", 1)
    os._exit(status)
