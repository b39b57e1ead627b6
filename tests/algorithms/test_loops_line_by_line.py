"""What each loop asks of its source, and the estimates on a batch small enough to add up."""

import math
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest

import olive_verified as ov
from olive_verified import todd
from olive_verified.algebra import BALLS
from olive_verified.algorithms import Plan
from olive_verified.algorithms.elimination import _Evidence, optimistic_elimination
from olive_verified.algorithms.olive import olive, oliver
from olive_verified.functions import estimators
from olive_verified.sampling.batch import Steps
from olive_verified.sampling.counts import Expectations

SCHEDULE = ov.Schedule(
    name="", phi=F(0), stop_threshold=F(0), n_est=11, n_eval=22, n=33, learning_rounds=9
)
ERRORS = [(0, F(7, 10)), (0, F(3, 10)), (0, 0)]


class InHalves:
    """Expectations that come in two pieces, with a note of each request."""

    def __init__(self, process):
        self.source, self.requests = Expectations(process), []

    def collect(self, episodes, policy, *, uniform_level=None, last_level=None):
        self.requests.append((episodes, policy and policy.label, uniform_level, last_level))
        options = {"uniform_level": uniform_level, "last_level": last_level}
        batch = self.source.collect(episodes, policy, **options)
        return 2 * [replace(steps, episodes=2) for steps in batch]


@pytest.fixture
def world(crossing):
    problem = ov.load(crossing, exact=True)
    return problem.table, InHalves(problem.process)


def test_olive(world):
    outcome = olive(*world, SCHEDULE, 9)
    assert [(r.self_errors, r.survivors) for r in outcome.rounds] == [
        *zip(ERRORS, (3, 2, 2), strict=True)
    ]
    assert world[1].requests == [
        (11, None, None, 0),
        *[(22, 0, None, None), (33, 0, 1, 1), (22, 1, None, None), (33, 1, 1, 1)],
        (22, 3, None, None),
    ]


def test_oliver_adds_theta_to_phi(world):
    # The second function errs by 3/10 under its own policy, so it stays and is chosen again.
    outcome = oliver(*world, replace(SCHEDULE, phi=F(1, 10)), F(1, 5), 3)
    assert [r.function for r in outcome.rounds] == [0, 1, 1]


@pytest.mark.parametrize("rule", ["per-batch", "sum-of-squares"])
def test_optimistic_elimination(world, rule):
    outcome = optimistic_elimination(*world, replace(SCHEDULE, phi=F(1, 4)), rule, 9)
    assert world[1].requests[:3] == [(11, None, None, 0), (22, 0, None, None), (22, 1, None, None)]
    assert [r.self_errors for r in outcome.rounds[:2]] == ERRORS[:2]
    # (3/10)² is above α², and below 2α².
    assert outcome.rounds[2].function == (3 if rule == "per-batch" else 1)


def test_elimination_needs_q_functions(world):
    class Blind:
        def version_space(self, batch):
            return object()

    with pytest.raises(ov.InputError) as refusal:
        optimistic_elimination(Blind(), world[1], SCHEDULE, "per-batch", 9)
    assert refusal.value.place == "elimination"


@pytest.mark.parametrize(
    ("rule", "verdicts"),
    [("per-batch", ["110", "100", "100"]), ("sum-of-squares", ["110", "101", "111"])],
)
def test_the_evidence_of_three_batches(rule, verdicts):
    evidence = _Evidence(rule, 0.5)
    batches = [[0.5, -0.5, 0.625], [0.5, 0.625, 0.25], [-0.5, 0.25, 0]]
    for errors, verdict in zip(batches, verdicts, strict=True):
        assert evidence.allows([np.array(errors)])[0].tolist() == [c == "1" for c in verdict]
    assert _Evidence(rule, 0).allows([np.array([1e-10, 1e-8])])[0].tolist() == [True, False]


def cut_off(rank):
    return math.floor(2 * rank * math.log(12 * 2 * rank / 0.9) / math.log(5 / 3))


@pytest.mark.parametrize(
    ("rank", "most", "rounds"),
    [
        (2, None, [cut_off(2)]),
        (9, cut_off(2), [cut_off(2)]),
        (3, cut_off(2) + 2, [cut_off(2), 2]),
    ],
)
def test_guesses_share_max_rounds(crossing, rank, most, rounds):
    class Bounded(ov.GuessM):
        def learn(self, task, source, record):
            return super().learn(replace(task, most_rank=rank), source, record)

    events, options = [], {"epsilon": 0.9, "delta": 0.5, "max_rounds": most}
    with pytest.warns(ov.OliveWarning, match="overridden"):
        result = ov.run(
            ov.load(crossing),
            algorithm=Bounded(phi=1, stop_threshold=0),
            observers=[events.append],
            **options,
        )
    assert [(guess.cut_off, guess.rounds) for guess in result.guesses] == [(n, n) for n in rounds]
    assert [event.max_rounds for event in events if isinstance(event, Plan)] == rounds
    assert result.status == "round-limit"


def test_the_estimates_of_four_episodes():
    steps = Steps(0, None, np.array([0, 1]), np.array([0.125, 0.25]), None, np.array([1, 3]), 4)
    value, following = np.array([[1, 0.5], [0.75, 1]]), np.array([[0.5, 0.5], [0, 0.25]])
    greedy = np.array([[0, 1], [1, 1]])
    # The residuals are (3/8, -1/4) and (5/8, 1/2), and K = 3.
    found = estimators.estimated_errors(steps, greedy, value, following, 3)
    assert found.tolist() == [3 * (3 / 32 - 3 / 16), 3 * 3 / 8]
    assert estimators.mean_residuals(steps, value, None).tolist() == [13 / 32, 23 / 32]
    assert estimators.within(np.array([-0.3, -0.25, 0.25, 0.3]), 0.25).tolist() == [0, 1, 1, 0]
    assert estimators.within(np.array([1e-10, 1e-8]), 0).tolist() == [True, False]


def test_todds_ellipsoid():
    assert (todd.sigma(3, F(1, 5)), todd.rho(3, F(1, 5))) == (F(11, 12), F(36, 25))
    for dim, ratio in [(1, 0.2), (3, 3**0.5 * 0.2 * 1.44), (5, 5**0.5 * 0.2 * 1.44)]:
        found = todd.log_volume_ratio(BALLS.number(dim), BALLS.number(F(1, 5)), BALLS)
        assert float(found) == pytest.approx(math.log(ratio))
