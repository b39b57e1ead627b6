(** Each statement of Statements.v, proved under its name. *)

From Olive Require Import Geometry.Todd Geometry.Volume Geometry.Elimination.
From Olive Require Export Geometry.Statements.

Theorem fact_3_monotone : fact_3_monotone_statement.
Proof. exact todd_ratio_rises. Qed.

Theorem fact_3_computed : fact_3_computed_statement.
Proof. exact todd_ratio_computed. Qed.

Theorem fact_4 : fact_4_statement.
Proof. exact todd_ratio_small. Qed.

Theorem volume_bound : volume_bound_statement.
Proof. exact cuts_are_few. Qed.

Theorem lemma_10_in_general : lemma_10_in_general_statement.
Proof.
  intros F error estimate pick depth T phi theta alive close.
  exact (conj (valid_stays_alive _ _ _ _ _ _ _ _ close)
              (level_is_seldom_chosen _ _ _ _ _ _ _ _ close)).
Qed.
