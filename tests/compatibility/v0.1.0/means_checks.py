from hypothesis import given, settings
from hypothesis import strategies as st

from olive_verified.ledger.checks import cases, evidence, false_neighbour, nontrivial, witness


def holds(x, y, factor=4):
    return x + y >= 0 and (x + y) ** 2 >= factor * x * y


@evidence("am-gm/inequality", "am-gm/equality", kind="tested", tools=["hypothesis", "exact"])
@settings(max_examples=cases(50))
@given(st.fractions(min_value=0), st.fractions(min_value=0))
def test_the_mean_is_larger(x, y):
    nontrivial("the numbers differ", x != y)
    assert holds(x, y)
    assert (x + x) ** 2 == 4 * x * x


@false_neighbour("am-gm", tools=["exact"])
def test_a_larger_factor_is_rejected():
    assert not holds(1, 1, factor=5)


@witness("am-gm/sign", tools=["exact"])
def test_negative_numbers_break_it():
    assert not holds(-1, -1)
