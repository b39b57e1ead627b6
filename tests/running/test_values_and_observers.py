"""Algorithms, classes and schedules as values, and observers of a run."""

import inspect
import json
from dataclasses import dataclass, replace
from fractions import Fraction as F
from importlib.resources import files

import numpy as np
import pytest
from jsonschema import Draft202012Validator

import olive_verified as ov
from olive_verified import options
from olive_verified.algorithms import BatchRequest, Elimination, Outcome, Plan, Steps
from olive_verified.algorithms.interface import options_of, resolve_algorithm
from olive_verified.functions import Tabulated
from olive_verified.running.classes import CLASSES


@pytest.fixture
def problem(crossing):
    return ov.load(crossing)


@dataclass(frozen=True)
class Constant:
    """Takes one action everywhere, for one batch."""

    name = "constant"
    error_type = None
    action: int = 0

    def learn(self, task, source, record):
        f = Tabulated("constant", [np.full(count, self.action) for count in task.contexts], [])
        list(source.collect(7, f))
        record.add(f)
        return record.outcome("returned", f)


@pytest.mark.parametrize("name", options.ALGORITHMS)
def test_each_name_is_of_a_class_with_the_options_that_are_declared(name):
    algorithm = resolve_algorithm(name)
    assert algorithm.name == name
    assert set(options_of(algorithm)) == set(options.declared(options.ALGORITHMS[name].options))
    assert set(options_of(algorithm)) < set(inspect.signature(ov.run).parameters)


def test_each_name_of_a_class_makes_one():
    assert tuple(CLASSES) == options.RUN_OPTIONS["function_class"].accepts


def test_a_name_is_shorthand_for_a_value(problem):
    named = ov.run(problem, algorithm="oliver", theta="1/100", seed=3).to_dict()
    for algorithm, more in [(ov.Oliver(theta=0.01), {}), (ov.Oliver(theta=1), {"theta": 0.01})]:
        assert ov.run(problem, algorithm=algorithm, seed=3, **more).to_dict() == named
    assert named["loss_bound"] == pytest.approx(0.1 + 8 * 2 * 2**0.5 / 100)
    assert ov.run(problem, function_class=problem.table) == ov.run(problem)


def test_a_half_added_algorithm_does_not_run_as_olive(monkeypatch):
    monkeypatch.setitem(options.ALGORITHMS, "golf", options.BuiltIn("golf:Golf", object))
    with pytest.raises(ModuleNotFoundError):
        resolve_algorithm("golf")


def test_an_algorithm_needs_no_class_and_no_rank(problem):
    result = ov.run(ov.Problem(problem.process), algorithm=Constant(), action=1)
    ones = [np.ones(len(level.contexts), int) for level in problem.process.levels]
    assert result.policy_value == problem.process.policy_value(ones)
    assert [(step.episodes, step.policy_value) for step in result.rounds] == [
        (7, result.policy_value)
    ]
    record = result.to_dict()
    assert [record[key] for key in ("class", "rank", "schedule", "loss_bound")] == [None] * 4
    schema = json.loads((files("olive_verified") / "schemas" / "run-1.json").read_text())
    Draft202012Validator(schema).validate(record)


@pytest.mark.parametrize("sampler", ["counts", "episodes", "expectations"])
@pytest.mark.parametrize("action", [-1, 2, 0.5])
def test_an_action_that_does_not_exist_is_not_played_as_another(problem, sampler, action):
    events = []
    with pytest.raises(ov.InputError, match=f"the policy at step 0: {action} is no action"):
        ov.run(problem, algorithm=Constant(action), sampler=sampler, observers=[events.append])
    assert not any(isinstance(event, Steps) for event in events)


@pytest.mark.parametrize(
    "asked",
    [
        {"episodes": -1},
        {"episodes": 2.5},
        {"uniform_level": 2},
        {"uniform_level": -1},
        {"last_level": 2},
    ],
    ids=str,
)
def test_a_batch_that_cannot_be_played_is_refused(problem, asked):
    class Asking(Constant):
        def learn(self, task, source, record):
            list(source.collect(**{"episodes": 7, "policy": None} | asked))
            return record.outcome("no-function-left")

    with pytest.raises(ov.InputError, match=f"collect's {next(iter(asked))}"):
        ov.run(problem, algorithm=Asking())


class Silent(Constant):
    def learn(self, task, source, record):
        pass


@pytest.mark.parametrize(
    ("given", "place"),
    [
        ({"algorithm": print}, "algorithm"),
        ({"algorithm": Silent()}, "constant"),
        ({"algorithm": Constant(), "rank": 2}, "rank"),
        ({"algorithm": Constant(), "function_class": "chain"}, "function_class"),
        ({"algorithm": Constant(), "functions": [print]}, "functions"),
        ({"algorithm": "elimination", "version_space": 3}, "version_space"),
        ({"epsilom": 0.1}, "epsilom"),
        ({"sampler": 3}, "sampler"),
        ({"schedule": 3}, "schedule"),
        ({"observers": print}, "observers"),
        ({"function_class": [print], "functions": [print]}, "functions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_value_is_refused_by_its_keyword(problem, given, place):
    with pytest.raises(ov.InputError) as refusal:
        ov.run(problem, **given)
    assert refusal.value.place == place


def test_a_schedule_is_used_as_it_is_and_judged_by_the_theorem(problem):
    paper, tight = ov.run(problem), ov.run(problem, schedule="tight")
    assert ov.run(problem, schedule=ov.tight_schedule).to_dict() == tight.to_dict()
    assert ov.run(problem, schedule=paper.schedule).to_dict() == paper.to_dict()
    cheaper = replace(paper.schedule, name="half", n=paper.schedule.n // 2)
    certified = ov.run(problem, schedule=lambda sizes: cheaper)
    assert (certified.schedule, certified.guarantee_voided_by) == (cheaper, ())
    small = replace(paper.schedule, name="mine", n=50, learning_rounds=1)
    with pytest.warns(ov.OliveWarning, match="n is below"):
        result = ov.run(problem, schedule=small)
    assert (result.schedule, result.guarantee_voided_by) == (small, ("n",))
    assert result.explanation.startswith("Round 2 was the last allowed")


def test_observers_see_each_event_in_order_and_change_nothing(problem):
    events = []
    result = ov.run(problem, observers=[events.append])
    assert result == ov.run(problem)
    learning = [BatchRequest, Steps, Steps, BatchRequest, Steps, Steps, Elimination, ov.Round]
    last = [BatchRequest, Steps, Steps, ov.Round, Outcome]
    assert list(map(type, events)) == [Plan, BatchRequest, Steps, *learning, *learning, *last]


def test_an_elimination_shows_who_fell_and_by_what_estimate(crossing):
    events = []
    ov.run(ov.load(crossing, exact=True), observers=[events.append])
    cut = next(event for event in events if isinstance(event, Elimination))
    assert (cut.level, cut.before.tolist(), cut.after.tolist()) == (1, [0, 1, 2, 3], [1, 2, 3])
    assert cut.estimates.tolist() == [F(7, 10), 0, 0, 0]


def test_rounds_record_their_episodes_and_their_policies_values(problem):
    result, values = ov.run(problem), ov.analyze(problem).policy_values
    n_est, n_eval, n = result.schedule.n_est, result.schedule.n_eval, result.schedule.n
    assert [step.episodes for step in result.rounds] == [n_est + n_eval + n, n_eval + n, n_eval]
    assert [step.policy_value for step in result.rounds] == pytest.approx(
        [values[f] for f in (0, 1, 3)]
    )
    assert result.episodes_to(0) == n_est + n_eval + n
    # The second function overestimates its policy, which is already the best.
    assert result.episodes_to(0.59) == n_est + 2 * (n_eval + n)
    assert result.episodes_to(0.61) is None


def test_python_is_told_keywords_and_the_command_line_flags(problem, cli, crossing):
    with pytest.raises(ov.InputError, match='`algorithm="oliver"`'):
        ov.run(problem, theta=0)
    assert "use --algorithm oliver." in cli("run", crossing, "--theta", "0").err
