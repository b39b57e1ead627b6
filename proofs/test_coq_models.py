"""The ranks of the paper's models, Facts 1 and 2, and the default ζ, in Coq."""

import pytest

from .coq_checks import assert_accepted, proves, rules_out


@pytest.mark.parametrize(
    "theorem",
    [
        proves("bounded_matrix", "default-zeta"),
        proves("default_zeta_is_valid", "default-zeta"),
        proves("low_rank_is_learned", "default-zeta/learns"),
        proves("fact_1", "fact-1"),
        proves("fact_2", "fact-2"),
        proves("proposition_2", "proposition-2/rank"),
        proves("proposition_2_vectors", "proposition-2/inner-products", "proposition-2/norms"),
        proves("proposition_3", "proposition-3"),
        proves("proposition_3_vectors", "proposition-3"),
        proves("proposition_4", "proposition-4"),
        proves("reactive_pomdps_are_learned", "proposition-4/learns"),
        proves("proposition_5", "proposition-5", "proposition-10/default"),
        proves("proposition_8", "proposition-8"),
        proves("proposition_8_vectors", "proposition-8", "proposition-8/smaller-zeta"),
        proves("proposition_9", "proposition-9"),
        proves("proposition_9_vectors", "proposition-9", "proposition-4"),
        proves("induced_process_exists", "proposition-9/induced"),
        proves("proposition_10", "proposition-10/inner-products", "proposition-10/norms"),
        proves("table_1", "table-1/finite-actions"),
        rules_out("no_smaller_default_is_valid", "default-zeta"),
        rules_out("optimal_q_can_be_in_the_class", "fact-1"),
        rules_out("two_states_can_give_rank_two", "proposition-2/rank", "proposition-3"),
        rules_out("two_hidden_states_can_give_rank_two", "proposition-4", "proposition-9"),
        rules_out(
            "linear_dimension_one_can_give_rank_two",
            "proposition-5",
            "proposition-10/inner-products",
            "table-1/finite-actions",
        ),
    ],
)
def test_coq_accepts(theorem):
    assert_accepted("Models", theorem)
