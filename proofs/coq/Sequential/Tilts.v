(** The inequalities between real numbers behind the radius. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Inequalities Common.Euler Common.Rounding Sequential.Algorithm.

Lemma ln_below x : 0 < x -> ln x <= x - 1.
Proof. intros positive. generalize (exp_ineq1_le (ln x)). rewrite exp_ln; lra. Qed.

Lemma ln_nonneg x : 1 <= x -> 0 <= ln x.
Proof. intros. rewrite <- ln_1. apply ln_le; lra. Qed.

(** The slope of ln(1 + y) - y + y²/2(1 - c) has the sign of y. *)
Lemma exp_below_line y c : 0 <= c < 1 -> - c <= y -> exp (y - y ^ 2 / (2 * (1 - c))) <= 1 + y.
Proof.
  intros small above. rewrite <- (exp_ln (1 + y)) by lra. apply exp_le.
  set (gap x := ln (1 + x) - x + / (2 * (1 - c)) * x ^ 2).
  set (slope x := x * ((x + c) / ((1 + x) * (1 - c)))).
  assert (derivative : forall x, - c <= x -> derivable_pt_lim gap x (slope x)).
  { intros x inside.
    replace (slope x) with (/ (1 + x) * (0 + 1) - 1 + / (2 * (1 - c)) * (INR 2 * x ^ 1))
      by (unfold slope; simpl; field; lra).
    apply derivable_pt_lim_plus; [apply derivable_pt_lim_minus|].
    - apply (derivable_pt_lim_comp (fun x => 1 + x) ln); [|apply derivable_pt_lim_ln; lra].
      apply derivable_pt_lim_plus; [apply derivable_pt_lim_const | apply derivable_pt_lim_id].
    - apply derivable_pt_lim_id.
    - apply derivable_pt_lim_scal, derivable_pt_lim_pow. }
  assert (factor : forall x, - c <= x -> 0 <= (x + c) / ((1 + x) * (1 - c))).
  { intros. apply le_quotient; nra. }
  assert (at_zero : gap 0 = 0) by (unfold gap; rewrite Rplus_0_r, ln_1; ring).
  enough (0 <= gap y) by (unfold gap in *; lra).
  destruct (Rtotal_order y 0) as [negative|[->|positive]]; [|lra|].
  - destruct (MVT_cor2 gap slope y 0) as (x & change & between); [trivial | |].
    { intros. apply derivative. lra. }
    assert (slope x <= 0) by (specialize (factor x ltac:(lra)); unfold slope; nra). nra.
  - destruct (MVT_cor2 gap slope 0 y) as (x & change & between); [trivial | |].
    { intros. apply derivative. lra. }
    assert (0 <= slope x) by (specialize (factor x ltac:(lra)); unfold slope; nra). nra.
Qed.

(** * The grid *)

Definition tilt (b : R) (j : nat) : R := 8 / (b * 2 ^ j).
Definition grid_weight (j : nat) : R := / (2 * ((INR j + 1) * (INR j + 2))).

Lemma tilt_positive b j : 0 < b -> 0 < tilt b j.
Proof. intros. pose proof (pow_lt 2 j). apply Rdiv_lt_0_compat; nra. Qed.

Lemma grid_weight_positive j : 0 < grid_weight j.
Proof. pose proof (pos_INR j). apply Rinv_0_lt_compat. nra. Qed.

Lemma grid_weights J : sum J (fun j => 2 * grid_weight j) = 1 - / (INR J + 1).
Proof.
  induction J as [|J IH]; [simpl; field|].
  cbn [sum]. rewrite IH, S_INR. pose proof (pos_INR J). unfold grid_weight. field. lra.
Qed.

Lemma some_halving l x : 0 < l <= x -> exists j, l <= x / 2 ^ j <= 2 * l.
Proof.
  intros [positive above]. destruct (unbounded (x / l)) as [k large].
  assert (below : x <= (INR k + 1) * l) by (replace x with (x / l * l) by (field; lra); nra).
  clear large. revert x above below. induction k as [|k IH]; intros x above below.
  - exists O. simpl in *. lra.
  - destruct (Rle_dec x (2 * l)); [exists O; simpl; lra|].
    rewrite S_INR in below. destruct (IH (x / 2)) as [j between]; [lra.. |].
    exists (S j). replace (x / 2 ^ S j) with (x / 2 / 2 ^ j); [trivial|].
    simpl. field. apply pow_nonzero. lra.
Qed.

(** With w² for the mean square and r² for the rate, some tilt is nearly the best one. *)
Lemma some_tilt_is_good b w r : 0 < b -> 0 <= w <= b -> 0 < r ->
  exists j, (j = O \/ 2 ^ j * r <= 8) /\
            tilt b j * w ^ 2 / 2 + r ^ 2 / tilt b j <= 3 / 2 * (w * r) + b * r ^ 2 / 8.
Proof.
  intros wide within positive. assert (0 <= w * r) by nra.
  destruct (Rle_dec (tilt b 0 * w) r) as [small | large].
  - exists O. split; [now left|].
    replace (r ^ 2 / tilt b 0) with (b * r ^ 2 / 8) by (unfold tilt; field; lra). nra.
  - destruct (some_halving r (tilt b 0 * w)) as [j between]; [lra|].
    assert (0 < 2 ^ j) by (apply pow_lt; lra). pose proof (tilt_positive b j wide).
    replace (_ / 2 ^ j) with (tilt b j * w) in between by (unfold tilt; field; lra).
    exists j. split.
    + right. replace 8 with (2 ^ j * (tilt b j * b)) by (unfold tilt; field; lra).
      apply Rmult_le_compat_l; nra.
    + assert (r ^ 2 / tilt b j <= 3 / 2 * (w * r) - tilt b j * w ^ 2 / 2).
      { apply quotient_le; [trivial|].
        assert (0 <= (tilt b j * w - r) * (2 * r - tilt b j * w)) by (apply Rmult_le_pos; lra).
        lra. }
      assert (0 <= b * r ^ 2) by (apply Rmult_le_pos; nra). lra.
Qed.

(** * The rate pays for the tilts that matter *)

Definition grid_cost (n : R) : R := ln (2 * (5 + 3 * ln n / 4) ^ 2).

Lemma rate_times_size n risk : 1 <= n -> n * rate n risk = risk + grid_cost n.
Proof. intros. unfold rate, grid_cost. field. lra. Qed.

Lemma rate_is_large n risk : 1 <= n -> 0 <= risk -> 1 <= n * rate n risk.
Proof.
  intros some ?. rewrite rate_times_size by trivial. pose proof (ln_nonneg n some).
  assert (1 <= grid_cost n) by (apply ln_at_least_one; nra). lra.
Qed.

Lemma ln_two : 2 / 3 <= ln 2.
Proof.
  assert (square : exp 2 <= 2 ^ 3).
  { replace 2 with (1 + 1) at 1 by ring. rewrite exp_plus.
    pose proof exp_one. pose proof (exp_pos 1). nra. }
  apply ln_le in square; [|apply exp_pos]. rewrite ln_exp, ln_pow in square by lra.
  simpl in square. lra.
Qed.

Lemma good_tilt_is_early n r j : 1 <= n -> 0 < r -> 1 <= n * r ^ 2 ->
  j = O \/ 2 ^ j * r <= 8 -> INR j <= 3 + 3 * ln n / 4.
Proof.
  intros some positive large [-> | early]; pose proof (ln_nonneg n some); [simpl; lra|].
  assert (0 < 2 ^ j) by (apply pow_lt; lra).
  assert (square : (2 ^ j) ^ 2 <= 2 ^ 6 * n).
  { assert ((2 ^ j * r) ^ 2 <= 8 ^ 2) by (apply pow_incr; nra).
    apply Rle_trans with ((2 ^ j) ^ 2 * (n * r ^ 2)); [|nra].
    pose proof (pow2_ge_0 (2 ^ j)). nra. }
  apply ln_le in square; [|now apply pow_lt].
  rewrite ln_mult, !ln_pow in square by lra. simpl in square. pose proof ln_two. nra.
Qed.

Lemma early_tilt_is_paid n j : INR j <= 3 + 3 * ln n / 4 -> - grid_cost n <= ln (grid_weight j).
Proof.
  intros early. pose proof (pos_INR j). unfold grid_weight. rewrite ln_Rinv by nra.
  apply Ropp_le_contravar, ln_le; nra.
Qed.

(** * The radius solves a quadratic inequality *)

Lemma within_radius d v b l : 0 <= v -> 0 < b -> 0 < l -> stretch l < 1 ->
  d <= 3 / 2 * (sqrt (v + d ^ 2) * sqrt l) + 9 * b * l / 8 -> d <= radius v b l.
Proof.
  unfold stretch, radius. intros spread wide positive small close.
  set (s := 9 * l / 4) in *. set (t := 9 * b * l / 8) in *.
  assert (0 < s) by (unfold s; lra). assert (0 < t) by (unfold t; nra).
  apply le_quotient; [lra|]. pose proof (sqrt_pos (s * (v + t ^ 2))).
  destruct (Rle_dec (d * (1 - s)) t); [lra|]. assert (0 < d) by nra.
  assert (square : (d - t) ^ 2 <= s * (v + d ^ 2)).
  { replace (s * _) with ((3 / 2 * (sqrt (v + d ^ 2) * sqrt l)) ^ 2); [apply pow_incr; nra|].
    rewrite !Rpow_mult_distr, !pow2_sqrt by nra. unfold s. field. }
  enough (d * (1 - s) - t <= sqrt (s * (v + t ^ 2))) by lra.
  rewrite <- (sqrt_pow2 (d * (1 - s) - t)) by lra. apply sqrt_le_1_alt.
  apply (Rmult_le_compat_l (1 - s)) in square; [|lra].
  assert (0 <= s ^ 2 * v) by (apply Rmult_le_pos; nra). lra.
Qed.
