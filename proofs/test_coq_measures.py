"""Coq's laws include every probability measure. These checks alone need mathcomp-analysis."""

import pytest

from .coq_checks import assert_accepted, proves

CHOICE_AND_EXTENSIONALITY = [
    "Coq.Logic.Epsilon.epsilon_statement",
    "mathcomp.classical.boolp.constructive_indefinite_description",
    "mathcomp.classical.boolp.functional_extensionality_dep",
    "mathcomp.classical.boolp.propositional_extensionality",
]


@pytest.mark.parametrize(
    "theorem",
    [
        proves("measure_is_a_law", "theorem-1/measures"),
        proves("certain_is_a_point_mass", "theorem-1/measures"),
        proves("bind_is_composition", "theorem-1/measures"),
        proves("continuum_is_learned", "theorem-1/continuum"),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Measures", theorem, CHOICE_AND_EXTENSIONALITY)
