(** Each statement of Statements.v, proved under its name. *)

From Coq Require Import Lra.
From Olive Require Import Common.Inequalities Probability.Laws.
From Olive Require Probability.Hoeffding Probability.Bernstein.
From Olive Require Export Probability.Statements.

Theorem hoeffding : hoeffding_statement.
Proof. exact Hoeffding.hoeffding_upper. Qed.

Theorem bernstein : bernstein_statement.
Proof.
  intros A d g b v t n L some reach spread tolerance range variance.
  apply Bernstein.bernstein_upper; trivial.
  - apply (bounded_range _ _ (expect d g - b) (expect d g + b)). intros a inside%range. lra_abs.
  - intros a inside%range. lra_abs.
Qed.

Lemma coin_is_law : is_law coin.
Proof.
  apply is_law_finite; [|simpl; lra].
  intros p a [[= <- _] | [[= <- _] | []]]; lra.
Qed.

Lemma exp_below_half x : 1 < x -> exp (- x) < 1 / 2.
Proof.
  intros large. pose proof (exp_ineq1_le x). rewrite exp_Ropp.
  replace (1 / 2) with (/ 2) by lra. apply Rinv_lt_contravar; lra.
Qed.

Theorem exponents_cannot_be_tripled : exponents_cannot_be_tripled_statement.
Proof.
  unfold exponents_cannot_be_tripled_statement.
  set (tail := probability _ _). replace tail with (1 / 2).
  - split; [exact coin_is_law|]. split.
    { intros a (p & [[= _ <-] | [[= _ <-] | []]] & _); lra. }
    unfold id. repeat split; [simpl | simpl | apply exp_below_half ..]; lra.
  - unfold tail, probability, mean, id. simpl.
    rewrite indicator_false, indicator_true; lra.
Qed.
