(** The referee's rational arithmetic is that of the real numbers. *)

From Coq Require Import Qabs Qreals Lra Lia.
From Olive Require Import Referee.Referee Common.Vectors.
Open Scope R_scope.

Lemma Q2R_integer z : Q2R (inject_Z z) = IZR z.
Proof. unfold Q2R; simpl. field. Qed.

Lemma Q2R_zero : Q2R 0 = 0.
Proof. apply (Q2R_integer 0). Qed.

Lemma Q2R_whole n : Q2R (whole n) = INR n.
Proof. unfold whole. now rewrite Q2R_integer, INR_IZR_INZ. Qed.

Lemma Q2R_reduced x : Q2R (Qred x) = Q2R x.
Proof. apply Qeq_eqR, Qred_correct. Qed.

(** Both kinds of number have x / 0 = 0. *)
Lemma Q2R_quotient x y : Q2R (x / y) = Q2R x / Q2R y.
Proof.
  destruct (Qeq_dec y 0) as [zero|]; [|now apply Q2R_div].
  rewrite (Qeq_eqR _ _ zero), (Qeq_eqR (x / y) 0), Q2R_zero.
  - unfold Rdiv. rewrite Rinv_0. ring.
  - rewrite zero. apply Qmult_0_r.
Qed.

Lemma Q2R_abs x : Q2R (Qabs x) = Rabs (Q2R x).
Proof.
  apply Qabs_case; intros sign%Qle_Rle; rewrite Q2R_zero in sign.
  - split_Rabs; lra.
  - rewrite Q2R_opp. split_Rabs; lra.
Qed.

Lemma Q2R_add x y : Q2R (add x y) = Q2R x + Q2R y.
Proof.
  unfold add. destruct (Pos.eqb_spec (Qden x) (Qden y)) as [same|]; [|apply Q2R_plus].
  unfold Q2R; simpl. rewrite plus_IZR, same. ring.
Qed.

Lemma Q2R_add_up n g : Q2R (add_up n g) = sum n (fun i => Q2R (g i)).
Proof.
  induction n as [|n IH]; [apply Q2R_zero|].
  simpl. now rewrite Q2R_add, IH.
Qed.

Lemma Qle_bool_real x y : Qle_bool x y = true <-> Q2R x <= Q2R y.
Proof. rewrite Qle_bool_iff. split; [apply Qle_Rle | apply Rle_Qle]. Qed.

Lemma at_most_real x y : at_most x y = true <-> Q2R x <= Q2R y.
Proof.
  rewrite <- Qle_bool_real. unfold at_most, Qle_bool.
  destruct (Pos.eqb_spec (Qden x) (Qden y)) as [->|]; [|easy].
  rewrite !Z.leb_le. now apply Z.mul_le_mono_pos_r.
Qed.

Lemma signed_square_le x y : x * Rabs x <= y * Rabs y <-> x <= y.
Proof. split; intros; split_Rabs; nra. Qed.

Lemma below_root_real M x b :
  below_root M x b = true <-> Q2R x <= Q2R b * sqrt (INR (N.to_nat M)).
Proof.
  unfold below_root. destruct (Qeq_bool b 0) eqn:zero.
  - apply Qeq_bool_eq, Qeq_eqR in zero.
    rewrite zero, Q2R_zero, Rmult_0_l, <- Q2R_zero, <- Qle_bool_real.
    unfold Qle_bool; simpl. now rewrite Z.mul_1_r.
  - rewrite Qle_bool_real, !Q2R_mult, !Q2R_abs, Q2R_integer, <- N_nat_Z, <- INR_IZR_INZ.
    rewrite <- (signed_square_le (Q2R x)), Rabs_mult, (Rabs_pos_eq _ (sqrt_pos _)).
    pose proof (sqrt_sqrt _ (pos_INR (N.to_nat M))) as square.
    set (root := sqrt _) in *. rewrite <- square. lra.
Qed.

(** * Greedy actions *)

Lemma best_in_cons v w rest : best_in (v :: w :: rest) =
  let (a, u) := best_in (w :: rest) in if at_most u v then (O, v) else (S a, u).
Proof. reflexivity. Qed.

Lemma best_in_value values : snd (best_in values) = nth (fst (best_in values)) values 0%Q.
Proof.
  induction values as [|v [|w rest] IH]; trivial.
  rewrite best_in_cons. destruct (best_in (w :: rest)) as [a u].
  now destruct (at_most u v).
Qed.

Lemma best_in_is_first_best values a : (a < length values)%nat ->
  (fst (best_in values) < length values)%nat /\
  Q2R (nth a values 0%Q) <= Q2R (snd (best_in values)) /\
  ((a < fst (best_in values))%nat -> Q2R (nth a values 0%Q) < Q2R (snd (best_in values))).
Proof.
  revert a. induction values as [|v [|w rest] IH]; intros a listed.
  - easy.
  - replace a with O by (simpl in listed; lia). simpl. repeat split; lia || lra.
  - rewrite best_in_cons. set (others := w :: rest) in *. destruct (best_in others) as [b u].
    destruct (IH O) as [inside _]; [simpl; lia|].
    pose proof (at_most_real u v) as test. clearbody others. simpl in *.
    destruct (at_most u v); simpl.
    + assert (Q2R u <= Q2R v) by now apply test.
      repeat split; try lia. destruct a as [|a]; [lra|].
      destruct (IH a) as (_ & bounded & _); [lia | lra].
    + assert (Q2R v < Q2R u) by (apply Rnot_le_lt; now intros wrong%test).
      destruct a as [|a]; [repeat split; lia || lra|].
      destruct (IH a) as (_ & bounded & earlier); [lia|].
      repeat split; auto with arith.
Qed.
