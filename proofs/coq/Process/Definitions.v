(** Decision processes, Bellman errors and their factorization: Definitions 1-3, 5, 8 and 10.

    Levels, actions and functions count from 0, so the paper's x_1 is [context_at e 0]. *)

From Olive Require Export Probability.Basics.

(** A trajectory x_1, a_1, r_1, x_2, ... is its first context and the moves after it, in order. *)
Record move (X : Type) := Move { action : nat; reward : R; reached : X }.
Arguments Move {X}. Arguments action {X}. Arguments reward {X}. Arguments reached {X}.
Definition trajectory (X : Type) : Type := X * list (move X).

Definition context_at {X} (e : trajectory X) (h : nat) : X :=
  nth h (fst e :: map reached (snd e)) (fst e).
Definition action_at {X} (e : trajectory X) (h : nat) : nat := nth h (map action (snd e)) O.
Definition reward_at {X} (e : trajectory X) (h : nat) : R := nth h (map reward (snd e)) 0.
Definition extend {X} (e : trajectory X) (m : move X) : trajectory X := (fst e, snd e ++ [m]).

(** Definition 1 and a class of N functions. The law of the next reward and context may depend on
    the whole trajectory so far. The contexts are any type, and the laws are any laws. *)
Record problem := {
  contexts : Type;                                            (* X *)
  horizon : nat;                                              (* H *)
  actions : nat;                                              (* K *)
  start : law contexts;                                       (* P_∅ *)
  next : trajectory contexts -> nat -> law (R * contexts);    (* P_+ *)
  functions : nat;                                            (* N *)
  qvalue : nat -> contexts -> nat -> R;                       (* f(x, a) *)
  greedy : nat -> contexts -> nat                             (* π_f(x) *)
}.

Section Problem.
Variable P : problem.
Local Notation X := (contexts P).
Local Notation H := (horizon P).
Local Notation K := (actions P).
Local Notation N := (functions P).

(** A behaviour gives the law of the action at each level and context (the paper's footnote 1). *)
Definition behaviour := nat -> X -> law nat.
Definition is_behaviour (b : behaviour) : Prop :=
  forall h x, is_law (b h x) /\ surely (b h x) (fun a => (a < K)%nat).

(** The law of the first [h] moves, and of a whole episode. *)
Fixpoint play (b : behaviour) (h : nat) : law (trajectory X) :=
  match h with
  | O => bind (start P) (fun x => certain (x, []))
  | S h => bind (play b h) (fun e =>
           bind (b h (context_at e h)) (fun a =>
           bind (next P e a) (fun rx =>
           certain (extend e (Move a (fst rx) (snd rx))))))
  end.
Definition episode (b : behaviour) : law (trajectory X) := play b H.

(** Follow a policy; follow one policy before level [h] and another from there on; follow a policy
    but for a uniform action at level [h]. *)
Definition follow (policy : X -> nat) : behaviour := fun _ x => certain (policy x).
Definition switch (before after : X -> nat) (h : nat) : behaviour :=
  fun i x => certain (if i <? h then before x else after x).
Definition uniform : law nat := finite (map (fun a => (/ INR K, a)) (seq 0 K)).
Definition deviate (policy : X -> nat) (h : nat) : behaviour :=
  fun i x => if i =? h then uniform else certain (policy x).

(** What Section 2 asks of a problem. [greedy] may break ties in any way. *)
Record well_formed : Prop := {
  some_level : (1 <= H)%nat;
  some_action : (1 <= K)%nat;
  start_is_law : is_law (start P);
  next_is_law : forall e a, is_law (next P e a);
  bounded_rewards : forall b, is_behaviour b ->                                  (* Assumption 1 *)
    surely (episode b) (fun e => (forall h, (h < H)%nat -> 0 <= reward_at e h) /\
                                 sum H (reward_at e) <= 1);
  bounded_values : forall f x a, (f < N)%nat -> (a < K)%nat -> 0 <= qvalue P f x a <= 1;
  greedy_is_action : forall f x, (f < N)%nat -> (greedy P f x < K)%nat;
  greedy_is_best : forall f x a, (f < N)%nat -> (a < K)%nat ->
    qvalue P f x a <= qvalue P f x (greedy P f x)
}.

(** Equation 1: V^π. *)
Definition value (policy : X -> nat) : R :=
  expect (episode (follow policy)) (fun e => sum H (reward_at e)).

(** f(x, π_f(x)), and its mean V_f at the first context. *)
Definition prediction (f : nat) (x : X) : R := qvalue P f x (greedy P f x).
Definition predicted_value (f : nat) : R := expect (start P) (prediction f).

(** f(x_h, a_h) - r_h - f(x_{h+1}, π_f(x_{h+1})), where f counts as 0 after the last level. *)
Definition residual (f h : nat) (e : trajectory X) : R :=
  qvalue P f (context_at e h) (action_at e h) - reward_at e h
  - (if S h <? H then prediction f (context_at e (S h)) else 0).

(** Definition 2: E(f, π, h). *)
Definition bellman_error (f : nat) (policy : X -> nat) (h : nat) : R :=
  expect (episode (switch policy (greedy P f) h)) (residual f h).

(** Definition 8. With θ = 0 it is Definition 3. *)
Definition valid (theta : R) (f : nat) : Prop :=
  (f < N)%nat /\
  forall g h, (g < N)%nat -> (h < H)%nat -> Rabs (bellman_error f (greedy P g) h) <= theta.

(** Definition 10. With η = 0 it is Definition 5. *)
Definition factorizes (M : nat) (zeta eta : R) : Prop :=
  exists nu xi : nat -> nat -> vector,
  forall f g h, (f < N)%nat -> (g < N)%nat -> (h < H)%nat ->
    Rabs (bellman_error f (greedy P g) h - dot M (nu h g) (xi h f)) <= eta /\
    norm M (nu h g) * norm M (xi h f) <= zeta.

End Problem.
