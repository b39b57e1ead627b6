(** The density of the one-inclusion graph, with weights: on a cube whose heavy corners shatter at
    most d coordinates, the lighter ends of the edges weigh at most d times the whole. *)

From Coq Require Import Lra.
From Olive Require Import Common.Vectors.

Definition weights := list bool -> R.
Definition face (side : bool) (w : weights) : weights := fun p => w (side :: p).
Definition lighter (v w : weights) : weights := fun p => Rmin (v p) (w p).
Definition heavier (v w : weights) : weights := fun p => Rmax (v p) (w p).

Fixpoint mass (m : nat) (w : weights) : R :=
  match m with O => w [] | S m => mass m (face true w) + mass m (face false w) end.

(** The sum over the edges of the weight at the lighter end. *)
Fixpoint edge_mass (m : nat) (w : weights) : R :=
  match m with
  | O => 0
  | S m => mass m (lighter (face true w) (face false w))
           + edge_mass m (face true w) + edge_mass m (face false w)
  end.

(** The corners take all combinations of values at the marked coordinates. *)
Fixpoint spans (marks : list bool) (corners : list bool -> Prop) : Prop :=
  match marks with
  | [] => corners []
  | true :: marks =>
    spans marks (fun p => corners (true :: p)) /\ spans marks (fun p => corners (false :: p))
  | false :: marks => spans marks (fun p => corners (true :: p) \/ corners (false :: p))
  end.

Definition marked (marks : list bool) : nat := length (filter (fun mark => mark) marks).

Lemma spans_more marks : forall few many : list bool -> Prop,
  spans marks few -> (forall p, few p -> many p) -> spans marks many.
Proof.
  induction marks as [|[|] marks IH]; simpl; intros few many holds more; [auto | |].
  - split; eapply IH; [apply (proj1 holds) | | apply (proj2 holds) |]; simpl; auto.
  - apply (IH _ _ holds). intros p []; auto.
Qed.

Lemma mass_le m : forall a b c e : weights, (forall p, a p + b p <= c p + e p) ->
  mass m a + mass m b <= mass m c + mass m e.
Proof.
  induction m as [|m IH]; intros a b c e each; [apply each|]. simpl.
  pose proof (fun side => IH (face side a) (face side b) (face side c) (face side e)
                             (fun p => each (side :: p))) as faces.
  pose proof (faces true). pose proof (faces false). lra.
Qed.

Ltac min_max := unfold lighter, heavier, face, Rmin, Rmax in *; repeat destruct Rle_dec; lra.

(** Moving the heavier of each two opposite corners to one face loses no edge. *)
Lemma shifting m : forall v w,
  edge_mass m v + edge_mass m w <= edge_mass m (heavier v w) + edge_mass m (lighter v w).
Proof.
  induction m as [|m IH]; intros v w; simpl; [lra|].
  pose proof (IH (face true v) (face true w) : _ <= edge_mass m (face true (heavier v w))
                                                    + edge_mass m (face true (lighter v w))).
  pose proof (IH (face false v) (face false w) : _ <= edge_mass m (face false (heavier v w))
                                                      + edge_mass m (face false (lighter v w))).
  set (across u := mass m (lighter (face true u) (face false u))).
  enough (across v + across w <= across (heavier v w) + across (lighter v w))
    by (unfold across in *; lra).
  apply mass_le; intros p. unfold lighter, heavier, face, Rmax.
  do 2 destruct Rle_dec; unfold Rmin at 5 6; do 2 destruct Rle_dec; min_max.
Qed.

Theorem few_edges m : forall w d, (forall p, 0 <= w p) ->
  (forall marks, length marks = m -> spans marks (fun p => 0 < w p) -> INR (marked marks) <= d) ->
  edge_mass m w <= d * mass m w.
Proof.
  induction m as [|m IH]; intros w d nonneg small; simpl.
  - destruct (nonneg []) as [heavy | <-]; [|lra]. specialize (small [] eq_refl heavy).
    simpl in small. nra.
  - pose proof (shifting m (face true w) (face false w)).
    set (top := heavier (face true w) (face false w)) in *.
    set (bottom := lighter (face true w) (face false w)) in *.
    assert (same : mass m (face true w) + mass m (face false w) = mass m top + mass m bottom)
      by (apply Rle_antisym; apply mass_le; intros p; unfold top, bottom; clear; min_max).
    assert (edge_mass m top <= d * mass m top).
    { apply IH; [intros p; apply (Rle_trans _ _ _ (nonneg (true :: p))), Rmax_l|].
      intros marks <- spanned. apply (small (false :: marks) eq_refl), (spans_more _ _ _ spanned).
      intros p. unfold top, heavier, face, Rmax. destruct Rle_dec; auto. }
    assert (edge_mass m bottom <= (d - 1) * mass m bottom).
    { apply IH; [intros p; apply Rmin_glb; apply nonneg|]. intros marks <- spanned.
      enough (INR (S (marked marks)) <= d) by (rewrite S_INR in *; lra).
      apply (small (true :: marks) eq_refl).
      split; apply (spans_more _ _ _ spanned); now intros p ?%Rmin_Rgt_l. }
    rewrite same. lra.
Qed.
