(** Facts 3 and 4: the volume of Todd's ellipsoid around the unit ball cut by |w₁| ≤ β. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Euler.
From Olive Require Export Geometry.Statements.

Lemma bernoulli x n : 0 <= 1 + x -> 1 + INR n * x <= (1 + x) ^ n.
Proof.
  intros Hx.
  induction n; [simpl; lra |].
  rewrite S_INR. simpl.
  assert (0 <= INR n * (x * x)) by (apply Rmult_le_pos; [apply pos_INR | nra]).
  nra.
Qed.

Lemma bump_rises n x y : 0 <= x < y -> (INR n + 1) * y <= 1 -> x * (1 - x) ^ n < y * (1 - y) ^ n.
Proof.
  intros Hxy Hy. pose proof (pos_INR n) as Hn.
  assert (Hy1 : y <= 1) by nra.
  set (step := (y - x) / (1 - x)).
  assert (Hstep : step * (1 - x) = y - x) by (unfold step; field; lra).
  assert (0 < step <= 1) by (split; nra).
  replace (1 - y) with ((1 + - step) * (1 - x)) by lra. rewrite Rpow_mult_distr, <- Rmult_assoc.
  apply Rmult_lt_compat_r; [apply pow_lt; lra |].
  apply Rlt_le_trans with (y * (1 + INR n * - step)).
  - assert (step * (INR n * y) < step * (1 - x)) by (apply Rmult_lt_compat_l; lra).
    lra.
  - apply Rmult_le_compat_l, bernoulli; lra.
Qed.

Lemma ratio_nonneg d beta : 0 <= beta -> 0 <= todd_ratio d beta.
Proof.
  intros.
  apply Rmult_le_pos; [apply Rmult_le_pos | apply pow_le]; auto using sqrt_pos.
Qed.

Lemma ratio_square n beta : beta ^ 2 <= 1 ->
  todd_ratio (S n) beta ^ 2
  = (INR n + 1) * ((INR n + 1) / INR n) ^ n * (beta ^ 2 * (1 - beta ^ 2) ^ n).
Proof.
  intros Hbeta. unfold todd_ratio.
  replace (S n - 1)%nat with n by lia.
  rewrite !Rpow_mult_distr, pow2_sqrt, S_INR by apply pos_INR.
  replace (INR n + 1 - 1) with (INR n) by ring.
  destruct (Nat.eq_dec n 0) as [-> | Hn]; [simpl; ring |].
  assert (0 < INR n) by (apply lt_0_INR; lia).
  rewrite <- pow_mult, Nat.mul_comm, pow_mult, pow2_sqrt, Rpow_mult_distr; [ring |].
  apply Rmult_le_pos; [apply Rlt_le, Rdiv_lt_0_compat |]; lra.
Qed.

Lemma slab_square d c beta : (1 <= d)%nat -> 0 < c ->
  0 <= beta <= 1 / (c * sqrt (INR d)) -> c ^ 2 * INR d * beta ^ 2 <= 1.
Proof.
  intros Hd Hc Hbeta. assert (0 < sqrt (INR d)) by now apply sqrt_lt_R0, lt_0_INR.
  rewrite <- (pow2_sqrt (INR d)) by apply pos_INR.
  replace 1 with (c ^ 2 * sqrt (INR d) ^ 2 * (1 / (c * sqrt (INR d))) ^ 2) by (field; lra).
  apply Rmult_le_compat_l; [apply Rmult_le_pos; apply pow2_ge_0 | now apply pow_incr].
Qed.

Theorem todd_ratio_rises (d : nat) (beta wider : R) :
  (1 <= d)%nat -> 0 < beta < wider -> wider <= 1 / sqrt (INR d) ->
  todd_ratio d beta < todd_ratio d wider.
Proof.
  intros Hd Hbeta Hwider.
  assert (Hslab : 1 ^ 2 * INR d * wider ^ 2 <= 1)
    by (apply slab_square; rewrite ?Rmult_1_l; auto; lra).
  destruct d as [| n]; [lia |]. rewrite S_INR in Hslab.
  pose proof (pos_INR n).
  assert (0 <= beta ^ 2 < wider ^ 2) by nra. assert (wider ^ 2 <= 1) by nra.
  enough (todd_ratio (S n) beta ^ 2 < todd_ratio (S n) wider ^ 2).
  { assert (0 <= todd_ratio (S n) wider) by (apply ratio_nonneg; lra).
    nra. }
  rewrite !ratio_square by lra.
  apply Rmult_lt_compat_l; [| apply bump_rises; lra].
  apply Rmult_lt_0_compat; [lra |].
  destruct n; [simpl; lra |].
  apply pow_lt, Rdiv_lt_0_compat; [lra | apply lt_0_INR; lia].
Qed.

Lemma ratio_at_a_third d : (1 <= d)%nat -> todd_ratio d (1 / (3 * sqrt (INR d))) <= exp (4 / 9) / 3.
Proof.
  intros Hd. assert (Hroot : 0 < sqrt (INR d)) by now apply sqrt_lt_R0, lt_0_INR.
  set (beta := 1 / (3 * sqrt (INR d))). unfold todd_ratio.
  replace (sqrt (INR d) * beta) with (/ 3) by (unfold beta; field; lra).
  enough (sqrt (INR d / (INR d - 1) * (1 - beta ^ 2)) ^ (d - 1) <= exp (4 / 9)) by lra.
  destruct (Nat.eq_dec d 1) as [-> | Hne]; [pose proof (exp_ineq1_le (4 / 9)); simpl; lra |].
  assert (Hlarge : 1 < INR d) by (apply lt_1_INR; lia).
  replace (beta ^ 2) with (/ (9 * sqrt (INR d) ^ 2)) by (unfold beta; field; lra).
  rewrite pow2_sqrt by lra.
  set (x := 4 / 9 / (INR d - 1)).
  assert (0 < x) by (apply Rdiv_lt_0_compat; lra).
  replace (INR d / _ * _) with (1 + 2 * x) by (unfold x; field; lra).
  replace (4 / 9) with (INR (d - 1) * x) by (rewrite minus_INR by lia; unfold x; simpl; field; lra).
  eapply Rle_trans; [| apply compound_le_exp; lra].
  apply pow_incr. split; [apply sqrt_pos |].
  rewrite <- (sqrt_square (1 + x)) by lra. apply sqrt_le_1_alt.
  nra.
Qed.

Theorem todd_ratio_small (d : nat) (beta : R) :
  (1 <= d)%nat -> 0 < beta <= 1 / (3 * sqrt (INR d)) -> todd_ratio d beta < 52 / 100.
Proof.
  intros Hd [Hbeta Hthird]. pose proof (ratio_at_a_third d Hd).
  pose proof exp_four_ninths.
  destruct Hthird as [Hless | ->]; [| lra].
  enough (todd_ratio d beta < todd_ratio d (1 / (3 * sqrt (INR d)))) by lra.
  assert (0 < sqrt (INR d)) by now apply sqrt_lt_R0, lt_0_INR.
  apply todd_ratio_rises; auto.
  apply Rmult_le_compat_l, Rinv_le_contravar; lra.
Qed.

(** The ratio is the one whose logarithm the Python package evaluates. *)
Theorem todd_ratio_computed (d : nat) (beta : R) : (1 <= d)%nat -> 0 < beta < 1 ->
  ln (todd_ratio d beta) = if d =? 1 then todd_log_ratio_1 beta else todd_log_ratio (INR d) beta.
Proof.
  intros Hd Hbeta. unfold todd_ratio, todd_log_ratio, todd_log_ratio_1.
  destruct (Nat.eqb_spec d 1) as [-> | Hne]; [f_equal; simpl; ring |].
  assert (Hlarge : 1 < INR d) by (apply lt_1_INR; lia).
  set (rho := INR d * (1 - beta ^ 2) / (INR d - 1)).
  replace (INR d / _ * _) with rho by (unfold rho; field; lra).
  assert (Hrho : 0 < rho) by (apply Rdiv_lt_0_compat; [apply Rmult_lt_0_compat |]; nra).
  assert (0 < sqrt (INR d) * beta) by (apply Rmult_lt_0_compat; [apply sqrt_lt_R0 |]; lra).
  rewrite ln_mult, ln_pow by auto using pow_lt, sqrt_lt_R0.
  rewrite <- (Rpower_sqrt rho), ln_Rpower, minus_INR by assumption. simpl.
  field.
Qed.
