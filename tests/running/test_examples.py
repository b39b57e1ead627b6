"""The examples of an algorithm and of a class, which need only public names."""

import ast
import re
import runpy

import gymnasium as gym
import pytest

import olive_verified as ov


@pytest.mark.parametrize("name", ["ucbvi.py", "block_mdp.py"])
def test_only_public_names_are_used(root, name):
    text = (root / "examples" / name).read_text("utf-8")
    used = {f"olive_verified.{found}" for found in re.findall(r"\bov\.(\w+)", text)}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("olive_verified"):
            used |= {f"{node.module}.{alias.name}" for alias in node.names}
    public = (root / "tests" / "project" / "public_names.txt").read_text("utf-8").split()
    assert "olive_verified.run" in used
    assert used <= set(public)


def test_olive_opens_the_block_mdp(root, capsys):
    runpy.run_path(root / "examples" / "block_mdp.py", run_name="__main__")
    assert "decoder 5.\nIts policy opens the lock with probability 1.\n" in capsys.readouterr().out


@pytest.mark.slow
def test_ucbvi_is_swept_beside_olive(root, capsys):
    runpy.run_path(root / "examples" / "ucbvi.py", run_name="__main__")
    pattern = r"UCBVI's policy is worth 0.5 of 0.5.\nolive: a median of \d.*\nucbvi: a median of \d"
    assert re.match(pattern, capsys.readouterr().out)


@pytest.mark.parametrize("black_box", [False, True])
def test_ucbvi_finds_the_only_way_across_a_small_lake(root, black_box):
    ucbvi = runpy.run_path(root / "examples" / "ucbvi.py")["UCBVI"](batch=5, bonus=0.1)
    lake = {"desc": ["SF", "HG"], "is_slippery": False}
    problem = ov.load("gym:FrozenLake-v1", horizon=2, env_args=lake)
    if black_box:
        problem = ov.BlackBox(gym.make("FrozenLake-v1", **lake), horizon=2)
    result = ov.run(problem, algorithm=ucbvi, max_rounds=30)
    assert (result.policy.act(0, [0]), result.policy.act(1, [1])) == (2, 1)  # Right, then down.
    assert result.episodes == 150
