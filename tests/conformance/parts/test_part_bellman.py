"""The checks of errors, ranks and factorizations, on functions as a user would write them."""

from fractions import Fraction

import numpy as np
import pytest

import olive_verified as ov
from olive_verified.conformance.parts import (
    check_bellman_error,
    check_factorization,
    check_rank,
    definitions,
    search,
)
from olive_verified.conformance.parts.cases import Draws
from olive_verified.conformance.parts.models import ArrayModel, draw_model, model_of


def occupancy(start, transition, policy, level):
    mass = start
    for h in range(level):
        mass = mass @ transition[h, np.arange(len(start)), policy[h]]
    return mass


def residual(transition, reward, f, level, actions, following=1):
    states = np.arange(len(actions))
    later = f[level + following].max(axis=1) if level + 1 < len(f) else 0.0 * states
    target = reward[level, states, actions] + transition[level, states, actions] @ later
    return f[level, states, actions] - target


def v_error(start, transition, reward, f, roll_in, level):
    gaps = residual(transition, reward, f, level, f[level].argmax(axis=1))
    return occupancy(start, transition, roll_in, level) @ gaps


def q_error(start, transition, reward, f, roll_in, level):
    gaps = residual(transition, reward, f, level, roll_in[level])
    return occupancy(start, transition, roll_in, level) @ gaps


def no_roll_in(transition, reward, f, level):
    return residual(transition, reward, f, level, f[level].argmax(axis=1)).mean()


def same_level(start, transition, reward, f, roll_in, level):
    gaps = residual(transition, reward, f, level, f[level].argmax(axis=1), following=0)
    return occupancy(start, transition, roll_in, level) @ gaps


def negated(start, transition, reward, f, roll_in, level):
    return -v_error(start, transition, reward, f, roll_in, level)


def own_roll_in(start, transition, reward, f, level):
    return v_error(start, transition, reward, f, f.argmax(axis=2), level)


def unpaid(start, transition, reward, f, roll_in, level):
    return v_error(start, transition, 0 * reward, f, roll_in, level)


def matrices(start, transition, reward, q, error=v_error):
    return np.array(
        [
            [[error(start, transition, reward, f, g.argmax(axis=2), h) for f in q] for g in q]
            for h in range(q.shape[1])
        ]
    )


def factors(start, transition, reward, q, level):
    nu = [occupancy(start, transition, g.argmax(axis=2), level) for g in q]
    xi = [residual(transition, reward, f, level, f[level].argmax(axis=1)) for f in q]
    return np.array(nu), np.array(xi)


@pytest.mark.parametrize("kind", ["v", "q"])
@pytest.mark.parametrize("hidden", [False, True])
def test_the_oracle_is_exact_and_agrees_with_the_analyser(kind, hidden):
    draws, ranks = Draws(1), set()
    for _ in range(12):
        model = model_of(draw_model(draws, functions=4, hidden=hidden))
        exact = ov.analyze(ov.load(model.document(), exact=True), type=kind, matrices=True)
        found = np.vectorize(Fraction)(definitions.errors(model, kind))
        assert found.tolist() == np.array(exact.errors).tolist()
        assert definitions.ranks(model, kind) == list(exact.ranks)
        ranks.update(exact.ranks)
    assert len(ranks) > 2


def test_right_errors_pass_in_each_form():
    def single_precision(start, transition, reward, f, roll_in, level, /):
        arrays = (array.astype(np.float32) for array in (start, transition, reward, f))
        return v_error(*arrays, roll_in, level)

    def stationary(start, transition, reward, f, roll_in, level, horizon):
        repeated = (np.array([array] * horizon) for array in (transition, reward))
        return v_error(start, *repeated, f, roll_in, level)

    def destructive(start, transition, reward, f, roll_in_q, level):
        answer = v_error(start, transition, reward, f, roll_in_q.argmax(axis=2), level)
        f[:], transition[:], start[:] = 0, 0, 0
        return Fraction(answer)

    check_bellman_error(v_error)
    check_bellman_error(q_error, type="q", examples=100)
    check_bellman_error(stationary, stationary=True, examples=40)
    for function in (single_precision, destructive, matrices):
        check_bellman_error(function, examples=40)


def test_hidden_states_are_drawn_for_a_function_that_takes_an_emission(fails):
    def error(start, transition, reward, emission, f, roll_in, level, first_context=False):
        if first_context:
            emission = np.eye(emission.shape[2])[emission.argmax(axis=2)]
        mass = start
        for h in range(level):
            mass = np.einsum("s,sx,sxt->t", mass, emission[h], transition[h][:, roll_in[h]])
        target = reward[level]
        if level + 1 < len(f):
            target = target + transition[level] @ emission[level + 1] @ f[level + 1].max(axis=1)
        gaps = f[level].max(axis=1) - target[:, f[level].argmax(axis=1)]
        return mass @ (emission[level] * gaps).sum(axis=1)

    check_bellman_error(error, examples=100)
    error.__defaults__ = (True,)
    assert "emission" in fails(check_bellman_error, error).arguments


@pytest.mark.parametrize(
    ("function", "kind", "mistake", "words"),
    [
        (no_roll_in, "v", "no-roll-in", "not under the roll-in's distribution"),
        (same_level, "v", "same-level-backup", "not from level h+1"),
        (q_error, "v", "other-type", "the wrong policy acts at level h"),
        (negated, "v", "sign-reversed", "the sign is reversed"),
        (v_error, "q", "other-type", "the wrong policy acts at level h"),
        (own_roll_in, "v", "own-roll-in", "the tested function rolls in"),
        (unpaid, "v", "no-reward", "the reward is left out"),
    ],
)
def test_a_fault_is_caught_named_and_shrunk(fails, function, kind, mistake, words):
    failure = fails(check_bellman_error, function, type=kind)
    assert failure.mistakes == (mistake,)
    assert words in " ".join(str(failure).split())
    assert max(failure.arguments["f"].shape) <= 2

    # The saved problem shows the disagreement without any of the checker's code.
    analysis = ov.analyze(ov.load(failure.path, exact=True), type=kind, matrices=True)
    truth = analysis.errors[failure.arguments["level"]][-1, 0]
    assert abs(function(**failure.arguments) - truth) > 1e-5
    assert f"the answer is {float(truth):.10g}" in " ".join(str(failure).split())


@pytest.mark.slow
@pytest.mark.parametrize("mistake", definitions.ERROR_MISTAKES)
def test_every_listed_mistake_is_told_from_the_others(fails, monkeypatch, mistake):
    monkeypatch.setattr(search, "shrunk", lambda *arguments: None)

    def function(start, transition, reward, q):
        return definitions.errors(ArrayModel(start, transition, reward, q), "v", mistake)

    assert fails(check_bellman_error, function).mistakes == (mistake,)


def test_an_unknown_fault_is_caught_and_not_misnamed(fails):
    def discounted(start, transition, reward, f, roll_in, level):
        return v_error(start, transition, reward, f, roll_in, level) * 0.9 + 0.001

    assert fails(check_bellman_error, discounted).mistakes == ()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (None, "returned None"),
        ("0.5", "returned '0.5'"),
        (float("nan"), "gives nan"),
        (float("inf"), "gives inf"),
        ([0, 0], "shape (2,)"),
        (1j, "returned 1j"),
    ],
)
def test_an_answer_that_is_no_number_fails(fails, answer, words):
    assert words in " ".join(str(fails(check_bellman_error, lambda f, level: answer)).split())


def test_an_exception_is_a_failure_with_its_cause(fails):
    def past_the_end(start, transition, reward, f, roll_in, level):
        return v_error(start, transition, reward, f, roll_in, level) + 0 * f[level + 1].sum()

    failure = fails(check_bellman_error, past_the_end)
    assert isinstance(failure.__cause__, IndexError)
    assert failure.arguments["f"].shape == (1, 1, 1)


@pytest.mark.parametrize(
    ("function", "options", "words"),
    [
        (lambda f, P: 0, {}, "nothing is called 'P'"),
        (lambda start: 0, {}, "no function to test"),
        (lambda *arrays: 0, {}, "names no argument"),
        (3, {}, "no parameters"),
        (v_error, {"type": "w"}, "type"),
        (v_error, {"examples": 0}, "examples"),
        (v_error, {"tolerance": float("nan")}, "tolerance"),
    ],
)
def test_misuse_is_refused(function, options, words):
    with pytest.raises(ov.InputError, match=words):
        check_bellman_error(function, **options)


def test_right_ranks_pass():
    def by_level(start, transition, reward, q):
        return np.linalg.matrix_rank(matrices(start, transition, reward, q))

    def largest(start, transition, reward, q):
        return max(1, *np.linalg.matrix_rank(matrices(start, transition, reward, q, q_error)))

    check_rank(lambda errors: np.linalg.matrix_rank(errors, tol=1e-6), examples=100)
    check_rank(by_level, examples=30)
    check_rank(largest, type="q", examples=30)


def summed_ranks(start, transition, reward, q):
    return np.linalg.matrix_rank(matrices(start, transition, reward, q)).sum()


def rank_of_roll_ins(start, transition, reward, q, level):
    return np.linalg.matrix_rank(factors(start, transition, reward, q, level)[0])


@pytest.mark.parametrize(
    ("function", "mistake"),
    [
        (lambda start, level: len(start), "counts-states"),
        pytest.param(summed_ranks, "sum-over-levels", marks=pytest.mark.slow),
        pytest.param(rank_of_roll_ins, "rank-of-roll-ins", marks=pytest.mark.slow),
    ],
)
def test_a_wrong_rank_is_named(fails, function, mistake):
    assert fails(check_rank, function).mistakes == (mistake,)


def test_a_factorization_passes_within_its_rank_and_norms_only(fails):
    def states(start):
        return len(start)

    check_factorization(factors, rank=states, zeta=lambda start: 2 * len(start) ** 0.5, examples=80)
    assert "above M = 2" in " ".join(str(fails(check_factorization, factors, rank=2)).split())
    assert "above zeta" in " ".join(str(fails(check_factorization, factors, zeta=0.5)).split())


def reversed_factors(start, transition, reward, q, level):
    nu, xi = factors(start, transition, reward, q, level)
    return nu, -xi


@pytest.fixture
def own():
    rng = np.random.default_rng(0)
    return {
        "start": rng.dirichlet(np.ones(4)),
        "transition": rng.dirichlet(np.ones(4), size=(3, 4, 2)),
        "reward": rng.random((3, 4, 2)) / 3,
        "q": rng.random((5, 3, 4, 2)),
    }


def test_a_factorization_of_the_users_own_arrays(fails, own):
    check_factorization(factors, model=own, rank=4, zeta=4)
    failure = fails(check_factorization, reversed_factors, model=own)
    assert failure.mistakes == ("sign-reversed",)
    assert len(ov.load(failure.path).table) == 2
    assert fails(check_factorization, reversed_factors).mistakes == ("sign-reversed",)


def test_eta_allows_an_approximate_factorization(fails, own):
    def rough(start, transition, reward, q, level):
        nu, xi = factors(start, transition, reward, q, level)
        return nu, xi + 0.01

    check_factorization(rough, model=own, eta=0.01)
    fails(check_factorization, rough, model=own, eta=0.009)


def test_a_factorization_of_a_problem_file(fails, crossing):
    # Worked by hand. Level 1's coordinates are the actions at the dock: wait and sail.
    nu = [[[1]] * 4, [[1, 0], [0, 1], [1, 0], [0, 1]]]
    xi = [[[0], [0], [0], [0]], [[0.7, -0.1], [0, 0.3], [0, 0], [0, 0]]]
    check_factorization(lambda level: (nu[level], xi[level]), model=crossing, rank=2)
    xi[1][1][1] = 0.2
    failure = fails(check_factorization, lambda level: (nu[level], xi[level]), model=crossing)
    assert "error of function 1 under roll-in 1 is 0.3" in " ".join(str(failure).split())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"reward": np.zeros((3, 4))}, "model: reward"),
        ({"q": "text"}, "model: q"),
        ({"start": np.ones(4)}, "model: start"),
        ({"reward": np.ones((3, 4, 2))}, "model"),
    ],
)
def test_a_bad_model_is_refused(own, change, words):
    with pytest.raises(ov.InputError, match=words):
        check_factorization(factors, model=own | change)
