(** Each statement of Statements.v, proved under its name. *)

From Olive Require Import LowerBounds.Bandits LowerBounds.Trees LowerBounds.Layered.
From Olive Require Import LowerBounds.Values LowerBounds.Returns.
From Olive Require Export LowerBounds.Statements.

Theorem proposition_7 : proposition_7_statement.
Proof. exact best_arm_is_hard. Qed.

Theorem proposition_1 : proposition_1_statement.
Proof. exact trees_are_hard. Qed.

Theorem theorem_5 : theorem_5_statement.
Proof. exact layered_mdps_are_hard. Qed.

Theorem backups_give_the_value : backups_give_the_value_statement.
Proof. exact backups_give_the_mean_return. Qed.

Theorem one_pull_can_suffice : one_pull_can_suffice_statement.
Proof. exact one_pull_finds_the_arm. Qed.

Theorem no_mdp_is_hard_for_all : no_mdp_is_hard_for_all_statement.
Proof. exact a_learner_may_know_the_mdp. Qed.
