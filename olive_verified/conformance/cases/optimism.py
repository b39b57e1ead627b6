"""Lines 2 and 5: the predicted values, and the choice of the largest."""

from olive_verified.conformance.cases.design import Designs, New, Plans
from olive_verified.conformance.cases.plan import MARGIN

CASES = Designs("optimism")


@CASES("descending-order", scripts=3)
def _(new: New) -> Plans:
    """Functions fall one by one, and must be chosen in order of their predicted values."""
    for order in ("best-first", "best-last", "shuffled"):
        yield new(functions=5, order=order)


@CASES("multiplicities")
def _(new: New) -> Plans:
    """One first context has 7 of the 8 episodes. Ignoring the counts reverses the order."""
    plan = new(functions=3)
    plan.begin((1, [0.125, 1.0, 0.125]), (7, [0.75, 0.5, 0.125]))
    yield plan


@CASES("rare-context", scripts=3)
def _(new: New) -> Plans:
    """A context with one episode decides the order, wherever it stands in the batch."""
    for position in range(3):
        groups = [(3, [0.5, 0.5625, 0.125]), (4, [0.5, 0.5625, 0.125])]
        groups.insert(position, (1, [1.0, 0.125, 0.125]))
        plan = new(functions=3)
        plan.begin(*groups)
        yield plan


@CASES("ties")
def _(new: New) -> Plans:
    """Predictions are equal. Any order will do, but each function must have its turn."""
    plan = new(functions=6)
    plan.begin((8, [0.75, 0.75, 0.75, 0.5, 0.5, 0.25]))
    yield plan


@CASES("tie-at-the-stop", scripts=3)
def _(new: New) -> Plans:
    """The run stops on a function that ties with others, alive or not. It alone is the answer."""
    for doomed in ((), (0, 1, 3, 4), (0, 4)):
        plan = new(functions=5, order="best-first")
        plan.begin((8, 0.5))
        if doomed:
            plan.force(0)
            plan.dismiss(*doomed)
        plan.finish()
        yield plan


@CASES("near-ties")
def _(new: New) -> Plans:
    """Predictions differ by less than 1e-9, which counts as equal."""
    plan = new()
    plan.begin((8, [0.5 + 4e-10, 0.5, 0.5 - 4e-10, 0.25]))
    yield plan


@CASES("extreme-values", scripts=2)
def _(new: New) -> Plans:
    """Predictions run from exactly 1 to exactly 0, and a survivor with 0 is still a survivor."""
    for order in ("best-first", "best-last"):
        plan = new(functions=3, actions=1, order=order)
        plan.begin((8, [1.0, 0.5, 0.0]))
        yield plan


@CASES("close-predictions", scripts=3)
def _(new: New) -> Plans:
    """On an irregular first batch, the predictions are only 6e-5 apart."""
    for level in (0.1, 0.5, 0.9):
        plan = new(functions=7, horizon=3, actions=3, n_est=23)
        plan.fit_predictions([level - rank * MARGIN for rank in range(7)])
        yield plan
