(** Everyday inequalities between real numbers. *)

From Coq Require Import Reals Lra.
Open Scope R_scope.

(** Linear arithmetic with absolute values. *)
Ltac lra_abs := unfold Rabs in *; repeat destruct Rcase_abs; lra.

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [below| ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma ln_le x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros positive [below| ->]; [left; now apply ln_increasing | lra]. Qed.

Lemma le_quotient a b c : 0 < c -> a * c <= b -> a <= b / c.
Proof.
  intros positive below.
  apply (Rmult_le_reg_r c); [lra|]. field_simplify; lra.
Qed.

Lemma quotient_le a b c : 0 < c -> a <= b * c -> a / c <= b.
Proof.
  intros positive below. apply (Rmult_le_reg_r c); [lra|].
  field_simplify; lra.
Qed.

Lemma ln_positive x : 1 < x -> 0 < ln x.
Proof.
  intros.
  rewrite <- ln_1; apply ln_increasing; lra.
Qed.

Lemma ln_at_least_one x : 3 <= x -> 1 <= ln x.
Proof.
  intros large. rewrite <- (ln_exp 1). pose proof exp_le_3.
  apply ln_le; [apply exp_pos | lra].
Qed.

Lemma root_at_least_one M : (1 <= M)%nat -> 1 <= sqrt (INR M).
Proof. intros; rewrite <- sqrt_1; now apply sqrt_le_1_alt, (le_INR 1). Qed.
