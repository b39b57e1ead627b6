(** The sample-based theorem with the package's schedule, and the orders of that schedule. *)

From Coq Require Import Lra Lia.
From Olive Require Import Slides.Statements Slides.Estimates Slides.Progress Slides.Success.
From Olive Require Import Slides.Potential Probability.Laws Probability.Tails.

Theorem sampling_succeeds : sample_based_statement.
Proof.
  intros m all d zeta eps delta ell root space choose starts batch fuel H N T alpha program.
  intros [W (some_stage & some_rank & wide) unit [best given] (X & V & factors & norms)].
  intros accuracy confidence some_ell rounded ell_large.
  intros enough_starts enough_batch obeys enough_fuel.
  split; [now apply program_law|].
  assert (legal : forall g, In g all -> is_policy m (act g)) by (intros; now apply given).
  assert (levels : 1 <= H) by now apply (le_INR 1).
  assert (members : 1 <= N).
  { apply (le_INR 1). destruct all; [destruct given as [_ [] _] | simpl; lia]. }
  assert (rounds : 1 <= INR T) by (apply (le_INR 1); unfold T; nia).
  assert (0 <= H * root) by (pose proof (sqrt_pos (INR (d * ell))); nra).
  assert (positive : 0 < alpha) by (apply Rdiv_lt_0_compat; lra).
  destruct (half_of_delta N 1 alpha delta starts) as [some_start start_risk]; trivial;
    [lra | unfold start_size in enough_starts; lra |].
  destruct (half_of_delta (INR T * (H * N + 1)) 3 alpha delta batch) as [some_batch batch_risk];
    trivial; [assert (1 <= H * N) by nra; nra | lra | unfold batch_size in enough_batch; lra |].
  eapply Rle_trans, (program_succeeds m all space eps alpha choose starts batch W obeys best T
                       (N * hoeffding_tail 1 alpha starts)
                       ((H * N + 1) * hoeffding_tail 3 alpha batch)); trivial.
  - lra.
  - apply (accurate_run_is_short m all space eps alpha d ell zeta root X V); trivial.
    apply Req_le. unfold alpha, largest_deviation.
    fold H. field; lra.
  - apply claims_deviation; auto using Rlt_le.
  - intros f ?. apply trial_deviation; auto using Rlt_le.
Qed.

Theorem sampling_rates : sample_based_rates_statement.
Proof.
  intros H d N zeta eps delta ell root alpha T ? ? ? accuracy confidence ? rounded tight.
  assert (1 <= d * ell) as size by nra. apply sqrt_le_1_alt in size. rewrite sqrt_1 in size.
  assert (1 <= H * root) by nra. pose proof (pow_lt _ 2 accuracy).
  assert (0 < alpha) by (apply Rdiv_lt_0_compat; lra).
  assert (inverse : / alpha ^ 2 <= 50 * (d * ell * H ^ 2 / eps ^ 2)).
  { replace (/ alpha ^ 2) with ((3 * H * root + 4) ^ 2 / eps ^ 2)
      by (unfold alpha, largest_deviation; field; lra).
    apply quotient_le; [assumption|].
    replace (50 * _ * _) with (H ^ 2 * (50 * (d * ell))) by (field; lra).
    apply Rle_trans with (H ^ 2 * (49 * root ^ 2)); [|apply Rmult_le_compat_l]; nra. }
  split.
  - set (y := 50 * H ^ 2 * zeta ^ 2 / eps ^ 2). intros large.
    assert (weight : 0 <= zeta ^ 2 / d) by (apply le_quotient; nra).
    assert (0 <= zeta ^ 2 / (d * alpha ^ 2) <= y * ell).
    { replace (y * ell) with (zeta ^ 2 / d * (50 * (d * ell * H ^ 2 / eps ^ 2)))
        by (unfold y; field; lra).
      replace (_ / (d * _)) with (zeta ^ 2 / d * / alpha ^ 2) by (field; lra).
      auto 7 using Rmult_le_pos, Rmult_le_compat_l, Rlt_le, Rinv_0_lt_compat, pow_lt. }
    assert (0 <= y) by nra.
    apply Rle_trans with (ln ((1 + y) * ell)); [apply ln_le; lra|]. rewrite ln_mult by lra.
    pose proof (ln_le_tangent ell 2).
    pose proof (ln_le_tangent 2 1). rewrite ln_1 in *. lra.
  - unfold batch_size. set (log := ln _).
    assert (0 < log).
    { assert (1 <= T /\ 1 <= H * N) by (unfold T; rewrite Rmult_assoc; assert (1 <= d * ell); nra).
      apply ln_positive, Rlt_le_trans with 2; [lra | apply le_quotient; nra]. }
    replace (9 * log / _) with (9 / 2 * / alpha ^ 2 * log) by (field; lra).
    apply Rmult_le_compat_r; lra.
Qed.
