"""The ζ that a schedule takes when it is given none."""

from olive_verified.schedules.formulas import default_zeta

from ...coq_text import COQ, constants_file, letters


def text():
    (rank,) = letters("M")
    return constants_file({"default_zeta": default_zeta(rank, COQ)})
