"""Facts 1 and 2: in an MDP, Q* is valid, and no valid function has a better policy."""

from fractions import Fraction

from hypothesis import given, settings

from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, witness
from olive_verified.strategies import problems, processes

from .harness import document_of, refute
from .oracle import Oracle

TOOLS = ["hypothesis", "exact"]
MDPS = problems(
    processes(contexts="states", min_horizon=2, min_actions=2, min_states=2),
    min_functions=2,
    max_functions=3,
)


def with_optimal_function(problem, *, scale=1):
    """The oracle whose last function is `scale`·Q*, and V*. Both come from listed trajectories."""
    document = document_of(problem)
    oracle = Oracle(document)
    # No policy reaches the states that keep these zeros.
    q = [{state: [0] * oracle.actions for state in level} for level in document["levels"]]
    for history, values in oracle.optimal_q().items():
        q[len(history) // 3][history[-1]] = [scale * value for value in values]
    optimal_value = sum(Fraction(p) * max(q[0][s]) for s, p in document["start"].items()) / scale
    document["functions"].append({"q": q})
    return Oracle(document), optimal_value


def last_is_valid(oracle):
    assert oracle.functions[-1] in oracle.valid(), "it is not valid"


@evidence("fact-1", "fact-2", kind="tested", tools=TOOLS)
@settings(max_examples=cases(40))
@given(MDPS)
def test_the_optimal_function_is_valid_and_best(problem):
    oracle, optimal_value = with_optimal_function(problem)
    last_is_valid(oracle)
    assert oracle.best_valid_value() == oracle.policy_value(oracle.functions[-1]) == optimal_value
    nontrivial("another function is not valid", len(oracle.valid()) < len(oracle.functions))
    worse = any(oracle.policy_value(f) < optimal_value for f in oracle.valid())
    nontrivial("a valid function is not optimal", worse)


@false_neighbour("fact-1", tools=TOOLS)
def test_a_multiple_with_the_same_policy_is_not_valid():
    nearly = Fraction(99, 100)
    refute(
        lambda problem: last_is_valid(with_optimal_function(problem, scale=nearly)[0]),
        MDPS,
        match="it is not valid",
    )


@false_neighbour("fact-2", tools=TOOLS)
def test_some_valid_function_in_place_of_the_optimal_one_is_not_enough():
    def statement(problem):
        best = Oracle(document_of(problem)).best_valid_value()
        assert best in (None, with_optimal_function(problem)[1]), "the best valid value is not V*"

    refute(statement, MDPS, match=r"the best valid value is not V\*")


@witness("fact-2/ties", tools=["exact"])
def test_another_function_can_be_valid_and_optimal_too():
    step = {"good": [{"p": 1, "r": 1}], "bad": [{"p": 1, "r": 0}]}
    oracle = Oracle(
        {
            "actions": ["good", "bad"],
            "start": {"s": 1},
            "levels": [{"s": {"step": step}}],
            "functions": [{"q": [{"s": [1, "1/2"]}]}, {"q": [{"s": [1, 0]}]}],
        }
    )
    assert oracle.q[0][0]["s"] != oracle.optimal_q()["s",] == oracle.q[1][0]["s"]
    assert oracle.valid() == [0, 1]
    assert oracle.policy_value(0) == oracle.policy_value(1) == 1
