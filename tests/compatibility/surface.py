"""What programs can rely on in the installed release: its public signatures, members and flags.

At a release, `python surface.py NAMES > vX/surface.json` records them, for the names in the file.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import sys
from pathlib import Path

import typer

from olive_verified.cli import _application

POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def resolve(name):
    module, _, member = name.rpartition(".")
    return getattr(importlib.import_module(module), member)


def signature(function):
    """The positional parameters in order, the keywords, and the required ones of both."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return {
        "positional": [p.name for p in named if p.kind in POSITIONAL],
        "keywords": [p.name for p in named if p.kind is p.KEYWORD_ONLY],
        "required": [p.name for p in named if p.default is p.empty],
    }


def members(kind):
    if issubclass(kind, enum.Enum):
        return [member.name for member in kind]
    fields = [f.name for f in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    ours = [base for base in kind.__mro__ if base.__module__.startswith("olive_verified")]
    names = {*fields, *(name for base in ours for name in vars(base))}
    return sorted(name for name in names if not name.startswith("_"))


def signatures(name):
    """Those of a public function, or of a class and its methods."""
    thing = resolve(name)
    if inspect.isfunction(thing):
        return {name: signature(thing)}
    if not inspect.isclass(thing) or issubclass(thing, enum.Enum):
        return {}
    found = {name: signature(thing)} if inspect.isfunction(thing.__init__) else {}
    for member in members(thing):
        if inspect.isroutine(method := getattr(thing, member, None)) and callable(method):
            found[f"{name}.{member}"] = signature(method)
    return found


def flags():
    commands = typer.main.get_command(_application()).commands
    spellings = {
        name: [flag for option in command.params for flag in option.opts + option.secondary_opts]
        for name, command in commands.items()
    }
    return {name: sorted(f for f in found if f[0] == "-") for name, found in spellings.items()}


def surface(names):
    return {
        "names": {name: callable(resolve(name)) for name in names},
        "signatures": {key: found for name in names for key, found in signatures(name).items()},
        "members": {
            name: members(resolve(name)) for name in names if inspect.isclass(resolve(name))
        },
        "flags": flags(),
    }


if __name__ == "__main__":
    sections = [
        f'"{title}": {{\n'
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in section.items())
        for title, section in surface(Path(sys.argv[1]).read_text("utf-8").split()).items()
    ]
    print("{" + "},\n".join(sections) + "}}")
