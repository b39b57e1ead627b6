"""Algorithm 2's share of δ for each call, and its cut-off before rounding."""

from olive_verified.schedules.guesses import delta_share, round_limit
from olive_verified.schedules.paper import PAPER

from ...coq_text import constants_file
from ..Guarantees.constants import CALL, DELTA, formulas_with


def text(share=delta_share):
    limit = round_limit(formulas_with(PAPER))
    return constants_file({"delta_share": share(DELTA, CALL), "round_limit": limit})
