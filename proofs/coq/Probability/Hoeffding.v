(** Hoeffding's inequality for independent draws from any law, as Lemmas 4 and 5 use it. *)

From Coq Require Import Lra.
Set Warnings "-ambiguous-paths".  (* Coquelicot warns of its own coercions. *)
From Coquelicot Require Import Coquelicot.
From Olive Require Import Probability.Basics Probability.Laws Probability.Tails.
From Olive Require Import Probability.Chernoff.

Section Moments.
  Context {A : Type} (y : A -> R).

  (** The [k]th derivative of the exponential moment. *)
  Definition tilted (d : law A) (k : nat) (l : R) : R :=
    expect d (fun a => y a ^ k * exp (l * y a)).

  Variables (d : law A) (lo hi : R).
  Hypotheses (L : is_law d) (range : surely d (fun a => lo <= y a <= hi)).
  Hypothesis tilted_derivative : forall k l, is_derive (tilted d k) l (tilted d (S k) l).
  Let Y := bounded_range _ _ _ _ range.

  Lemma tilted_positive l : 0 < tilted d 0 l.
  Proof.
    apply Rlt_le_trans with (exp (Rmin (l * lo) (l * hi))); [apply exp_pos|].
    apply (expect_at_least _ _ _ L); [|boundedness].
    intros a inside%range. rewrite Rmult_1_l. apply exp_le.
    unfold Rmin. destruct Rle_dec, (Rle_dec 0 l); nra.
  Qed.

  (** Under any tilt, the variance is at most a quarter of the squared width. *)
  Lemma tilted_variance l :
    tilted d 2 l / tilted d 0 l - (tilted d 1 l / tilted d 0 l) ^ 2 <= (hi - lo) ^ 2 / 4.
  Proof.
    pose proof (tilted_positive l) as positive.
    assert (chord : tilted d 2 l + lo * hi * tilted d 0 l <= (lo + hi) * tilted d 1 l).
    { unfold tilted. rewrite <- !expect_scal, <- expect_plus.
      apply (expect_le_surely _ _ _ L); [|boundedness]. intros a inside%range.
      pose proof (exp_pos (l * y a)). assert (0 <= (y a - lo) * (hi - y a)) by nra.
      nra. }
    assert (tilted d 2 l / tilted d 0 l + lo * hi <= (lo + hi) * (tilted d 1 l / tilted d 0 l)).
    { apply (Rmult_le_reg_r _ _ _ positive); field_simplify; lra. }
    pose proof (pow2_ge_0 (tilted d 1 l / tilted d 0 l - (lo + hi) / 2)). lra.
  Qed.

  Lemma untilted k : tilted d k 0 = expect d (fun a => y a ^ k).
  Proof. apply expect_ext. intros a. rewrite Rmult_0_l, exp_0. ring. Qed.

  (** Hoeffding's lemma. That variance is the second derivative of the moment's logarithm. *)
  Lemma smooth_hoeffding_lemma l :
    expect d y = 0 -> expect d (fun a => exp (l * y a)) <= exp (l ^ 2 * (hi - lo) ^ 2 / 8).
  Proof.
    intros centre.
    assert (exists_derivative : forall k x, ex_derive (fun x => tilted d k x) x)
      by (eexists; apply tilted_derivative).
    assert (derivative : forall k x, Derive (fun x => tilted d k x) x = tilted d (S k) x)
      by (intros; apply is_derive_unique, tilted_derivative).
    rewrite (expect_ext _ _ (fun a => y a ^ 0 * exp (l * y a))) by (intros; ring).
    fold (tilted d 0 l). rewrite <- (exp_ln _ (tilted_positive l)).
    apply exp_le, Rminus_le_0; revert l.
    apply convex_nonneg with
      (f' := fun l => l * (hi - lo) ^ 2 / 4 - tilted d 1 l / tilted d 0 l)
      (f'' := fun l => (hi - lo) ^ 2 / 4
                       - (tilted d 2 l / tilted d 0 l - (tilted d 1 l / tilted d 0 l) ^ 2)).
    1, 2: intros x; pose proof (tilted_positive x).
    1, 2: apply is_derive_Reals; auto_derive.
    1, 3: repeat split; trivial; lra.
    1, 2: rewrite !derivative; field; lra.
    - rewrite untilted. cbn [pow]. rewrite expect_const, ln_1 by trivial. lra.
    - rewrite (untilted 1%nat), (expect_ext _ _ y), centre by (intros; ring); lra.
    - intros x. pose proof (tilted_variance x). lra.
  Qed.
End Moments.

(** On [lo, hi], exp (l x) lies below its chord. *)
Lemma exp_below_chord l lo hi x : lo <= x <= hi ->
  (hi - lo) * exp (l * x) <= (hi - x) * exp (l * lo) + (x - lo) * exp (l * hi).
Proof.
  intros inside.
  assert (tangent : forall z, exp (l * x) * (1 + (l * z - l * x)) <= exp (l * z)).
  { intros z. replace (l * z) with (l * x + (l * z - l * x)) at 2 by ring.
    rewrite exp_plus.
    apply Rmult_le_compat_l; [apply Rlt_le, exp_pos | apply exp_ineq1_le]. }
  pose proof (Rmult_le_compat_l (hi - x) _ _ ltac:(lra) (tangent lo)).
  pose proof (Rmult_le_compat_l (x - lo) _ _ ltac:(lra) (tangent hi)). lra.
Qed.

(** The law with mean 0 on the two ends of [lo, hi]. *)
Definition two_ends (lo hi : R) : law R := finite [(hi / (hi - lo), lo); (- lo / (hi - lo), hi)].

Lemma two_ends_moment lo hi l : lo < hi -> lo <= 0 <= hi ->
  expect (two_ends lo hi) (fun x => exp (l * x)) <= exp (l ^ 2 * (hi - lo) ^ 2 / 8).
Proof.
  intros wide inside. apply (smooth_hoeffding_lemma (fun x => x)).
  - apply is_law_finite; [|simpl; field; lra].
    intros p a [[= <- _] | [[= <- _] | []]]; apply le_quotient; lra.
  - intros a (p & [[= _ <-] | [[= _ <-] | []]] & _); lra.
  - intros k x. unfold tilted. simpl.
    auto_derive; [trivial | ring].
  - simpl. field. lra.
Qed.

(** Hoeffding's lemma. That law is the worst, so no derivative under an expectation is needed. *)
Lemma hoeffding_lemma {A} (y : A -> R) d lo hi l :
  lo < hi -> is_law d -> surely d (fun a => lo <= y a <= hi) -> expect d y = 0 ->
  expect d (fun a => exp (l * y a)) <= exp (l ^ 2 * (hi - lo) ^ 2 / 8).
Proof.
  intros wide L range centre. pose proof (bounded_range _ _ _ _ range).
  pose proof (expect_between _ _ _ _ L range) as inside. rewrite centre in inside.
  eapply Rle_trans; [|now apply two_ends_moment].
  set (worst := expect (two_ends lo hi) _).
  set (slope := (exp (l * hi) - exp (l * lo)) / (hi - lo)).
  apply Rle_trans with (expect d (fun a => worst + slope * y a)).
  - apply (expect_le_surely _ _ _ L); [|boundedness].
    intros a chord%range%(exp_below_chord l).
    apply (Rmult_le_reg_r (hi - lo)); [lra|].
    unfold worst, slope. simpl.
    field_simplify; lra.
  - rewrite expect_plus, expect_scal, centre, expect_const by trivial. lra.
Qed.

Section Inequality.
  Variables (A : Type) (d : law A) (g : A -> R) (lo hi t : R) (n : nat).
  Hypotheses (L : is_law d) (some : (1 <= n)%nat) (wide : lo < hi) (tolerance : 0 <= t).
  Hypothesis range : surely d (fun a => lo <= g a <= hi).

  Lemma hoeffding_moment l : exponential_moment d g l <= exp (l ^ 2 * (hi - lo) ^ 2 / 8).
  Proof.
    replace (hi - lo) with ((hi - expect d g) - (lo - expect d g)) by ring.
    apply hoeffding_lemma; [lra | trivial | | now apply expect_centred].
    intros a inside%range. unfold centred. lra.
  Qed.

  (** The best tilt. *)
  Let l := 4 * t / (hi - lo) ^ 2.

  Let tilt : 0 <= l.
  Proof. apply le_quotient; nra. Qed.

  Let exponent :
    2 * INR n * t ^ 2 / (hi - lo) ^ 2 = INR n * (l * t - l ^ 2 * (hi - lo) ^ 2 / 8).
  Proof. unfold l. field. lra. Qed.

  Theorem hoeffding_upper :
    probability (draws n d) (fun s => t <= mean s g - expect d g)
    <= exp (- (2 * INR n * t ^ 2 / (hi - lo) ^ 2)).
  Proof.
    rewrite exponent.
    apply chernoff_upper; eauto using bounded_range, hoeffding_moment.
  Qed.

  Theorem hoeffding :
    probability (draws n d) (fun s => t < Rabs (mean s g - expect d g))
    <= 2 * exp (- (2 * INR n * t ^ 2 / (hi - lo) ^ 2)).
  Proof.
    rewrite exponent.
    apply chernoff; eauto using bounded_range, hoeffding_moment.
    replace (l ^ 2) with ((- l) ^ 2) by ring. apply hoeffding_moment.
  Qed.
End Inequality.
