"""What `certify` evaluates: its exponents, its bounds on rounds and episodes, and its slacks."""

import textwrap
from dataclasses import replace
from typing import get_args

from olive_verified.schedules.formulas import Formulas
from olive_verified.schedules.guarantee import Argument, Bound
from olive_verified.schedules.paper import PAPER
from olive_verified.schedules.schedule import Schedule

from ...coq_text import COQ, constants_file, letters

LETTERS = "H K M N epsilon delta zeta phi tau n_est n_eval n a s gamma cuts"


def text():
    H, K, M, N, epsilon, delta, zeta, phi, tau, *free, T = letters(f"{LETTERS} T")
    n_est, n_eval, n, a, s, gamma, cuts = free
    shape = {"horizon": H, "actions": K, "rank": M, "functions": N, "zeta": zeta}
    sizes = Formulas(algebra=COQ, constants=PAPER, epsilon=epsilon, delta=delta, **shape)
    plan = {"phi": phi, "stop_threshold": tau, "n_est": n_est, "n_eval": n_eval, "n": n}
    argument = Argument(sizes=sizes, bound="volume", a=a, s=s, gamma=gamma, cuts=cuts, **plan)
    # Todd's ratio has another formula at M = 1.
    at_rank_1 = replace(argument, sizes=replace(sizes, rank=1))

    numbers = {f"{kind.replace('-', '_')}_exponent": x for kind, x in argument.exponents.items()}
    numbers["max_episodes"] = Schedule(name="", learning_rounds=T, **plan).max_episodes
    return "\n".join(
        [
            constants_file(numbers),
            "Local Open Scope list_scope.\n",
            f"Inductive bound := {' | '.join(map(_constructor, get_args(Bound)))}.\n",
            _by_bound("learning_rounds (why : bound) (H N cuts : R) : R", _rounds, argument),
            _by_bound(f"slacks (why : bound)\n  ({LETTERS} : R) : list R", _slacks, argument),
            _by_bound(
                f"slacks_at_rank_1 (why : bound)\n  ({LETTERS} : R) : list R", _slacks, at_rank_1
            ),
        ]
    )


def _constructor(bound):
    return f"By{bound.title()}"


def _by_bound(signature, body, argument):
    cases = "".join(
        f"  | {_constructor(bound)} =>\n{body(replace(argument, bound=bound))}\n"
        for bound in get_args(Bound)
    )
    return f"Definition {signature} :=\n  match why with\n{cases}  end.\n"


def _rounds(argument):
    return f"    {COQ.number(argument.rounds).text}"


def _slacks(argument):
    items = [f"(* {name} *) ({slack.text}) ::" for name, slack in argument.slacks.items()]
    wrapper = textwrap.TextWrapper(99, "    ", "      ", break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, [*items, "nil"]))
