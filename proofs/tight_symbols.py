"""The certificate's argument, in letters: the very expressions that `certify` evaluates."""

from dataclasses import replace

from olive_verified.ledger.proving import reals
from olive_verified.schedules.formulas import Constants
from olive_verified.schedules.guarantee import Argument

from .obligations import symbolic_schedule

H, K, M, N, epsilon, delta, zeta = reals("H K M N epsilon delta zeta")
phi, tau, n_est, n_eval, n = reals("phi tau n_est n_eval n")
a, s, gamma, cuts = reals("a s gamma cuts")

SIZES = symbolic_schedule(Constants())
VOLUME = Argument(
    sizes=SIZES,
    phi=phi,
    stop_threshold=tau,
    n_est=n_est,
    n_eval=n_eval,
    n=n,
    bound="volume",
    a=a,
    s=s,
    gamma=gamma,
    cuts=cuts,
)
CLASS, NORM = replace(VOLUME, bound="class"), replace(VOLUME, bound="norm")
ARGUMENTS = (VOLUME, CLASS, NORM)


def holds(argument, obligation):
    return argument.slacks[obligation] > 0
