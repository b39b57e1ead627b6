(** Each statement of Statements.v, proved under its name. *)

From Olive Require Import Tight.Deviations Tight.Certificate Tight.Example.
From Olive Require Export Tight.Statements.

Theorem tight_guarantee : tight_guarantee_statement.
Proof. exact obligations_suffice. Qed.

Theorem tight_guarantee_is_satisfiable : tight_guarantee_is_satisfiable_statement.
Proof. exact obligations_can_be_met. Qed.

Theorem tight_values : tight_values_statement.
Proof. exact value_strays. Qed.

Theorem tight_evaluations : tight_evaluations_statement.
Proof. exact evaluation_strays. Qed.

Theorem tight_best_eliminated : tight_best_eliminated_statement.
Proof. exact best_strays. Qed.

Theorem tight_wrong_survives : tight_wrong_survives_statement.
Proof. exact wrong_strays. Qed.
