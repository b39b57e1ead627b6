(** Everyday facts about finite sums, dot products and norms. *)

From Coq Require Import Lra Lia.
From Olive Require Export Common.Vectors.

Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof.
  induction n; simpl; intros below.
  - lra.
  - apply Rplus_le_compat; auto.
Qed.

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Proof.
  induction n; simpl; intros same.
  - reflexivity.
  - f_equal; auto.
Qed.

Lemma sum_const n c : sum n (fun _ => c) = INR n * c.
Proof.
  induction n.
  - simpl. lra.
  - rewrite S_INR. cbn [sum]. lra.
Qed.

Lemma sum_zero n f : (forall i, (i < n)%nat -> f i = 0) -> sum n f = 0.
Proof. intros H. rewrite (sum_ext _ _ _ H), sum_const. ring. Qed.

Lemma sum_nonneg n f : (forall i, (i < n)%nat -> 0 <= f i) -> 0 <= sum n f.
Proof.
  intros H. apply sum_le in H. rewrite sum_const in H.
  lra.
Qed.

Lemma sum_plus n f g : sum n (fun i => f i + g i) = sum n f + sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_minus n f g : sum n (fun i => f i - g i) = sum n f - sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_scale n c f : sum n (fun i => c * f i) = c * sum n f.
Proof. induction n; simpl; lra. Qed.

Lemma sum_scale_r n c f : sum n (fun i => f i * c) = sum n f * c.
Proof. induction n; simpl; lra. Qed.

Lemma sum_shift n f : sum (S n) f = f O + sum n (fun i => f (S i)).
Proof. induction n; simpl in *; lra. Qed.

Lemma sum_swap m n (f : nat -> nat -> R) :
  sum m (fun i => sum n (fun j => f i j)) = sum n (fun j => sum m (fun i => f i j)).
Proof.
  induction m; simpl; [now rewrite sum_zero | now rewrite sum_plus, IHm].
Qed.

Lemma sum_abs n f : Rabs (sum n f) <= sum n (fun i => Rabs (f i)).
Proof.
  induction n; simpl.
  - rewrite Rabs_R0. lra.
  - pose proof (Rabs_triang (sum n f) (f n)). lra.
Qed.

Lemma sum_single n f k :
  (k < n)%nat -> (forall i, (i < n)%nat -> i <> k -> f i = 0) -> sum n f = f k.
Proof.
  induction n; simpl; intros Hk H; [lia |].
  destruct (Nat.eq_dec n k) as [-> | Hne].
  - rewrite sum_zero; [lra | intros; apply H; lia].
  - rewrite IHn, (H n); auto; [lra | lia].
Qed.

Lemma term_le_sum n f k : (k < n)%nat -> (forall i, (i < n)%nat -> 0 <= f i) -> f k <= sum n f.
Proof.
  induction n; simpl; intros Hk H; [lia |].
  destruct (Nat.eq_dec n k) as [-> | Hne].
  - assert (0 <= sum k f) by (apply sum_nonneg; auto). lra.
  - assert (f k <= sum n f) by (apply IHn; [lia | auto]).
    assert (0 <= f n) by auto. lra.
Qed.

Lemma some_term_is_large n g c : INR n * c < sum n g -> exists i, (i < n)%nat /\ c <= g i.
Proof.
  induction n as [|n IH]; [simpl; lra|].
  rewrite S_INR. cbn [sum]. intros large.
  destruct (Rle_lt_dec c (g n)).
  - exists n. auto.
  - destruct IH as (i & ? & ?); [lra|]. exists i.
    auto.
Qed.

(** Count a list by the values of a key. *)
Lemma count_by_key {A} (key : A -> nat) l n : (forall a, In a l -> (key a < n)%nat) ->
  INR (length l) = sum n (fun h => INR (length (filter (fun a => key a =? h) l))).
Proof.
  induction l as [|a l IH]; intros below; [now rewrite sum_zero|].
  rewrite (sum_ext _ _ (fun h => INR (length (filter (fun a => key a =? h) l))
                                 + if key a =? h then 1 else 0)).
  - rewrite sum_plus, <- IH, (sum_single _ _ (key a)), Nat.eqb_refl; auto using in_eq, in_cons.
    + apply S_INR.
    + intros h _ other.
      destruct (Nat.eqb_spec (key a) h); congruence.
  - intros h _. cbn [filter].
    destruct (key a =? h); [apply S_INR | ring].
Qed.

(** * Dot products and norms *)

Lemma dot_comm M u v : dot M u v = dot M v u.
Proof. apply sum_ext; intros; ring. Qed.

Lemma dot_nonneg M u : 0 <= dot M u u.
Proof. apply sum_nonneg; intros; nra. Qed.

Lemma norm_nonneg M u : 0 <= norm M u.
Proof. apply sqrt_pos. Qed.

Lemma norm_square M u : norm M u ^ 2 = dot M u u.
Proof. apply pow2_sqrt, dot_nonneg. Qed.

Lemma discriminant a b c : (forall x, 0 <= a * x ^ 2 + 2 * b * x + c) -> 0 <= a -> b ^ 2 <= a * c.
Proof.
  intros H [Ha | <-].
  - specialize (H (- b / a)).
    replace (a * (- b / a) ^ 2 + 2 * b * (- b / a) + c) with ((a * c - b ^ 2) / a) in H
      by (field; lra).
    assert (E : (a * c - b ^ 2) / a * a = a * c - b ^ 2) by (field; lra).
    nra.
  - destruct (Req_dec b 0) as [-> | Hb]; [lra |].
    specialize (H (- (c + 1) / (2 * b))).
    replace (2 * b * (- (c + 1) / (2 * b))) with (- (c + 1)) in H by (field; lra).
    lra.
Qed.

Lemma cauchy_schwarz_square M u v : dot M u v ^ 2 <= dot M u u * dot M v v.
Proof.
  apply discriminant; [intros x | apply dot_nonneg].
  replace (_ + _) with (sum M (fun i => (u i * x + v i) ^ 2)).
  - apply sum_nonneg; intros; apply pow2_ge_0.
  - unfold dot.
    induction M; cbn [sum]; [| rewrite IHM]; ring.
Qed.

Lemma cauchy_schwarz M u v : Rabs (dot M u v) <= norm M u * norm M v.
Proof.
  unfold norm. rewrite <- sqrt_mult, <- sqrt_Rsqr_abs, Rsqr_pow2 by apply dot_nonneg.
  apply sqrt_le_1_alt, cauchy_schwarz_square.
Qed.
