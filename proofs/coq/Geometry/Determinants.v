(** Determinants of positive definite matrices, by Gaussian elimination: the matrix determinant
    lemma and Hadamard's inequality, each in the form that Volume.v needs. *)

From Coq Require Import Lra Lia FunctionalExtensionality.
From Olive Require Import Common.Sums.

Definition matrix := nat -> nat -> R.
Definition symmetric (A : matrix) : Prop := forall i j, A i j = A j i.
Definition identity : matrix := fun i j => if Nat.eq_dec i j then 1 else 0.
Definition scale (c : R) (A : matrix) : matrix := fun i j => c * A i j.

(** A + k vvᵀ. *)
Definition add_square (A : matrix) (k : R) (v : vector) : matrix :=
  fun i j => A i j + k * v i * v j.

(** xᵀAx. *)
Definition form (n : nat) (A : matrix) (x : vector) : R :=
  sum n (fun i => sum n (fun j => A i j * x i * x j)).

(** The Schur complement: what is left once coordinate [n] is eliminated. *)
Definition schur (n : nat) (A : matrix) : matrix := add_square A (- / A n n) (A n).

(** The determinant is the product of the pivots, and they are positive if A is definite. *)
Fixpoint det (n : nat) (A : matrix) : R :=
  match n with O => 1 | S m => A m m * det m (schur m A) end.

Fixpoint definite (n : nat) (A : matrix) : Prop :=
  match n with O => True | S m => 0 < A m m /\ definite m (schur m A) end.

Lemma det_pos n : forall A, definite n A -> 0 < det n A.
Proof.
  induction n; simpl; intros A H; [lra | apply Rmult_lt_0_compat; intuition].
Qed.

Lemma symmetric_add_square A k v : symmetric A -> symmetric (add_square A k v).
Proof.
  intros H i j. unfold add_square. rewrite (H i j).
  ring.
Qed.

Lemma symmetric_scale c A : symmetric A -> symmetric (scale c A).
Proof. intros H i j. unfold scale. now rewrite (H i j). Qed.

Lemma symmetric_identity : symmetric identity.
Proof.
  intros i j. unfold identity.
  destruct (Nat.eq_dec i j), (Nat.eq_dec j i); congruence.
Qed.

(** * Quadratic forms *)

Lemma form_scale n c A x : form n (scale c A) x = c * form n A x.
Proof.
  unfold form, scale. rewrite <- sum_scale.
  apply sum_ext; intros.
  rewrite <- sum_scale. apply sum_ext; intros.
  ring.
Qed.

Lemma form_stretch n A c x : form n A (fun i => c * x i) = c ^ 2 * form n A x.
Proof.
  rewrite <- form_scale. apply sum_ext; intros.
  apply sum_ext; intros. unfold scale.
  ring.
Qed.

Lemma form_add_square n A k v x : form n (add_square A k v) x = form n A x + k * dot n v x ^ 2.
Proof.
  replace (k * _) with (sum n (fun i => k * (v i * x i) * dot n v x))
    by (rewrite sum_scale_r, sum_scale; unfold dot; ring).
  unfold form, dot. rewrite <- sum_plus.
  apply sum_ext; intros.
  rewrite <- sum_scale, <- sum_plus. apply sum_ext; intros.
  unfold add_square. ring.
Qed.

Lemma form_identity n x : form n identity x = dot n x x.
Proof.
  apply sum_ext; intros i Hi. unfold identity.
  rewrite (sum_single _ _ i Hi).
  - destruct (Nat.eq_dec i i); [ring | congruence].
  - intros j _ Hj.
    destruct (Nat.eq_dec i j); [congruence | ring].
Qed.

Lemma complete_the_square n A x : symmetric A -> 0 < A n n ->
  form (S n) A x = form n (schur n A) x + A n n * (x n + dot n (A n) x / A n n) ^ 2.
Proof.
  intros Hsym Hpivot. unfold schur. rewrite form_add_square.
  unfold form. cbn [sum]. rewrite sum_plus.
  rewrite (sum_ext n (fun i => A i n * x i * x n) (fun i => x n * (A n i * x i)))
    by (intros; rewrite (Hsym i n); ring).
  rewrite (sum_ext n (fun i => A n i * x n * x i) (fun i => x n * (A n i * x i)))
    by (intros; ring).
  rewrite sum_scale. unfold dot. field.
  lra.
Qed.

(** * Determinants *)

Lemma det_identity n : definite n identity /\ det n identity = 1.
Proof.
  enough (H : forall A, (forall i j, (i < n)%nat -> (j < n)%nat -> A i j = identity i j) ->
              definite n A /\ det n A = 1) by now apply H.
  induction n; intros A HA; simpl; [easy |].
  destruct (IHn (schur n A)) as [Hdef ->].
  - intros i j Hi Hj. unfold schur, add_square.
    rewrite (HA i j), (HA n i) by lia.
    unfold identity at 2.
    destruct (Nat.eq_dec n i); [lia | ring].
  - rewrite HA by lia. unfold identity.
    destruct (Nat.eq_dec n n); [intuition lra | congruence].
Qed.

Lemma det_scale n c : 0 < c -> forall A, definite n A ->
  definite n (scale c A) /\ det n (scale c A) = c ^ n * det n A.
Proof.
  intros Hc.
  induction n; simpl; [intuition ring | intros A [Hpivot Hrest]].
  replace (schur n (scale c A)) with (scale c (schur n A))
    by (extensionality i; extensionality j; unfold schur, add_square, scale; field; lra).
  destruct (IHn _ Hrest) as [Hdef ->].
  repeat split; auto; unfold scale; nra.
Qed.

(** Hadamard's inequality. *)
Lemma det_le_diagonal n c : forall A, definite n A ->
  (forall i, (i < n)%nat -> A i i <= c) -> det n A <= c ^ n.
Proof.
  induction n; simpl; [intros; lra | intros A [Hpivot Hrest] Hdiagonal].
  apply Rmult_le_compat; auto using Rlt_le, det_pos.
  apply IHn; [assumption | intros i Hi].
  assert (A i i <= c) by auto. pose proof (Rinv_0_lt_compat _ Hpivot).
  unfold schur, add_square. nra.
Qed.

(** The matrix determinant lemma, det (A + k vvᵀ) = det A · (1 + k vᵀA⁻¹v), with no inverse:
    vᵀA⁻¹v is the largest value of 2 v·x - xᵀAx. *)
Lemma det_add_square n x : forall A k v, symmetric A -> definite n A -> 0 <= k ->
  definite n (add_square A k v) /\
  det n A * (1 + k * (2 * dot n v x - form n A x)) <= det n (add_square A k v).
Proof.
  induction n; intros A k v Hsym Hdef Hk; [unfold dot, form; simpl; intuition lra |].
  destruct Hdef as [Hpivot Hrest]. rewrite complete_the_square by assumption.
  cbn [det definite].
  set (pivot := A n n + k * v n * v n).
  assert (Hnew : 0 < pivot) by (unfold pivot; nra).
  (* Elimination turns an update of rank one into another. *)
  set (u := fun i => v i - v n / A n n * A n i). set (k' := k * A n n / pivot).
  replace (schur n (add_square A k v)) with (add_square (schur n A) k' u)
    by (extensionality i; extensionality j;
        unfold schur, add_square, u, k', pivot in *; field; lra).
  destruct (IHn (schur n A) k' u) as [Hdef Hdet];
    [now apply symmetric_add_square | assumption |
     apply Rmult_le_pos; [nra | now apply Rlt_le, Rinv_0_lt_compat] |].
  change (add_square A k v n n) with pivot. split; [easy |].
  eapply Rle_trans; [| apply Rmult_le_compat_l; [lra | exact Hdet]].
  set (y := x n + dot n (A n) x / A n n).
  replace (dot (S n) v x) with (dot n u x + v n * y).
  - pose proof (det_pos _ _ Hrest) as Hpos. apply Rminus_le.
    replace (_ - _) with (- (det n (schur n A) * (k * (v n - A n n * y) ^ 2)))
      by (unfold k', pivot in *; field; lra).
    assert (0 <= k * (v n - A n n * y) ^ 2) by auto using Rmult_le_pos, pow2_ge_0. nra.
  - unfold y, dot, u. cbn [sum].
    rewrite (sum_ext n _ (fun i => v i * x i - v n / A n n * (A n i * x i))) by (intros; ring).
    rewrite sum_minus, sum_scale. field. lra.
Qed.
