"""What `run` learns on: a problem, or with --black-box the environment itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from olive_verified.cli.output import prints_to_stderr
from olive_verified.cli.problem_options import ProblemOptions
from olive_verified.errors import InputError

if TYPE_CHECKING:
    from olive_verified.functions import Table
    from olive_verified.problem import Problem
    from olive_verified.sampling.black_box import BlackBox


@contextmanager
def open_problem(
    given: ProblemOptions, *, black_box: bool
) -> Iterator[tuple["Problem | BlackBox", "Table | None"]]:
    """What the options name, and the functions of a black box. The model only generates those."""
    if not black_box:
        yield given.load(), None
        return
    from olive_verified.formats import gym
    from olive_verified.sampling.black_box import BlackBox

    if not given.source.startswith("gym:"):
        raise InputError("--black-box", "it plays Gymnasium environments only", "Name gym:ID.")
    unused = {"--exact": given.exact, "--context": given.context, "--discount": given.discount}
    for flag, value in unused.items():
        if value:
            raise InputError(flag, "a black box has no use for it", "Leave it out.")
    if (horizon := given.horizon) is None:
        raise InputError("horizon", "the source has none", "Give one with --horizon.")
    model = None if given.functions is None else given.load()
    if model is not None and model.units.offset:
        raise InputError(
            given.source,
            "its rewards can be negative, and a black box does not shift them",
            "Leave out --black-box, or wrap the environment in Python.",
        )
    with prints_to_stderr():
        environment = gym.make(given.source.removeprefix("gym:"), given.env_args)
    try:
        scale = 1 if model is None else model.units.scale
        box = BlackBox(environment, horizon=horizon, reward_scale=scale)
        yield box, None if model is None else model.table
    finally:
        with prints_to_stderr():
            environment.close()
