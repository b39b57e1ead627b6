(** Bernstein's inequality for independent draws from a finite law, as Lemma 6 uses it. *)

From Coq Require Import Lra.
Set Warnings "-ambiguous-paths".  (* Coquelicot warns of its own coercions. *)
From Coquelicot Require Import Coquelicot.
From Olive Require Import Probability.Basics Probability.Laws Probability.Tails.
From Olive Require Import Probability.Chernoff.

Lemma exp_remainder y : (1 - y / 3) * (exp y - 1 - y) <= y ^ 2 / 2.
Proof.
  apply Rminus_le_0; revert y.
  apply convex_nonneg with (f' := fun y => (y + 2 + (y - 2) * exp y) / 3)
                           (f'' := fun y => (1 - (1 - y) * exp y) / 3).
  1, 2: intros y; apply is_derive_Reals; auto_derive; [trivial | field].
  1, 2: rewrite exp_0; lra.
  intros y; pose proof (exp_ineq1_le (- y)); pose proof (exp_pos y).
  assert (exp (- y) * exp y = 1) by now rewrite <- exp_plus, Rplus_opp_l, exp_0.
  nra.
Qed.

Lemma exp_below_parabola y c : y <= c < 3 -> exp y <= 1 + y + y ^ 2 / (2 * (1 - c / 3)).
Proof.
  intros small; pose proof (exp_remainder y); pose proof (exp_ineq1_le y).
  assert (exp y - 1 - y <= y ^ 2 / (2 * (1 - c / 3))) by (apply le_quotient; nra). lra.
Qed.

Section Moment.
  Context {A : Type} (d : law A) (g : A -> R).
  Hypothesis L : is_law d.
  Hypothesis G : bounded_on d g.

  Lemma variance_le_second_moment :
    expect d (fun a => centred d g a ^ 2) <= expect d (fun a => g a ^ 2).
  Proof.
    rewrite (expect_ext _ _ (fun a => g a ^ 2 - 2 * expect d g * g a + expect d g ^ 2))
      by (intros; unfold centred; ring).
    rewrite expect_plus, expect_minus, expect_scal, expect_const by trivial; nra.
  Qed.

  Lemma bernstein_moment l c v :
    c < 3 -> surely d (fun a => l * centred d g a <= c) -> expect d (fun a => g a ^ 2) <= v ->
    exponential_moment d g l <= exp (l ^ 2 / (2 * (1 - c / 3)) * v).
  Proof.
    intros small range second. set (k := l ^ 2 / (2 * (1 - c / 3))).
    assert (0 <= k) by (apply le_quotient; nra).
    eapply Rle_trans; [|apply exp_ineq1_le].
    apply Rle_trans with (expect d (fun a => 1 + l * centred d g a + k * centred d g a ^ 2)).
    - apply (expect_le_surely _ _ _ L); [|unfold centred; boundedness]; apply (surely_mono _ _ _ range); intros a below.
      eapply Rle_trans; [now apply (exp_below_parabola _ c) | right; unfold k; field; lra].
    - rewrite !expect_plus, !expect_scal, expect_const, expect_centred by trivial.
      pose proof variance_le_second_moment; nra.
  Qed.
End Moment.

Theorem bernstein A (d : law A) (g : A -> R) (b v t : R) (n : nat) :
  is_law d -> (1 <= n)%nat -> 0 < b -> 0 < v -> 0 <= t ->
  surely d (fun a => Rabs (g a - expect d g) <= b) -> expect d (fun a => g a ^ 2) <= v ->
  probability (draws n d) (fun s => t < Rabs (mean s g - expect d g))
  <= 2 * exp (- (INR n * t ^ 2 / (2 * v + 2 * b * t / 3))).
Proof.
  intros L some bound variance tolerance range second.
  assert (bounded_on d g).
  { apply (bounded_range _ _ (expect d g - b) (expect d g + b)); intros a ?%range; split_Rabs; lra. }
  assert (0 <= b * t) by nra. set (l := t / (v + b * t / 3)).
  assert (tilt : 0 <= l) by (apply le_quotient; lra).
  assert (small : l * b < 3).
  { apply (Rmult_lt_reg_r (v + b * t / 3)); [lra|]; unfold l; field_simplify; lra. }
  replace (INR n * t ^ 2 / (2 * v + 2 * b * t / 3))
    with (INR n * (l * t - l ^ 2 / (2 * (1 - l * b / 3)) * v)) by (unfold l; field; lra).
  apply chernoff; trivial; [|replace (l ^ 2) with ((- l) ^ 2) by ring];
    apply bernstein_moment; trivial; apply (surely_mono _ _ _ range);
    intros a inside%Rabs_le_between; unfold centred; nra.
Qed.
