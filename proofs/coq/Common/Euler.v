(** The few bounds on powers of e behind the shrink factors of Todd.v and Volume.v. *)

From Coq Require Import Reals Lra.
Open Scope R_scope.

Lemma exp_power x n : exp x ^ n = exp (INR n * x).
Proof. rewrite <- Rpower_pow by apply exp_pos. unfold Rpower. now rewrite ln_exp. Qed.

Lemma compound_le_exp x n : 0 <= 1 + x -> (1 + x) ^ n <= exp (INR n * x).
Proof.
  intros H. rewrite <- exp_power. apply pow_incr.
  auto using exp_ineq1_le.
Qed.

(** e^(-4/9) is at least (1 - 1/1152)^512, which exceeds 25/39. *)
Lemma exp_four_ninths : exp (4 / 9) < 39 / 25.
Proof.
  assert (Hpower : 25 * 1152 ^ 512 < 39 * 1151 ^ 512).
  { rewrite !pow_IZR, <- !mult_IZR. apply IZR_lt.
    now vm_compute. }
  assert (Hexp : 1151 ^ 512 <= exp (- (4 / 9)) * 1152 ^ 512).
  { replace 1151 with ((1 + - / 1152) * 1152) by field. rewrite Rpow_mult_distr.
    replace (- (4 / 9)) with (INR 512 * - / 1152) by (rewrite INR_IZR_INZ; simpl; field).
    apply Rmult_le_compat_r; [apply pow_le | apply compound_le_exp]; lra. }
  assert (Hpos : 0 < 1152 ^ 512) by (apply pow_lt; lra).
  revert Hpower Hexp Hpos. generalize (1151 ^ 512) (1152 ^ 512).
  intros a b Hpower Hexp Hpos.
  assert (25 / 39 < exp (- (4 / 9))) by nra.
  assert (exp (4 / 9) * exp (- (4 / 9)) = 1) by now rewrite <- exp_plus, Rplus_opp_r, exp_0.
  nra.
Qed.

Lemma exp_one : exp 1 <= 2.72.
Proof.
  assert (H : exp 1 ^ 4 <= (39 / 25) ^ 9).
  { replace (exp 1 ^ 4) with (exp (4 / 9) ^ 9) by (rewrite !exp_power; f_equal; simpl; field).
    apply pow_incr. auto using Rlt_le, exp_pos, exp_four_ninths. }
  apply Rnot_lt_le; intros Hlarge.
  assert (2.72 ^ 4 <= exp 1 ^ 4) by (apply pow_incr; lra).
  lra.
Qed.
