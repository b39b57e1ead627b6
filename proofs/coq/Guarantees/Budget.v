(** Theorem 1's union bound: its sample sizes bring all the tails within δ.

    With X = H·M·ln(ζ/(2φ)), the predicted values cost δ/3 and every later batch δ/(6X). A run with
    T learning rounds has 2T + 1 such batches, and 2T + 1 ≤ 4X at the shrink factor 261/500. *)

From Coq Require Import Lra Lia.
From Olive Require Import Probability.Basics Guarantees.Constants Probability.Tails.

Lemma log_shrink : 5 / 8 <= ln (500 / 261).
Proof.
  rewrite <- (ln_exp (5 / 8)); apply ln_le; [apply exp_pos|].
  replace (5 / 8) with (5 / 128 * INR 16) by (simpl; lra).
  assert (step : exp (5 / 128) <= 128 / 123).
  { pose proof (exp_ineq1_le (- (5 / 128))) as tangent. pose proof (exp_pos (5 / 128)).
    rewrite exp_Ropp in tangent.
    apply (Rmult_le_compat_l (exp (5 / 128))) in tangent; [|lra].
    rewrite Rinv_r in tangent; lra. }
  apply Rle_trans with (exp (5 / 128) ^ 16).
  - rewrite <- Rpower_pow by apply exp_pos. unfold Rpower.
    rewrite ln_exp, Rmult_comm; lra.
  - apply Rle_trans with ((128 / 123) ^ 16); [|lra].
    apply pow_incr. split; [apply Rlt_le, exp_pos | exact step].
Qed.

Lemma batches_are_few (T : nat) X : 1 <= X -> INR T * ln (500 / 261) <= X -> 2 * INR T + 1 <= 4 * X.
Proof.
  intros large rounds. pose proof log_shrink.
  destruct (le_lt_dec T 1) as [few|many].
  - apply le_INR in few; simpl in few; lra.
  - apply le_INR in many; simpl in many; nra.
Qed.

Lemma odds_above_one count delta : 1 <= count -> 0 < delta < 1 -> 1 < count / delta.
Proof.
  intros.
  apply (Rmult_lt_reg_r delta); [lra|]. field_simplify; lra.
Qed.

Lemma log_odds_positive odds : 1 < odds -> 0 < ln odds.
Proof.
  intros.
  rewrite <- ln_1; apply ln_increasing; lra.
Qed.

Section Shares.
  Variables H K M N epsilon delta zeta : R.
  Hypotheses (horizon : 1 <= H) (actions : 1 <= K) (rank : 1 <= M) (functions : 1 <= N).
  Hypotheses (accuracy : 0 < epsilon < 1) (confidence : 0 < delta < 1).
  Hypothesis wide : least_zeta H epsilon <= zeta.

  Let L := ln (radius_ratio H M epsilon zeta).
  Let X := H * M * L.

  Lemma root_rank : 1 <= sqrt M.
  Proof. rewrite <- sqrt_1; now apply sqrt_le_1_alt. Qed.

  Lemma radius_ratio_phi : zeta / (2 * phi H M epsilon) = radius_ratio H M epsilon zeta.
  Proof.
    pose proof root_rank. unfold phi, radius_ratio.
    field; lra.
  Qed.

  Lemma phi_range : 0 < phi H M epsilon <= 1.
  Proof.
    pose proof root_rank. unfold phi.
    split; [apply Rdiv_lt_0_compat; nra|].
    apply (Rmult_le_reg_r (H * sqrt M)); [nra|]. field_simplify; nra.
  Qed.

  Lemma log_volume_large : 1 <= X.
  Proof.
    enough (1 <= H * M /\ 1 <= L) by (unfold X; nra). split; [nra|].
    apply ln_at_least_one, le_quotient; [lra|].
    pose proof root_rank. enough (epsilon <= 2 * H * zeta) by nra.
    replace epsilon with (2 * H * least_zeta H epsilon) by (unfold least_zeta; field; lra). nra.
  Qed.

  (** Each size is a multiple of the logarithm of these odds. *)
  Let est_odds := 6 * N / delta.
  Let eval_odds := 12 * H * X / delta.
  Let learn_odds := 12 * N * X / delta.

  Lemma odds_are_large : 1 < est_odds /\ 1 < eval_odds /\ 1 < learn_odds.
  Proof.
    pose proof log_volume_large.
    repeat split; apply odds_above_one; nra.
  Qed.

  Lemma n_est_spec : n_est N epsilon delta * (2 * (epsilon / 8) ^ 2) = ln est_odds.
  Proof.
    unfold n_est. fold est_odds.
    field; lra.
  Qed.

  Lemma n_eval_spec :
    n_eval H M epsilon delta zeta * (2 * (epsilon / (8 * H)) ^ 2) = 9 * ln eval_odds.
  Proof.
    replace eval_odds with (12 * H ^ 2 * (M * L) / delta) by (unfold eval_odds, X; field; lra).
    unfold n_eval, L, radius_ratio. field; lra.
  Qed.

  Lemma n_learn_spec :
    n_learn H K M N epsilon delta zeta * phi H M epsilon ^ 2 = 32 * K * ln learn_odds.
  Proof.
    replace learn_odds with (12 * (N * H * (M * L)) / delta) by (unfold learn_odds, X; field; lra).
    pose proof root_rank. unfold n_learn, phi, L, radius_ratio.
    rewrite <- (sqrt_sqrt M) at 1 by lra; field; lra.
  Qed.

  Lemma formulas_are_positive :
    0 < n_est N epsilon delta /\ 0 < n_eval H M epsilon delta zeta /\
    0 < n_learn H K M N epsilon delta zeta.
  Proof.
    destruct odds_are_large as (?%log_odds_positive & ?%log_odds_positive & ?%log_odds_positive).
    assert (factor : forall n c t, 0 <= c -> 0 < n * (c * t ^ 2) -> 0 < n).
    { intros n c t nonneg. pose proof (Rmult_le_pos _ _ nonneg (pow2_ge_0 t)). nra. }
    repeat split.
    - apply (factor _ 2 (epsilon / 8)); [|rewrite n_est_spec]; lra.
    - apply (factor _ 2 (epsilon / (8 * H))); [|rewrite n_eval_spec]; lra.
    - apply (factor _ 1 (phi H M epsilon)); [lra|]. rewrite Rmult_1_l, n_learn_spec.
      apply Rmult_lt_0_compat; lra.
  Qed.

  Lemma values_share n :
    n_est N epsilon delta <= INR n -> N * hoeffding_tail 1 (epsilon / 8) n <= delta / 3.
  Proof.
    intros enough. destruct odds_are_large as (odds & _).
    replace (delta / 3) with (N * (2 / est_odds)) by (unfold est_odds; field; lra).
    apply Rmult_le_compat_l, hoeffding_tail_le; try lra.
    rewrite <- n_est_spec; pose proof (pow2_ge_0 (epsilon / 8)); nra.
  Qed.

  Lemma evaluation_share n :
    n_eval H M epsilon delta zeta <= INR n ->
    H * hoeffding_tail 3 (epsilon / (8 * H)) n <= delta / (6 * X).
  Proof.
    intros enough.
    destruct odds_are_large as (_ & odds & _); pose proof log_volume_large.
    replace (delta / (6 * X)) with (H * (2 / eval_odds)) by (unfold eval_odds; field; lra).
    apply Rmult_le_compat_l, hoeffding_tail_le; try lra.
    apply (Rmult_le_compat_r _ _ _ (pow2_ge_0 (epsilon / (8 * H)))) in enough.
    pose proof n_eval_spec. lra.
  Qed.

  (** The paper's n has room to spare here: Bernstein's denominator is far below 32K. *)
  Lemma elimination_share n :
    n_learn H K M N epsilon delta zeta <= INR n ->
    N * bernstein_tail (2 * K + 2) (4 * K) (phi H M epsilon) n <= delta / (6 * X).
  Proof.
    intros enough. destruct odds_are_large as (_ & _ & odds).
    pose proof log_volume_large. pose proof phi_range.
    replace (delta / (6 * X)) with (N * (2 / learn_odds)) by (unfold learn_odds; field; lra).
    apply Rmult_le_compat_l, bernstein_tail_le; try lra.
    apply (Rmult_le_compat_r _ _ _ (pow2_ge_0 (phi H M epsilon))) in enough.
    eapply Rle_trans; [|exact enough].
    rewrite n_learn_spec, (Rmult_comm (32 * K)).
    apply Rmult_le_compat_l; [left; now apply log_odds_positive | nra].
  Qed.

  Lemma shares_add_up (T : nat) values evaluation elimination :
    INR T * ln (500 / 261) <= X ->
    values <= delta / 3 -> evaluation <= delta / (6 * X) -> elimination <= delta / (6 * X) ->
    values + (INR T + 1) * evaluation + INR T * elimination <= delta.
  Proof.
    pose proof log_volume_large as large. pose proof (pos_INR T).
    intros few%(batches_are_few _ _ large).
    assert (0 < delta / (6 * X)) by (apply Rdiv_lt_0_compat; lra).
    assert (delta = 6 * X * (delta / (6 * X))) by (field; lra).
    generalize dependent (delta / (6 * X)). intros. nra.
  Qed.
End Shares.

Theorem delta_budget (H K M N : nat) (epsilon delta zeta : R) (est eval learn T : nat) :
  (1 <= H)%nat -> (1 <= K)%nat -> (1 <= M)%nat -> (1 <= N)%nat ->
  0 < epsilon < 1 -> 0 < delta < 1 -> least_zeta (INR H) epsilon <= zeta ->
  n_est (INR N) epsilon delta <= INR est ->
  n_eval (INR H) (INR M) epsilon delta zeta <= INR eval ->
  n_learn (INR H) (INR K) (INR M) (INR N) epsilon delta zeta <= INR learn ->
  INR T * ln (500 / 261) <= INR H * INR M * ln (zeta / (2 * phi (INR H) (INR M) epsilon)) ->
  INR N * hoeffding_tail 1 (epsilon / 8) est
  + (INR T + 1) * (INR H * hoeffding_tail 3 (epsilon / (8 * INR H)) eval)
  + INR T * (INR N * bernstein_tail (2 * INR K + 2) (4 * INR K) (phi (INR H) (INR M) epsilon) learn)
  <= delta.
Proof.
  intros ?%le_INR ?%le_INR ?%le_INR ?%le_INR ? ? ? ? ? ?. change (INR 1) with 1 in *.
  rewrite radius_ratio_phi by trivial; intros rounds.
  apply (shares_add_up (INR H) (INR M) epsilon delta zeta); trivial.
  - now apply (values_share (INR H) (INR M) (INR N) epsilon delta zeta).
  - now apply (evaluation_share (INR H) (INR M) (INR N)).
  - now apply elimination_share.
Qed.

Theorem sizes_are_positive (H K M N : nat) (epsilon delta zeta : R) (est eval learn : nat) :
  (1 <= H)%nat -> (1 <= K)%nat -> (1 <= M)%nat -> (1 <= N)%nat ->
  0 < epsilon < 1 -> 0 < delta < 1 -> least_zeta (INR H) epsilon <= zeta ->
  n_est (INR N) epsilon delta <= INR est ->
  n_eval (INR H) (INR M) epsilon delta zeta <= INR eval ->
  n_learn (INR H) (INR K) (INR M) (INR N) epsilon delta zeta <= INR learn ->
  (1 <= est /\ 1 <= eval /\ 1 <= learn)%nat.
Proof.
  intros ?%le_INR ?%le_INR ?%le_INR ?%le_INR ? ? ? ? ? ?. change (INR 1) with 1 in *.
  destruct (formulas_are_positive (INR H) (INR K) (INR M) (INR N) epsilon delta zeta); trivial.
  repeat split; apply (INR_lt 0); simpl; lra.
Qed.
