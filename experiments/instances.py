"""The problems of the experiments, as blocks of a grid."""

import json
from pathlib import Path

import olive_verified as ov
from property_tests.hard_instances import JUST_WRONG, fragile


def hard_instances(folder: Path) -> dict[str, dict]:
    """Problems on which each function that is not optimal is a wrong answer, but only just."""
    path = folder / "fragile.json"
    path.write_text(json.dumps(fragile()))
    # On two levels, the one bandit that can still pay is met half of the time.
    bandit = {"states": 4, "actions": 4, "gap": 2 * JUST_WRONG, "best": [[[3], [0]]]}
    return {
        "fragile": {"problem": path},
        "tree": {"problem": "zoo:tree", "horizon": 2, "env_args": {"gap": JUST_WRONG, "best": 3}},
        "lower-bound": {
            "problem": "zoo:lower-bound",
            "horizon": 2,
            "functions": 8,
            "env_args": bandit,
        },
    }


def padded_lock(folder: Path, *, H: int, M: int, K: int, N: int, contexts: int) -> dict:
    """The zoo's lock, with copies of an action, of its functions and of each state's context.

    The zoo ties K and N to M and H. The copies let each size vary alone.
    """
    path = folder / f"lock-{H}-{M}-{K}-{N}-{contexts}.json"
    ov.save(ov.load("zoo:combination-lock", horizon=H, env_args={"states": M}), path)
    lock = json.loads(path.read_text())
    copies, originals = range(max(1, contexts // M)), [min(a, M - 1) for a in range(K)]
    lock["actions"] = [str(action) for action in range(K)]
    for level in lock["levels"]:
        for name, state in level.items():
            state["step"] = {str(a): state["step"][str(old)] for a, old in enumerate(originals)}
            state["emit"] = {f"{name}/{copy}": f"1/{len(copies)}" for copy in copies}
    tables = [
        [
            {f"{x}/{c}": [row[old] for old in originals] for x, row in q.items() for c in copies}
            for q in function["q"]
        ]
        for function in lock["functions"]
    ]
    lock["functions"] = [{"q": tables[f % len(tables)]} for f in range(N)]
    path.write_text(json.dumps(lock))
    return {"problem": path}


def random_pomdp(folder: Path, *, H: int, M: int, K: int, N: int, contexts: int) -> dict:
    """The zoo's reactive POMDP, with M hidden states that each have an observation of their own."""
    arguments = {"states": M, "actions": K, "observations": contexts}
    return {"problem": "zoo:reactive-pomdp", "horizon": H, "functions": N, "env_args": arguments}
