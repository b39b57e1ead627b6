"""The command line: each module of `commands` is one command, which parses, calls and prints."""

import atexit
import gc
import importlib
import io
import os
import pkgutil
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from olive_verified import __version__
from olive_verified.cli import commands
from olive_verified.cli.output import Exit, note, say, with_flag_names
from olive_verified.errors import InputError, OliveWarning, UndecidedError


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"olive-verified {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Run OLIVE (Jiang et al. 2016) at the paper's sample sizes, and check its theory."""


def _application(arguments: Sequence[str] = ()) -> typer.Typer:
    """Setting a command up takes time, so the others are left out if `arguments` name one."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    names = [found.name for found in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in names if name in arguments[:1]] or names:
        command = importlib.import_module(f"{commands.__name__}.{name}").command
        only_listed = list(arguments) in (["-h"], ["--help"])
        app.command(name, help=command.__doc__)((lambda: None) if only_listed else command)
    return app


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, and `print` would take stdout for it.
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
        # A terminal without ε must not end the command.
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    # Gymnasium colours and labels its own.
    note("warning: " + re.sub(r"\x1b\[[0-9;]*m(WARN: )?", "", with_flag_names(str(message))))


def _spare_the_collector() -> None:
    """Searching freshly imported modules for garbage would take a fifth of a short command."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run one command and exit with its status."""
    if arguments is None:  # The process is ours, and not a caller's.
        _spare_the_collector()
    _prepare_streams()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", OliveWarning)
            warnings.showwarning = _show_warning
            app = _application(sys.argv[1:] if arguments is None else arguments)
            app(args=arguments, prog_name="olive-verified")
    except InputError as error:
        note(with_flag_names(f"error: {error}"))
        sys.exit(Exit.BAD_INPUT)
    except UndecidedError as error:
        note(with_flag_names(f"undecided: {error}"))
        sys.exit(Exit.UNDECIDED)
    except MemoryError:
        note("undecided: the machine ran out of memory. Use a smaller problem or class.")
        sys.exit(Exit.UNDECIDED)
    sys.exit(Exit.HOLDS)
