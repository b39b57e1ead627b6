"""Known implementations. They test the cases, and name users' mistakes.

`plain` is correct, and so are its variants in `permitted`. Each class of a `wrong_*` module changes
one of its steps for the worse.
"""

from types import ModuleType

from olive_verified.conformance.known_implementations import (
    wrong_choices,
    wrong_elimination,
    wrong_memory,
    wrong_parameters,
    wrong_stopping,
)
from olive_verified.conformance.known_implementations.plain import KnownImplementation


def defined_in(*modules: ModuleType) -> dict[str, KnownImplementation]:
    """An implementation for each class of these modules, by its name."""
    return {
        name: KnownImplementation(item)
        for module in modules
        for name, item in vars(module).items()
        if isinstance(item, type) and item.__module__ == module.__name__
    }


MISTAKES = defined_in(
    wrong_parameters, wrong_choices, wrong_stopping, wrong_elimination, wrong_memory
)
