(** Bernstein's inequality for independent draws from any law, as Lemma 6 uses it. *)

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
  intros y. pose proof (exp_ineq1_le (- y)).
  pose proof (exp_pos y).
  assert (exp (- y) * exp y = 1) by now rewrite <- exp_plus, Rplus_opp_l, exp_0.
  nra.
Qed.

Lemma exp_below_parabola y c : y <= c < 3 -> exp y <= 1 + y + y ^ 2 / (2 * (1 - c / 3)).
Proof.
  intros small. pose proof (exp_remainder y).
  pose proof (exp_ineq1_le y).
  assert (exp y - 1 - y <= y ^ 2 / (2 * (1 - c / 3))) by (apply le_quotient; nra).
  lra.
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

  Lemma moment_from_variance l c v :
    c < 3 -> surely d (fun a => l * centred d g a <= c) ->
    expect d (fun a => centred d g a ^ 2) <= v ->
    exponential_moment d g l <= exp (l ^ 2 / (2 * (1 - c / 3)) * v).
  Proof.
    intros small range variance. set (k := l ^ 2 / (2 * (1 - c / 3))).
    assert (0 <= k) by (apply le_quotient; nra).
    eapply Rle_trans; [|apply exp_ineq1_le].
    apply Rle_trans with (expect d (fun a => 1 + l * centred d g a + k * centred d g a ^ 2)).
    - apply (expect_le_surely _ _ _ L); [|unfold centred; boundedness].
      intros a below%range.
      eapply Rle_trans; [now apply (exp_below_parabola _ c)|].
      right. unfold k. field.
      lra.
    - rewrite !expect_plus, !expect_scal, expect_const, expect_centred by trivial. nra.
  Qed.

  Lemma bernstein_moment l c v :
    c < 3 -> surely d (fun a => l * centred d g a <= c) -> expect d (fun a => g a ^ 2) <= v ->
    exponential_moment d g l <= exp (l ^ 2 / (2 * (1 - c / 3)) * v).
  Proof.
    intros small range second.
    apply moment_from_variance; trivial.
    pose proof variance_le_second_moment. lra.
  Qed.
End Moment.

Section Inequality.
  Variables (A : Type) (d : law A) (g : A -> R) (b v t : R) (n : nat).
  Hypotheses (L : is_law d) (some : (1 <= n)%nat).
  Hypotheses (reach : 0 < b) (spread : 0 < v) (tolerance : 0 <= t).

  (** The best tilt. *)
  Let l := t / (v + b * t / 3).

  Let product : 0 <= b * t.
  Proof. nra. Qed.

  Let tilt : 0 <= l.
  Proof. apply le_quotient; lra. Qed.

  Let small : l * b < 3.
  Proof.
    apply (Rmult_lt_reg_r (v + b * t / 3)); [lra|]. unfold l.
    field_simplify; lra.
  Qed.

  Let exponent :
    INR n * t ^ 2 / (2 * v + 2 * b * t / 3) = INR n * (l * t - l ^ 2 / (2 * (1 - l * b / 3)) * v).
  Proof. unfold l. field. lra. Qed.

  (** One side needs [b] on that side alone. *)
  Theorem bernstein_upper :
    bounded_on d g -> surely d (fun a => g a - expect d g <= b) ->
    expect d (fun a => (g a - expect d g) ^ 2) <= v ->
    probability (draws n d) (fun s => t <= mean s g - expect d g)
    <= exp (- (INR n * t ^ 2 / (2 * v + 2 * b * t / 3))).
  Proof.
    intros G range variance. rewrite exponent.
    apply chernoff_upper, moment_from_variance; trivial.
    intros a below%range. now apply Rmult_le_compat_l.
  Qed.

  Theorem bernstein :
    surely d (fun a => Rabs (g a - expect d g) <= b) -> expect d (fun a => g a ^ 2) <= v ->
    probability (draws n d) (fun s => t < Rabs (mean s g - expect d g))
    <= 2 * exp (- (INR n * t ^ 2 / (2 * v + 2 * b * t / 3))).
  Proof.
    intros range second. rewrite exponent.
    assert (G : bounded_on d g).
    { apply (bounded_range _ _ (expect d g - b) (expect d g + b)).
      intros a inside%range%Rabs_le_between. lra. }
    apply chernoff; trivial.
    - apply bernstein_moment; trivial.
      intros a inside%range%Rabs_le_between. now apply Rmult_le_compat_l.
    - replace (l ^ 2) with ((- l) ^ 2) by ring.
      apply bernstein_moment; trivial.
      intros a inside%range%Rabs_le_between. unfold centred.
      clear exponent small. nra.
  Qed.
End Inequality.
