(** The Õ of Theorem 1: at its sizes, rounded up, the episodes are at most 11000 times
    [episode_order]. That order is X·U, where a run has at most 2X rounds, and each batch is a
    multiple of U. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Euler Process.Episodes Guarantees.Statements Guarantees.Budget.

Lemma paper_shrink : 1 / 2 <= ln (1 / (3 / 5)) <= 52 / 100.
Proof.
  split.
  - rewrite <- (ln_exp (1 / 2)). apply ln_le; [apply exp_pos|].
    assert (exp (1 / 2) * exp (1 / 2) = exp 1) by (rewrite <- exp_plus; f_equal; lra).
    pose proof exp_one. nra.
  - rewrite <- (ln_exp (52 / 100)). apply ln_le; [lra|].
    replace (52 / 100) with (INR 16 * (13 / 400)) by (simpl; lra).
    eapply Rle_trans; [|apply compound_le_exp]; lra.
Qed.

Lemma product_at_least_one a b : 1 <= a -> 1 <= b -> 1 <= a * b.
Proof. nra. Qed.

Section Cost.
Variables (P : problem) (M : nat) (eps zeta : R).
Local Notation H := (INR (horizon P)).
Local Notation K := (INR (actions P)).
Local Notation N := (INR (functions P)).
Local Notation L := (ln (radius_ratio H (INR M) eps zeta)).
Local Notation X := (H * INR M * L).

Hypotheses (W : well_formed P) (rank : (1 <= M)%nat) (accuracy : 0 < eps < 1).
Hypothesis wide : least_zeta H eps <= zeta.

Let levels : 1 <= H := horizon_positive P W.
Let choices : 1 <= K := actions_positive P W.
Let dimensions : 1 <= INR M := le_INR 1 M rank.

Lemma ratio_is_large : 3 * sqrt (INR M) <= radius_ratio H (INR M) eps zeta.
Proof.
  apply le_quotient; [lra|].
  pose proof (sqrt_pos (INR M)) as root.
  enough (eps <= 2 * H * zeta) by nra.
  replace eps with (2 * H * least_zeta H eps) by (unfold least_zeta; field; lra).
  nra.
Qed.

Lemma log_ratio_large : 1 <= L.
Proof.
  pose proof ratio_is_large. pose proof (root_at_least_one M rank).
  apply ln_at_least_one. lra.
Qed.

Lemma log_volume_covers_levels : H <= X.
Proof. pose proof (product_at_least_one _ _ dimensions log_ratio_large). nra. Qed.

Lemma round_bound_between : 0 <= X / (52 / 100) <= round_bound P M eps zeta /\
                            round_bound P M eps zeta <= 2 * X.
Proof.
  pose proof paper_shrink. pose proof log_volume_covers_levels.
  assert (X = round_bound P M eps zeta * ln (1 / (3 / 5))).
  { unfold round_bound, rounds_per_level, radius_ratio. field.
    lra. }
  assert (0 <= round_bound P M eps zeta) by nra. nra.
Qed.

Section Confidence.
  Variable delta : R.
  Hypotheses (confidence : 0 < delta < 1) (members : (1 <= functions P)%nat).

  Let candidates : 1 <= N := le_INR 1 _ members.
  Let odds := 12 * N * X / delta.
  Let U := H ^ 2 * INR M * K / eps ^ 2 * ln odds.
  Let n := rounded_sizes P M eps zeta delta.

  Let sure : 1 <= / delta.
  Proof. rewrite <- Rinv_1. apply Rinv_le_contravar; lra. Qed.

  Lemma log_odds_large : 1 <= ln odds.
  Proof.
    pose proof log_volume_covers_levels. assert (1 <= N * X) by nra.
    apply ln_at_least_one. unfold odds. nra.
  Qed.

  (** Each factor that U has beyond ln odds is at least 1. *)
  Lemma unit_covers : 1 <= ln odds / eps ^ 2 <= H ^ 2 / eps ^ 2 * ln odds /\
                      H ^ 2 / eps ^ 2 * ln odds <= U.
  Proof.
    pose proof log_odds_large as large.
    assert (base : 1 <= ln odds / eps ^ 2) by (apply le_quotient; nra).
    assert (square : 1 <= H ^ 2) by nra. assert (others : 1 <= INR M * K) by nra.
    assert (1 <= H ^ 2 * (ln odds / eps ^ 2)) by now apply product_at_least_one.
    unfold U. repeat split; nra.
  Qed.

  Lemma n_est_small : n_est N eps delta <= 32 * U.
  Proof.
    pose proof unit_covers. pose proof log_volume_covers_levels.
    assert (logs : ln (6 * N / delta) <= ln odds).
    { assert (1 <= N * / delta) by nra. unfold odds.
      apply ln_le; nra. }
    assert (0 < / eps ^ 2) by (apply Rinv_0_lt_compat; nra).
    apply Rle_trans with (32 * (ln odds / eps ^ 2)); [unfold n_est; nra | lra].
  Qed.

  (** Its odds are at most the square of [odds]. *)
  Lemma n_eval_small : n_eval H (INR M) eps delta zeta <= 576 * U.
  Proof.
    pose proof unit_covers as covers. pose proof log_volume_covers_levels as volume.
    assert (least : 12 * X <= 12 * X / delta <= odds).
    { assert (X <= X * / delta) by nra. unfold odds. nra. }
    assert (logs : ln (H * (12 * X / delta)) <= 2 * ln odds).
    { rewrite double, <- ln_mult by lra.
      apply ln_le; [nra | apply Rmult_le_compat; lra]. }
    assert (scale : 0 <= H ^ 2 / eps ^ 2) by (apply le_quotient; nra).
    apply Rle_trans with (288 * (H ^ 2 / eps ^ 2) * ln (H * (12 * X / delta))); [|nra].
    right. unfold n_eval, radius_ratio. do 2 f_equal.
    field. lra.
  Qed.

  Lemma n_learn_is : n_learn H K (INR M) N eps delta zeta = 4608 * U.
  Proof.
    unfold n_learn, U, odds, radius_ratio. rewrite (Rmult_assoc 4608).
    do 3 f_equal. field. lra.
  Qed.

  Lemma order_is : episode_order P M eps zeta delta = X * U.
  Proof.
    unfold episode_order, U, odds, radius_ratio. cbv zeta.
    rewrite <- (Rmult_assoc _ _ (ln (_ / delta))).
    f_equal; [|f_equal]; field; lra.
  Qed.

  Lemma rounding_adds_little :
    large_enough P M eps zeta delta n /\
    INR (est_size n) <= 33 * U /\ INR (eval_size n) <= 577 * U /\ INR (learn_size n) <= 4609 * U.
  Proof.
    destruct (formulas_are_positive H K (INR M) N eps delta zeta)
      as (?%Rlt_le%round_up_spec & ?%Rlt_le%round_up_spec & ?%Rlt_le%round_up_spec); trivial.
    pose proof unit_covers. pose proof n_est_small.
    pose proof n_eval_small. pose proof n_learn_is.
    unfold large_enough, n, rounded_sizes. cbn [est_size eval_size learn_size].
    lra.
  Qed.

  Lemma order_positive : 0 < episode_order P M eps zeta delta.
  Proof.
    rewrite order_is. pose proof unit_covers.
    pose proof log_volume_covers_levels. nra.
  Qed.

  Theorem episodes_within_order t : INR t <= round_bound P M eps zeta ->
    INR (est_size n + (t + 1) * eval_size n + t * learn_size n)
    <= 11000 * episode_order P M eps zeta delta.
  Proof.
    intros within. rewrite order_is, !plus_INR, !mult_INR, plus_INR.
    change (INR 1) with 1.
    destruct rounding_adds_little as (_ & est & eval & learn).
    pose proof round_bound_between. pose proof log_volume_covers_levels.
    pose proof (pos_INR t).
    assert (INR t * INR (eval_size n) <= 2 * X * (577 * U))
      by (apply Rmult_le_compat; auto using pos_INR; lra).
    assert (INR t * INR (learn_size n) <= 2 * X * (4609 * U))
      by (apply Rmult_le_compat; auto using pos_INR; lra).
    pose proof unit_covers.
    assert (1 * U <= X * U) by (apply Rmult_le_compat_r; lra).
    lra.
  Qed.
End Confidence.

Theorem episodes_are_few : takes_few_episodes P M eps zeta.
Proof.
  intros delta confidence members.
  split; [now apply rounding_adds_little|].
  apply episodes_within_order; trivial.
  pose proof round_bound_between as bound. unfold most_rounds, round_bound in *.
  rewrite mult_INR.
  apply Rmult_le_compat_l, round_down_spec; nra.
Qed.

End Cost.
