(** The right-hand sides of Hoeffding's and Bernstein's inequalities, and when they are small. *)

From Coq Require Import Lra.
From Olive Require Export Common.Vectors Common.Inequalities.

(** For the mean of [n] draws from an interval of length [width] to miss by more than [t]. *)
Definition hoeffding_tail (width t : R) (n : nat) : R :=
  2 * exp (- (2 * INR n * t ^ 2 / width ^ 2)).

(** The same for draws within [b] of their expectation, with second moment at most [v]. *)
Definition bernstein_tail (b v t : R) (n : nat) : R :=
  2 * exp (- (INR n * t ^ 2 / (2 * v + 2 * b * t / 3))).

Lemma tail_le odds x : 0 < odds -> ln odds <= x -> 2 * exp (- x) <= 2 / odds.
Proof.
  intros positive large. apply Rmult_le_compat_l; [lra|].
  rewrite <- (exp_ln odds positive), <- exp_Ropp; apply exp_le; lra.
Qed.

Lemma hoeffding_tail_le width t n odds :
  0 < width -> 0 < odds -> ln odds * width ^ 2 <= 2 * INR n * t ^ 2 ->
  hoeffding_tail width t n <= 2 / odds.
Proof.
  intros.
  apply tail_le, le_quotient; trivial; nra.
Qed.

Lemma bernstein_tail_le b v t n odds :
  0 < b -> 0 < v -> 0 <= t -> 0 < odds -> ln odds * (2 * v + 2 * b * t / 3) <= INR n * t ^ 2 ->
  bernstein_tail b v t n <= 2 / odds.
Proof.
  intros.
  apply tail_le, le_quotient; trivial; nra.
Qed.
