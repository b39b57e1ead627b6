"""A consumer of the vectors, which uses nothing of the package but its command."""

import hashlib
import itertools
import json
import math
from fractions import Fraction

import jsonschema
import mpmath
import pytest
import sympy

from olive_verified.cli import main

pytestmark = pytest.mark.slow  # The bytes are the same on every Python.

KINDS = ("parameters", "bellman-errors", "ranks", "estimators", "runs", "mvee")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors")
    with pytest.raises(SystemExit, match="0"):
        main(["vectors", str(path)])
    return path


def read(folder, kind):
    return json.loads((folder / f"{kind}.json").read_text(), parse_float=Fraction)["vectors"]


def text(values):
    return [text(value) for value in values] if isinstance(values, list) else str(values)


def greedy(row):
    assert row.count(max(row)) == 1
    return row.index(max(row))


def agree(folder, kind, solve):
    """`solve(input, mistake)` gives each answer, and made with a mistake, that mistake's."""
    for vector in read(folder, kind):
        exposed = vector["exposes"]
        assert solve(vector["input"], None).items() <= vector["answer"].items(), vector["id"]
        mistaken = solve(vector["input"], exposed["mistake"])
        assert all(mistaken[key] == value for key, value in exposed["answer"].items()), vector["id"]
        assert not exposed["answer"].items() <= vector["answer"].items(), vector["id"]


def parameters(given, slip):
    with mpmath.workdps(60):
        h, k, m, n, zeta, eps, delta = (
            mpmath.mpf(given[key].numerator) / given[key].denominator
            for key in ("horizon", "actions", "rank", "functions", "zeta", "epsilon", "delta")
        )
        base = {"binary-logarithm": 2, "decimal-logarithm": 10}.get(slip, mpmath.e)
        root = m if slip == "rank-for-its-root" else mpmath.sqrt(m)
        phi = eps / (12 * h * root)
        inner = mpmath.log((1 if slip == "no-zeta" else zeta) / (2 * phi), base)
        inner = 1 if slip == "no-inner-logarithm" else inner
        scale = eps ** (-1 if slip == "epsilon-not-squared" else -2)
        levels = h if slip == "horizon-not-squared" else h * h
        in_eval = 12 * h * h * m * inner * (n if slip == "class-in-n-eval" else 1)
        in_n = 12 * h * m * inner * (1 if slip == "no-class-in-n" else n)
        counts = {
            "n_est": (32, (2 if slip == "whole-delta" else 6) * n),
            "n_eval": (288 * levels, in_eval),
            "n": (4608 * levels * m * (1 if slip == "no-actions" else k), in_n),
        }
        found = {
            key: int(mpmath.ceil(factor * scale * mpmath.log(events / delta, base)))
            for key, (factor, events) in counts.items()
        }
        if slip == "32-bit-counts":
            found = {key: count & 0xFFFFFFFF for key, count in found.items()}
        return found | {"phi": mpmath.nstr(phi, 20, min_fixed=-mpmath.inf)}


def test_parameters(folder):
    agree(folder, "parameters", parameters)


class Walk:
    """Definition 2 by summing over states, one step at a time."""

    def __init__(self, model, slip):
        self.model, self.slip = model, slip
        self.states, self.actions = range(len(model["start"])), range(len(model["reward"][0][0]))
        self.horizon = len(model["reward"])

    def seen(self, h, s):
        emission = self.model.get("emission")
        return list(enumerate(emission[h][s])) if emission else [(s, 1)]

    def moves(self, h, s, a):
        return self.model["transition"][0 if self.slip == "first-level-dynamics" else h][s][a]

    def choices(self, row, uniform):
        return [(a, Fraction(1, len(row))) for a in self.actions] if uniform else [(greedy(row), 1)]

    def mass(self, g, level):
        slip, mass = self.slip, self.model["start"]
        if slip in ("no-roll-in", "summed-over-states"):
            return [Fraction(1, len(mass)) if slip == "no-roll-in" else 1] * len(mass)
        if slip == "first-start-state":
            mass = [int(s == 0) for s in self.states]
        shift = {"start-at-every-level": -level, "roll-in-too-long": 1, "roll-in-too-short": -1}
        for h in range(level + shift.get(slip, 0)):
            steps = [
                (mass[s] * p * w, self.moves(h, s, a))
                for s in self.states
                for x, p in self.seen(h, s)
                for a, w in self.choices(g[h][x], slip == "uniform-roll-in")
            ]
            mass = [sum(p * law[t] for p, law in steps) for t in self.states]
        return mass

    def later(self, g, f, h, s, a):
        slip = self.slip
        level = h if slip in ("same-level-backup", "same-level-backup-to-the-end") else h + 1
        if h + 1 == self.horizon:
            level = {"same-level-backup-to-the-end": h, "value-after-the-end": h, "wraps-around": 0}
            if (level := level.get(slip)) is None:
                return 0
        arrivals = [
            (x, p * e)
            for t, p in enumerate(self.moves(h, s, a))
            for x, e in self.seen(min(h + 1, self.horizon - 1), t)
        ]
        if slip == "maximum-after-mean":
            return max(sum(p * f[level][x][b] for x, p in arrivals) for b in self.actions)
        actor = g if slip == "next-action-from-roll-in" else f
        return sum(
            p * w * f[level][x][b]
            for x, p in arrivals
            for b, w in self.choices(actor[level][x], slip == "next-value-averaged")
        )

    def error(self, g, f, h):
        slip = self.slip
        if slip == "roles-swapped":
            f, g = g, f
        actor = f if (self.model["type"] == "v") ^ (slip == "other-type") else g
        rewards = self.model["reward"][0 if slip == "first-level-dynamics" else h]
        paid = {"no-reward": 0, "reward-added": -1}.get(slip, 1)
        bend = {"absolute-residuals": abs, "squared-residuals": lambda v: v * v}.get(slip, Fraction)
        by_state = [
            sum(
                p * w * bend(f[h][x][a] - paid * rewards[s][a] - self.later(g, f, h, s, a))
                for x, p in self.seen(h, s)
                for a, w in self.choices(actor[h][x], slip == "uniform-action")
            )
            for s in self.states
        ]
        if slip == "worst-state":
            return max(map(abs, by_state))
        mass = self.mass(f if slip == "own-roll-in" else g, h)
        error = sum(p * value for p, value in zip(mass, by_state, strict=True))
        return {"sign-reversed": -error, "absolute-error": abs(error)}.get(slip, error)

    def errors(self):
        q = self.model["q"]
        return [[[self.error(g, f, h) for f in q] for g in q] for h in range(self.horizon)]


def test_bellman_errors(folder):
    agree(folder, "bellman-errors", lambda m, slip: {"errors": text(Walk(m, slip).errors())})


def ranks(model, slip):
    walk, q = Walk(model, slip), model["q"]
    states, matrices = len(model["start"]), walk.errors()
    sizes = {
        "counts-states": states,
        "counts-functions": len(q),
        "smaller-side": min(states, len(q)),
    }
    if slip in sizes:
        return {"ranks": [sizes[slip]] * walk.horizon}
    if slip == "counts-invalid-functions":
        return {"ranks": [sum(map(any, zip(*matrix, strict=True))) for matrix in matrices]}
    if slip == "rank-of-roll-ins":
        matrices = [[walk.mass(g, h) for g in q] for h in range(walk.horizon)]
    if slip == "rank-of-transitions":
        matrices = [list(itertools.chain(*level)) for level in model["transition"]]
    return {"ranks": [sympy.Matrix(matrix).rank() for matrix in matrices]}


def test_ranks(folder):
    agree(folder, "ranks", ranks)


def estimate(name, f, episodes, h, slip):
    """Each episode is written out as often as it occurred."""
    kept = {"first-episode-only": episodes[:1], "drops-last-episode": episodes[:-1]}
    data = [
        (e["x"], e["a"], e["r"])
        for e in kept.get(slip, episodes)
        for _ in range(1 if slip == "ignores-counts" else e["count"])
    ]
    actions, size = len(f[0][0]), 1 if slip == "sum-not-mean" else len(data)
    if name == "predicted_value":
        rows = [f[0][x[0]] for x, _, _ in data]
        totals = {
            "recorded-action": sum(f[0][x[0]][a[0]] for x, a, _ in data),
            "mean-over-actions": sum(map(sum, rows)) / actions,
            "maximum-after-mean": max(map(sum, zip(*rows, strict=True))),
            "best-context": max(map(max, rows)) * size,
            "observed-return": sum(sum(r) for _, _, r in data),
        }
        return totals.get(slip, sum(map(max, rows))) / size

    total, matching = Fraction(0), 0
    for x, a, r in data:
        later = max(f[h][x[h]]) if slip == "value-after-the-end" else 0
        if h + 1 < len(f) and slip != "no-next-value":
            row = f[h if slip == "same-level-backup" else h + 1]
            row = row[x[h if slip == "same-context" else h + 1]]
            later = row[a[h + 1]] if slip == "recorded-next-action" else max(row)
        target = later + {"no-reward": 0, "next-reward": [*r, 0][h + 1]}.get(slip, r[h])
        levels = range(len(f)) if slip == "whole-episode-matches" else [h]
        match = all(a[i] == greedy(f[i][x[i]]) for i in levels)
        matching += match
        weight = actions if slip == "weighted-by-k" else 1
        if name == "weighted_error":
            weights = {"no-factor-k": match, "divided-by-k": Fraction(match, actions)}
            weights |= {"no-indicator": actions, "unweighted": 1, "self-normalised": match}
            weight = weights.get(slip, actions * match)
        term = (
            weight * f[h][x[h]][a[h]]
            - (1 if slip == "weights-prediction-only" else weight) * target
        )
        total += abs(term) if slip == "absolute-residuals" else term
    mean = total / (matching if slip == "self-normalised" else size)
    return {"sign-reversed": -mean, "absolute-error": abs(mean)}.get(slip, mean)


def test_estimators(folder):
    def solve(given, slip):
        arguments = (given[key] for key in ("estimator", "f", "episodes", "level"))
        return {"value": str(estimate(*arguments, slip))}

    agree(folder, "estimators", solve)


def olive(task, slip, collect, rounds):
    q, horizon = task["q"], len(task["q"][0])
    theta, eta = task.get("theta", 0), 0 if slip == "no-eta" else task.get("eta", 0)
    root = task.get("rank", 1) if slip == "rank-for-its-root" else math.isqrt(task.get("rank", 1))
    epsilon = task["epsilon"]
    epsilon += 0 if slip == "plain-epsilon" else 2 * horizon * (3 * root * (theta + eta) + eta)
    shares = {"stops-at-epsilon": 1, "stops-at-level-threshold": Fraction(5, 8 * horizon)}
    stop = epsilon * shares.get(slip, Fraction(5, 8))
    phi = task["phi"] * {"twice-phi": 2, "half-phi": Fraction(1, 2)}.get(slip, 1)
    phi += 0 if slip == "no-theta" else theta

    batch = collect(task["n_est"], None, None)
    values = [estimate("predicted_value", f, batch, 0, slip) for f in q]
    alive = list(range(len(q)))
    while alive:
        order = sorted(alive, key=lambda f: values[f], reverse=slip != "pessimism")
        f = min(alive) if slip == "first-survivor" else order[0]
        batch = collect(task["n" if slip == "evaluates-with-n" else "n_eval"], f, None)
        errors = [estimate("self_error", q[f], batch, h, slip) for h in range(horizon)]
        totals = {"stops-on-largest": max(errors), "stops-on-sizes": sum(map(abs, errors))}
        rounds.append({"function": f, "self_errors": text(errors), "level": None})
        if totals.get(slip, sum(errors)) <= stop:
            rounds[-1]["survivors"] = alive
            return f, values
        # The reference's choice is the largest. Without a mistake, no other is permitted.
        assert slip or sum(error >= stop / horizon for error in errors) == 1
        level = horizon - 1 if slip == "explores-last-level" else errors.index(max(errors))
        if slip == "explores-first-positive":
            level = min(h for h in range(horizon) if errors[h] > 0)
        batch = collect(task["n"], f, level)
        found = [estimate("weighted_error", g, batch, level, slip) for g in q]
        out = {g for g, e in enumerate(found) if (e if slip == "one-sided" else abs(e)) > phi}
        out = {"tests-chosen-only": out & {f}, "always-drops-chosen": out | {f}}.get(slip, out)
        alive = sorted(set(range(len(q)) if slip == "forgets-eliminations" else alive) - out)
        rounds[-1] |= {"level": level, "survivors": alive}
    return f if slip == "returns-last-chosen" else None, values


def played(vector, slip):
    """What the algorithm says, up to its first request that the recording does not answer."""
    messages, rounds = [], []

    def collect(episodes, function, level):
        messages.append(
            {"op": "collect", "episodes": episodes, "function": function, "uniform_level": level}
        )
        if messages != vector["answer"]["messages"][: len(messages)]:
            raise LookupError
        return vector["input"]["batches"][len(messages) - 1]

    try:
        function, values = olive(vector["input"], slip, collect, rounds)
    except LookupError:
        return {"messages": messages}
    messages.append({"op": "return", "function": function})
    return {"messages": messages, "predicted_values": text(values), "rounds": rounds}


def test_runs(folder):
    ends = set()
    for vector in read(folder, "runs"):
        assert played(vector, None) == vector["answer"], vector["id"]
        wrong = played(vector, vector["exposes"]["mistake"])["messages"]
        assert vector["answer"]["messages"] != wrong == vector["exposes"]["answer"]["messages"]
        ends.add(vector["answer"]["messages"][-1]["function"] is None)
    assert ends == {True, False}


def test_ellipsoids_around_points_are_proved_least_by_their_weights(folder):
    vectors = [vector for vector in read(folder, "mvee") if "points" in vector["input"]]
    assert len(vectors) == 5
    for vector in vectors:
        points, answer = sympy.Matrix(vector["input"]["points"]), vector["answer"]
        matrix, weights = sympy.Matrix(answer["matrix"]), sympy.Matrix(answer["weights"])

        def fitted(form, points=points):
            return form / max((points * form * points.T).diagonal())

        size = points.cols
        assert fitted(matrix) == matrix
        assert min(weights) >= 0
        assert sum(weights) == 1
        assert size * points.T * sympy.diag(*weights) * points * matrix == sympy.eye(size)
        assert str(1 / matrix.det()) == answer["squared_volume"]
        wrong = {
            "inverse-matrix": matrix.inv(),
            "no-factor-d": matrix * size,
            "factor-d-plus-1": matrix * size / (size + 1),
            "bounding-ball": fitted(sympy.eye(size)),
            "scaled-covariance": fitted((points.T * points).inv()),
        }[vector["exposes"]["mistake"]]
        assert matrix != wrong == sympy.Matrix(vector["exposes"]["answer"]["matrix"])
        assert abs(wrong.det() / matrix.det() - 1) > 0.01


def test_volumes_around_a_cut_ball_are_the_least_of_a_search(folder):
    vectors = [vector for vector in read(folder, "mvee") if "beta" in vector["input"]]
    assert len(vectors) == 5
    for vector in vectors:
        size, beta = vector["input"]["dimension"], float(vector["input"]["beta"])
        # The first semi-axis is t, and the others are just long enough to hold the rim.
        axes = (beta + (1 - beta) * step / 20_000 for step in range(1, 20_001))
        least = min(t * t * ((1 - beta**2) / (1 - (beta / t) ** 2)) ** (size - 1) for t in axes)
        assert Fraction(vector["answer"]["squared_volume"]) == pytest.approx(least, rel=1e-6)
        growth = size * (1 - beta**2) / (size - 1)
        wrong = {
            "wide-slab": size * beta**2 * growth ** (size - 1),
            "exponent-d": least * growth,
            "other-axes-stay": size * beta**2,
            "ratio-is-beta": beta**2,
            "squared-volume": least**2,
        }[vector["exposes"]["mistake"]]
        assert Fraction(vector["exposes"]["answer"]["squared_volume"]) == pytest.approx(wrong)
        assert wrong != pytest.approx(least, rel=0.01)


def test_every_file_fits_the_schema_and_the_manifest(folder):
    schema = json.loads((folder / "schema.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    validator.check_schema(schema)
    manifest = json.loads((folder / "manifest.json").read_text())
    validator.validate(manifest)
    assert manifest["sha256"] == {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.iterdir()
        if path.name != "manifest.json"
    }
    ids = []
    for kind in KINDS:
        document = json.loads((folder / f"{kind}.json").read_text("ascii"))
        validator.validate(document)
        ids += [vector["id"] for vector in document["vectors"]]
        first = document["vectors"][0]
        assert not validator.is_valid(document | {"vectors": [first | {"answer": {"x": 1}}]})
    assert len(set(ids)) == len(ids)
