from .drawing import plot as plot
from .store import read_sweep as read_sweep
from .sweep_figure import clopper_pearson as clopper_pearson
from .sweeping import Summary as Summary
from .sweeping import sweep as sweep
