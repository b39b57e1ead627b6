(** The slides' two examples: linear Bellman completeness and sparse linear MDPs. *)

From Olive Require Export Slides.Definitions.

Section Linear.
Variable m : environment.
Local Notation H := (stages m).
Local Notation K := (choices m).

(** φ(s, a), which may also depend on the stage. *)
Variable features : nat -> states m -> nat -> vector.

(** X_h(f): the mean of the features under f's roll-in. *)
Definition mean_features (h : nat) (f : hypothesis m) : vector :=
  fun i => expect (occupancy m (act f) h) (fun s => features h s (act f h s) i).

(** Each g has weights w_h, and its backup has weights T_h(w_{h+1}). *)
Definition complete (class : hypothesis m -> Prop) (d : nat)
    (weights backed_up : nat -> hypothesis m -> vector) : Prop :=
  forall g h s a, class g -> (h < H)%nat -> (a < K)%nat ->
    q_of g h s a = dot d (features h s a) (weights h g) /\
    backup m g h s a = dot d (features h s a) (backed_up h g).

(** P_h(· | s, a) = Σ_i φ_i(s, a) μ_{h,i}, over D features, where [measures h i u] is the integral
    of u by μ_{h,i}. Only the [active] features have a measure that is not zero. *)
Record is_sparse_linear (D : nat) (active : list nat)
    (measures : nat -> nat -> (states m -> R) -> R) : Prop := {
  active_are_distinct : NoDup active;
  active_are_features : forall i, In i active -> (i < D)%nat;
  others_are_idle : forall h i u, ~ In i active -> measures h i u = 0;
  moves_linearly : forall h s a u c,
    (S h < H)%nat -> (a < K)%nat -> (forall s', Rabs (u s') <= c) ->
    expect (transition m h s a) (fun rs => u (snd rs))
    = dot D (features h s a) (fun i => measures h i u)
}.

(** Only bounded functions are sure to have an integral. *)
Definition is_bounded (g : hypothesis m) : Prop :=
  exists c, forall h s, (h < H)%nat -> Rabs (q_of g h s (act g h s)) <= c.

End Linear.
