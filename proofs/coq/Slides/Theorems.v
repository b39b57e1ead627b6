(** Each statement of Statements.v, proved under its name. *)

From Olive Require Import Slides.Values Slides.Exact Slides.Ranks Slides.Potential Slides.Sampled.
From Olive Require Import Slides.Examples.
From Olive Require Export Slides.Statements.

Theorem telescoping : telescoping_statement.
Proof. exact self_errors_telescope. Qed.

Theorem exact_elimination : exact_elimination_statement.
Proof.
  intros m class best past W given is_run. split; [|split].
  - now apply q_star_is_consistent.
  - intros f. now apply (exact_stop_is_optimal m class best).
  - eauto using exact_choice_exists, fewer_rounds_than_hypotheses.
Qed.

Theorem dimension_counting : dimension_counting_statement.
Proof. exact rounds_within_rank. Qed.

Theorem counts_are_reached : counts_are_reached_statement.
Proof. exact bandit_reaches_counts. Qed.

Theorem linear_completeness : linear_completeness_statement.
Proof. intros m features class d weights backed_up legal. now apply completeness_factors. Qed.

Theorem complete_rank_is_reached : complete_rank_is_reached_statement.
Proof. exact bandit_is_complete. Qed.

Theorem sparse_linear : sparse_linear_statement.
Proof.
  intros m features class D active measures W each sparse some. do 2 eexists.
  apply (sparsity_factors m features class) with (2 := sparse); trivial; apply each.
Qed.

Theorem sparse_rank_is_reached : sparse_rank_is_reached_statement.
Proof. exact fork_is_sparse. Qed.

Theorem elliptical_potential : elliptical_potential_statement.
Proof. intros d T ridge B x y some positive. now apply elliptical_potential_lemma. Qed.

Theorem sample_based : sample_based_statement.
Proof. exact sampling_succeeds. Qed.

Theorem sample_based_rates : sample_based_rates_statement.
Proof. exact sampling_rates. Qed.

Theorem sample_based_is_satisfiable : sample_based_is_satisfiable_statement.
Proof. exact sampling_is_satisfiable. Qed.
