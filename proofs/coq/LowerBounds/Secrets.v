(** Theorem 5's adversary: it draws the better action of each state uniformly and independently. *)

From Coq Require Import Lra Lia ClassicalDescription FunctionalExtensionality.
From Olive Require Import LowerBounds.Definitions LowerBounds.Divergence LowerBounds.HiddenArm.
From Olive Require Import Models.Errors Common.Sums Probability.Laws.

Definition uniform_below (n : nat) : law nat := categorical n (fun _ => / INR n).

Lemma expect_uniform_below n g : expect (uniform_below n) g = / INR n * sum n g.
Proof. unfold uniform_below. now rewrite expect_categorical, sum_scale. Qed.

Lemma finitary_uniform_below n : (1 <= n)%nat -> finitary (uniform_below n).
Proof.
  intros some%lt_0_INR. apply finitary_finite.
  - intros p a (? & [= <- _] & _)%in_map_iff. now apply Rlt_le, Rinv_0_lt_compat.
  - change (expect (uniform_below n) (fun _ => 1) = 1).
    rewrite expect_uniform_below, sum_const. field; lra.
Qed.

(** [secret], but with [x] at [s]. *)
Definition update {A B} (secret : A -> B) (s : A) (x : B) : A -> B :=
  fun t => if excluded_middle_informative (t = s) then x else secret t.

Lemma update_here {A B} (secret : A -> B) s x : update secret s x s = x.
Proof. unfold update. now destruct excluded_middle_informative. Qed.

Lemma update_elsewhere {A B} (secret : A -> B) s x t : t <> s -> update secret s x t = secret t.
Proof. unfold update. now destruct excluded_middle_informative. Qed.

Lemma updates_commute {A B} (secret : A -> B) s t x y : s <> t ->
  update (update secret s x) t y = update (update secret t y) s x.
Proof.
  intros apart. extensionality r. unfold update.
  repeat destruct excluded_middle_informative; congruence.
Qed.

Section Prior.
Variable K : nat.
Hypothesis some_action : (1 <= K)%nat.

Fixpoint prior (states : list state) : law policy :=
  match states with
  | [] => certain (fun _ => O)
  | s :: rest =>
    bind (prior rest) (fun secret => bind (uniform_below K) (fun a => certain (update secret s a)))
  end.

Lemma finitary_prior states : finitary (prior states).
Proof.
  induction states; cbn [prior];
    auto using finitary_certain, finitary_bind, finitary_uniform_below.
Qed.

Lemma expect_prior s rest score : expect (prior (s :: rest)) score
  = expect (prior rest) (fun secret => / INR K * sum K (fun a => score (update secret s a))).
Proof. apply (expect_ext (prior rest)); intros secret. apply expect_uniform_below. Qed.

Let positive : 0 < INR K := lt_0_INR K some_action.

(** A bound on the mean over one state's action, whatever the others are, holds on average. *)
Lemma average_over_one_state s states c : In s states -> forall score,
  (forall secret, sum K (fun a => score (update secret s a)) <= c * INR K) ->
  expect (prior states) score <= c.
Proof.
  induction states as [| t rest IH]; [easy |]. intros inside score small. rewrite expect_prior.
  assert (mean_le : forall x y, x <= y * INR K -> / INR K * x <= y).
  { intros x y ?. apply (Rmult_le_reg_r (INR K)); [assumption | field_simplify; lra]. }
  destruct (excluded_middle_informative (t = s)) as [-> | other].
  - destruct (finitary_prior rest) as [L rises]. rewrite <- (expect_const _ c L).
    apply rises; auto.
  - apply IH; [now destruct inside | intros secret].
    rewrite sum_scale, sum_swap. apply mean_le. rewrite Rmult_comm, <- sum_const.
    apply sum_le; intros b _. eapply Rle_trans, (small (update secret t b)).
    right. apply sum_ext; intros a _. now rewrite updates_commute by congruence.
Qed.

Lemma some_secret_is_below_average states : forall score,
  exists secret : policy,
    (forall s, (secret s < K)%nat) /\ score secret <= expect (prior states) score.
Proof.
  induction states as [| s rest IH]; intros score.
  - exists (fun _ => O). split; [easy | apply Rle_refl].
  - rewrite expect_prior.
    destruct (IH (fun secret => / INR K * sum K (fun a => score (update secret s a))))
      as (secret & legal & below).
    destruct (some_term_is_small K (fun a => score (update secret s a))
                (/ INR K * sum K (fun a => score (update secret s a)))) as (a & ? & ?);
      [assumption | right; field; lra |].
    exists (update secret s a). split; [| lra].
    intros t. unfold update. now destruct excluded_middle_informative.
Qed.
End Prior.
