(** What the certificate asks of each batch, what that buys, and how likely a batch is to fail. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Tight.Statements Tight.Deviations.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws Process.Episodes.

(** A union bound: one condition, and one more for each index, each with a risk of its own. *)
Lemma one_or_some_fails {A} (d : law A) n (one : A -> Prop) (each : nat -> A -> Prop) p risk :
  is_law d -> probability d (fun a => ~ one a) <= p ->
  (forall i, (i < n)%nat -> probability d (fun a => ~ each i a) <= risk i) ->
  probability d (fun a => ~ (one a /\ forall i, (i < n)%nat -> each i a)) <= p + sum n risk.
Proof.
  intros L first. induction n as [| n IH]; intros rare; cbn [sum].
  - rewrite Rplus_0_r. eapply Rle_trans, first.
    apply (probability_le _ _ _ L). intros a fails holds. now apply fails.
  - rewrite <- Rplus_assoc.
    eapply Rle_trans, Rplus_le_compat, (rare n); [| apply IH |]; auto.
    eapply Rle_trans, (probability_or _ _ _ L). apply (probability_le _ _ _ L).
    intros a fails. apply not_and_or. intros [[holds earlier] last]. apply fails.
    split; [assumption |]. intros i below.
    destruct (Nat.eq_dec i n) as [-> |]; [assumption | apply earlier; lia].
Qed.

Section Batches.
Variables (P : problem) (best : nat).
Hypotheses (W : well_formed P) (is_valid : valid P 0 best).

Local Notation H := (horizon P).
Local Notation K := (actions P).
Local Notation N := (functions P).

Lemma best_has_no_error g h :
  (g < N)%nat -> (h < H)%nat -> bellman_error P best (greedy P g) h = 0.
Proof. intros member below. pose proof (proj2 is_valid g h member below). lra_abs. Qed.

(** ** Line 1's batch *)

Definition good_values (a : R) (first : list (contexts P)) : Prop :=
  predicted_value P best - a <= estimated_value P first best /\
  forall f, (f < N)%nat -> estimated_value P first f <= predicted_value P f + a.

Lemma values_risk n a : 0 <= a ->
  probability (draws n (start P)) (fun first => ~ good_values a first)
  <= (INR N + 1) * exp (- values_exponent (INR n) a).
Proof.
  intros accuracy. pose proof (is_law_draws _ n (start_is_law P W)) as L.
  rewrite Rmult_plus_distr_r, Rmult_1_l, Rplus_comm, <- sum_const.
  apply one_or_some_fails; [assumption | | intros f member].
  - eapply Rle_trans, (value_strays P best n a _ W (proj1 is_valid) accuracy downwards).
    apply (probability_le _ _ _ L); intros; lra.
  - eapply Rle_trans, (value_strays P f n a _ W member accuracy upwards).
    apply (probability_le _ _ _ L); intros; lra.
Qed.

(** ** Line 6's batch *)

Definition good_evaluation (s : R) (f : nat) (data : batch P) : Prop :=
  sum H (bellman_error P f (greedy P f)) - 2 * s <= sum H (own_error P data f) /\
  forall h, (h < H)%nat -> own_error P data f h <= bellman_error P f (greedy P f) h + 3 * s.

Lemma evaluation_risk n s f : 0 <= s -> (f < N)%nat ->
  probability (draws n (episode P (follow P (greedy P f))))
              (fun data => ~ good_evaluation s f data)
  <= (INR H + 1) * exp (- evaluations_exponent (INR n) s).
Proof.
  intros accuracy member. destruct (evaluation_strays P f n s W member accuracy) as [total single].
  pose proof (is_law_draws _ n (is_law_episode P W _ (is_behaviour_follow P W f member))) as L.
  rewrite Rmult_plus_distr_r, Rmult_1_l, Rplus_comm, <- sum_const.
  apply one_or_some_fails; [assumption | | intros h below].
  - eapply Rle_trans, total. apply (probability_le _ _ _ L); intros; lra.
  - eapply Rle_trans, (single h below). apply (probability_le _ _ _ L); intros; lra.
Qed.

(** A round that stops is good, by optimism and Lemma 1. *)
Lemma stopping_is_good th a s first past f data :
  good_values a first -> good_evaluation s f data ->
  survives P th past best -> optimistic P th first past f -> stops P th data f ->
  value P (greedy P best) - (2 * a + 2 * s + stop_at th) <= value P (greedy P f).
Proof.
  unfold stops. intros [not_low not_high] [total _] alive [[member _] highest] stopped.
  pose proof (policy_loss P W best (proj1 is_valid)) as rival.
  rewrite sum_zero in rival by (intros; now apply best_has_no_error; [apply is_valid |]).
  pose proof (policy_loss P W f member). specialize (highest best alive).
  specialize (not_high f member). lra.
Qed.

(** In one that does not, the chosen function's error is at least κ. *)
Lemma suspect_is_large th s f data h : good_evaluation s f data -> suspect P th data f h ->
  stop_at th / INR H - 3 * s <= bellman_error P f (greedy P f) h.
Proof. intros [_ single] [below%single large]. lra. Qed.

(** ** Line 12's batch *)

(** [best] survives, and no function that is [tested] does. *)
Definition good_exploration (phi : R) (tested : nat -> Prop) (h : nat) (data : batch P) : Prop :=
  Rabs (weighted_error P data best h) <= phi /\
  forall f, (f < N)%nat -> tested f -> phi < Rabs (weighted_error P data f h).

Lemma exploration_risk n phi gamma (tested : nat -> Prop) g h :
  0 <= phi < gamma -> (g < N)%nat -> (h < H)%nat ->
  (forall f, tested f -> gamma < Rabs (bellman_error P f (greedy P g) h)) ->
  probability (draws n (episode P (deviate P (greedy P g) h)))
              (fun data => ~ good_exploration phi tested h data)
  <= 2 * exp (- best_eliminated_exponent (INR K) phi (INR n))
     + sum N (fun f => indicator (tested f))
       * exp (- wrong_survives_exponent (INR K) phi (INR n) gamma).
Proof.
  intros separated guide below wrong. rewrite <- sum_scale_r.
  pose proof (is_law_draws _ n (exploring_is_law P g h W guide)) as L.
  apply one_or_some_fails; [assumption | | intros f member].
  - pose proof (fun sign direction =>
      best_strays P best g h n phi sign W (proj1 is_valid) guide below (proj1 separated) direction
                  (best_has_no_error g h guide below)) as tail.
    rewrite double.
    eapply Rle_trans, Rplus_le_compat, (tail _ downwards); [| apply (tail _ upwards)].
    eapply Rle_trans, (probability_or _ _ _ L). apply (probability_le _ _ _ L); intros; lra_abs.
  - destruct (classic (tested f)) as [large | spared].
    + rewrite indicator_true, Rmult_1_l by assumption.
      eapply Rle_trans, (wrong_strays P f g h); auto using Rlt_le.
      apply (probability_le _ _ _ L). intros data fails. apply Rnot_lt_le; auto.
    + rewrite indicator_false, probability_never by tauto. lra.
Qed.

End Batches.
