(** Indicators, and functions that are bounded where a law lives. Only those can be compared. *)

From Coq Require Import Lra ClassicalDescription.
From Olive Require Import Probability.Basics.

(** Decide each indicator in the goal, and compare the numbers. *)
Ltac by_indicators :=
  unfold indicator; repeat destruct excluded_middle_informative; first [lra | tauto].

Lemma indicator_true (P : Prop) : P -> indicator P = 1.
Proof. by_indicators. Qed.

Lemma indicator_false (P : Prop) : ~ P -> indicator P = 0.
Proof. by_indicators. Qed.

Lemma indicator_range (P : Prop) : 0 <= indicator P <= 1.
Proof. by_indicators. Qed.

Lemma indicator_le (P Q : Prop) : (P -> Q) -> indicator P <= indicator Q.
Proof. by_indicators. Qed.

Definition bounded_on {A} (d : law A) (g : A -> R) := exists c, surely d (fun a => Rabs (g a) <= c).

Section Bounded.
  Context {A : Type} (d : law A).

  Lemma bounded_range g lo hi : surely d (fun a => lo <= g a <= hi) -> bounded_on d g.
  Proof.
    intros range. exists (Rabs lo + Rabs hi).
    intros a inside%range. split_Rabs; lra.
  Qed.

  Lemma bounded_const c : bounded_on d (fun _ => c).
  Proof. exists (Rabs c). intros a _. lra. Qed.

  Lemma bounded_plus g h : bounded_on d g -> bounded_on d h -> bounded_on d (fun a => g a + h a).
  Proof.
    intros [b G] [c H]. exists (b + c). intros a occurs.
    generalize (G a occurs) (H a occurs). split_Rabs; lra.
  Qed.

  Lemma bounded_minus g h : bounded_on d g -> bounded_on d h -> bounded_on d (fun a => g a - h a).
  Proof.
    intros [b G] [c H]. exists (b + c). intros a occurs.
    generalize (G a occurs) (H a occurs). split_Rabs; lra.
  Qed.

  Lemma bounded_mult g h : bounded_on d g -> bounded_on d h -> bounded_on d (fun a => g a * h a).
  Proof.
    intros [b G] [c H]. exists (b * c). intros a occurs.
    rewrite Rabs_mult. apply Rmult_le_compat; auto using Rabs_pos.
  Qed.

  Lemma bounded_pow g k : bounded_on d g -> bounded_on d (fun a => g a ^ k).
  Proof.
    intros G. induction k; simpl.
    - apply bounded_const.
    - now apply bounded_mult.
  Qed.

  Lemma bounded_exp g : bounded_on d g -> bounded_on d (fun a => exp (g a)).
  Proof.
    intros [b G]. apply (bounded_range _ 0 (exp (b + 1))).
    intros a small%G. split; left.
    - apply exp_pos.
    - apply exp_increasing. split_Rabs; lra.
  Qed.

  Lemma bounded_indicator P : bounded_on d (fun a => indicator (P a)).
  Proof. apply (bounded_range _ 0 1). intros a _. apply indicator_range. Qed.
End Bounded.

(** Shows [bounded_on d g] from the form of [g], and the hypotheses about its parts. *)
Ltac boundedness :=
  first [ assumption | apply bounded_const | apply bounded_indicator |
          lazymatch goal with
          | |- bounded_on _ (fun _ => _ + _) => apply bounded_plus; boundedness
          | |- bounded_on _ (fun _ => _ - _) => apply bounded_minus; boundedness
          | |- bounded_on _ (fun _ => _ * _) => apply bounded_mult; boundedness
          | |- bounded_on _ (fun _ => _ ^ _) => apply bounded_pow; boundedness
          | |- bounded_on _ (fun _ => exp _) => apply bounded_exp; boundedness
          end ].
