(** How many members a set can have. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Infinite.Dimensions.

Section Counting.
Context {A : Type}.
Implicit Types set other : A -> Prop.

Lemma at_most_weaken set other n k :
  at_most other k -> (forall a, set a -> other a) -> k <= n -> at_most set n.
Proof. intros (all & ? & ?) ? ?. exists all. split; [lra | auto]. Qed.

Lemma at_most_none set n : 0 <= n -> (forall a, ~ set a) -> at_most set n.
Proof. intros ? none. now exists []. Qed.

Lemma at_most_or set other n k :
  at_most set n -> at_most other k -> at_most (fun a => set a \/ other a) (n + k).
Proof.
  intros (left & ? & ?) (right & ? & ?). exists (left ++ right).
  rewrite app_length, plus_INR. split; [lra|]. intros a []; auto using in_or_app.
Qed.

Lemma at_most_union count (sets : nat -> A -> Prop) size :
  (forall i, (i < count)%nat -> at_most (sets i) (size i)) ->
  at_most (fun a => exists i, (i < count)%nat /\ sets i a) (sum count size).
Proof.
  induction count as [|count IH]; intros each.
  - apply at_most_none; [apply Rle_refl|]. intros a (i & ? & _). lia.
  - eapply at_most_weaken;
      [apply at_most_or; [apply IH | apply (each count)]; auto| |apply Rle_refl].
    intros a (i & ? & ?). destruct (Nat.eq_dec i count) as [->|]; [now right|].
    left. exists i. split; [lia | assumption].
Qed.

Lemma at_most_pairs {B} set (other : B -> Prop) n k :
  at_most set n -> at_most other k -> at_most (fun p => set (fst p) /\ other (snd p)) (n * k).
Proof.
  intros (left & ? & ?) (right & ? & ?). exists (list_prod left right).
  rewrite prod_length, mult_INR. split; [auto using Rmult_le_compat, pos_INR|].
  intros [a b] []. auto using in_prod.
Qed.

(** Members that a key decides are no more numerous than the keys. *)
Lemma at_most_keys {B} set (keys : B -> Prop) (decides : B -> A -> Prop) n :
  at_most keys n -> (forall b a a', decides b a -> decides b a' -> a = a') ->
  (forall a, set a -> exists b, keys b /\ decides b a) -> at_most set n.
Proof.
  intros (all & few & listed) unique keyed.
  enough (exists found, (length found <= length all)%nat /\
                        forall b a, In b all -> decides b a -> In a found)
                          as (found & ?%le_INR & ?).
  { exists found. split; [lra|].
    intros a (b & ? & ?)%keyed. eauto. }
  clear few listed. induction all as [|b all (found & ? & ?)]; [now exists []|].
  destruct (classic (exists a, decides b a)) as [[a ?] | none].
  - exists (a :: found). split; [simpl; lia|]. intros c a' [<- | ?] ?; simpl; eauto.
  - exists found. split; [simpl; lia|]. intros c a' [<- | ?] ?; [elim none|]; eauto.
Qed.

End Counting.
