(** Each statement of Statements.v, proved under its name. *)

From Coq Require Import Lra Lia.
From Olive Require Import Probability.Laws Guarantees.Choices Examples.Fork Examples.Run.
From Olive Require Import GuessM.OneCall GuessM.Calls.
From Olive Require Export GuessM.Statements.

Theorem theorem_2 : theorem_2_statement.
Proof.
  intros P M eps zeta delta ru fuel best given confidence is_valid obeys enough.
  split; [now apply (calls_law P M)|].
  replace (1 - delta) with (1 - delta / INR 1) by (simpl; field).
  apply calls_succeed; trivial; unfold last_call in *; lia.
Qed.

Lemma fork_hides_its_rank : rank_is_hidden coin_fork 1 (1 / 4) (fun M => 2 * sqrt (INR M)).
Proof.
  destruct (fork_admissible _ _ coin_is_signal) as (W & rank & accuracy & factors & wide).
  refine (conj W (conj rank (conj accuracy (conj _ (conj _ _))))).
  - apply (factorizes_wider _ 1 _ 1); trivial. simpl. rewrite sqrt_1. lra.
  - pose proof (root_at_least_one 2 ltac:(lia)). unfold coin_fork. lra.
  - intros a b roots%le_INR%sqrt_le_1_alt. lra.
Qed.

Theorem guess_m_learns_fork : guess_m_learns_fork_statement.
Proof.
  set (ru i := last_choices coin_fork (algorithm_1 coin_fork (guess i) (1 / 4))).
  assert (risk : 0 < 1 / 20 < 1) by lra.
  destruct (theorem_2 _ _ _ _ _ ru 1%nat _ fork_hides_its_rank risk (fork_valid _ _ coin_is_signal))
    as [L likely]; [intros i; apply last_choices_are_lawful | reflexivity |].
  exists ru. split; [intros i; apply last_choices_are_lawful|].
  replace (19 / 20) with (1 - 1 / 20) by lra.
  apply (Rle_trans _ _ _ likely), (probability_le _ _ _ L).
  intros result (f & i & past & -> & good & _). exists f, i, past.
  split; [reflexivity | exact (fork_gap _ _ coin_is_signal f good)].
Qed.
