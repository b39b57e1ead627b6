"""The slides' two sample complexities, from the package's own schedules.

The schedules are for a total reward of at most 1. The slides allow 1 at each step, so their ε is
ε/H here. `logs` stands for everything that Õ hides.
"""

from fractions import Fraction
from functools import cache

import pytest
from sympy import log, sqrt

from olive_verified.ledger.checks import evidence, false_neighbour, witness
from olive_verified.ledger.proving import SYMBOLS, RefutedError, chain, identity, prove, reals
from olive_verified.schedules import Constants
from olive_verified.schedules.elimination import EliminationFormulas, largest_deviation
from olive_verified.schedules.formulas import Formulas

CLAIM = "slides-instantiations"
PROVED = {"kind": "proved", "tools": ["sympy", "z3"]}
H, K, N, D, d, s, ell, epsilon, delta = reals("H K N D d s ell epsilon delta")
grid, entropy, rest = reals("lnG lnN rest")
ACCURACY = [chain(0, "<", epsilon, "<", 1), chain(0, "<", delta, "<", 1), H >= 1, N >= 1]


def count_supports(base):
    """ln C(D, s) ≤ s·(base + ln(D/s)). One more feature multiplies C(D, s) by (D - s)/(s + 1)."""

    def bound(size):
        return size * (base + log(D) - log(size))

    prove(log(D) <= base + log(D), given=[D >= 1])
    sizes, x = [s >= 1, s + 1 <= D], reals("x")[0]
    tangent = prove(log(x) <= x - 1, given=[x > 0]).at({x: (s + 1) / s})
    quotient = identity(log((s + 1) / s), log(s + 1) - log(s), given=sizes)
    prove(
        bound(s) + log(D - s) - log(s + 1) <= bound(s + 1),
        given=sizes,
        using=[tangent, quotient],
        examples=[{s: 1000, D: 10**9}],
    )


@evidence(f"{CLAIM}/supports", **PROVED)
def test_there_are_few_supports():
    count_supports(1)


@false_neighbour(f"{CLAIM}/supports", tools=["sympy", "z3", "arb"])
def test_the_step_fails_for_a_base_below_e():
    with pytest.raises(RefutedError, match=r"^s\*\(log\(D\).* <="):
        count_supports(Fraction(99, 100))


def bound_complete(*, levels):
    """T = Hdℓ batches hold at most 221·d³·H^levels·ℓ²·(ln G + rest)/ε² episodes."""
    sizes, rounds = [ACCURACY, d >= 1, ell >= 1], H * d * ell
    root, events = reals("root events")
    batch = EliminationFormulas(
        algebra=SYMBOLS,
        horizon=H,
        rank=d,
        functions=N,
        delta=delta,
        zeta_squared=4 * d,
        alpha=largest_deviation(epsilon / H, H, sqrt(d * ell)),
        rounds=rounds,
    ).batch
    odds = 4 * rounds * (H * N + 1) / delta
    identity(
        rounds * batch,
        9 * H**3 * d * ell * (3 * H * sqrt(d * ell) + 4) ** 2 * log(odds) / (2 * epsilon**2),
        given=sizes,
    )
    # ln(odds) ≤ ln N + rest, where rest = ln(8HT/δ) has no N in it.
    split = identity(log(N * events), log(N) + log(events), given=[N >= 1, events > 0])
    prove(
        log(odds) <= log(N) + log(8 * H * rounds / delta),
        given=sizes,
        using=[split.at({events: 8 * H * rounds / delta})],
    )
    prove((3 * H * root + 4) ** 2 <= 49 * H**2 * root**2, given=[H >= 1, root >= 1])
    prove(
        Fraction(9 * 49, 2) * H**5 * d**2 * ell**2 * (H * d * grid + rest)
        <= 221 * d**3 * H**levels * ell**2 * (grid + rest),
        given=[H >= 1, d >= 1, ell >= 1, grid >= 0, rest >= 0],
    )


@evidence(f"{CLAIM}/complete", **PROVED)
def test_complete_features_cost_d_cubed_h_to_the_sixth():
    bound_complete(levels=6)


@false_neighbour(f"{CLAIM}/complete", tools=["sympy", "z3"])
def test_one_power_of_h_fewer_is_refuted():
    with pytest.raises(RefutedError, match=r"<= 221\*H\*\*5"):
        bound_complete(levels=5)


def bound_sparse(actions):
    """T·(n + n_eval) ≤ 4896·actions·s³H⁶·ln(eD)·L·(1 + ln G + rest)/(ε²·ln(5/3))."""
    zeta, features = reals("zeta ln_eD")
    sizes = [ACCURACY, s >= 1, K >= 1, zeta >= 2]
    olive = Formulas(
        algebra=SYMBOLS,
        constants=Constants(),
        horizon=H,
        actions=K,
        rank=s,
        functions=N,
        epsilon=epsilon / H,
        delta=delta,
        zeta=zeta,
    )
    # With a letter for L = ln(radius_ratio), the formulas are defined wherever L > 0.
    prove(olive.radius_ratio > 1, given=sizes)
    (L,) = reals("L")
    episodes, learn_odds, eval_odds = (
        term.xreplace({log(olive.radius_ratio): L})
        for term in (
            H * olive.rounds_per_level * (olive.n + olive.n_eval),
            olive.learn_odds,
            olive.eval_odds,
        )
    )
    # The logarithms have N only in ln N. Let `rest` bound ln(learn_odds/N) and ln(eval_odds).
    assert N not in (learn_odds / N).free_symbols | eval_odds.free_symbols
    identity(
        episodes * epsilon**2 * log(Fraction(5, 3)) / L,
        H**5 * s * (4608 * s * K * (log(N) + log(learn_odds / N)) + 288 * log(eval_odds)),
        given=[sizes, L > 0],
    )
    # ln N ≤ s·ln(eD/s) + Hs·ln G ≤ s·ln(eD) + Hs·ln G.
    ranges = [H >= 1, s >= 1, K >= 1, features >= 1, grid >= 0, rest >= 0]
    logs = H * s * features * (1 + grid + rest)
    prove(s * features + H * s * grid + rest <= logs, given=ranges)
    prove(
        H**5 * s * (4608 * s * K * entropy + 288 * rest) <= 4896 * actions * s**2 * H**5 * entropy,
        given=[ranges, rest <= entropy],
    )


@evidence(f"{CLAIM}/sparse", kind="proved", tools=["sympy", "z3", "arb"])
def test_sparse_features_cost_k_s_cubed_h_to_the_sixth():
    bound_sparse(K)


@false_neighbour(f"{CLAIM}/sparse", tools=["sympy", "z3", "arb"])
def test_the_bound_without_k_is_refuted():
    with pytest.raises(RefutedError, match=r"<= 4896\*H"):
        bound_sparse(1)


@witness(f"{CLAIM}/actions", tools=["exact"])
@pytest.mark.parametrize("arms", [4, 8, 12])
def test_every_learner_needs_a_share_of_all_arms(arms):
    # Arm j has the j-th unit vector as its features, and the true weights are one of those too.
    @cache
    def solved(possible, episodes):
        """In how many of the `possible` bandits the best learner names the arm that pays."""
        if len(possible) <= 1 or not episodes:
            return min(len(possible), 1)
        # Pulling an arm that is known to pay nothing tells nothing.
        return max(1 + solved(possible - {arm}, episodes - 1) for arm in possible)

    chances = [Fraction(solved(frozenset(range(arms)), n), arms) for n in range(arms)]
    assert chances == [Fraction(n + 1, arms) for n in range(arms)]
    assert min(n for n in range(arms) if chances[n] >= Fraction(3, 4)) == 3 * arms // 4 - 1


@witness(f"{CLAIM}/levels", tools=["sympy", "z3"])
def test_the_printed_orders_do_not_multiply_out():
    def m(log_class):
        return d**2 * H**5 * log_class

    sizes, printed = [d >= 1, H >= 1], d**3 * H**6
    # The ratios grow without bound, so no constant or logarithm makes up for them.
    identity(printed / m(d), H, given=sizes)
    identity(H * d * m(d) / printed, d, given=sizes)
    identity(H * d * m(1), printed, given=sizes)
