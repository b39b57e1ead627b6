(** The paper's lemmas and theorems as Statements.v words them, from the general forms. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Probability.Laws Process.Episodes Guarantees.Statements.
From Olive Require Import Guarantees.Rounds Guarantees.Runs Guarantees.Success Guarantees.Budget.
From Olive Require Export Common.Rounding.

Lemma in_tail {A} (a : A) l : In a (tl l) -> In a l.
Proof. destruct l; [easy | now right]. Qed.

Lemma explore_or_stop P eps theta loss :
  loss = eps + INR (horizon P) * theta -> explores_or_stops eps theta loss P.
Proof.
  intros -> th best first past f data H W threshold estimated evaluated is_valid alive highest.
  split; [|now apply suspect_is_wrong].
  intros stopped. unfold Rminus.
  rewrite Ropp_plus_distr, <- Rplus_assoc.
  eapply stopping_is_safe; eassumption.
Qed.

Lemma learn_few_times M zeta phi theta eta large :
  0 <= theta + eta -> large = 3 * sqrt (INR M) * (2 * phi + theta + eta) + eta ->
  learns_few_times M zeta phi theta eta large.
Proof.
  intros slack -> P th first rounds rank positive factors threshold is_run explored. split.
  - intros best. now apply (valid_survives P th phi theta first).
  - intros h productive.
    apply le_quotient; [apply ln_positive; lra|].
    apply (few_rounds_at_level P th phi theta first) with (eta := eta); auto using in_tail.
    intros r inside <-. auto.
Qed.

Section Guarantees.
Variables (P : problem) (M : nat) (eps zeta : R).
Local Notation H := (INR (horizon P)).

Lemma setting_1 : admissible P M eps zeta 0 -> setting P (algorithm_1 P M eps) M eps zeta 0 0.
Proof.
  intros (? & ? & ? & ? & ?). split; trivial;
    unfold algorithm_1, stop_threshold, robust_epsilon; simpl; lra.
Qed.

Lemma setting_3 theta eta : admissible P M eps zeta eta -> 0 <= theta -> 0 <= eta ->
  setting P (algorithm_3 P M eps theta eta) M eps zeta theta eta.
Proof.
  intros (? & ? & ? & ? & ?) ? ?.
  split; trivial; [lra|].
  unfold algorithm_3, robust_threshold, robust_epsilon. simpl.
  field; lra.
Qed.

Lemma exact_loss_covers : robust_epsilon H (INR M) eps 0 0 + H * 0 <= eps.
Proof. unfold robust_epsilon; lra. Qed.

Variables (th : thresholds) (theta eta loss : R).
Hypothesis given : setting P th M eps zeta theta eta.
Hypothesis covers : robust_epsilon H (INR M) eps theta eta + H * theta <= loss.

(** * On accurate runs *)

Lemma on_runs : accurate_runs_succeed P M eps zeta th theta loss.
Proof.
  intros best first rounds is_valid is_run [estimated close].
  assert (alive : survives P th rounds best).
  { eapply valid_survives; [apply given | exact is_run | apply close | exact is_valid]. }
  split; [exact alive | repeat split].
  - apply (few_is_within_paper _ _ _ _ _ _ _ given), (run_is_short _ _ _ _ _ _ _ given first).
    + exact is_run.
    + apply close.
    + intros r inside%in_tail. now apply close.
  - apply optimistic_exists. eauto.
  - apply suspect_exists, given.
  - intros stopped evaluated.
    eapply Rle_trans; [|eapply output_is_good; eassumption].
    lra.
Qed.

Local Notation level_bound := (level_bound P M eps zeta).
Local Notation most_rounds := (most_rounds P M eps zeta).

Lemma levels_add_up first rounds : run P th first rounds ->
  (forall h, length (filter (fun r => level r =? h) rounds) <= level_bound)%nat ->
  (length rounds <= most_rounds)%nat.
Proof.
  intros is_run each. apply INR_le.
  unfold Statements.most_rounds.
  rewrite (count_by_level P rounds (horizon P)), mult_INR, <- sum_const.
  - apply sum_le. intros h _. apply le_INR, each.
  - intros r inside. now apply (run_in_range P th first rounds).
Qed.

(** * In probability *)

Hypothesis small : eps < 1.

(** The program stops accurately, if it is watched for longer than an accurate run can last. *)
Lemma probably_stops_accurately delta n ru fuel best :
  0 < delta < 1 -> large_enough P M eps zeta delta n -> lawful P th ru -> valid P theta best ->
  (forall T, few P M eps zeta T -> (T <= most_rounds)%nat -> (T < fuel)%nat) ->
  1 - delta <= probability (olive P th n ru fuel) (stops_accurately P th M eps).
Proof.
  intros risk (est & eval & learn) obeys is_valid enough.
  pose proof given as [W rank positive _ _ wide _ _ threshold].
  assert (members : (1 <= functions P)%nat) by (destruct is_valid; lia).
  assert (shrink : 0 < ln (500 / 261)) by (apply ln_positive; lra).
  destruct (most_steps _ (H * INR M * ln (zeta / (2 * phi H (INR M) eps))) shrink)
    as (T & allowed & most).
  { pose proof (log_volume_nonneg _ _ _ _ _ _ _ given). pose proof (horizon_positive P W).
    nra. }
  set (cap := Nat.min T most_rounds).
  assert (is_few : few P M eps zeta cap).
  { pose proof (le_INR _ _ (Nat.le_min_l T most_rounds)). unfold few, cap.
    nra. }
  eapply Rle_trans; [|apply (olive_succeeds P th n ru W obeys M eps theta best) with (T := cap)];
    trivial.
  - pose proof (delta_budget _ _ _ _ _ _ _ _ _ _ cap (some_level P W) (some_action P W) rank members
                  (conj positive small) risk wide est eval learn is_few).
    unfold est_risk, eval_risk, learn_risk. lra.
  - exact (phi_positive _ _ _ _ _ _ _ given).
  - exact (sizes_are_positive _ _ _ _ _ _ _ _ _ _ (some_level P W) (some_action P W) rank members
             (conj positive small) risk wide est eval learn).
  - intros first rounds is_run evaluated explored. apply Nat.min_glb.
    + now apply most, (run_is_short _ _ _ _ _ _ _ given first).
    + apply (levels_add_up first _ is_run). intros h.
      now apply le_round_down, (level_is_short _ _ _ _ _ _ _ given first).
  - apply enough, Nat.le_min_r. exact is_few.
Qed.

Lemma in_probability : probably_succeeds P M eps zeta th theta loss.
Proof.
  intros delta n ru fuel best risk large obeys enough is_valid.
  assert (L : is_law (olive P th n ru fuel)) by now apply olive_law; [apply given|].
  split; [exact L|].
  eapply Rle_trans.
  { apply (probably_stops_accurately delta n ru fuel best); trivial. lia. }
  apply (probability_le _ _ _ L).
  intros result (first & past & f & data & -> & is_run & close & highest & evaluated & stopped).
  assert (each : forall h, (length (filter (fun r => level r =? h) past) <= level_bound)%nat).
  { intros h. apply le_round_down, (level_is_short _ _ _ _ _ _ _ given first _ is_run).
    - apply close.
    - intros r inside%in_tail. now apply close. }
  pose proof (levels_add_up first past is_run each) as short.
  exists f, past.
  split; [reflexivity|]. split; [apply highest|].
  split; [|repeat split; trivial].
  - intros g also_valid.
    destruct (on_runs g first past also_valid is_run close) as (alive & _ & _ & good).
    split; [exact alive | now apply (good f data)].
  - unfold episodes_used, most_episodes. nia.
Qed.

End Guarantees.
