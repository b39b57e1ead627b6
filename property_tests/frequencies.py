"""Tests of frequencies, with exact tails and a stated rate of false alarms.

Each call fails on a correct sampler with probability at most `FALSE_ALARM`, by a union bound over
its cells. An outcome that is impossible fails at once.
"""

import numpy as np
from scipy import stats

FALSE_ALARM = 1e-9


def _within_tails(law, counts, cells):
    tails = np.minimum(law.cdf(counts), law.sf(counts - 1))
    worst = int(np.argmin(tails))
    assert tails[worst] >= FALSE_ALARM / (2 * len(cells)), (
        f"an unlikely count: {counts[worst]} of {cells[worst]}"
    )


def fits(tally, law, draws):
    """Each cell's count is Binomial(`draws`, its probability under `law`)."""
    assert set(tally) <= set(law), f"impossible: {set(tally) - set(law)}"
    cells = list(law)
    binomial = stats.binom(draws, [float(law[cell]) for cell in cells])
    _within_tails(binomial, np.array([tally[cell] for cell in cells]), cells)


def alike(first, second, draws):
    """Fisher's exact test on each cell of two tallies, of `draws` draws each."""
    cells = list(first | second)
    totals = np.array([first[cell] + second[cell] for cell in cells])
    hypergeometric = stats.hypergeom(2 * draws, totals, draws)
    _within_tails(hypergeometric, np.array([first[cell] for cell in cells]), cells)
