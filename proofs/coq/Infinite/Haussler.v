(** Lemma 19. Functions that are far apart on a sample disagree about a random threshold, so few are
    all far apart. And a largest family of such functions is a cover. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Infinite.Dimensions Infinite.Products Infinite.FiniteLaws.
From Olive Require Import Infinite.Packing.
From Olive Require Import Probability.Laws Common.Totals Common.Rounding Common.Inequalities.

Lemma family_covers {A} (set : A -> Prop) (far : A -> A -> Prop) most :
  (forall l, Forall set l -> ForallOrdPairs far l -> INR (length l) <= most) ->
  exists l, INR (length l) <= most /\ forall a, set a -> exists c, In c l /\ ~ far a c.
Proof.
  intros few. apply NNPP; intros none. destruct (unbounded most) as [n beyond].
  enough (exists l, length l = n /\ Forall set l /\ ForallOrdPairs far l) as (l & <- & ? & ?)
    by (assert (INR (length l) <= most) by auto; lra).
  clear beyond. induction n as [|n (l & <- & members & apart)]; [exists []; repeat constructor|].
  apply NNPP; intros stuck. apply none.
  exists l. split; [auto|]. intros a member.
  apply NNPP; intros new. apply stuck.
  exists (a :: l). repeat constructor; trivial.
  apply Forall_forall; intros c inside. apply NNPP. eauto.
Qed.

(** Finitely many positive gaps have a common lower bound, of the form 1/L. *)
Lemma common_gap {A} (gap : A -> A -> R) l : ForallOrdPairs (fun a b => 0 < gap a b) l ->
  exists least, forall L, (least <= L)%nat -> ForallOrdPairs (fun a b => 1 <= INR L * gap a b) l.
Proof.
  induction 1 as [|a l each _ [least rest]]; [exists O; constructor|].
  enough (exists first, forall L, (first <= L)%nat -> Forall (fun b => 1 <= INR L * gap a b) l)
    as [first head].
  { exists (least + first)%nat. constructor; [apply head | apply rest]; lia. }
  clear rest. induction each as [|b l positive _ [first others]]; [exists O; constructor|].
  destruct (unbounded (/ gap a b)) as [own beyond]. exists (first + own)%nat. intros L large.
  constructor; [|apply others; lia]. pose proof (le_INR own L ltac:(lia)).
  pose proof (Rinv_l (gap a b) ltac:(lra)). nra.
Qed.

Lemma pairs_map {A B} (set : A -> Prop) (related : A -> A -> Prop) (images : B -> B -> Prop) f l :
  Forall set l -> ForallOrdPairs related l ->
  (forall a b, set a -> set b -> related a b -> images (f a) (f b)) ->
    ForallOrdPairs images (map f l).
Proof.
  intros members pairs keeps. induction pairs as [|a l each _ IH]; [constructor|].
  inversion_clear members as [|? ? ? others]. constructor; [|auto].
  apply Forall_map. rewrite Forall_forall in *. auto.
Qed.

(** ** Thresholds 0, 1/L, ..., (L - 1)/L *)

Definition is_below (threshold y : R) : R := if Rlt_dec threshold y then 1 else 0.

Lemma thresholds_below L y k : 0 < L -> 0 <= y ->
  Rmin (INR k) (L * y) <= total (seq 0 k) (fun j => is_below (INR j / L) y)
    <= Rmin (INR k) (L * y + 1).
Proof.
  intros fine nonneg. assert (0 <= L * y) by nra. induction k as [|k IH].
  - simpl. rewrite !Rmin_left; lra.
  - assert (last : forall l g, total (l ++ [k]) g = total l g + g k)
      by (intros l g; induction l; simpl in *; lra).
    rewrite seq_S, last, S_INR. assert (INR k = L * (INR k / L)) by (field; lra).
    unfold is_below at 2 4. unfold Rmin in *. destruct Rlt_dec; repeat destruct Rle_dec; nra.
Qed.

Section Haussler.
Context {X : Type}.
Variable sample : list X.
Hypothesis some : (1 <= length sample)%nat.

(** A point of the sample, and a threshold. *)
Definition probes (L : nat) : law (X * R) :=
  bind (evenly sample) (fun x => bind (evenly (seq 0 L)) (fun j => certain (x, INR j / INR L))).

Lemma finite_like_probes L : (1 <= L)%nat -> finite_like (probes L).
Proof.
  intros fine. rewrite <- (seq_length L 0) in fine.
  unfold probes. auto using finite_like_bind, finite_like_evenly, finite_like_certain.
Qed.

Lemma thresholds_between u v (x : X) L : (1 <= L)%nat -> 0 <= u x <= 1 -> 0 <= v x <= 1 ->
  Rabs (u x - v x) - / INR L
  <= mean (seq 0 L) (fun j => disagree (exceeds u) (exceeds v) (x, INR j / INR L)).
Proof.
  intros fine%lt_0_INR first second. unfold mean.
  rewrite seq_length. apply le_quotient; [exact fine|].
  rewrite Rmult_minus_distr_r, Rinv_l by lra.
  set (count y := total (seq 0 L) (fun j => is_below (INR j / INR L) y)).
  change (fold_right _ _ _)
    with (total (seq 0 L) (fun j => disagree (exceeds u) (exceeds v) (x, INR j / INR L))).
  set (between := total _ _).
  assert (range : forall y, 0 <= y <= 1 -> INR L * y <= count y <= INR L * y + 1).
  { intros y ?. pose proof (thresholds_below (INR L) y L fine) as bounds.
    rewrite Rmin_right in bounds by nra.
    pose proof (Rmin_r (INR L) (INR L * y + 1)). unfold count. lra. }
  assert (count (u x) <= count (v x) + between /\ count (v x) <= count (u x) + between).
  { unfold count, between. rewrite <- !total_plus. split; apply total_le; intros j _.
    all: unfold is_below, disagree, exceeds; simpl; do 2 destruct Rlt_dec; simpl; lra. }
  pose proof (range _ first). pose proof (range _ second). lra_abs.
Qed.

Lemma probes_tell_apart u v L : (1 <= L)%nat ->
  (forall x, In x sample -> 0 <= u x <= 1) -> (forall x, In x sample -> 0 <= v x <= 1) ->
  mean sample (fun x => Rabs (u x - v x)) - / INR L
  <= expect (probes L) (disagree (exceeds u) (exceeds v)).
Proof.
  intros fine first second. pose proof (finite_like_evenly sample some) as F.
  rewrite <- expect_evenly, <- (expect_const (evenly sample) (/ INR L)), <- expect_minus by apply F.
  apply (expect_monotone _ F). intros x (p & (? & [= _ ->] & inside)%in_map_iff & _).
  rewrite expect_bind, expect_evenly. apply thresholds_between; auto.
Qed.

Theorem haussler_bound (class : (X -> R) -> Prop) d alpha :
  (forall u x, class u -> In x sample -> 0 <= u x <= 1) -> pseudo_at_most class (INR d) ->
  0 < alpha <= 1 -> covered class sample alpha (exp 1 * (INR d + 1) * (2 * exp 1 / alpha) ^ d).
Proof.
  intros range small [positive narrow].
  set (gap u v := mean sample (fun x => Rabs (u x - v x)) - alpha).
  edestruct (family_covers class (fun u v => 0 < gap u v)) as (cover & few & near).
  2:{ exists cover. split; [exact few|]. intros u (c & ? & close)%near.
      exists c. split; [assumption | unfold gap in close; lra]. }
  intros family members [least apart]%common_gap.
  specialize (apart (S least) (Nat.le_succ_diag_r _)).
  assert (fine : (1 <= S least)%nat) by lia. rewrite <- (map_length exceeds).
  apply (packing_bound (probes (S least)) (finite_like_probes _ fine) alpha positive
    (thresholded class));
    auto using thresholded_labels.
  - apply Forall_map, (Forall_impl _) with (2 := members). intros u ?. now exists u.
  - apply (pairs_map _ _ _ _ _ members apart). intros u v ? ? far.
    eapply Rle_trans, probes_tell_apart; eauto. pose proof (lt_0_INR _ fine).
    enough (1 / INR (S least) <= gap u v) by (unfold gap in *; lra). apply quotient_le; lra.
Qed.

End Haussler.
