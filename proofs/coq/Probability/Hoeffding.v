(** Hoeffding's inequality for independent draws from a finite law, as Lemmas 4 and 5 use it. *)

From Coq Require Import Lra.
Set Warnings "-ambiguous-paths".  (* Coquelicot warns of its own coercions. *)
From Coquelicot Require Import Coquelicot.
From Olive Require Import Probability.Basics Probability.Laws Probability.Tails.
From Olive Require Import Probability.Chernoff.

Section Moments.
  Context {A : Type} (y : A -> R).

  (** The [k]th derivative of the exponential moment. *)
  Definition tilted (d : law A) (k : nat) (l : R) : R := expect d (fun a => y a ^ k * exp (l * y a)).

  Variables (d : law A) (lo hi : R).
  Hypotheses (L : is_law d) (range : surely d (fun a => lo <= y a <= hi)).
  Hypothesis tilted_derivative : forall k l, is_derive (tilted d k) l (tilted d (S k) l).
  Let Y := bounded_range _ _ _ _ range.

  Lemma tilted_positive l : 0 < tilted d 0 l.
  Proof.
    apply Rlt_le_trans with (exp (Rmin (l * lo) (l * hi))); [apply exp_pos|].
    apply (expect_at_least _ _ _ L); [|boundedness]; apply (surely_mono _ _ _ range); intros a inside.
    rewrite Rmult_1_l; apply exp_le; unfold Rmin; destruct Rle_dec, (Rle_dec 0 l); nra.
  Qed.

  (** Under any tilt, the variance is at most a quarter of the squared width. *)
  Lemma tilted_variance l :
    tilted d 2 l / tilted d 0 l - (tilted d 1 l / tilted d 0 l) ^ 2 <= (hi - lo) ^ 2 / 4.
  Proof.
    pose proof (tilted_positive l) as positive.
    assert (chord : tilted d 2 l + lo * hi * tilted d 0 l <= (lo + hi) * tilted d 1 l).
    { unfold tilted; rewrite <- !expect_scal, <- expect_plus.
      apply (expect_le_surely _ _ _ L); [|boundedness]; apply (surely_mono _ _ _ range); intros a inside.
      pose proof (exp_pos (l * y a)). assert (0 <= (y a - lo) * (hi - y a)) by nra. nra. }
    assert (tilted d 2 l / tilted d 0 l + lo * hi <= (lo + hi) * (tilted d 1 l / tilted d 0 l)).
    { apply (Rmult_le_reg_r _ _ _ positive); field_simplify; lra. }
    pose proof (pow2_ge_0 (tilted d 1 l / tilted d 0 l - (lo + hi) / 2)); lra.
  Qed.

  (** Hoeffding's lemma. That variance is the second derivative of the moment's logarithm. *)
  Lemma smooth_hoeffding_lemma l :
    expect d y = 0 -> expect d (fun a => exp (l * y a)) <= exp (l ^ 2 * (hi - lo) ^ 2 / 8).
  Proof.
    intros centre.
    assert (exists_derivative : forall k x, ex_derive (fun x => tilted d k x) x)
      by (eexists; apply tilted_derivative).
    assert (derivative : forall k x, Derive (fun x => tilted d k x) x = tilted d (S k) x)
      by (intros; apply is_derive_unique, tilted_derivative).
    assert (untilted : forall k, tilted d k 0 = expect d (fun a => y a ^ k))
      by (intros; apply expect_ext; intros; rewrite Rmult_0_l, exp_0; ring).
    rewrite (expect_ext _ _ (fun a => y a ^ 0 * exp (l * y a))) by (intros; ring).
    fold (tilted d 0 l); rewrite <- (exp_ln _ (tilted_positive l)).
    apply exp_le, Rminus_le_0; revert l.
    apply convex_nonneg with
      (f' := fun l => l * (hi - lo) ^ 2 / 4 - tilted d 1 l / tilted d 0 l)
      (f'' := fun l => (hi - lo) ^ 2 / 4
                       - (tilted d 2 l / tilted d 0 l - (tilted d 1 l / tilted d 0 l) ^ 2)).
    1, 2: intros x; pose proof (tilted_positive x); apply is_derive_Reals; auto_derive;
      [repeat split; trivial; lra | rewrite !derivative; field; lra].
    - rewrite untilted; cbn [pow]; rewrite expect_const, ln_1 by trivial; lra.
    - rewrite (untilted 1%nat), (expect_ext _ _ y), centre by (intros; ring); lra.
    - intros x; pose proof (tilted_variance x); lra.
  Qed.
End Moments.

(** No derivative under the expectation is needed: by convexity a two-point law is the worst. *)
Lemma hoeffding_lemma {A} (y : A -> R) d lo hi l :
  lo < hi -> is_law d -> surely d (fun a => lo <= y a <= hi) -> expect d y = 0 ->
  expect d (fun a => exp (l * y a)) <= exp (l ^ 2 * (hi - lo) ^ 2 / 8).
Proof.
  intros wide L range centre. pose proof (bounded_range _ _ _ _ range).
  pose proof (expect_between _ _ _ _ L range) as inside; rewrite centre in inside.
  set (two := finite [(hi / (hi - lo), lo); (- lo / (hi - lo), hi)]).
  apply Rle_trans with (expect two (fun x => exp (l * x))).
  - apply Rle_trans with (expect d (fun a => expect two (fun x => exp (l * x))
                                             + (exp (l * hi) - exp (l * lo)) / (hi - lo) * y a)).
    + apply (expect_le_surely _ _ _ L); [intros a ?%range | boundedness].
      assert (T : forall x, exp (l * y a) * (1 + (l * x - l * y a)) <= exp (l * x)).
      { intros x; replace (l * x) with (l * y a + (l * x - l * y a)) at 2 by ring; rewrite exp_plus.
        apply Rmult_le_compat_l; [left; apply exp_pos | apply exp_ineq1_le]. }
      apply (Rmult_le_reg_r (hi - lo)); [lra|]. simpl; field_simplify; [|lra].
      pose proof (Rmult_le_compat_l (hi - y a) _ _ ltac:(lra) (T lo)).
      pose proof (Rmult_le_compat_l (y a - lo) _ _ ltac:(lra) (T hi)). lra.
    + rewrite expect_plus, expect_scal, centre, expect_const by trivial; lra.
  - apply (smooth_hoeffding_lemma (fun x => x) two lo hi).
    + apply is_law_finite; [|simpl; field; lra].
      intros p a [[= <- _]|[[= <- _]|[]]]; apply le_quotient; lra.
    + intros a (p & [[= _ <-]|[[= _ <-]|[]]] & _); lra.
    + intros k x; unfold tilted; simpl; auto_derive; [trivial | ring].
    + simpl; field; lra.
Qed.

Theorem hoeffding A (d : law A) (g : A -> R) (lo hi t : R) (n : nat) :
  is_law d -> (1 <= n)%nat -> lo < hi -> 0 <= t -> surely d (fun a => lo <= g a <= hi) ->
  probability (draws n d) (fun s => t < Rabs (mean s g - expect d g))
  <= 2 * exp (- (2 * INR n * t ^ 2 / (hi - lo) ^ 2)).
Proof.
  intros L some wide tolerance range.
  assert (moment : forall l, exponential_moment d g l <= exp (l ^ 2 * (hi - lo) ^ 2 / 8)).
  { intros l; replace (hi - lo) with ((hi - expect d g) - (lo - expect d g)) by ring.
    apply hoeffding_lemma; [lra | trivial | | now apply expect_centred].
    apply (surely_mono _ _ _ range); unfold centred; intros; lra. }
  set (l := 4 * t / (hi - lo) ^ 2).
  replace (2 * INR n * t ^ 2 / (hi - lo) ^ 2) with (INR n * (l * t - l ^ 2 * (hi - lo) ^ 2 / 8))
    by (unfold l; field; lra).
  pose proof (bounded_range _ _ _ _ range). apply chernoff; trivial.
  - apply le_quotient; nra.
  - replace (l ^ 2) with ((- l) ^ 2) by ring; apply moment.
Qed.
