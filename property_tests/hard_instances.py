"""Problem files on which a wrong answer is only just wrong, and is hard to tell from the right one.

In each, the best valid function is worth `BEST`, and any other policy 1.01ε less. A decoy overrates
such a policy by just enough to be chosen. A valid function that follows it is left if f* is lost.
"""

from fractions import Fraction

EPSILON = Fraction(1, 10)
JUST_WRONG = EPSILON * Fraction(101, 100)
BEST = Fraction(2, 3)
POOR = BEST - JUST_WRONG
OVERRATED = BEST + EPSILON / 10


def fragile(padding=1):
    """f*'s first residual is 1 with probability 2/3, and otherwise -2: as noisy as can be."""

    def function(high, low, spent=0):
        return [{"high": high, "low": low}, {"owed": [0, 0], "spent": [spent, 0], "end": [0, 0]}]

    leave, half, nothing = _coin(POOR, "end"), _coin(Fraction(1, 2)), _coin(0)
    first = {"high": [_coin(0, "owed"), leave], "low": [_coin(1, "spent"), leave]}
    second = {"owed": [half, half], "spent": [nothing, nothing], "end": [nothing, nothing]}
    followers = [function([0, v], [0, v]) for v in [OVERRATED, *[POOR] * padding]]
    start = {"high": BEST, "low": 1 - BEST}
    return _document(start, [first, second], [function([1, 0], [0, 0], 1), *followers])


def spread(horizon=4):
    """The decoy's error is 1.11ε/H at every level. The first action chooses a road for good."""
    worth = {"good": BEST, "poor": POOR}

    def pays(road, level):
        return _coin(worth[road], road if level + 1 < horizon else None, Fraction(1, horizon))

    def function(at_fork, poor):
        left = [Fraction(horizon - h, horizon) for h in range(1, horizon)]
        later = [{"good": [BEST * share] * 2, "poor": [poor * share] * 2} for share in left]
        return [{"fork": [at_fork, poor]}, *later]

    fork = {"fork": [pays(road, 0) for road in worth]}
    roads = [{road: [pays(road, h)] * 2 for road in worth} for h in range(1, horizon)]
    functions = [function(BEST, POOR), function(0, OVERRATED), function(0, POOR)]
    return _document({"fork": 1}, [fork, *roads], functions)


def high_variance(arms=4):
    """Every arm pays 0 or 1, and each poor one has a decoy. The weight K adds to the noise."""

    def function(arm, value):
        return [{"start": [value * (a == arm) for a in range(arms)]}]

    level = {"start": [_coin(BEST), *[_coin(POOR)] * (arms - 1)]}
    decoys = [function(arm, OVERRATED) for arm in range(1, arms)]
    return _document({"start": 1}, [level], [function(0, BEST), *decoys, function(1, POOR)])


def random_start():
    """f* predicts 1 or 0 by the first context, so even its predicted value is noisy."""
    level = {"lucky": [_coin(1), _coin(POOR)], "unlucky": [_coin(0), _coin(POOR)]}
    followers = [[{"lucky": [0, v], "unlucky": [0, v]}] for v in (OVERRATED, POOR)]
    best = [{"lucky": [1, 0], "unlucky": [0, 0]}]
    return _document({"lucky": BEST, "unlucky": 1 - BEST}, [level], [best, *followers])


def _coin(chance, following=None, prize=1):
    """The outcomes of an action that pays `prize` with this chance."""
    rest = {"next": following} if following else {}
    outcomes = [(chance, prize), (1 - chance, 0)]
    return [{"p": str(p), "r": str(reward), **rest} for p, reward in outcomes if p]


def _document(start, levels, functions):
    """`levels[h][state]` has each action's outcomes, and `functions[f][h][state]` its values."""
    actions = [str(action) for action, _ in enumerate(next(iter(levels[0].values())))]
    return {
        "format": "olive.problem/1",
        "actions": actions,
        "start": {state: str(p) for state, p in start.items()},
        "levels": [
            {x: {"step": dict(zip(actions, outcomes, strict=True))} for x, outcomes in one.items()}
            for one in levels
        ],
        "functions": [
            {"q": [{x: list(map(str, row)) for x, row in level.items()} for level in function]}
            for function in functions
        ],
    }
