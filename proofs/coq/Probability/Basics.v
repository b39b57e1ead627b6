(** Sums, vectors and finite probability: the words in which everything else is stated. *)

From Coq Require Import ClassicalDescription FunctionalExtensionality.
From Olive Require Export Common.Vectors.

(** A law is its expectation, which is linear, and a set outside which nothing happens. *)
Record law (A : Type) := Law {
  expect : (A -> R) -> R;
  possible : A -> Prop;
  linear : forall p q g h, expect (fun a => p * g a + q * h a) = p * expect g + q * expect h }.
Arguments Law {A}. Arguments expect {A}. Arguments possible {A}. Arguments linear {A}.

Definition indicator (P : Prop) : R := if excluded_middle_informative P then 1 else 0.
Definition probability {A} (d : law A) (P : A -> Prop) : R := expect d (fun a => indicator (P a)).

Definition surely {A} (d : law A) (P : A -> Prop) : Prop := forall a, possible d a -> P a.
(** Positivity is asked of bounded functions only: asked of all, it would force finite support. *)
Definition is_law {A} (d : law A) : Prop :=
  (forall g c, surely d (fun a => 0 <= g a <= c) -> 0 <= expect d g) /\ expect d (fun _ => 1) = 1.

Definition certain {A} (a : A) : law A := Law (fun g => g a) (eq a) (fun _ _ _ _ => eq_refl).
Definition bind {A B} (d : law A) (k : A -> law B) : law B.
  refine (Law (fun g => expect d (fun a => expect (k a) g))
              (fun b => exists a, possible d a /\ possible (k a) b) _).
  abstract (intros; rewrite <- linear; f_equal; extensionality a; apply linear).
Defined.

Fixpoint weighted {A} (l : list (R * A)) (g : A -> R) : R :=
  match l with [] => 0 | (p, a) :: rest => p * g a + weighted rest g end.
Definition finite {A} (l : list (R * A)) : law A.
  refine (Law (weighted l) (fun a => exists p, In (p, a) l /\ 0 < p) _).
  abstract (intros; induction l as [|[w a] l IH]; simpl; [|rewrite IH]; ring).
Defined.

(** [n] independent draws. *)
Fixpoint draws {A} (n : nat) (d : law A) : law (list A) :=
  match n with
  | O => certain []
  | S m => bind d (fun a => bind (draws m d) (fun rest => certain (a :: rest)))
  end.

Definition mean {A} (sample : list A) (g : A -> R) : R :=
  fold_right (fun a total => g a + total) 0 sample / INR (length sample).
