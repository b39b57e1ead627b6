(** The Õ of Theorem 3. Each logarithm is at most a multiple of ln R, and so each batch is at most a
    multiple of one unit. *)

From Coq Require Import Lra Lia.
From Olive Require Import Infinite.Statements Process.Episodes Guarantees.Cost Guarantees.Budget.
From Olive Require Import Infinite.Deviations.
From Olive Require Import Common.Rounding Common.Inequalities.

Definition log_at_most (x bound : R) : Prop := 0 < x /\ ln x <= bound.

Lemma log_of_product x y a b : log_at_most x a -> log_at_most y b -> log_at_most (x * y) (a + b).
Proof. intros [? ?] [? ?]. split; [nra | rewrite ln_mult; lra]. Qed.

Lemma log_of_smaller x y a : log_at_most y a -> 0 < x <= y -> log_at_most x a.
Proof. intros [_ ?] [? ?]. split; [assumption|]. pose proof (ln_le x y). lra. Qed.

Lemma log_of_itself x : 0 < x -> log_at_most x (x - 1).
Proof.
  intros ?. pose proof (exp_ineq1_le (ln x)) as tangent.
  rewrite exp_ln in tangent by assumption. split; lra.
Qed.

Section Cost.
Variables H K M d_policy d_value eps delta zeta largest : R.
Hypotheses (levels : 1 <= H <= largest) (choices : 1 <= K <= largest) (rank : 1 <= M <= largest).
Hypotheses (dimensions : 1 <= d_policy /\ 1 <= d_value) (confidence : 0 < delta < 1).
Hypotheses (accuracy : 0 < eps < 1) (fine : 1 / eps <= largest) (three : 3 <= largest).
Hypothesis norms : 0 < zeta <= largest.

Local Notation r := (ln largest).
Local Notation d := (d_policy + d_value).
Local Notation c := (d + ln (1 / delta)).
Local Notation L := (ln (6 * H * sqrt M * zeta / eps)).

Hypothesis long : 1 <= L.

Lemma log_of_size x : 0 < x <= largest -> log_at_most x r.
Proof. apply log_of_smaller. split; lra. Qed.

Lemma log_of_constant k x : 0 < x <= 3 ^ k -> log_at_most x (INR k * r).
Proof.
  intros [positive small]. rewrite <- ln_pow by lra. split; [exact positive|].
  apply ln_le, (Rle_trans _ _ _ small), pow_incr; lra.
Qed.

Lemma known_logs :
  log_at_most H r /\ log_at_most K r /\ log_at_most M r /\ log_at_most (sqrt M) r /\
  log_at_most zeta r /\ log_at_most (/ eps) r /\ log_at_most (exp 1) r /\
  log_at_most (/ delta) (ln (1 / delta)).
Proof.
  pose proof (root_rank M (proj1 rank)). pose proof (sqrt_sqrt M ltac:(lra)).
  pose proof (Rinv_0_lt_compat eps). pose proof (exp_pos 1). pose proof exp_le_3.
  repeat (split; [apply log_of_size; nra|]).
  split; [now apply Rinv_0_lt_compat | apply Req_le, f_equal; lra].
Qed.

(** Bounds the logarithm of a product whose leading constant is at most 3^k. *)
Ltac factor_by_factor k :=
  destruct known_logs as (? & ? & ? & ? & ? & ? & ? & ?);
  eapply Rle_trans;
  [ refine (proj2 (_ : log_at_most _ _)); unfold Rdiv;
    repeat lazymatch goal with
           | |- log_at_most (_ * _) _ => eapply log_of_product
           | |- log_at_most (IZR _) _ => apply (log_of_constant k); lra
           | |- _ => eassumption
           end
  | simpl INR; lra ].

Lemma units_in_range : 1 <= r /\ 0 <= ln (1 / delta).
Proof.
  split; [now apply ln_at_least_one|]. apply Rlt_le, ln_positive, odds_above_one; lra.
Qed.

Lemma log_ratio_small : L <= 6 * r.
Proof. factor_by_factor 2%nat. Qed.

Lemma log_of_log_ratio : log_at_most L (6 * r).
Proof. destruct (log_of_itself L); [lra|]. pose proof log_ratio_small. split; lra. Qed.

Definition unit_batch : R := H ^ 2 * M * K ^ 2 * (c * r ^ 2) / eps ^ 2.

Lemma within_units weight nats k : 0 <= weight <= H ^ 2 * M * K ^ 2 -> 0 <= k ->
  nats <= k * (c * r ^ 2) -> weight * nats / eps ^ 2 <= k * unit_batch.
Proof.
  intros range nonneg small. pose proof units_in_range as units. apply quotient_le; [nra|].
  replace (k * _ * _) with (H ^ 2 * M * K ^ 2 * (k * (c * r ^ 2)))
    by (unfold unit_batch; field; lra).
  assert (0 <= k * (c * r ^ 2)) by (apply Rmult_le_pos; nra).
  apply Rle_trans with (weight * (k * (c * r ^ 2)));
    [apply Rmult_le_compat_l | apply Rmult_le_compat_r]; lra.
Qed.

Lemma terms_within_unit :
  d * r ^ 2 + ln (1 / delta) <= c * r ^ 2 /\ d <= d * r <= d * r ^ 2 /\ 2 * r <= d * r.
Proof. destruct units_in_range. assert (1 <= r <= r ^ 2) by nra. repeat split; nra. Qed.

Lemma weights_in_range : 1 <= H ^ 2 <= H ^ 2 * M * K ^ 2.
Proof. assert (1 <= H ^ 2 /\ 1 <= K ^ 2) by nra. assert (1 <= M * K ^ 2) by nra. nra. Qed.

Lemma unit_is_large : 1 <= unit_batch.
Proof.
  pose proof terms_within_unit as terms. pose proof units_in_range as units.
  apply Rle_trans with (1 * 1 / eps ^ 2); [apply le_quotient; nra|].
  rewrite <- (Rmult_1_l unit_batch).
  pose proof weights_in_range as weights. apply within_units; lra.
Qed.

Lemma est_in_units : infinite_n_est d_value eps delta <= 8192 * (12 * unit_batch).
Proof.
  unfold infinite_n_est. set (nats := _ + ln (3 / delta)).
  enough (1 * nats / eps ^ 2 <= 12 * unit_batch) by lra.
  pose proof weights_in_range as weights. apply within_units; [lra.. |].
  assert (cover : ln (128 * exp 1 / eps) <= 7 * r) by factor_by_factor 5%nat.
  pose proof (log_of_itself (d_value + 1) ltac:(lra)) as dimension.
  assert (rest : ln (8 * exp 1 * (d_value + 1)) <= 3 * r + d_value) by factor_by_factor 2%nat.
  assert (odds : ln (3 / delta) <= r + ln (1 / delta)) by factor_by_factor 1%nat.
  pose proof terms_within_unit as terms. pose proof units_in_range as units.
  assert (d_value * ln (128 * exp 1 / eps) <= 7 * (d * r))
    by (clear - cover units dimensions; nra).
  unfold nats. lra.
Qed.

Lemma eval_in_units : n_eval H M eps delta zeta <= 288 * (12 * unit_batch).
Proof.
  unfold n_eval. set (nats := ln (_ / delta)).
  enough (H ^ 2 * nats / eps ^ 2 <= 12 * unit_batch) by lra.
  pose proof weights_in_range as weights. apply within_units; [lra.. |].
  pose proof log_of_log_ratio as ratio.
  assert (odds : nats <= 12 * r + ln (1 / delta)).
  { unfold nats. replace (H ^ 2) with (H * H) by ring. factor_by_factor 3%nat. }
  pose proof terms_within_unit as terms. pose proof units_in_range as units. lra.
Qed.

Lemma log_of_product_dimension :
  log_at_most (product_dimension K d_policy d_value + 1) (5 * r + 2 * d).
Proof.
  pose proof (log_of_itself d ltac:(lra)) as dimension. pose proof (exp_ineq1_le 1) as euler.
  destruct (sharper_dimension_range K d_policy d_value) as [nonneg wider]; try lra.
  assert (base : 4 <= 2 * exp 1 * K) by nra.
  destruct (log_of_itself (2 * exp 1 * K * d)) as [positive tangent]; [nra|].
  assert (small : product_dimension K d_policy d_value + 1 <= 12 * d * (exp 1 * K * d))
    by (unfold product_dimension; nra).
  apply log_of_smaller with (12 * d * (exp 1 * K * d)); [split; [lra|] | lra].
  factor_by_factor 3%nat.
Qed.

Lemma learn_in_units :
  infinite_n_learn H K M d_policy d_value eps delta zeta <= 1152 * 144 * (210 * unit_batch).
Proof.
  unfold infinite_n_learn. set (nats := _ + ln (_ / delta)).
  pose proof (root_rank M (proj1 rank)) as root.
  replace (_ * nats) with (1152 * 144 * (H ^ 2 * (sqrt M * sqrt M) * K ^ 2 * nats / eps ^ 2))
    by (field; lra).
  rewrite sqrt_sqrt by lra. pose proof weights_in_range as weights.
  apply Rmult_le_compat_l, within_units; [lra.. |].
  pose proof log_of_log_ratio as ratio. pose proof log_of_product_dimension as dimension.
  assert (base : ln (2 * exp 1 * K) <= 3 * r) by factor_by_factor 1%nat.
  assert (cover : ln (48 * exp 1 * K / (eps / (12 * H * sqrt M))) <= 11 * r).
  { replace (_ / (eps / _)) with (576 * exp 1 * K * H * sqrt M / eps) by (field; lra).
    factor_by_factor 6%nat. }
  assert (rest : ln (8 * exp 1 * (product_dimension K d_policy d_value + 1)) <= 8 * r + 2 * d)
    by factor_by_factor 2%nat.
  assert (odds : ln (18 * H * (M * L) / delta) <= 11 * r + ln (1 / delta))
    by factor_by_factor 3%nat.
  pose proof terms_within_unit as terms. pose proof units_in_range as units.
  assert (positive : 0 < ln (2 * exp 1 * K))
    by (apply ln_positive; pose proof (exp_ineq1_le 1); nra).
  unfold nats, product_dimension in *.
  set (u := ln (2 * exp 1 * K)) in *. set (v := ln (48 * _ * _ / _)) in *.
  assert (leading : u * v <= 33 * r ^ 2) by (clear - base cover positive; nra).
  apply (Rmult_le_compat_l d) in leading; lra.
Qed.

End Cost.

Lemma round_up_covers x : x <= INR (round_up x).
Proof.
  destruct (Rle_lt_dec 0 x); [now apply round_up_spec|]. pose proof (pos_INR (round_up x)). lra.
Qed.

Lemma round_up_within x bound : 0 <= bound -> x <= bound -> INR (round_up x) <= bound + 1.
Proof.
  intros nonneg small. destruct (Rle_lt_dec 0 x) as [?%round_up_spec | negative]; [lra|].
  replace (round_up x) with O; [simpl; lra|]. destruct (base_Int_part (- x)) as [_ ?].
  assert (-1 < Int_part (- x))%Z by (apply lt_IZR; lra). unfold round_up. lia.
Qed.

Theorem few_episodes : theorem_3_episodes_statement.
Proof.
  intros P C d_policy d_value M eps zeta delta largest H K n given confidence sizes.
  split; [repeat split; apply round_up_covers|].
  destruct given as [W _ (policy & value & rank & accuracy) _ wide _ _].
  pose proof (horizon_positive P W : 1 <= H) as levels.
  pose proof (actions_positive P W : 1 <= K) as choices.
  pose proof (le_INR 1 M rank : 1 <= _) as some.
  assert (norms : 0 < zeta) by (eapply Rlt_le_trans, wide; apply Rdiv_lt_0_compat; fold H; lra).
  pose proof (log_ratio_large P M eps zeta W rank accuracy wide) as long.
  set (U := unit_batch H K (INR M) d_policy d_value eps delta largest).
  assert (unit : 1 <= U) by (apply unit_is_large; tauto).
  assert (est : INR (est_size n) <= 8192 * (12 * U) + 1)
    by (apply round_up_within; [lra | apply est_in_units with zeta; tauto]).
  assert (eval : INR (eval_size n) <= 288 * (12 * U) + 1)
    by (apply round_up_within; [lra | apply eval_in_units; tauto]).
  assert (learn : INR (learn_size n) <= 1152 * 144 * (210 * U) + 1)
    by (apply round_up_within; [lra | apply learn_in_units; tauto]).
  set (X := H * INR M * ln largest).
  assert (many : 1 <= X)
    by (unfold X; auto using product_at_least_one, ln_at_least_one, (proj1 sizes)).
  assert (rounds : INR (most_rounds P M eps zeta) <= 12 * X).
  { assert (short : ln (radius_ratio H (INR M) eps zeta) <= 6 * ln largest)
      by (apply (log_ratio_small H K (INR M) d_policy d_value eps delta); tauto).
    apply (Rmult_le_compat_l (H * INR M)) in short; [|nra].
    pose proof (round_bound_between P M eps zeta W rank accuracy wide) as bound.
    unfold round_bound in bound. fold H in bound.
    destruct (round_down_spec (rounds_per_level H (INR M) eps zeta)) as [whole _]; [nra|].
    unfold most_rounds, level_bound, X.
    rewrite mult_INR. fold H. nra. }
  replace (5 * 10 ^ 8 * _ * _) with (5 * 10 ^ 8 * (X * U)) by (unfold X, U, unit_batch; field; lra).
  unfold most_episodes. rewrite !plus_INR, !mult_INR, plus_INR. change (INR 1) with 1.
  pose proof (pos_INR (most_rounds P M eps zeta)) as counted.
  pose proof (pos_INR (eval_size n)) as evaluations. pose proof (pos_INR (learn_size n)) as others.
  assert (loop : INR (most_rounds P M eps zeta) * (INR (eval_size n) + INR (learn_size n))
                 <= 12 * X * (35000000 * U)) by (apply Rmult_le_compat; lra).
  assert (once : 1 * U <= X * U) by (apply Rmult_le_compat_r; lra). lra.
Qed.
