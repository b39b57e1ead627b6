"""Edits of the tutorial adapter, which shares no code with the known implementations.

Each edit is (old text, new text, ...).
A fault must fail its case in caught_by.json, and a variant must fail none.
"""

import math
import random
import struct
from fractions import Fraction

import numpy as np
import pytest

from olive_verified.conformance.adapters import InProcess

VALUE = 'max(q[f][h][episode["x"][h]]) if h < H else 0'
RESIDUAL = 'value(f, h, episode) - episode["r"][h] - value(f, h + 1, episode)'
GREEDY = 'q[f][h][episode["x"][h]][episode["a"][h]] == value(f, h, episode)'
WEIGHTED = "K * residual(f, h, episode) if greedy else 0"
MEAN = 'sum(e["count"] * term(f, h, e) for e in batch) / sum(e["count"] for e in batch)'
FIRST = 'collect(task["n_est"], None, None)'
PREDICT = "mean(value, f, 0, batch)"
EVERYONE = "survivors = list(range(len(q)))"
CHOOSE = "max(survivors, key=lambda f: prediction[f])"
ERROR = "mean(residual, chosen, h, batch)"
STOP = "sum(errors) <= 5 * epsilon / 8"
LEVEL = "errors.index(max(errors))"
EXPLORE = 'batch = collect(task["n"], chosen, level)'
ESTIMATE = "mean(weighted_residual, f, level, batch)"
KEEP = 'abs(estimate[f]) <= task["phi"] + theta'
QUALIFYING = "[h for h in range(H) if errors[h] >= min(max(errors), 5 * epsilon / 8 / H)]"
NEXT_LINE = "\n        "
COUNT_ROUNDS = (EVERYONE, f"{EVERYONE}; past = []", EXPLORE, f"{EXPLORE}; past.append(batch)")


def in_estimate(old, new):
    """Change the residual on line 13 alone."""
    return WEIGHTED, f"K * ({RESIDUAL.replace(old, new)}) if greedy else 0"


def batch_of(step, new):
    """Change the batch of one step alone."""
    return step, step.replace("batch", new)


def merging(key):
    """Keep one function of those that agree on `key`."""
    return EVERYONE, f"survivors = list({{str({key}): f for f in range(len(q))}}.values())"


def sharing(key):
    """Work out line 13 once for the functions that agree on `key`."""
    shared = f"known.setdefault(str({key}), {ESTIMATE})"
    return EXPLORE, f"{EXPLORE}; known = {{}}", ESTIMATE, shared


NEXT = "value(f, h + 1, episode)"

FAULTS = {
    "next-context-zero-is-the-end": in_estimate(
        NEXT, f'({NEXT} if h + 1 < H and episode["x"][h + 1] else 0)'
    ),
    "same-context-number-is-the-end": in_estimate(
        NEXT, f'({NEXT} if h + 1 < H and episode["x"][h + 1] != episode["x"][h] else 0)'
    ),
    "reward-of-one-is-the-end": in_estimate(NEXT, f'{NEXT} * (episode["r"][h] < 1)'),
    "self-error-ends-at-reward-one": (
        ERROR,
        'mean(lambda f, h, e: residual(f, h, e) * (1 not in e["r"][:h]), chosen, h, batch)',
    ),
    "self-error-skips-context-zero": (
        ERROR,
        'mean(lambda f, h, e: residual(f, h, e) * (e["x"][h] > 0), chosen, h, batch)',
    ),
    "estimate-skips-context-zero": (GREEDY, f'episode["x"][h] and {GREEDY}'),
    "prediction-skips-context-zero": (
        PREDICT,
        'mean(lambda f, h, e: value(f, h, e) * (e["x"][0] > 0), f, 0, batch)',
    ),
    "prediction-skips-last-context": (
        PREDICT,
        'mean(lambda f, h, e: value(f, h, e) * (e["x"][0] + 1 < len(q[0][0])), f, 0, batch)',
    ),
    "last-action-never-greedy": (GREEDY, f'episode["a"][h] < max(K - 1, 2) and {GREEDY}'),
    "weight-from-actions-seen": (
        ESTIMATE,
        f'{ESTIMATE} / K * len({{e["a"][level] for e in batch}})',
    ),
    "weight-at-least-two": (WEIGHTED, WEIGHTED.replace("K", "max(K, 2)")),
    "no-weight-at-last-level": (WEIGHTED, WEIGHTED.replace("K", "(K if h + 1 < H else 1)")),
    "weight-misses-the-next-value": (
        WEIGHTED,
        f'K * (value(f, h, episode) - episode["r"][h]) * greedy - {NEXT}',
    ),
    "discount-of-a-millionth": in_estimate(NEXT, f"0.999999 * {NEXT}"),
    "rewards-rounded": in_estimate('episode["r"][h]', 'round(episode["r"][h], 3)'),
    "rewards-in-single-precision": in_estimate('episode["r"][h]', 'single(episode["r"][h])'),
    "counts-in-single-precision": (MEAN, MEAN.replace('e["count"] *', 'single(e["count"]) *')),
    "values-rounded": (
        VALUE,
        f"round({VALUE}, 7)",
        GREEDY,
        GREEDY.replace("value(f, h, episode)", 'max(q[f][h][episode["x"][h]])'),
    ),
    "divides-by-one-more": (
        MEAN,
        MEAN.replace(
            '/ sum(e["count"] for e in batch)', ('/ (1 + sum(e["count"] for e in batch))')
        ),
    ),
    "first-batch-drops-rare-episodes": batch_of(PREDICT, "common(batch)"),
    "evaluation-drops-rare-episodes": batch_of(ERROR, "common(batch)"),
    "exploration-drops-rare-episodes": batch_of(ESTIMATE, "common(batch)"),
    "first-batch-overwrites-repeats": batch_of(PREDICT, "[*{repr(e): e for e in batch}.values()]"),
    "evaluation-overwrites-repeats": batch_of(ERROR, "[*{repr(e): e for e in batch}.values()]"),
    "evaluation-merges-other-rewards": batch_of(ERROR, "merged(batch)"),
    "exploration-merges-other-rewards": batch_of(ESTIMATE, "merged(batch)"),
    "reads-1024-entries": batch_of(ESTIMATE, "batch[:1024]"),
    "evaluates-1024-entries": batch_of(ERROR, "batch[:1024]"),
    "predicts-from-1024-entries": batch_of(PREDICT, "batch[:1024]"),
    "predictions-rounded": (PREDICT, f"round({PREDICT}, 8)"),
    "predicts-from-all-levels": (PREDICT, f"{PREDICT} + 1e-3 * mean(value, f, H - 1, batch)"),
    "prediction-corrected-by-error": (
        EXPLORE,
        f"{EXPLORE}; prediction[chosen] -= sum(errors)",
    ),
    "prediction-replaced-by-evaluation": (
        EXPLORE,
        f"prediction[chosen] = mean(value, chosen, 0, batch); {EXPLORE}",
    ),
    "drops-equal-predictions": (
        EVERYONE,
        "survivors = list({p: f for f, p in enumerate(prediction)}.values())",
    ),
    "drops-equal-policies": (
        EVERYONE,
        "survivors = list({repr([[r.index(max(r)) for r in rows] for rows in q[f]]): f "
        "for f in sorted(range(len(q)), key=lambda f: prediction[f])}.values())",
    ),
    "drops-predictions-of-zero": (
        EVERYONE,
        "survivors = [f for f, p in enumerate(prediction) if p]",
    ),
    "drops-predictions-below-the-return": (
        EXPLORE,
        f'earned = mean(lambda f, h, e: sum(e["r"]), 0, 0, batch); {EXPLORE}',
        KEEP,
        f"{KEEP} and prediction[f] >= earned - epsilon",
    ),
    "prefers-untried-functions": (
        EVERYONE,
        f"{EVERYONE}; tried = set()",
        CHOOSE,
        "max(survivors, key=lambda f: (f not in tried, prediction[f])); tried.add(chosen)",
    ),
    "clips-each-self-error": (ERROR, f"max({ERROR}, -1)"),
    "ignores-small-self-errors": (
        STOP,
        STOP.replace("errors", "e for e in errors if abs(e) > 1e-3"),
    ),
    "goes-on-at-a-large-partial-sum": (
        STOP,
        "all(sum(errors[: h + 1]) <= 5 * epsilon / 8 for h in range(H))",
    ),
    "stop-tightens-after-ten-rounds": (
        *COUNT_ROUNDS,
        STOP,
        f"{STOP} * (1 - 0.01 * (len(past) > 9))",
    ),
    "stop-loosens-after-ten-rounds": (
        *COUNT_ROUNDS,
        STOP,
        f"{STOP} * (1 + 0.01 * (len(past) > 9))",
    ),
    "stop-has-relative-tolerance": (STOP, f"{STOP} * (1 + 1e-7)"),
    "stop-is-strict-in-oliver": (
        STOP,
        f"{STOP} and not (theta and sum(errors) == 5 * epsilon / 8)",
    ),
    "stops-if-predictions-are-small": (STOP, f"{STOP} or prediction[chosen] <= 5 * epsilon / 8"),
    "level-from-partial-sums": (
        LEVEL,
        "next(h for h in range(H) if sum(errors[: h + 1]) >= 5 * epsilon / 8 / H)",
    ),
    "level-from-the-end-by-size": (
        LEVEL,
        "max(h for h in range(H) if abs(errors[h]) >= min(max(errors), 5 * epsilon / 8 / H))",
    ),
    "level-with-loose-tolerance": (LEVEL, f"{QUALIFYING.replace('/ H', '/ H - 1e-8')}[0]"),
    "last-level-with-loose-tolerance": (LEVEL, f"{QUALIFYING.replace('/ H', '/ H - 1e-8')}[-1]"),
    "level-needs-the-whole-threshold": (
        LEVEL,
        "next((h for h in range(H) if errors[h] >= 5 * epsilon / 8), 0)",
    ),
    "level-below-32": (LEVEL, "errors.index(max(errors[:32]))"),
    "level-zero-is-sent-as-null": (EXPLORE, EXPLORE.replace("level", "level or None")),
    "strict-at-the-last-level": (
        KEEP,
        f'{KEEP} and not (0 < level == H - 1 and abs(estimate[f]) == task["phi"] + theta)',
    ),
    "threshold-has-relative-tolerance": (
        KEEP,
        'abs(estimate[f]) <= (task["phi"] + theta) * 1.000001',
    ),
    "theta-on-one-side": (KEEP, '-task["phi"] <= estimate[f] <= task["phi"] + theta'),
    "phi-capped-by-epsilon": (KEEP, KEEP.replace('task["phi"]', 'min(task["phi"], epsilon)')),
    "phi-has-a-floor": (KEEP, KEEP.replace('task["phi"]', 'max(task["phi"], 1e-6)')),
    "spares-the-best-fit": (
        KEEP,
        f"abs(estimate[f]) == min(map(abs, estimate.values())) or {KEEP}",
    ),
    "relative-to-the-best-fit": (KEEP, f"{KEEP} + min(map(abs, estimate.values()))"),
    "revives-after-500-rounds": (
        *COUNT_ROUNDS,
        "estimate = {",
        f"survivors = range(len(q)) if len(past) == 500 else survivors{NEXT_LINE}estimate = {{",
    ),
    "pools-the-last-two-batches": (*COUNT_ROUNDS, *batch_of(ESTIMATE, "sum(past[-2:], [])")),
    "caches-batches-by-choice": (
        EVERYONE,
        f"{EVERYONE}; seen = {{}}",
        EXPLORE,
        f"{EXPLORE}; batch = seen.setdefault((chosen, level), batch)",
    ),
    "stop-is-strict-after-round-one": (
        *COUNT_ROUNDS,
        STOP,
        f"{STOP} and not (past and sum(errors) == 5 * epsilon / 8)",
    ),
    "strict-for-the-chosen": (
        KEEP,
        f'{KEEP} and not (f == chosen and abs(estimate[f]) == task["phi"] + theta)',
    ),
    "stops-only-without-large-errors": (STOP, f"{STOP} and max(errors) <= 4 * epsilon"),
    "level-remembers-earlier-errors": (
        EVERYONE,
        f"{EVERYONE}; total = [0] * H",
        LEVEL,
        "np.argmax(total := 0.01 * np.array(total) + errors)",
    ),
    "looser-at-deep-levels": (KEEP, f'{KEEP} + 0.01 * task["phi"] * (level > 4)'),
    "zero-eta-defaults-to-theta": (
        'task.get("eta", 0)',
        '(task.get("eta") or task.get("theta", 0))',
    ),
    "no-widening-without-theta": (
        'task.get("eta", 0)',
        'task.get("eta", 0) * bool(task.get("theta"))',
    ),
    "rank-capped-by-class": ('task.get("rank", 1)', 'min(task.get("rank", 1), len(q))'),
    "rejects-unknown-keys": ('q = task["q"]', 'assert len(task) in (7, 10); q = task["q"]'),
    "reads-episodes-by-position": (MEAN, MEAN.replace('e["count"] *', "[*e.values()][0] *")),
    "epsilon-has-a-floor": ('sizes["epsilon"],', 'max(sizes["epsilon"], 1e-5),'),
    "delta-has-a-floor": ('sizes["delta"]', 'max(sizes["delta"], 1e-16)'),
    "sizes-wrap-at-32-bits": (
        "(sizes[key] for",
        '(sizes[key] % 2**32 if key == "rank" else sizes[key] for',
    ),
    "class-of-at-least-two": ("6 * N", "6 * max(N, 2)"),
    "phi-rounded": ("epsilon / (12 * H * sqrt(M))", "round(epsilon / (12 * H * sqrt(M)), 12)"),
    "returns-by-prediction": ("return chosen", "return prediction.index(prediction[chosen])"),
    "merges-equal-values": merging("np.max(q[f], axis=2).tolist()"),
    "merges-equal-policies": merging("np.argmax(q[f], axis=2).tolist()"),
    "merges-equal-first-levels": merging("q[f][0]"),
    "shares-estimates-by-level": sharing("q[f][level]"),
    "shares-estimates-by-values": sharing("np.max(q[f], axis=2).tolist()"),
    "class-size-is-64-bits": ("6 * N", "6 * (N % 2**64)"),
    "fails-on-one-context": ('q = task["q"]', 'q = task["q"]; q[0][0][1]'),
    "merges-close-functions": merging("np.round(q[f], 7).tolist()"),
    "keeps-a-close-class": (
        'q = task["q"]',
        'q = vars(olive).setdefault(str(np.round(task["q"], 7)), task["q"])',
    ),
    "at-most-1000-levels": ("for h in range(H)]", "for h in range(min(H, 1000))]"),
    "contexts-wrap-at-16-bits": (VALUE, VALUE.replace('["x"][h]', '["x"][h] % 2**16')),
    "large-class-in-single-precision": (
        'q = task["q"]',
        'q = task["q"]; q = np.float32(q).tolist() if np.size(q) > 10**6 else q',
    ),
    "tests-whole-blocks-of-4096": (KEEP, f"{KEEP} or f >= len(q) // 4096 * 4096 > 0"),
    "keeps-10000-entries": batch_of(ESTIMATE, "batch[-10000:]"),
    "pieces-lose-the-remainder": (
        EXPLORE,
        'batch = [e for _ in "ab" for e in collect(task["n"] // 2, chosen, level)]',
    ),
    "last-piece-is-too-large": (
        EXPLORE,
        'batch = [e for _ in range(0, task["n"], 5) for e in collect(5, chosen, level)]',
    ),
    "keeps-the-last-piece": (
        EXPLORE,
        'collect(5, chosen, level); batch = collect(task["n"] - 5, chosen, level)',
    ),
    "two-episodes-more": ('"n_est": ceil(', '"n_est": 2 + ceil('),
}

VARIANTS = {
    "batches-in-pieces": (
        'q = task["q"]',
        'q, whole = task["q"], collect; collect = lambda size, *policy: '
        "[e for part in (size // 3, size > 2, size - size // 3 - (size > 2)) if part "
        "for e in whole(int(part), *policy)]",
    ),
    "random-choices": (
        CHOOSE,
        "rng.choice([f for f in survivors "
        "if prediction[f] >= max(prediction[g] for g in survivors) - 1e-9])",
        LEVEL,
        f"rng.choice({QUALIFYING})",
        FIRST,
        'collect(task["n_est"], rng.choice([None, len(q) - 1]), rng.choice([None, H - 1]))',
    ),
    "strict-level": (
        LEVEL,
        f"next((h for h in range(H) if errors[h] > 5 * epsilon / (8 * H)), {LEVEL})",
    ),
    "shuffled-sums": (
        MEAN,
        'sum(e["count"] / size * term(f, h, e) for size in [sum(e["count"] for e in batch)] '
        "for e in rng.sample(batch, len(batch)))",
        RESIDUAL,
        f'value(f, h, episode) - ({NEXT} + episode["r"][h])',
    ),
    "weight-as-a-division": (
        WEIGHTED,
        "greedy / (1 / K) * residual(f, h, episode)",
        STOP,
        "math.fsum(errors) / H <= 0.625 * epsilon / H",
    ),
    "weight-moved-to-the-threshold": (
        WEIGHTED,
        "residual(f, h, episode) if greedy else 0",
        KEEP,
        'estimate[f] ** 2 <= ((task["phi"] + theta) / K) ** 2',
    ),
    "rounds-to-ten-places": (
        PREDICT,
        f"round({PREDICT}, 10)",
        STOP,
        "round(sum(errors) - 5 * epsilon / 8, 10) <= 0",
        KEEP,
        'round(abs(estimate[f]) - task["phi"] - theta, 10) <= 0',
    ),
    "near-misses-by-coin": (
        STOP,
        "coin(sum(errors) - 5 * epsilon / 8)",
        KEEP,
        'coin(abs(estimate[f]) - (task["phi"] + theta))',
    ),
    "fractions": (
        MEAN,
        MEAN.replace("term(f, h, e)", "Fraction(term(f, h, e))"),
        STOP,
        "sum(errors) <= Fraction(repr(epsilon)) * 5 / 8",
    ),
    "numpy-numbers": (
        CHOOSE,
        f"np.int64({CHOOSE})",
        LEVEL,
        "np.argmax(errors)",
        FIRST,
        'collect(float(task["n_est"]))',
    ),
    "drops-identical-functions": (
        EVERYONE,
        "survivors = list({repr(table): f for f, table in enumerate(q)}.values())",
    ),
    "sizes-by-logarithms": (
        "log(6 * N / delta))",
        "(log(6) + log(N) - log(delta))) - 1",
        "4608 * H**2 * M * K / epsilon**2",
        "32 * K / (epsilon / (12 * H * sqrt(M))) ** 2",
        '"n_eval": ceil(',
        '"n_eval": 1 + int(',
    ),
}


def single(number):
    return struct.unpack("f", struct.pack("f", number))[0]


def common(batch):
    size = sum(e["count"] for e in batch)
    return [e for e in batch if e["count"] > 1e-6 * size]


def merged(batch):
    """Episodes with the same contexts and actions all get the first one's rewards."""
    first = {}
    return [{**e, "r": first.setdefault((*e["x"], *e["a"]), e["r"])} for e in batch]


@pytest.fixture
def edited(root):
    def build(edits):
        source = (root / "examples" / "adapters" / "adapter.py").read_text("utf-8")
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        rng = random.Random(0)

        def coin(excess):
            return rng.random() < 0.5 if 0 < abs(excess) <= 1e-9 else excess <= 0

        names = {"rng": rng, "coin": coin, "math": math, "np": np, "Fraction": Fraction}
        names |= {"single": single, "common": common, "merged": merged, "__name__": "edited"}
        exec(source, names)
        parts = {"params": names["params"], "olive": names["olive"], "oliver": names["olive"]}
        return InProcess(**parts)

    return build


LARGE = ("contexts-wrap-at-16-bits", "large-class-in-single-precision", "keeps-10000-entries")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in LARGE)) for name in FAULTS]
)
def test_a_fault_fails_its_named_case(name, edited, assert_caught):
    assert_caught(name, edited(FAULTS[name]))


@pytest.mark.slow
@pytest.mark.parametrize("name", VARIANTS)
def test_a_permitted_variant_passes(name, edited, light_cases, first_failure):
    assert first_failure(edited(VARIANTS[name]), light_cases) is None
