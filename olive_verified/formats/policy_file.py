"""The policy file, format `olive.policy/1`."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from olive_verified.errors import InputError, short_repr, suggestion
from olive_verified.files import MAX_TEXT_BYTES, read_text
from olive_verified.formats.document import Node, check_format, distinct_names, parse
from olive_verified.functions.interface import Tabulated
from olive_verified.numbers import parse_integer
from olive_verified.policy import Policy

FORMAT = "olive.policy/1"
MAX_CONTEXTS = 2_000_000
"""Over all levels."""


def check_policy_file(path: str, contexts: Sequence[int] | None) -> None:
    """Refuse before a run what could not be stored after it. `contexts` counts each level's."""
    _check_listed(contexts)
    if Path(path).is_dir() or not os.access(Path(path).absolute().parent, os.W_OK):
        raise InputError(path, "it is no file in a folder that can be written", "Choose another.")
    if Path(path).is_file() and (text := read_text(path)) and FORMAT not in text:
        raise InputError(path, "it exists, and holds no policy", "Name another file.")


def _check_listed(contexts: Sequence[int] | None) -> None:
    if contexts is None or sum(contexts) > MAX_CONTEXTS:
        raise InputError(
            "the policy",
            f"a file lists its contexts, at most {MAX_CONTEXTS:,}, and these cannot be listed",
            "Keep the result's `function`, which names a member of your class, with that class.",
        )


def policy_text(policy: Policy) -> str:
    """The text of `policy`'s file, with a line for each level."""
    _check_listed(None if policy.contexts is None else [*map(len, policy.contexts)])
    parse_integer(len(policy.actions), "the number of actions", most=MAX_CONTEXTS)
    levels = []
    for h, names in enumerate(policy.contexts or ()):
        taken = policy.act(h, policy.first_context + np.arange(len(names))).tolist()
        level = {"contexts": [*map(str, names)], "actions": [str(policy.actions[a]) for a in taken]}
        levels.append(json.dumps(level))
    head = {
        "format": FORMAT,
        "function": policy.label,
        "actions": [*map(str, policy.actions)],
        "first_context": policy.first_context,
    }
    text = json.dumps(head)[:-1] + ', "levels": [\n  ' + ",\n  ".join(levels) + "\n]}\n"
    parse_integer(len(text), "the bytes of the policy's file", most=MAX_TEXT_BYTES)
    return text


def load_policy(path: str | os.PathLike[str]) -> Policy:
    """The policy that `save` or `run --policy` wrote."""
    text = read_text(path)
    try:
        return _policy(Node(parse(text)), Path(path).name)
    except InputError as error:
        raise error.within(os.fspath(path)) from None


def _policy(root: Node, name: str) -> Policy:
    check_format(root, FORMAT)
    keys = root.keyed("key", ("format", "actions", "levels"), ("function", "first_context"))
    actions = {name: a for a, name in enumerate(distinct_names(keys["actions"].items(), "action"))}
    contexts, table = [], []
    for node in keys["levels"].items():
        level = node.keyed("key", ("contexts", "actions"))
        contexts.append(distinct_names(level["contexts"].items(), "context"))
        taken = level["actions"].items()
        if len(taken) != len(contexts[-1]):
            hint = f"Give one for each of the {len(contexts[-1])} contexts."
            raise level["actions"].error(f"there are {len(taken)}", hint)
        for one in taken:
            if one.name() not in actions:
                hint = suggestion(one.name(), actions)
                raise one.error(f"unknown action {short_repr(one.name())}", hint)
        table.append(np.array([actions[one.name()] for one in taken], dtype=np.intp))
    if not table:
        raise keys["levels"].error("there are none", "Give at least one.")
    first = keys.get("first_context", Node(0))
    label = keys["function"].plain() if "function" in keys else name
    return Policy(
        Tabulated(label if isinstance(label, int) else str(label), table, values=()),
        horizon=len(table),
        actions=list(actions),
        contexts=contexts,
        first_context=parse_integer(first.value, first.place, least=-(2**62), most=2**62),
    )
