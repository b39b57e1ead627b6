(** Each statement of Statements.v, proved under its name. *)

From Olive Require Import Sequential.Radius Sequential.Success Sequential.Order Sequential.Choices.
From Olive Require Export Sequential.Statements.

Theorem sequential_radius : sequential_radius_statement.
Proof. exact radius_holds_at_all_times. Qed.

Theorem sequential_guarantee : sequential_guarantee_statement.
Proof. exact probably_safe. Qed.

Theorem sequential_rounds : sequential_rounds_statement.
Proof. exact probably_few_rounds. Qed.

Theorem sequential_episodes : sequential_episodes_statement.
Proof. exact probably_few_episodes. Qed.

Theorem sequential_order : sequential_order_statement.
Proof. exact episodes_have_that_order. Qed.

Theorem sequential_rule_exists : sequential_rule_exists_statement.
Proof. exact some_rule_is_prompt. Qed.

Theorem sequential_learns_the_fork : sequential_learns_the_fork_statement.
Proof. exact fork_is_learned_sequentially. Qed.
