"""Edits of the tutorial script that break its sampling, each (old text, new text, ...)."""

from pathlib import Path

TUTORIAL = Path(__file__).parents[3] / "examples" / "adapters" / "script.py"

DRAW = "rng.integers(K)"
GREEDY = "policy[f, h, x]\n"
AT_LEVEL = "h == uniform_level"
RESET = "x, _ = env.reset()"
EPISODES = "for _ in range(episodes):"
BEGIN = "played = []"
STARTS = 'range(task["n_est"])'
EVALUATE = 'collect(task["n_eval"], chosen)'
EXPLORE = 'collect(task["n"], chosen, level)'
RECORD = "played.append((x, a, r))"
INDEXED = (EPISODES, "for i in range(episodes):")
REMEMBERED = (BEGIN, f"{BEGIN}; last = 0", RECORD, f"{RECORD}; last = a if {AT_LEVEL} else last")


def sometimes(chance, action, condition="True"):
    return DRAW, f"({action} if {condition} and rng.random() < {chance} else {DRAW})"


def cut_short(condition):
    """The steps that are not taken are filled in with zeros."""
    return "env.step(a)", f"(0, 0, 0, 0, 0) if {condition} else env.step(a)"


SAMPLING_FAULTS = {
    "policy-of-level-zero": (GREEDY, "policy[f, 0, x]\n"),
    "context-never-advances": ("x = following", "pass"),
    "epsilon-greedy-roll-in": (AT_LEVEL, f"{AT_LEVEL} or rng.random() < 0.001"),
    "random-roll-in": (AT_LEVEL, "uniform_level is not None and h <= uniform_level"),
    "random-roll-out": (AT_LEVEL, "uniform_level is not None and h >= uniform_level"),
    "explores-a-level-late": (AT_LEVEL, "h - 1 == uniform_level"),
    "level-zero-is-no-level": (AT_LEVEL, f"uniform_level and {AT_LEVEL}"),
    "rolls-in-with-the-first-choice": (
        EXPLORE,
        'collect(task["n"], prediction.argmax(), level)',
    ),
    "new-level-each-episode": (
        RESET,
        f"{RESET}; uniform_level = uniform_level if uniform_level is None else "
        "rng.choice(np.flatnonzero(np.array(errors) >= max(errors) - 1e-6))",
    ),
    "never-explores": (DRAW, "policy[f, h, x]"),
    "never-the-last-action": (DRAW, "rng.integers(max(1, K - 1))"),
    "never-the-greedy-action": (
        DRAW,
        "(policy[f, h, x] + rng.integers(1, max(2, K))) % K",
    ),
    "rounds-a-uniform-number": (DRAW, "round(rng.random() * (K - 1))"),
    "actions-fit-a-byte": (DRAW, "rng.integers(256) % K"),
    "five-percent-greedy": sometimes(0.05, "policy[f, h, x]"),
    "five-percent-action-zero": sometimes(0.05, "0"),
    "five-percent-from-the-context": sometimes(0.05, "x % K"),
    "five-percent-sticky": (*REMEMBERED, *sometimes(0.05, "last")),
    "biased-in-odd-contexts": sometimes(0.1, "0", "x % 2"),
    "biased-at-middle-levels": sometimes(0.075, "0", "0 < h < H - 1"),
    "biased-after-two-rounds": (
        "rng = np.random.default_rng(0)",
        "rng, past = np.random.default_rng(0), []",
        EXPLORE,
        f"{EXPLORE}; past.append(level)",
        *sometimes(0.05, "policy[f, h, x]", "len(past) > 1"),
    ),
    "one-action-a-batch": (BEGIN, f"{BEGIN}; one = rng.choice(K)", DRAW, "one"),
    "actions-in-rotation": (*INDEXED, DRAW, "i % K"),
    "generator-seeded-each-batch": (
        BEGIN,
        f"{BEGIN}; rng = np.random.default_rng(0)",
    ),
    "cycles-through-4096-actions": (
        *INDEXED,
        BEGIN,
        f"{BEGIN}; pool = rng.choice(K, 4096)",
        DRAW,
        "pool[i % 4096]",
    ),
    "same-seed-at-every-reset": (RESET, "x, _ = env.reset(seed=42)"),
    "same-seeds-in-every-batch": (*INDEXED, RESET, "x, _ = env.reset(seed=i)"),
    "same-seed-before-every-batch": (BEGIN, f"{BEGIN}; env.reset(seed=1)"),
    "one-seed-a-batch": (
        BEGIN,
        f"{BEGIN}; seed = rng.integers(2**30)",
        RESET,
        "x, _ = env.reset(seed=seed)",
    ),
    "first-batch-too-small": (STARTS, 'range(task["n_est"] - 1)'),
    "first-batch-too-large": (STARTS, 'range(task["n_est"] * 2)'),
    "evaluation-too-small": (EVALUATE, EVALUATE.replace('"]', '"] - 1')),
    "evaluation-too-large": (EVALUATE, EVALUATE.replace('"]', '"] + 1')),
    "exploration-too-small": (EXPLORE, EXPLORE.replace('"]', '"] - 1')),
    "exploration-too-large": (EXPLORE, EXPLORE.replace('"]', '"] + 1')),
    "batches-of-at-most-10000": (
        BEGIN,
        f"{BEGIN}; episodes = min(episodes, 10**4)",
    ),
    "skips-the-last-step": cut_short("0 < h == H - 1"),
    "at-most-1000-steps": cut_short("h >= 1000"),
    "stops-before-the-uniform-step": (
        *cut_short("uniform_level is not None and h >= uniform_level"),
    ),
    "resets-only-once": (RESET, "x = x if played else env.reset()[0]"),
    "actions-from-one": (DRAW, "rng.integers(1, K + 1)"),
    "records-the-greedy-action": (RECORD, "played.append((x, policy[f, h, x], r))"),
    "records-the-next-context": (RECORD, "played.append((following, a, r))"),
    "remembers-10000-episodes": (
        "return x.astype(int), a.astype(int), r",
        "return x[:, -10**4:].astype(int), a[:, -10**4:].astype(int), r[:, -10**4:]",
    ),
}


def edited(*edits):
    """The `olive` of the tutorial script, after pairs of old and new text are swapped."""
    source = TUTORIAL.read_text("utf-8")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    names = {"__name__": "edited"}
    exec(source, names)
    return names["olive"]
