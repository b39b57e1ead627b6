(** Each statement of Statements.v, proved under its name. *)

From Olive Require Import Examples.Fork Examples.Run.
From Olive Require Export Examples.Statements.

Theorem fork_is_admissible : fork_is_admissible_statement.
Proof.
  intros Z signal payoff fair. cbv zeta. rewrite !fork_values by exact fair.
  auto using fork_admissible, fork_valid.
Qed.

Theorem fork_is_learned : fork_is_learned_statement.
Proof. exact @fork_learned. Qed.

Theorem coin_fork_is_learned : coin_fork_is_learned_statement.
Proof. exact (fork_learned _ _ coin_is_signal). Qed.

Theorem accurate_run : accurate_run_statement.
Proof. exact run_exists. Qed.
