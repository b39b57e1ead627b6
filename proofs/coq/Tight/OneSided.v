(** Hoeffding's and Bernstein's inequalities for one tail: either tail, and any size of batch. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Inequalities Probability.Laws.
From Olive Require Import Probability.Hoeffding Probability.Bernstein Tight.Statements.

Lemma mean_scale {A} (sample : list A) c g : mean sample (fun a => c * g a) = c * mean sample g.
Proof.
  unfold mean, Rdiv. rewrite <- Rmult_assoc. f_equal. induction sample; simpl; lra.
Qed.

Section OneSided.
Context {A : Type} (d : law A) (g : A -> R) (sign t : R) (n : nat).
Hypotheses (L : is_law d) (direction : is_sign sign) (tolerance : 0 <= t).

Local Notation strays := (probability (draws n d) (fun s => t <= sign * (mean s g - expect d g))).

Let signed (a : A) : R := sign * g a.

(** The tail is the upper one of [signed]. With an empty batch the bound is 1. *)
Lemma from_upper_tail rate :
  ((1 <= n)%nat ->
   probability (draws n d) (fun s => t <= mean s signed - expect d signed)
   <= exp (- (INR n * rate))) ->
  strays <= exp (- (INR n * rate)).
Proof.
  intros upper. pose proof (is_law_draws d n L) as Ln. destruct (Nat.eq_dec n 0) as [empty | some].
  - replace (- _) with 0 by (rewrite empty; simpl; ring).
    rewrite exp_0. now apply probability_range.
  - eapply Rle_trans, upper; [| lia]. apply (probability_le _ _ _ Ln). intros s.
    unfold signed. rewrite mean_scale, expect_scal. lra.
Qed.

Theorem hoeffding_one_sided lo hi : lo < hi -> surely d (fun a => lo <= g a <= hi) ->
  strays <= exp (- (INR n * (2 * (t / (hi - lo)) ^ 2))).
Proof.
  intros wide range. apply from_upper_tail; intros some.
  set (low := (sign * (lo + hi) - (hi - lo)) / 2).
  replace (INR n * _) with (2 * INR n * t ^ 2 / ((low + (hi - lo)) - low) ^ 2) by (field; lra).
  apply hoeffding_upper; trivial; [lra |].
  intros a inside%range. unfold signed, low. destruct direction as [-> | ->]; lra.
Qed.

Theorem bernstein_one_sided b v : 0 < b -> 0 < v ->
  surely d (fun a => Rabs (g a - expect d g) <= b) -> expect d (fun a => g a ^ 2) <= v ->
  strays <= exp (- (INR n * (t ^ 2 / (2 * v + 2 * b * t / 3)))).
Proof.
  intros reach variance range second. apply from_upper_tail; intros some.
  assert (near : surely d (fun a => - b <= signed a - expect d signed <= b)).
  { intros a inside%range. unfold signed. rewrite expect_scal.
    destruct direction as [-> | ->]; lra_abs. }
  unfold Rdiv at 1. rewrite <- Rmult_assoc. apply bernstein_upper; trivial.
  - apply (bounded_range _ _ (expect d signed - b) (expect d signed + b)). intros a ?%near; lra.
  - intros a ?%near; lra.
  - apply (Rle_trans _ _ _ (variance_le_second_moment d signed L)). eapply Rle_trans, second.
    right. apply expect_ext; intros a. unfold signed. destruct direction as [-> | ->]; ring.
Qed.
End OneSided.
