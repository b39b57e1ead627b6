"""The sections of figures.html, which ends the report: each one's label, and what computes it."""

from .ellipses import example
from .shrinkage import chart

SECTIONS = {"shrink": ("Factor", chart), "run": ("Run", example)}
