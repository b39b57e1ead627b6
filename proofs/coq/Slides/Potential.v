(** The elliptical potential lemma, with no inverse: xᵀΣ⁻¹x is the largest 2 x·y - yᵀΣy. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Common.Inequalities Geometry.Determinants.

(** λI plus the sum of x xᵀ over the vectors. *)
Fixpoint covariance (ridge : R) (xs : list vector) : matrix :=
  match xs with
  | [] => scale ridge identity
  | x :: earlier => add_square (covariance ridge earlier) 1 x
  end.

Definition trace (d : nat) (A : matrix) : R := sum d (fun i => A i i).

Lemma ln_le_tangent x c : 0 < x -> 0 < c -> ln x <= ln c - 1 + x / c.
Proof.
  intros ? ?. assert (0 < x / c) by now apply Rdiv_lt_0_compat.
  pose proof (exp_ineq1_le (ln (x / c))) as tangent. rewrite exp_ln in tangent by assumption.
  replace x with (x / c * c) at 1 by (field; lra). rewrite ln_mult by assumption. lra.
Qed.

(** The geometric mean of the pivots is at most the mean of the diagonal. *)
Lemma log_det_le_trace c d : 0 < c -> forall A, definite d A ->
  ln (det d A) <= INR d * (ln c - 1) + trace d A / c.
Proof.
  intros positive. induction d as [|d IH]; intros A.
  - unfold trace; simpl. rewrite ln_1. lra.
  - intros [pivot rest]. cbn [det]. rewrite ln_mult, S_INR by auto using det_pos.
    assert (smaller : trace d (schur d A) / c <= trace d A / c).
    { apply Rmult_le_compat_r; [now apply Rlt_le, Rinv_0_lt_compat|]. apply sum_le; intros i _.
      pose proof (Rinv_0_lt_compat _ pivot). unfold schur, add_square. nra. }
    pose proof (IH _ rest). pose proof (ln_le_tangent _ c pivot positive).
    change (trace (S d) A) with (trace d A + A d d). lra.
Qed.

Section Potential.
Variables (d : nat) (ridge : R).
Hypothesis positive : 0 < ridge.

Lemma covariance_symmetric xs : symmetric (covariance ridge xs).
Proof.
  induction xs; simpl; auto using symmetric_scale, symmetric_identity, symmetric_add_square.
Qed.

Lemma covariance_definite xs : definite d (covariance ridge xs).
Proof.
  induction xs as [|x xs IH]; simpl.
  - now apply det_scale, det_identity.
  - apply (det_add_square d x); auto using covariance_symmetric; lra.
Qed.

Lemma covariance_trace xs B : (forall x, In x xs -> norm d x <= B) ->
  trace d (covariance ridge xs) <= INR d * ridge + INR (length xs) * B ^ 2.
Proof.
  induction xs as [|x xs IH]; intros short.
  - rewrite Rmult_0_l, Rplus_0_r, <- sum_const. apply sum_le; intros i _.
    simpl; unfold scale, identity. destruct Nat.eq_dec; lra.
  - replace (trace d _) with (trace d (covariance ridge xs) + norm d x ^ 2).
    + assert (norm d x ^ 2 <= B ^ 2) by auto using pow_incr, norm_nonneg, in_eq.
      specialize (IH (fun y inside => short y (or_intror inside))).
      cbn [length]. rewrite S_INR. lra.
    + rewrite norm_square. unfold trace, dot. rewrite <- sum_plus.
      apply sum_ext; intros. simpl; unfold add_square. ring.
Qed.

(** ln det Σ - ln det λI. *)
Definition potential (xs : list vector) : R := ln (det d (covariance ridge xs)) - INR d * ln ridge.

Lemma potential_starts : potential [] = 0.
Proof.
  destruct (det_identity d) as [definite one]. unfold potential; simpl.
  rewrite (proj2 (det_scale d ridge positive _ definite)), one, Rmult_1_r, ln_pow by assumption.
  ring.
Qed.

Lemma potential_gains xs x y gain :
  0 <= gain <= 2 * dot d x y - form d (covariance ridge xs) y ->
  potential xs + ln (1 + gain) <= potential (x :: xs).
Proof.
  intros range. pose proof (det_pos _ _ (covariance_definite xs)) as before.
  destruct (det_add_square d y (covariance ridge xs) 1 x) as [_ grows];
    auto using covariance_symmetric, covariance_definite, Rle_0_1.
  enough (ln (det d (covariance ridge xs) * (1 + gain)) <= ln (det d (covariance ridge (x :: xs))))
    as logs by (rewrite ln_mult in logs by lra; unfold potential; lra).
  apply ln_le; simpl; nra.
Qed.

(** By Cauchy-Schwarz, xᵀΣ⁻¹x is at least (x·w)²/β if wᵀΣw ≤ β. *)
Lemma potential_gains_error xs x w beta :
  0 < beta -> form d (covariance ridge xs) w <= beta ->
  potential xs + ln (1 + dot d x w ^ 2 / beta) <= potential (x :: xs).
Proof.
  intros wide inside. set (c := dot d x w / beta).
  apply (potential_gains xs x (fun i => c * w i)).
  replace (dot d x (fun i => c * w i)) with (c * dot d x w)
    by (unfold dot; rewrite <- sum_scale; apply sum_ext; intros; ring).
  replace (dot d x w) with (c * beta) by (unfold c; field; lra).
  replace ((c * beta) ^ 2 / beta) with (c ^ 2 * beta) by (field; lra).
  rewrite form_stretch. pose proof (pow2_ge_0 c). nra.
Qed.

Theorem potential_is_small xs B : (1 <= d)%nat -> (forall x, In x xs -> norm d x <= B) ->
  potential xs <= INR d * ln (1 + INR (length xs) * B ^ 2 / (INR d * ridge)).
Proof.
  intros some%lt_0_INR short%covariance_trace. set (growth := 1 + _).
  assert (1 <= growth).
  { enough (0 <= INR (length xs) * B ^ 2 / (INR d * ridge)) by (unfold growth; lra).
    apply le_quotient; [nra|]. rewrite Rmult_0_l. auto using Rmult_le_pos, pos_INR, pow2_ge_0. }
  assert (mean : 0 < ridge * growth) by nra.
  pose proof (log_det_le_trace _ d mean _ (covariance_definite xs)) as bound.
  rewrite ln_mult in bound by lra.
  enough (trace d (covariance ridge xs) / (ridge * growth) <= INR d) by (unfold potential; lra).
  apply Rmult_le_reg_r with (ridge * growth); [assumption|].
  replace (_ / _ * _) with (trace d (covariance ridge xs)) by (field; lra).
  apply (Rle_trans _ _ _ short), Req_le. unfold growth. field; lra.
Qed.

(** ** In the usual form, for a sequence x_0, x_1, ... *)

Fixpoint first_terms (x : nat -> vector) (t : nat) : list vector :=
  match t with O => [] | S s => x s :: first_terms x s end.

Lemma form_of_terms x t y :
  form d (covariance ridge (first_terms x t)) y
    = ridge * dot d y y + sum t (fun s => dot d (x s) y ^ 2).
Proof.
  induction t as [|t IH]; cbn [first_terms covariance sum].
  - rewrite form_scale, form_identity. ring.
  - rewrite form_add_square, IH. ring.
Qed.

(** If Σy = x, then x·y is yᵀΣy. *)
Lemma solution_form x t y :
  (forall i, (i < d)%nat -> ridge * y i + sum t (fun s => x s i * dot d (x s) y) = x t i) ->
  dot d (x t) y = ridge * dot d y y + sum t (fun s => dot d (x s) y ^ 2).
Proof.
  intros solves.
  transitivity
    (sum d (fun i => ridge * (y i * y i) + sum t (fun s => x s i * y i * dot d (x s) y))).
  - apply sum_ext; intros i <-%solves. rewrite Rmult_plus_distr_r, <- sum_scale_r.
    f_equal; [|apply sum_ext; intros]; ring.
  - rewrite sum_plus, sum_scale, sum_swap. f_equal.
    apply sum_ext; intros s _.
    rewrite sum_scale_r. unfold dot. ring.
Qed.

Theorem elliptical_potential_lemma T B (x y : nat -> vector) :
  (1 <= d)%nat -> (forall t, (t < T)%nat -> norm d (x t) <= B) ->
  (forall t i, (t < T)%nat -> (i < d)%nat ->
     ridge * y t i + sum t (fun s => x s i * dot d (x s) (y t)) = x t i) ->
  sum T (fun t => ln (1 + dot d (x t) (y t))) <= INR d * ln (1 + INR T * B ^ 2 / (INR d * ridge)).
Proof.
  intros some short solves. apply Rle_trans with (potential (first_terms x T)).
  - clear short. induction T as [|T IH]; [apply Req_le_sym, potential_starts|].
    eapply Rle_trans, (potential_gains _ _ (y T)); [apply Rplus_le_compat_r, IH; auto|].
    rewrite form_of_terms, (solution_form x T) by auto.
    pose proof (dot_nonneg d (y T)).
    pose proof (sum_nonneg T _ (fun s _ => pow2_ge_0 (dot d (x s) (y T)))). nra.
  - clear solves.
    replace T with (length (first_terms x T)) at 2 by (clear; induction T; simpl; auto).
    apply (potential_is_small _ B some). induction T; [easy|]. intros v [<- | ?]; auto.
Qed.

End Potential.
