(** The chance that a program of several stages succeeds. *)

From Coq Require Import Lra Classical.
From Olive Require Import Probability.Basics Probability.Laws.

Lemma probability_certain {A} (a : A) (goal : A -> Prop) :
  goal a -> probability (certain a) goal = 1.
Proof. apply indicator_true. Qed.

(** The union bound for [count] estimates that must all be within [t]. *)
Lemma some_estimate_misses {A} (d : law A) count (error : nat -> A -> R) t tail :
  is_law d -> (forall i, (i < count)%nat -> probability d (fun a => t < error i a) <= tail) ->
  probability d (fun a => ~ forall i, (i < count)%nat -> error i a <= t) <= INR count * tail.
Proof.
  intros L each. eapply Rle_trans; [|exact (union_bound d count _ tail L each)].
  apply (probability_le _ _ _ L). intros a (i & (? & ?)%imply_to_and)%not_all_ex_not.
  exists i. split; [trivial | lra].
Qed.

(** One step of a union bound: a first stage that fails with probability [p], then a risk of [q]. *)
Lemma union_step {A B} (d : law A) (k : A -> law B) (fine : A -> Prop) (goal : B -> Prop) p q :
  is_law d -> (forall a, is_law (k a)) -> 0 <= q -> probability d (fun a => ~ fine a) <= p ->
  (forall a, fine a -> 1 - q <= probability (k a) goal) ->
  1 - (p + q) <= probability (bind d k) goal.
Proof.
  intros L laws risk rare rest. rewrite probability_bind.
  pose proof (fun a => probability_range _ goal (laws a)) as range.
  apply Rle_trans with (expect d (fun a => 1 - q - indicator (~ fine a))).
  - rewrite expect_minus, (expect_const _ _ L). unfold probability in rare. lra.
  - pose proof (bounded_range d _ 0 1 (surely_all _ _ range)).
    apply (expect_le _ _ _ L); [|boundedness]. intros a. destruct (classic (fine a)) as [holds|].
    + rewrite indicator_false by tauto. specialize (rest a holds). lra.
    + rewrite indicator_true by assumption. specialize (range a). lra.
Qed.

(** A stage that makes a free choice: what holds after each allowed one, holds. *)
Section Choices.
  Context {A B : Type} (d : law A) (allowed : A -> Prop) (k : A -> law B).
  Hypotheses (lawful_pick : picks d allowed) (some : exists i, allowed i).

  Lemma pick_is_law : (forall i, allowed i -> is_law (k i)) -> is_law (bind d k).
  Proof. destruct lawful_pick. eauto using is_law_bind_surely, surely_mono. Qed.

  Lemma pick_succeeds goal c : (forall i, allowed i -> is_law (k i)) ->
    (forall i, allowed i -> c <= probability (k i) goal) -> c <= probability (bind d k) goal.
  Proof.
    intros laws each. rewrite probability_bind. destruct lawful_pick as [L obeys].
    apply (expect_between d _ c 1 L). intros i is_allowed%(obeys some). split.
    - now apply each.
    - now apply probability_range, laws.
  Qed.
End Choices.
