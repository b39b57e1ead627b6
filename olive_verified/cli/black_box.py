"""What `run` learns on: a problem, or with --black-box the environment itself."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from olive_verified.cli.output import flag_of, prints_to_stderr
from olive_verified.cli.problem_options import ProblemOptions
from olive_verified.errors import InputError, short_repr

if TYPE_CHECKING:
    from olive_verified.functions import Table
    from olive_verified.problem import Problem
    from olive_verified.sampling.black_box import BlackBox

BlackBoxFlag = Annotated[
    bool, typer.Option("--black-box", help="Play gym:ID through reset and step.")
]
RewardRange = Annotated[
    str | None, typer.Option(metavar="LOW,HIGH", help="Of a black box's reward in one step.")
]
Truncation = Annotated[
    str | None,
    typer.Option(metavar="error|terminate", help="If a black box truncates.  [default: error]"),
]


@contextmanager
def open_problem(
    given: ProblemOptions, *, black_box: bool, reward_range: str | None, truncation: str | None
) -> Iterator[tuple["Problem | BlackBox", "Table | None"]]:
    """What the options name, and the functions of a black box. The model only generates those."""
    options = {"reward_range": reward_range and reward_range.split(","), "truncation": truncation}
    options = {name: value for name, value in options.items() if value is not None}
    if not black_box:
        for name in options:
            raise InputError(flag_of(name), "it is for --black-box", "Leave it out.")
        yield given.load(), None
        return
    from olive_verified.formats import gym

    if not given.source.startswith("gym:"):
        raise InputError("--black-box", "it plays Gymnasium environments only", "Name gym:ID.")
    unused = {"--exact": given.exact, "--context": given.context, "--discount": given.discount}
    for flag, value in unused.items():
        if value:
            raise InputError(flag, "a black box has no use for it", "Leave it out.")
    if given.horizon is None:
        raise InputError("horizon", "the source has none", "Give one with --horizon.")
    with prints_to_stderr():
        environment = gym.make(given.source.removeprefix("gym:"), given.env_args)
    for name in ("reset", "step"):
        setattr(environment, name, _blamed(getattr(environment, name), given.source, name))
    try:
        with prints_to_stderr():
            played = _box_and_class(environment, given, options)
        yield played
    finally:
        with prints_to_stderr():
            environment.close()


def _blamed(method: Callable[..., Any], source: str, name: str) -> Callable[..., Any]:
    """A traceback's exit status would say that the run had failed, and not the environment."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except MemoryError:
            raise
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"its `{name}` raised {type(error).__name__} ({short_repr(error, 200)})"
            hint = f"Check its arguments, or see line {frame.lineno} of {frame.filename}."
            raise InputError(source, cause, hint) from error

    return call


def _box_and_class(
    environment: Any, given: ProblemOptions, options: dict[str, Any]
) -> tuple["BlackBox", "Table | None"]:
    """The model is this very environment's, since another could be built differently."""
    from olive_verified.formats.gym import has_table
    from olive_verified.formats.loading import load
    from olive_verified.problem import Problem
    from olive_verified.processes.rewards import in_units
    from olive_verified.sampling.black_box import BlackBox

    options = options | {"horizon": given.horizon}
    box = BlackBox(environment, **options)
    if box.observations is None:
        cause = "its observations are not Discrete, so the command has no class for it"
        raise InputError(given.source, cause, "In Python, run it as a BlackBox with callables.")
    if given.functions is None:
        return box, None
    if not has_table(environment):
        cause = f"{given.source} does not expose a model to generate them from"
        raise InputError("--functions", cause, "Use --class tabular instead.")
    try:
        model = load(environment, horizon=given.horizon)
    except InputError as error:
        raise error.within(given.source) from None
    source = model.source or model.process
    rewards = source.levels[0].reward
    low, high = float(rewards.min()), float(rewards.max())
    if box.reward_range is None and not model.units.offset:
        box = BlackBox(environment, reward_scale=model.units.scale, **options)
    elif box.reward_range is None or low < box.reward_range[0] or high > box.reward_range[1]:
        cause = f"its rewards lie between {low:g} and {high:g}"
        raise InputError(given.source, cause, f"Give --reward-range={low!r},{high!r}")
    else:
        model = Problem(in_units(source, box.units))
    return box, model.with_functions(given.functions, seed=given.seed).table
