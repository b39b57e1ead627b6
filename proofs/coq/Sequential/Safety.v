(** While the narrow radii hold, a valid function survives and the bound on the loss is true. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws Process.Episodes.
From Olive Require Import Sequential.Coverage.

Section Safety.
Context {P : setting} (best : nat).
Hypotheses (W : well_formed P) (is_valid : valid P 0 best).

Let member : (best < functions P)%nat := proj1 is_valid.

(** In each stream, the one estimate on which the answer rests. *)
Definition decisive (job : purpose) : estimates P :=
  match job with
  | Evaluating _ => Estimates 1 1 (fun _ => total_reward)
  | _ => Estimates 1 (reach (estimated P job)) (fun _ => statistic (estimated P job) best)
  end.

Lemma decisive_within_reach job : @in_range P job -> within_reach (source P job) (decisive job).
Proof.
  intros range. destruct (estimated_within_reach W job ltac:(lia) range) as (_ & ? & each).
  destruct job; (split; [|split]); trivial; try apply Rlt_0_1; intros i _.
  - now apply each.
  - apply (reach_of_range _ _ 0 1); [now apply is_law_source | simpl; lra |].
    now apply total_reward_range.
  - now apply each.
Qed.

Lemma value_range f : (f < functions P)%nat -> 0 <= value P (greedy P f) <= 1.
Proof.
  intros. apply expect_between; [|now apply total_reward_range].
  now apply is_law_episode, is_behaviour_follow.
Qed.

Lemma valid_has_no_error g h :
  (g < functions P)%nat -> (h < horizon P)%nat -> bellman_error P best (greedy P g) h = 0.
Proof. intros guide below. pose proof (proj2 is_valid g h guide below). lra_abs. Qed.

Lemma valid_predicts_its_value : predicted_value P best = value P (greedy P best).
Proof.
  pose proof (policy_loss P W best member) as loss.
  rewrite sum_zero in loss by auto using valid_has_no_error. lra.
Qed.

Definition sound (k : knowledge) : Prop :=
  In best (survivors k) /\ value P (greedy P best) <= upper k best /\ (exists f, champion k f) /\
  forall f, champion k f -> (f < functions P)%nat /\ floor k <= value P (greedy P f).

Lemma look_is_sound (t : stream P) lower k :
  @in_range P (task t) -> covered decisive t -> lower <= mean_return t - return_radius t ->
  sound k -> sound (look t lower k).
Proof.
  intros range close low (alive & high & [old reigns] & floors). specialize (close O).
  unfold look, narrow, radius_among, estimate, mean_return, return_radius in *.
  destruct (task t) as [|f|c]; specialize (close (le_n 1));
    cbn [decisive many reach statistic] in close.
  - split; [exact alive | split; [|eauto]]. apply Rmin_glb; [now apply value_range|].
    rewrite <- valid_predicts_its_value. change (expect _ _) with (predicted_value P best) in close.
    lra_abs.
  - change (expect _ _) with (value P (greedy P f)) in close.
    split; [exact alive | split; [exact high | split]]; cbn [champion floor].
    + destruct (Rle_lt_dec lower (floor k)); [exists old | exists f]; auto using Rlt_le.
    + intros g [[?%floors ?] | [-> ?]].
      * now rewrite Rmax_left.
      * rewrite Rmax_right by trivial. split; [exact range | lra_abs].
  - split; [|eauto]. apply filter_In. split; [exact alive|]. destruct range.
    cbn [estimated statistic source reach] in *.
    rewrite weighted_residual_unbiased, valid_has_no_error, Rminus_0_r in close by trivial.
    now destruct Rle_dec.
Qed.

Lemma runs_are_sound past :
  is_run past -> accurate decisive past -> sound (known (state_after past)).
Proof.
  induction past as [|[e d] past IH].
  - intros _ _. split; [apply in_seq; lia | split; [now apply value_range|]].
    split; [now exists best|]. intros f inside. split; [|apply value_range]; exact inside.
  - intros (run & _ & _ & allowed) [so_far close]. specialize (IH run so_far).
    destruct d as [|lower next]; [exact IH|]. cbn [state_after]. rewrite known_after_look.
    apply look_is_sound; trivial; [apply (run_is_drawn _ run) | apply allowed].
Qed.

Theorem accurate_runs_are_safe all : is_run all -> accurate decisive all -> always_safe P best all.
Proof.
  intros run close later past ->. apply stepwise_earlier in run, close.
  destruct (runs_are_sound past run close) as (alive & high & some & floors).
  split; [exact alive | split; [exact some | split]].
  - intros f [? ?]%floors. split; [trivial|].
    destruct (proj1 (loss_bound_le (known (state_after past)) _) (Rle_refl _)) as [_ each].
    specialize (each best alive). lra.
  - destruct past as [|[e [|lower []]] past]; try easy. intros _. apply run.
Qed.
End Safety.
