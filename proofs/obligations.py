"""What Theorem 1's proof asks of its constants, proved for all problem sizes at once.

`check_constants` runs these proofs on any constants.
"""

from dataclasses import dataclass
from fractions import Fraction

from sympy import Max, Rational, log, sqrt

from olive_verified.algebra import Term
from olive_verified.ledger.proving import SYMBOLS, chain, prove, reals
from olive_verified.schedules import deviations
from olive_verified.schedules.formulas import Formulas, least_zeta

H, K, M, N, EPSILON, DELTA, ZETA = reals("H K M N epsilon delta zeta")

SIZES = [
    [H >= 1, K >= 1, M >= 1, N >= 1],
    chain(0, "<", EPSILON, "<", 1),
    chain(0, "<", DELTA, "<", 1),
    chain(ZETA, ">=", least_zeta(H, EPSILON)),
]
"""Every problem that Theorem 1 covers, and the real numbers in between."""

VOLUME_FACTOR = Rational(13, 25)
"""A learning round leaves less than this share of its level's ellipsoid (Fact 4)."""

# Unsafe constants tend to fail first on the smallest problem.
_SMALLEST = dict.fromkeys((H, K, M, N), Fraction(1)) | dict.fromkeys(
    (EPSILON, DELTA), Fraction(1, 2)
)
EXAMPLES = [{**_SMALLEST, ZETA: Fraction(zeta)} for zeta in ("1/4", "2", "1e30")]


def symbolic_schedule(constants):
    """The formulas that `paper_schedule` evaluates, over the variables of `SIZES`."""
    return Formulas(
        algebra=SYMBOLS,
        constants=constants,
        horizon=H,
        actions=K,
        rank=M,
        functions=N,
        epsilon=EPSILON,
        delta=DELTA,
        zeta=ZETA,
    )


def failure_probability(schedule, *, evaluations, eliminations):
    """The union bound over a run's batches. Each lemma's ln(2N/δ) or ln(2H/δ) is ln(odds)."""
    return (
        2 * schedule.functions / schedule.est_odds
        + evaluations * 2 * schedule.horizon / schedule.eval_odds
        + eliminations * 2 * schedule.functions / schedule.learn_odds
    )


def most_cuts(rank, zeta, phi):
    """How often a volume can shrink by VOLUME_FACTOR before it loses a factor of (ζ/2φ)^M."""
    return rank * log(zeta / (2 * phi)) / log(1 / VOLUME_FACTOR)


@dataclass(frozen=True)
class _Setting:
    schedule: Formulas
    value_accuracy: Term
    error_accuracy: Term


def _for_all_sizes(*goals):
    prove(*goals, given=SIZES, examples=EXAMPLES)


def _n_est(setting):
    schedule = setting.schedule
    needed = deviations.value_episodes(setting.value_accuracy, log(schedule.est_odds))
    _for_all_sizes(chain(schedule.n_est, ">=", needed, ">", 0))


def _n_eval(setting):
    schedule = setting.schedule
    needed = deviations.evaluation_episodes(setting.error_accuracy, log(schedule.eval_odds))
    _for_all_sizes(chain(schedule.n_eval, ">=", needed, ">", 0))


def _n(setting):
    schedule = setting.schedule
    needed = deviations.elimination_episodes(schedule.phi, K, log(schedule.learn_odds))
    _for_all_sizes(chain(schedule.n, ">=", needed, ">", 0), chain(schedule.phi, "<=", 4))


def _stopping(setting):
    loss = 2 * setting.value_accuracy + H * setting.error_accuracy + setting.schedule.stop_threshold
    _for_all_sizes(chain(loss, "<=", EPSILON))


def _progress(setting):
    true_error = setting.schedule.stop_threshold / H - setting.error_accuracy
    _for_all_sizes(chain(true_error, ">=", 6 * sqrt(M) * setting.schedule.phi))


def _round_bound(setting):
    schedule = setting.schedule
    _for_all_sizes(chain(schedule.radius_ratio, ">=", ZETA / (2 * schedule.phi)))
    cuts = most_cuts(M, ZETA, schedule.phi)
    _for_all_sizes(chain(schedule.rounds_per_level, ">=", Max(0, cuts)))


def _delta_budget(setting):
    schedule = setting.schedule
    rounds = H * Max(0, most_cuts(M, ZETA, schedule.phi))
    spent = failure_probability(schedule, evaluations=rounds + 1, eliminations=rounds)
    _for_all_sizes(chain(schedule.log_volume, ">", 0), chain(spent, "<=", DELTA))


OBLIGATIONS = {
    "n-est": ("n_est is what Lemma 4 asks for accuracy a", _n_est),
    "n-eval": ("n_eval is what Lemma 5 asks for accuracy s", _n_eval),
    "n": ("n is what Lemma 6 asks for accuracy φ, and φ ≤ 4", _n),
    "stopping": ("2a + Hs + τ ≤ ε, so a policy that stops the run is ε-optimal", _stopping),
    "progress": ("τ/H - s ≥ 6√M·φ, so a learning round meets Lemma 3's premise", _progress),
    "round-bound": ("L ≥ ln(ζ/2φ), and T allows every cut that the volumes allow", _round_bound),
    "delta-budget": ("the failure probabilities of all batches sum to at most δ", _delta_budget),
}


def setting_of(constants, value_accuracy, error_accuracy):
    """The accuracies are shares of ε and of ε/H."""
    return _Setting(
        symbolic_schedule(constants),
        SYMBOLS.number(value_accuracy) * EPSILON,
        SYMBOLS.number(error_accuracy) * EPSILON / H,
    )
