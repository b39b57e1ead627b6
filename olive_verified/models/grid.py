"""Figure 1d: a small grid world, seen through noisy images."""

from collections.abc import Sequence

import numpy as np

from olive_verified.arrays import Mask
from olive_verified.functions.optimal import optimal_q
from olive_verified.functions.table import Table
from olive_verified.models.building import Dice, check_room, level_of, ratios, size
from olive_verified.models.model import Model, through_states
from olive_verified.models.registry import ZooEntry
from olive_verified.problem import Problem
from olive_verified.processes.level import Views
from olive_verified.processes.process import Process

_MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_NUMBERED_PIXELS = 40
"""Images are drawn without replacement by numbering the noise on so many pixels."""


def grid_world(
    *,
    side: int = 3,
    images: int | None = None,
    horizon: int | None = None,
    functions: int = 24,
    seed: int = 0,
    exact: bool = False,
) -> Model:
    """A walk from one corner of a square to the opposite one, which pays 1. M = side², ζ = 2√M.

    A move fails one time in four, and H is 2·side unless it is given. A context is an image: the
    agent's cell is "#", and each other one is "." or a speck, ":". Each cell has `images` of them,
    or all 2^(side² - 1) if those are fewer. The default is 256, but 4 in exact arithmetic.

    A function is Q* for some goal, after some decoder of images. One has the true goal and
    decoder; some decoders are misled by a speck.
    """
    if images is None:
        images = 4 if exact else 256
    side, images = size(side, "side", least=2), size(images, "images")
    horizon = size(2 * side if horizon is None else horizon, "horizon")
    functions, cells = size(functions, "functions"), side**2
    images = min(images, 2 ** min(cells - 1, _NUMBERED_PIXELS))
    # A batch lists the pairs of an image and the next. In rationals, each function's work counts.
    pairs = cells * images**2 * (functions if exact else 1)
    check_room(
        dynamics=max(pairs, cells * images * cells),
        repeats=horizon,
        functions=functions * horizon * cells * images * len(_MOVES),
        exact=exact,
    )
    rng = Dice(seed, exact=exact).rng
    cell = np.repeat(np.arange(cells), images)
    specks = np.vstack([_specks(agent, cells, images, rng) for agent in range(cells)])
    pixels = np.where(specks, ":", ".")
    pixels[np.arange(len(cell)), cell] = "#"
    names = ["/".join(rows) for rows in pixels.view(f"U{side}")]
    views = Views(cell, np.arange(len(cell)), ratios(np.ones(len(cell)), images, exact=exact), cell)
    process = _walk(side, cells - 1, horizon, exact, views, names)

    # Before the shuffle: the truth, each other goal, and then goals with a misled decoder.
    goals = rng.integers(1, cells, size=functions)
    clear = min(functions, cells - 1)
    goals[:clear] = np.arange(cells - 1, 0, -1)[:clear]
    pixel, believed = rng.integers(cells, size=(2, functions))
    misled = specks[:, pixel].T & (np.arange(functions) >= clear)[:, None]
    decoded = np.where(misled, believed[:, None], cell)
    order = rng.permutation(functions)
    distinct, plan = np.unique(goals[order], return_inverse=True)
    plans = np.array([optimal_q(_walk(side, goal, horizon, exact)) for goal in distinct])
    q = [plans[plan[:, None], h, decoded[order]] for h in range(horizon)]
    return through_states(Problem(process, Table(q)))


def _specks(agent: int, cells: int, images: int, rng: np.random.Generator) -> Mask:
    """`images` different patterns of noise, none of it on the agent's cell."""
    specks = rng.integers(2, size=(images, cells - 1), dtype=bool)
    bits = min(cells - 1, _NUMBERED_PIXELS)
    patterns = rng.choice(2**bits, images, replace=False)
    specks[:, :bits] = (patterns[:, None] >> np.arange(bits)) & 1
    return np.insert(specks, agent, False, axis=1)


def _walk(
    side: int,
    goal: int,
    horizon: int,
    exact: bool,
    views: Views | None = None,
    contexts: Sequence[str] | None = None,
) -> Process:
    """The grid in which arriving at `goal` pays 1, and nothing happens afterwards."""
    cell = np.arange(side**2)
    position = np.stack(np.divmod(cell, side), axis=-1)
    moved = (position[:, None] + list(_MOVES.values())).clip(0, side - 1) @ [side, 1]
    moved[goal] = goal
    following = np.dstack(np.broadcast_arrays(moved, cell[:, None]))
    level = level_of(
        [f"{row},{column}" for row, column in position],
        probability=ratios([3, 1], 4, exact=exact),
        reward=ratios((following == goal) & (cell != goal)[:, None, None], exact=exact),
        next_state=following,
        next_states=len(cell),
        views=views,
        contexts=contexts,
    )
    return Process(tuple(_MOVES), ratios(cell == 0, exact=exact), (level,) * horizon)


ENTRY = ZooEntry(
    name="grid-world",
    summary="A small grid seen through thousands of noisy images",
    source="Figure 1d",
    rank="side²",
    constructor=grid_world,
)
