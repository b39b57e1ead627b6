(** Finite sums, vectors and norms. *)

From Coq Require Export Reals List.
Export ListNotations.
Open Scope R_scope.

(** [sum n g] is g 0 + ... + g (n - 1). *)
Fixpoint sum (n : nat) (g : nat -> R) : R :=
  match n with O => 0 | S m => sum m g + g m end.

(** Only the first [M] coordinates of a vector count. *)
Definition vector := nat -> R.
Definition dot (M : nat) (u v : vector) : R := sum M (fun i => u i * v i).
Definition norm (M : nat) (u : vector) : R := sqrt (dot M u u).
