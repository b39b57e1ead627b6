"""The algorithms, and what one of your own is given and gives back."""

from olive_verified.algorithms.interface import Algorithm, Task
from olive_verified.algorithms.record import BatchRequest, Outcome, Plan, Record, Standing
from olive_verified.functions.interface import Elimination
from olive_verified.sampling.batch import Source, Steps

__all__ = [
    "Algorithm",
    "BatchRequest",
    "Elimination",
    "Outcome",
    "Plan",
    "Record",
    "Source",
    "Standing",
    "Steps",
    "Task",
]
