(** Rounding a real number to a natural one. A negative number rounds to 0. *)

From Coq Require Import Reals Lra Lia.
Open Scope R_scope.

Definition round_down (x : R) : nat := Z.to_nat (Int_part x).
Definition round_up (x : R) : nat := Z.to_nat (- Int_part (- x)).

Lemma INR_to_nat z : -1 < IZR z -> INR (Z.to_nat z) = IZR z.
Proof. intros above%lt_IZR. rewrite INR_IZR_INZ. f_equal. lia. Qed.

Lemma round_down_spec x : 0 <= x -> INR (round_down x) <= x < INR (round_down x) + 1.
Proof. intros nonneg. pose proof (base_Int_part x). unfold round_down. rewrite INR_to_nat; lra. Qed.

Lemma round_up_spec x : 0 <= x -> x <= INR (round_up x) < x + 1.
Proof.
  intros nonneg. pose proof (base_Int_part (- x)).
  unfold round_up. rewrite INR_to_nat; rewrite opp_IZR; lra.
Qed.

Lemma le_round_down n x : INR n <= x -> (n <= round_down x)%nat.
Proof.
  intros below. pose proof (pos_INR n).
  apply Nat.lt_succ_r, INR_lt. rewrite S_INR.
  destruct (round_down_spec x); lra.
Qed.

Lemma unbounded x : exists n, x < INR n.
Proof.
  exists (S (round_down (Rabs x))). rewrite S_INR.
  pose proof (round_down_spec _ (Rabs_pos x)). pose proof (Rle_abs x). lra.
Qed.

(** The most steps of length [c] that stay within [bound]. *)
Lemma most_steps c bound : 0 < c -> 0 <= bound ->
  exists T, INR T * c <= bound /\ forall t, INR t * c <= bound -> (t <= T)%nat.
Proof.
  intros positive nonneg. exists (round_down (bound / c)).
  assert (cancels : bound / c * c = bound) by (field; lra). split.
  - destruct (round_down_spec (bound / c)); nra.
  - intros t within. apply le_round_down. nra.
Qed.
