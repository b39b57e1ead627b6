(** Lemma 16, at any dimension that Lemma 21 allows. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Infinite.Algorithm Infinite.Constants Infinite.Products Infinite.Uniform.
From Olive Require Import Infinite.FewPairs Process.Episodes Probability.Laws.
From Olive Require Import Common.Inequalities Common.Sums.

Lemma mean_of_three {A} (sample : list A) k c u v w g :
  (forall a, g a = k * (u a - v a - c * w a)) ->
  mean sample g = k * (mean sample u - mean sample v - c * mean sample w).
Proof.
  intros same. unfold mean, Rdiv. generalize (/ INR (length sample)); intros weight.
  induction sample; simpl; [|rewrite same]; lra.
Qed.

Lemma sharper_dimension_range K d_policy d_value : 1 <= K -> 1 <= d_policy + d_value ->
  0 <= sharper_product_dimension K d_policy d_value <= product_dimension K d_policy d_value.
Proof.
  intros ? ?. pose proof (exp_ineq1_le 1). assert (1 < 2 * exp 1 * K) by nra.
  split; [apply Rmult_le_pos, Rlt_le, ln_positive | apply Rmult_le_compat_l, ln_le]; nra.
Qed.

Section Deviations.
Variables (P : problem) (C : classes P) (d_policy d_value : R).
Hypotheses (W : well_formed P) (sized : has_dimensions P C d_policy d_value).
Hypotheses (policy_nonneg : 0 <= d_policy) (value_nonneg : 0 <= d_value).
Local Notation K := (INR (actions P)).

Variables (guide : candidate P) (h : nat).
Hypotheses (roll_in : member P C guide) (below : (h < horizon P)%nat).
Local Notation exploring := (episode P (deviate P (policy_of guide) h)).
Local Notation terms := (weighted_terms P C h).
Local Notation now_terms := (terms (fun e => context_at e h) (values C)).
Local Notation reward_terms := (terms (fun e => reward_at e h) (eq (fun r => r))).
Local Notation next_terms := (terms (fun e => context_at e (S h)) (values C)).

Let B := deviating_is_behaviour P C _ _ W sized guide h roll_in.
Let L := is_law_episode P W _ B.

(** An estimate is K times a signed sum of three means, and so is the error that it estimates. *)
Lemma three_terms t data :
  means_within exploring now_terms t data -> means_within exploring reward_terms t data ->
  means_within exploring next_terms t data ->
  pair_errors_within P C (3 * K * t) (policy_of guide) h data.
Proof.
  intros now paid later f inside.
  set (term := fun Y (y : _ -> Y) =>
                 product (fun e => context_at e h) (fun e => action_at e h) y (policy_of f)).
  set (u := term _ (fun e => context_at e h) (values_of f)).
  set (v := term _ (fun e => reward_at e h) (fun r => r)).
  set (w := term _ (fun e => context_at e (S h)) (values_of f)).
  set (c := if S h <? horizon P then 1 else 0).
  assert (parts : forall e, pair_weighted_residual P f h e = K * (u e - v e - c * w e)).
  { intros e. unfold pair_weighted_residual, pair_residual, u, v, w, c, term, product.
    destruct (_ =? _), (_ <? _); ring. }
  rewrite <- (pair_weighting_unbiased P C _ _ W sized) by assumption. unfold pair_weighted_error.
  rewrite (mean_of_three _ _ _ _ _ _ _ parts), (expect_ext _ _ _ parts).
  rewrite expect_scal, !expect_minus, expect_scal, <- Rmult_minus_distr_l, Rabs_mult.
  rewrite (Rabs_pos_eq K), (Rmult_comm 3), Rmult_assoc by apply pos_INR.
  apply Rmult_le_compat_l; [apply pos_INR|]. destruct inside as [policy value].
  specialize (now u ltac:(now exists (policy_of f), (values_of f))).
  specialize (paid v ltac:(now exists (policy_of f), (fun r => r))).
  specialize (later w ltac:(now exists (policy_of f), (values_of f))).
  unfold c. destruct (_ <? _); lra_abs.
Qed.

Variables (n : nat) (t dim odds : R).
Hypotheses (some : (1 <= n)%nat) (positive : 0 < t) (likely : 0 < odds).
Hypothesis wide : 0 <= sharper_product_dimension K d_policy d_value <= dim.
Hypothesis enough : uniform_size (t / (3 * K)) dim odds <= INR n.

Lemma one_term_deviation {Y} (y : _ -> Y) class :
  suitably_measurable exploring (terms y class) -> pseudo_at_most class d_value ->
  (forall v, class v -> surely exploring (fun e => 0 <= v (y e) <= 1)) ->
  probability (draws n exploring)
    (fun data => ~ means_within exploring (terms y class) (t / (3 * K)) data)
  <= / odds.
Proof.
  intros measurable small range. pose proof (actions_positive P W).
  apply uniform_deviation with (dim := dim); trivial; [| apply Rdiv_lt_0_compat; lra | lra |].
  - intros u (policy & v & _ & inside & ->) e ?%(range v inside).
    unfold product. destruct (_ =? _); lra.
  - intros points shattered. eapply Rle_trans, wide. revert points shattered.
    apply product_dimension_is_small; [apply W | lra | apply sized.. | exact small].
Qed.

Theorem pair_errors_deviation : measurable_for_errors P C (policy_of guide) h ->
  probability (draws n exploring) (fun data => ~ pair_errors_within P C t (policy_of guide) h data)
  <= 3 / odds.
Proof.
  intros (now & paid & later). pose proof (is_law_draws _ n L) as batches.
  assert (bounded : forall y g, values C g -> surely exploring (fun e => 0 <= g (y e) <= 1))
    by (intros y g inside e _; now apply sized).
  apply one_term_deviation in now, later; try apply sized; try apply bounded.
  apply one_term_deviation in paid; [|now apply pseudo_of_one|].
  - replace (3 / odds) with (/ odds + (/ odds + / odds)) by lra.
    eapply Rle_trans, (Rplus_le_compat _ _ _ _ now (Rplus_le_compat _ _ _ _ paid later)).
    eapply Rle_trans, Rplus_le_compat_l, probability_or, batches.
    eapply Rle_trans, probability_or, batches. apply (probability_le _ _ _ batches).
    intros data. pose proof (three_terms (t / (3 * K)) data) as joined.
    replace (3 * K * _) with t in joined by (pose proof (actions_positive P W); field; lra). tauto.
  - intros v <- e [rewards total]%(bounded_rewards P W _ B).
    pose proof (term_le_sum _ _ h below rewards). pose proof (rewards h below). lra.
Qed.

End Deviations.
