(** Theorem 3 and its two lemmas, at the sample sizes that the package evaluates. *)

From Coq Require Import Lra Lia ClassicalDescription.
From Olive Require Import Infinite.Statements Infinite.Uniform Infinite.FewPairs.
From Olive Require Import Infinite.Deviations.
From Olive Require Import Infinite.Runs Infinite.Success Guarantees.Runs Guarantees.Budget.
From Olive Require Import Process.Episodes Probability.Laws Probability.Tails Common.Rounding.

Lemma value_size d eps odds : 0 < eps -> uniform_size (eps / 8) d odds =
  8192 / eps ^ 2 * (d * ln (128 * exp 1 / eps) + ln (8 * exp 1 * (d + 1)) + ln odds).
Proof.
  intros ?. unfold uniform_size.
  replace (16 * exp 1 / (eps / 8)) with (128 * exp 1 / eps) by (field; lra). field; lra.
Qed.

Lemma error_size K d phi odds : 0 < K -> 0 < phi -> uniform_size (phi / (3 * K)) d odds =
  1152 * K ^ 2 / phi ^ 2 * (d * ln (48 * exp 1 * K / phi) + ln (8 * exp 1 * (d + 1)) + ln odds).
Proof.
  intros ? ?. unfold uniform_size.
  replace (16 * exp 1 / (phi / (3 * K))) with (48 * exp 1 * K / phi) by (field; lra). field; lra.
Qed.

Theorem values_are_estimated : lemma_15_statement.
Proof.
  intros X start class d n eps delta L range measurable nonneg small.
  intros accuracy confidence some enough.
  unfold equation_33 in enough. rewrite <- value_size in enough by assumption.
  apply (uniform_deviation start class) in enough; trivial; [| lra | apply Rdiv_lt_0_compat; lra].
  rewrite probability_not in enough by now apply is_law_draws.
  replace (/ (1 / delta)) with delta in enough by (field; lra). lra.
Qed.

Theorem errors_are_estimated : lemma_16_statement.
Proof.
  intros P C d_policy d_value guide h n phi delta W sized ? ? roll_in below measurable.
  intros ? ? some enough.
  pose proof (actions_positive P W) as K. unfold equation_34 in enough.
  rewrite <- error_size in enough by lra.
  apply (pair_errors_deviation P C d_policy d_value W sized)
    with (guide := guide) (h := h) in enough;
    trivial; [| lra | lra | apply Rdiv_lt_0_compat; lra | apply sharper_dimension_range; lra].
  rewrite probability_not in enough
    by eauto using is_law_draws, is_law_episode, deviating_is_behaviour.
  replace (3 / (3 / delta)) with delta in enough by (field; lra). lra.
Qed.

Lemma size_is_positive alpha dim odds n :
  0 < alpha <= 1 -> 0 <= dim -> 1 <= odds -> uniform_size alpha dim odds <= INR n -> (1 <= n)%nat.
Proof.
  intros radius nonneg likely enough. apply (INR_lt 0).
  exact (Rlt_le_trans _ _ _ (uniform_size_positive _ _ _ radius nonneg likely) enough).
Qed.

Lemma never_without_maximum P C th n ru first fuel : attains_maxima P C th ->
  forall past, surely (pair_loop P C th n ru fuel first past) (fun result => result <> NoMaximum).
Proof.
  intros attained. induction fuel as [|fuel IH]; intros past; cbn [pair_loop];
    [now apply surely_certain|].
  destruct excluded_middle_informative as [_ | none].
  - intros result (f & _ & data & _ & rest). destruct excluded_middle_informative.
    + now destruct rest.
    + destruct rest as (h & _ & more & _ & later). exact (IH _ _ later).
  - apply surely_certain. destruct excluded_middle_informative; [elim none; auto | easy].
Qed.

Section Budget.
Variables (P : problem) (C : classes P) (d_policy d_value : R) (M : nat) (eps zeta delta : R).
Variable n : sizes.
Hypotheses (given : pairs_admissible P C d_policy d_value M eps zeta) (confidence : 0 < delta < 1).
Hypothesis enough : pairs_large_enough P d_policy d_value M eps zeta delta n.
Local Notation H := (INR (horizon P)).
Local Notation K := (INR (actions P)).
Local Notation phi := (phi H (INR M) eps).

(** The values cost δ/3, and every later batch δ/(6X). *)
Let X := H * INR M * ln (radius_ratio H (INR M) eps zeta).

Let W := pairs_process _ _ _ _ _ _ _ given.
Let sized := pairs_dimensions _ _ _ _ _ _ _ given.

Lemma numbers_in_range :
  1 <= H /\ 1 <= K /\ 1 <= INR M /\ 1 <= d_policy /\ 1 <= d_value /\
    0 < eps < 1 /\ 1 <= X /\ 0 < phi <= 1.
Proof.
  destruct (pairs_sizes _ _ _ _ _ _ _ given) as (policy & value & some%(le_INR 1) & accuracy).
  pose proof (pairs_zeta _ _ _ _ _ _ _ given) as wide.
  pose proof (horizon_positive P W) as levels. pose proof (actions_positive P W) as choices.
  assert (1 <= X) by now apply (log_volume_large H (INR M) eps delta).
  assert (0 < phi <= 1) by (eapply phi_range; eassumption). tauto.
Qed.

Lemma pairs_setting : setting (with_pairs P []) (algorithm_1 P M eps) M eps zeta 0 0.
Proof.
  split; try apply given; try apply Rle_refl.
  - now apply (with_pairs_well_formed P C d_policy d_value).
  - now exists (fun _ _ _ => 0), (fun _ _ _ => 0).
  - unfold algorithm_1, stop_threshold, robust_epsilon; simpl. lra.
  - symmetry. apply Rplus_0_r.
Qed.

Lemma values_risk :
  probability (draws (est_size n) (start P))
    (fun first => ~ means_within (start P) (values C) (eps / 8) first)
  <= delta / 3.
Proof.
  pose proof numbers_in_range as ranges. destruct enough as [size _].
  unfold infinite_n_est in size. rewrite <- value_size in size by lra.
  assert (1 <= 3 / delta) by (apply le_quotient; lra).
  replace (delta / 3) with (/ (3 / delta)) by (field; lra).
  apply uniform_deviation with (dim := d_value); trivial; try lra; try apply given.
  - intros g inside x _. now apply sized.
  - apply size_is_positive with (4 := size); lra.
Qed.

Lemma evaluation_risk f : member P C f ->
  probability (draws (eval_size n) (episode P (follow P (policy_of f))))
              (fun data => ~ well_evaluated P eps f data) <= delta / (6 * X).
Proof.
  intros inside. pose proof numbers_in_range as ranges. destruct enough as (_ & size & _).
  pose proof (pairs_zeta _ _ _ _ _ _ _ given) as wide.
  eapply Rle_trans, (evaluation_share H (INR M) 1); try eassumption; try lra.
  apply (own_pair_errors_deviation P C _ _ W sized); [assumption | | apply le_quotient; lra].
  apply (INR_lt 0), (Rlt_le_trans _ _ _) with (2 := size), (formulas_are_positive H 1 (INR M) 1);
    lra.
Qed.

Lemma exploration_risk f h : member P C f -> (h < horizon P)%nat ->
  probability (draws (learn_size n) (episode P (deviate P (policy_of f) h)))
              (fun more => ~ pair_errors_within P C phi (policy_of f) h more) <= delta / (6 * X).
Proof.
  intros inside below. pose proof numbers_in_range as ranges. destruct enough as (_ & _ & size).
  destruct (sharper_dimension_range K d_policy d_value) as [nonneg sharper]; try lra.
  set (dim := sharper_product_dimension K d_policy d_value) in *.
  assert (odds : 1 <= 18 * X / delta) by (apply le_quotient; lra).
  assert (covers : uniform_size (phi / (3 * K)) dim (18 * X / delta) <= INR (learn_size n)).
  { eapply Rle_trans, size. rewrite error_size by lra. apply Rmult_le_compat_l.
    - pose proof (pow2_ge_0 K). apply le_quotient; [now apply pow_lt | lra].
    - apply Rplus_le_compat; [apply Rplus_le_compat_l|].
      + pose proof (exp_pos 1). fold (product_dimension K d_policy d_value). apply ln_le; nra.
      + apply Req_le, f_equal. unfold X, radius_ratio. field; lra. }
  replace (delta / (6 * X)) with (3 / (18 * X / delta)) by (field; lra).
  apply (pair_errors_deviation P C d_policy d_value W sized) with (dim := dim);
    trivial; try (fold dim; lra).
  - apply size_is_positive with (4 := covers); trivial.
    split; [apply Rdiv_lt_0_compat | apply quotient_le]; lra.
  - apply given; [apply inside | exact below].
Qed.

Variables (ru : pair_rule P) (fuel : nat) (best : candidate P).
Hypotheses (is_valid : pair_valid P C best) (obeys : pair_lawful P C (algorithm_1 P M eps) ru).
Hypothesis patient : (most_rounds P M eps zeta < fuel)%nat.

Theorem pairs_succeed :
  1 - delta <= probability (olive_on_pairs P C (algorithm_1 P M eps) n ru fuel)
                           (fun r => r = NoMaximum \/ returns_good_pair P M eps zeta n best r).
Proof.
  pose proof numbers_in_range as ranges. pose proof pairs_setting as set_up.
  destruct (most_steps (ln (500 / 261)) (INR M * ln (zeta / (2 * phi)))) as (cuts & allowed & most).
  { apply ln_positive. lra. }
  { exact (log_volume_nonneg _ _ _ _ _ _ _ set_up). }
  set (T := (horizon P * cuts)%nat).
  assert (within : few P M eps zeta T) by (unfold few, T; rewrite mult_INR; nra).
  assert (fewer : (T <= most_rounds P M eps zeta)%nat).
  { apply Nat.mul_le_mono_l, le_round_down, (Rmult_le_reg_l H); [lra|].
    rewrite <- mult_INR. exact (few_is_within_paper _ _ _ _ _ _ _ set_up T within). }
  assert (share : 0 <= delta / (6 * X)) by (apply le_quotient; lra).
  eapply Rle_trans, probability_le with (P := good_or_undecided P eps best T).
  - eapply Rle_trans, (olive_on_pairs_succeeds P C _ n ru _ _ W sized obeys M eps zeta best set_up)
      with (p_est := delta / 3) (p_eval := delta / (6 * X)) (p_learn := delta / (6 * X));
      auto using values_risk, evaluation_risk; [..| lia].
    + enough (delta / 3 + (INR T + 1) * (delta / (6 * X)) + INR T * (delta / (6 * X)) <= delta)
        by lra.
      unfold few in within. rewrite radius_ratio_phi in within by (eassumption || tauto).
      apply (shares_add_up H (INR M) eps delta zeta); try apply Rle_refl; try apply given; tauto.
    + intros rounds.
      apply (productive_run_is_short P C _ M eps zeta W set_up); [apply given | exact most].
    + intros f data h. apply exploration_risk.
  - exact (olive_on_pairs_law P C _ n ru _ _ W sized obeys fuel).
  - intros result [-> | (f & past & -> & short & near)]; [now left | right].
    exists f, past. unfold pair_episodes_used, most_episodes.
    repeat split; [exact near | lia | nia].
Qed.

End Budget.

Theorem infinite_classes_are_learnable : theorem_3_statement.
Proof.
  intros P C d_policy d_value M eps zeta delta n ru fuel best th program good.
  intros given is_valid confidence enough obeys patient.
  assert (L : is_law program) by (eapply olive_on_pairs_law; [apply given.. | exact obeys]).
  pose proof (pairs_succeed P C _ _ M eps zeta delta n given confidence enough
                ru fuel best is_valid obeys patient) as likely.
  split; [exact L | split; [exact likely|]]. intros attained.
  apply (Rle_trans _ _ _ likely), (probability_le_surely _ _ _ L).
  intros result (first & _ & later) [undecided | returned]; [|exact returned].
  now elim (never_without_maximum P C th n ru first fuel attained [] result).
Qed.
