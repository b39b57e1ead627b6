(** The paper's lemmas and theorems as Statements.v words them, from the general forms. *)

From Coq Require Import Lra Lia.
From Olive Require Import Guarantees.Statements Probability.Laws Process.Episodes.
From Olive Require Import Guarantees.Rounds Guarantees.Runs Guarantees.Success.
From Olive Require Import Guarantees.Deviations Guarantees.Budget.

Lemma explore_or_stop P eps theta loss :
  loss = eps + INR (horizon P) * theta -> explores_or_stops eps theta loss P.
Proof.
  intros -> th best first past f data H W threshold estimated evaluated is_valid alive highest; split.
  - intros stopped. enough (value P (greedy P best) - eps - H * theta <= value P (greedy P f))
      by (fold H; lra).
    eapply stopping_is_safe; eassumption.
  - now apply suspect_is_wrong.
Qed.

Lemma learn_few_times M zeta phi theta eta large :
  0 <= theta + eta -> large = 3 * sqrt (INR M) * (2 * phi + theta + eta) + eta ->
  learns_few_times M zeta phi theta eta large.
Proof.
  intros slack -> P th first rounds rank positive factors threshold is_run explored; split.
  - intros best; now apply (valid_survives P th phi theta first).
  - intros h productive. assert (0 < ln (500 / 261)) by (apply ln_positive; lra).
    apply Rmult_le_reg_r with (ln (500 / 261)); [assumption|].
    unfold Rdiv at 2; rewrite Rmult_assoc, Rinv_l, Rmult_1_r by lra.
    apply (few_rounds_at_level P th phi theta first) with (eta := eta); trivial.
    + intros r inside; apply explored. destruct rounds; [easy | now right].
    + intros r inside <-; auto.
Qed.

Lemma unbounded x : exists n, x < INR n.
Proof.
  exists (Z.to_nat (up x)). rewrite INR_IZR_INZ.
  apply (Rlt_le_trans _ _ _ (proj1 (archimed x))), IZR_le; lia.
Qed.

Lemma most_steps c bound : 0 < c -> 0 <= bound ->
  exists T, INR T * c <= bound /\ forall t, INR t * c <= bound -> (t <= T)%nat.
Proof.
  intros positive nonneg. destruct (unbounded (bound / c)) as [n beyond].
  apply (Rmult_lt_compat_r c _ _ positive) in beyond.
  replace (bound / c * c) with bound in beyond by (field; lra).
  induction n as [|n IH]; [simpl in beyond; lra|].
  destruct (Rle_lt_dec (INR n * c) bound); [|now apply IH].
  exists n; split; [assumption|]. intros t within. apply Nat.lt_succ_r, INR_lt; nra.
Qed.

Section Guarantees.
Variables (P : problem) (M : nat) (eps zeta : R).
Local Notation H := (INR (horizon P)).

Lemma setting_1 : admissible P M eps zeta 0 -> setting P (algorithm_1 P M eps) M eps zeta 0 0.
Proof.
  intros (? & ? & ? & ? & ?); split; trivial;
    unfold algorithm_1, stop_threshold, robust_epsilon; simpl; lra.
Qed.

Lemma setting_3 theta eta : admissible P M eps zeta eta -> 0 <= theta -> 0 <= eta ->
  setting P (algorithm_3 P M eps theta eta) M eps zeta theta eta.
Proof.
  intros (? & ? & ? & ? & ?) ? ?; split; trivial; [lra|].
  unfold algorithm_3, robust_threshold, robust_epsilon; simpl; field; lra.
Qed.

Lemma exact_loss_covers : robust_epsilon H (INR M) eps 0 0 + H * 0 <= eps.
Proof. unfold robust_epsilon; lra. Qed.

Variables (th : thresholds) (theta eta loss : R).
Hypothesis given : setting P th M eps zeta theta eta.
Hypothesis covers : robust_epsilon H (INR M) eps theta eta + H * theta <= loss.

Lemma on_runs : accurate_runs_succeed P M eps zeta th theta loss.
Proof.
  intros best first rounds is_valid is_run [estimated close].
  assert (alive : survives P th rounds best).
  { eapply valid_survives; [apply given | exact is_run | apply close | exact is_valid]. }
  split; [exact alive | repeat split].
  - apply (few_is_within_paper _ _ _ _ _ _ _ given), (run_is_short _ _ _ _ _ _ _ given first);
      [exact is_run | apply close |].
    intros r inside; apply close. destruct rounds; [easy | now right].
  - apply optimistic_exists; eauto.
  - apply suspect_exists, given.
  - intros stopped evaluated. eapply Rle_trans; [|eapply output_is_good; eassumption]. lra.
Qed.

Lemma in_probability : eps < 1 -> probably_succeeds P M eps zeta th theta loss.
Proof.
  intros small delta n ru fuel best risk (est & eval & learn) obeys enough is_valid.
  pose proof given as [W rank positive _ _ wide _ _ _].
  pose proof (olive_law P th n ru W obeys fuel) as L. split; [exact L|].
  assert (members : (1 <= functions P)%nat) by (destruct is_valid; lia).
  pose proof (horizon_positive P W) as levels. pose proof (phi_positive _ _ _ _ _ _ _ given) as width.
  destruct (most_steps (ln (500 / 261)) (H * INR M * ln (zeta / (2 * phi H (INR M) eps))))
    as (T & allowed & most).
  { apply ln_positive; lra. }
  { pose proof (log_volume_nonneg _ _ _ _ _ _ _ given); nra. }
  destruct (sizes_are_positive _ _ _ _ _ _ _ _ _ _ (some_level P W) (some_action P W) rank members
              (conj positive small) risk wide est eval learn) as (some_est & some_eval & some_learn).
  pose proof (delta_budget _ _ _ _ _ _ _ _ _ _ T (some_level P W) (some_action P W) rank members
                (conj positive small) risk wide est eval learn allowed) as paid.
  apply Rle_trans with (probability (olive P th n ru fuel) (good P M eps zeta theta eta best)).
  - eapply Rle_trans; [|eapply olive_succeeds with (T := T); trivial].
    2: apply values_deviation; trivial; lra.
    2: intros; apply own_errors_deviation; trivial; apply Rlt_le, Rdiv_lt_0_compat; lra.
    2: intros; apply weighted_errors_deviation; trivial; lra.
    + lra.
    + apply INR_lt, (Rle_lt_trans _ _ _ (few_is_within_paper _ _ _ _ _ _ _ given T allowed) enough).
  - apply (probability_le _ _ _ L); intros result (f & past & -> & short & near).
    apply (few_is_within_paper _ _ _ _ _ _ _ given) in short.
    exists f, past; repeat split; [lra | exact short |].
    unfold episodes_used, round_bound; rewrite !plus_INR, !mult_INR, S_INR.
    pose proof (pos_INR (eval_size n)). pose proof (pos_INR (learn_size n)). nra.
Qed.

End Guarantees.
