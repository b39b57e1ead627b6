(** Laws of probability: the words in which everything else is stated.

    A law is given by its expectation, which is defined for every function. So nothing has to be
    shown measurable. Measures/Statements.v says that each probability measure is such a law. *)

From Coq Require Import ClassicalDescription FunctionalExtensionality.
From Olive Require Export Common.Vectors.

(** A linear expectation, and a set outside which nothing happens. *)
Record law (A : Type) := Law {
  expect : (A -> R) -> R;
  possible : A -> Prop;
  linear : forall p q g h, expect (fun a => p * g a + q * h a) = p * expect g + q * expect h
}.
Arguments Law {A}. Arguments expect {A}. Arguments possible {A}. Arguments linear {A}.

Definition indicator (P : Prop) : R := if excluded_middle_informative P then 1 else 0.
Definition probability {A} (d : law A) (P : A -> Prop) : R := expect d (fun a => indicator (P a)).
Definition surely {A} (d : law A) (P : A -> Prop) : Prop := forall a, possible d a -> P a.

(** The expectation is positive, with total mass 1. Positivity is asked of bounded functions only:
    asked of all, it would rule out even the geometric law. *)
Definition is_law {A} (d : law A) : Prop :=
  (forall g c, surely d (fun a => 0 <= g a <= c) -> 0 <= expect d g) /\ expect d (fun _ => 1) = 1.

(** [d] makes an allowed choice whenever there is one. *)
Definition picks {A} (d : law A) (allowed : A -> Prop) : Prop :=
  is_law d /\ ((exists i, allowed i) -> surely d allowed).

(** * Making laws *)

Definition certain {A} (a : A) : law A := Law (fun g => g a) (eq a) (fun _ _ _ _ => eq_refl).

Lemma nested_is_linear {A B} (d : law A) (k : A -> law B) p q g h :
  expect d (fun a => expect (k a) (fun b => p * g b + q * h b))
  = p * expect d (fun a => expect (k a) g) + q * expect d (fun a => expect (k a) h).
Proof. rewrite <- linear. f_equal. extensionality a. apply linear. Qed.

(** Draw [a] from [d], and then the result from [k a]. *)
Definition bind {A B} (d : law A) (k : A -> law B) : law B := {|
  expect g := expect d (fun a => expect (k a) g);
  possible b := exists a, possible d a /\ possible (k a) b;
  linear := nested_is_linear d k
|}.

Fixpoint weighted {A} (l : list (R * A)) (g : A -> R) : R :=
  match l with [] => 0 | (p, a) :: rest => p * g a + weighted rest g end.

Lemma weighted_is_linear {A} (l : list (R * A)) p q g h :
  weighted l (fun a => p * g a + q * h a) = p * weighted l g + q * weighted l h.
Proof. induction l as [|[w a] l IH]; simpl; rewrite ?IH; ring. Qed.

(** Finitely many outcomes, each after its probability. *)
Definition finite {A} (l : list (R * A)) : law A := {|
  expect := weighted l;
  possible a := exists p, In (p, a) l /\ 0 < p;
  linear := weighted_is_linear l
|}.

(** [n] independent draws. *)
Fixpoint draws {A} (n : nat) (d : law A) : law (list A) :=
  match n with
  | O => certain []
  | S m => bind d (fun a => bind (draws m d) (fun rest => certain (a :: rest)))
  end.

Definition mean {A} (sample : list A) (g : A -> R) : R :=
  fold_right (fun a total => g a + total) 0 sample / INR (length sample).
