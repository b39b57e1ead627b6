(** The bound on the episodes, in closed form. With X = HML, there are at most 5X streams, and each
    takes a multiple of KHX/ε² times one logarithm. *)

From Coq Require Import Lra Lia.
From Olive Require Import Process.Episodes Common.Inequalities.
From Olive Require Import Sequential.Tilts Sequential.Runs Sequential.Cuts Sequential.Sizes.

Lemma ln_below_bits x n : 0 < x <= 2 ^ n -> ln x <= INR n.
Proof.
  intros [positive below]. apply (Rle_trans _ _ _ (ln_le _ _ positive below)).
  rewrite ln_pow by lra. pose proof (ln_below 2). pose proof (pos_INR n). nra.
Qed.

Lemma shrink_is_large : 1 / 2 <= ln (500 / 261).
Proof.
  pose proof ln_two. pose proof (ln_below (261 / 250)).
  replace 2 with (500 / 261 * (261 / 250)) in * |- by lra. rewrite ln_mult in * by lra. lra.
Qed.

Section Order.
Variables (P : setting) (M : nat) (zeta : R).
Hypotheses (sane : sensible P) (ranked : has_rank P M zeta).
Hypotheses (some : (1 <= functions P)%nat) (patient : 1 <= patience P).

Let W : well_formed P := proj1 sane.
Let accuracy : 0 < epsilon P < 1 := proj1 (proj2 sane).
Let confidence : 0 < delta P <= 1 := proj1 (proj2 (proj2 sane)).
Let levels : 1 <= INR (horizon P) := horizon_positive P W.
Let choices : 1 <= INR (actions P) := actions_positive P W.
Let members : 1 <= INR (functions P) := le_INR 1 _ some.
Let rank : 1 <= INR M := le_INR 1 _ (proj1 ranked).

Let L := patience P + 2 * ln (12 * INR (horizon P) * sqrt (INR M) * zeta / epsilon P).
Let X := INR (horizon P) * INR M * L.
Let U := INR (actions P) * INR (horizon P) * X / epsilon P ^ 2.
Let logs := ln (X * INR (functions P) * INR (actions P) / (epsilon P * delta P)).

Lemma most_cuts_between : 1 <= most_cuts P M zeta <= INR M * L.
Proof.
  pose proof (patience_within_most_cuts sane M zeta ranked). split; [lra|].
  pose proof (room_nonneg sane M zeta ranked) as room. pose proof shrink_is_large.
  unfold L. replace (_ / epsilon P) with (3 * sqrt (INR M) * zeta / least P)
    by (unfold least, least_error; field; lra).
  unfold most_cuts, cuts_per_level. rewrite Rmult_plus_distr_l.
  apply Rplus_le_compat; [lra|]. apply quotient_le; nra.
Qed.

Lemma rounds_between : INR (horizon P) <= INR (horizon P) * most_cuts P M zeta <= X.
Proof. pose proof most_cuts_between. unfold X. nra. Qed.

Lemma logs_add_up :
  logs = ln X + ln (INR (functions P)) + ln (INR (actions P)) - ln (epsilon P) - ln (delta P).
Proof.
  pose proof rounds_between. assert (0 < X * INR (functions P)) by nra. unfold logs, Rdiv.
  rewrite ln_mult, ln_Rinv, !ln_mult; try lra; try apply Rinv_0_lt_compat; nra.
Qed.

Lemma precision_within : precision P M zeta <= 746496 * U.
Proof.
  pose proof rounds_between. assert (0 < epsilon P ^ 2) by nra. apply quotient_le; [nra|].
  replace (746496 * U * _)
    with (373248 * (INR (actions P) * INR (horizon P)) * (2 * X * patience P))
    by (unfold U; field; lra).
  replace (_ * (_ + 1)) with (373248 * (INR (actions P) * INR (horizon P))
                              * (INR (horizon P) * most_cuts P M zeta + INR (horizon P))) by ring.
  apply Rmult_le_compat_l; nra.
Qed.

Lemma largest_risk_within :
  largest_risk P M zeta <= 6 + 3 * ln X + ln (INR (functions P)) - ln (delta P).
Proof.
  pose proof rounds_between. assert (streams : 0 <= last_stream P M zeta <= 4 * X)
    by (unfold last_stream; lra).
  unfold largest_risk, log_risk, stream_share. revert streams. generalize (last_stream P M zeta).
  intros s streams. replace (2 / _) with ((s + 16) * (s + 17) / 8 * / delta P) by (field; lra).
  assert (ln ((s + 16) * (s + 17) / 8) <= ln (64 * X ^ 2)) as paid by (apply ln_le; nra).
  rewrite (ln_mult 64), ln_pow in paid by nra. pose proof (ln_below_bits 64 6).
  pose proof (ln_le (INR (horizon P)) X). pose proof (Rinv_0_lt_compat _ (proj1 confidence)).
  rewrite (ln_mult _ (/ delta P)), ln_Rinv, (ln_mult (INR _)) by nra. simpl in *. lra.
Qed.

Lemma enough_within : 1 <= U /\ 0 <= logs /\ enough P M zeta <= 746496 * U * (41 * (1 + logs)).
Proof.
  pose proof rounds_between. pose proof precision_within as within. pose proof largest_risk_within.
  pose proof (precision_is_large M zeta sane ranked).
  assert (1 <= INR (actions P) * INR (horizon P)) by nra.
  assert (1 <= U) by (apply le_quotient; nra).
  pose proof (ln_nonneg _ members). pose proof (ln_nonneg _ choices). pose proof (ln_nonneg X).
  assert (ln (epsilon P) <= 0 /\ ln (delta P) <= 0) by (rewrite <- ln_1; split; apply ln_le; lra).
  assert (ln (precision P M zeta) <= 20 + ln (INR (actions P)) + 2 * ln X - 2 * ln (epsilon P)).
  { apply ln_le in within; [|lra]. assert (positive : 0 < epsilon P ^ 2) by nra.
    pose proof (Rinv_0_lt_compat _ positive). rewrite ln_mult in within by lra.
    unfold U, Rdiv in within. rewrite !ln_mult, ln_Rinv, ln_pow in within by nra.
    pose proof (ln_below_bits 746496 20). pose proof (ln_le (INR (horizon P)) X). simpl in *. lra. }
  pose proof logs_add_up. split; [trivial | split; [lra|]].
  apply Rle_trans with (precision P M zeta * (41 * (1 + logs))).
  - apply Rmult_le_compat_l; lra.
  - apply Rmult_le_compat_r; lra.
Qed.

Lemma episodes_within first :
  most_episodes P M zeta first <= 4 * 10 ^ 8 * (X * (U * (1 + logs))) + 5 * X * INR first.
Proof.
  destruct enough_within as (? & ? & ?). pose proof rounds_between. pose proof (pos_INR first).
  pose proof (enough_is_positive M zeta sane ranked some). assert (1 <= U * (1 + logs)) by nra.
  apply Rle_trans with (5 * X * (8 * 10 ^ 7 * (U * (1 + logs)) + INR first)); [|lra].
  unfold most_episodes, last_stream. apply Rmult_le_compat; lra.
Qed.
End Order.

Theorem episodes_have_that_order : sequential_order_statement.
Proof.
  intros P M zeta first H K N L sane ranked some patient. pose proof sane as (_ & accuracy & _).
  apply (Rle_trans _ _ _ (episodes_within P M zeta sane ranked some patient first)).
  right. unfold L, H, K, N. field. lra.
Qed.
