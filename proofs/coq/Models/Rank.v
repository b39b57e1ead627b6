(** Operations that keep the rank of a matrix small. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Common.Sums Probability.Laws Models.Definitions.

Lemma sum_split m n g : sum (m + n) g = sum m g + sum n (fun i => g (m + i)%nat).
Proof.
  induction n as [|n IH].
  - rewrite Nat.add_0_r; simpl; ring.
  - rewrite Nat.add_succ_r; simpl; lra.
Qed.

(** The first [m] coordinates of [u], and then those of [v]. *)
Definition join (m : nat) (u v : vector) : vector := fun i => if i <? m then u i else v (i - m)%nat.

Lemma dot_join m n u v u' v' : dot (m + n) (join m u v) (join m u' v') = dot m u u' + dot n v v'.
Proof.
  unfold dot, join; rewrite sum_split; f_equal; apply sum_ext; intros i inside.
  - destruct (Nat.ltb_spec i m); [reflexivity | lia].
  - destruct (Nat.ltb_spec (m + i) m); [lia|]. now replace (m + i - m)%nat with i by lia.
Qed.

Section OneShape.
  Context {I J : Type} (rows : I -> Prop) (columns : J -> Prop).
  Implicit Types A B : I -> J -> R.

  Lemma rank_ext M A B : (forall i j, rows i -> columns j -> A i j = B i j) ->
    rank_at_most M rows columns B -> rank_at_most M rows columns A.
  Proof. intros same (u & v & product); exists u, v; intros; rewrite same; auto. Qed.

  Lemma rank_zero M : rank_at_most M rows columns (fun _ _ => 0).
  Proof.
    exists (fun _ _ => 0), (fun _ _ => 0); intros.
    symmetry; apply sum_zero; intros; ring.
  Qed.

  Lemma rank_one (u : I -> R) (v : J -> R) : rank_at_most 1 rows columns (fun i j => u i * v j).
  Proof. exists (fun i _ => u i), (fun j _ => v j); intros; unfold dot; simpl; ring. Qed.

  Lemma rank_plus m n A B : rank_at_most m rows columns A -> rank_at_most n rows columns B ->
    rank_at_most (m + n) rows columns (fun i j => A i j + B i j).
  Proof.
    intros (u & v & first) (u' & v' & second).
    exists (fun i => join m (u i) (u' i)), (fun j => join m (v j) (v' j)); intros.
    now rewrite dot_join, first, second.
  Qed.

  Lemma rank_le m n A : (m <= n)%nat ->
    rank_at_most m rows columns A -> rank_at_most n rows columns A.
  Proof.
    intros larger small. replace n with (m + (n - m))%nat by lia.
    eapply rank_ext; [|exact (rank_plus _ _ _ _ small (rank_zero _))]. intros; simpl; ring.
  Qed.

  Lemma rank_sum n M (A : nat -> I -> J -> R) :
    (forall k, (k < n)%nat -> rank_at_most M rows columns (A k)) ->
    rank_at_most (M * n) rows columns (fun i j => sum n (fun k => A k i j)).
  Proof.
    induction n as [|n IH]; intros each; cbn [sum]; [apply rank_zero|].
    rewrite Nat.mul_succ_r; apply rank_plus; auto.
  Qed.
End OneShape.

(** The rank is at most the number of rows. *)
Lemma rank_listed {I J} (l : list I) (columns : J -> Prop) A :
  rank_at_most (length l) (fun i => In i l) columns A.
Proof.
  induction l as [|k l (u & v & product)].
  - exists (fun _ _ => 0), (fun _ _ => 0); intros i j [].
  - exists (fun i => join 1 (fun _ => indicator (k = i)) (fun n => indicator (k <> i) * u i n)).
    exists (fun j => join 1 (fun _ => A k j) (v j)).
    intros i j listed column. change (length (k :: l)) with (1 + length l)%nat.
    rewrite dot_join; unfold dot; cbn [sum]. destruct (classic (k = i)) as [<-|other].
    + rewrite indicator_true, indicator_false, sum_zero by (intros; tauto || ring); ring.
    + rewrite indicator_false, indicator_true, product by (simpl in listed; tauto).
      rewrite Rmult_0_l, !Rplus_0_l; apply sum_ext; intros; ring.
Qed.

(** Means of rows span no more than the rows do. *)
Lemma rank_mean {I J Key T} M (rows : I -> Prop) (keys : Key -> Prop) (columns : J -> Prop)
    (d : I -> law T) (key : I -> T -> Key) (B : Key -> J -> R) :
  (forall i, rows i -> is_law (d i) /\ surely (d i) (fun t => keys (key i t))) ->
  rank_at_most M keys columns B ->
  rank_at_most M rows columns (fun i j => expect (d i) (fun t => B (key i t) j)).
Proof.
  intros laws (u & v & product).
  exists (fun i n => expect (d i) (fun t => u (key i t) n)), v; intros i j row column.
  destruct (laws i row) as [law inside].
  rewrite (expect_ext_surely _ _ (fun t => dot M (u (key i t)) (v j)) law).
  - unfold dot; rewrite expect_sum; apply sum_ext; intros; apply expect_scal_r.
  - intros t ?%inside; auto.
Qed.

(** Nor do combinations of columns. *)
Lemma rank_combination {I J J'} M n (rows : I -> Prop) (columns : J -> Prop) (columns' : J' -> Prop)
    (A : I -> J -> R) (pick : J' -> nat -> J) (weight : J' -> vector) :
  (forall j k, columns' j -> (k < n)%nat -> columns (pick j k)) ->
  rank_at_most M rows columns A ->
  rank_at_most M rows columns' (fun i j => sum n (fun k => A i (pick j k) * weight j k)).
Proof.
  intros picked (u & v & product).
  exists u, (fun j l => sum n (fun k => v (pick j k) l * weight j k)); intros i j row column.
  rewrite (sum_ext n _ (fun k => sum M (fun l => u i l * (v (pick j k) l * weight j k)))).
  - rewrite sum_swap; apply sum_ext; intros; apply sum_scale.
  - intros k inside; rewrite product by auto.
    unfold dot; rewrite <- sum_scale_r; apply sum_ext; intros; ring.
Qed.

(** [K] matrices of rank [M], one above another. *)
Lemma rank_stacked {I J} M K (rows : I -> Prop) (columns : J -> Prop) (A : nat -> I -> J -> R) :
  (forall a, (a < K)%nat -> rank_at_most M rows columns (A a)) ->
  rank_at_most (M * K) (fun p => (fst p < K)%nat /\ rows (snd p)) columns
    (fun p => A (fst p) (snd p)).
Proof.
  intros each.
  apply rank_ext with (fun p j => sum K (fun a => indicator (a = fst p) * A a (snd p) j)).
  - intros p j [block _] _. rewrite (sum_single _ _ _ block).
    + rewrite indicator_true by reflexivity; ring.
    + intros; rewrite indicator_false by assumption; ring.
  - apply rank_sum; intros a (u & v & product)%each.
    exists (fun p l => indicator (a = fst p) * u (snd p) l), v; intros p j [_ row] column.
    rewrite product by assumption. unfold dot; rewrite <- sum_scale; apply sum_ext; intros; ring.
Qed.
