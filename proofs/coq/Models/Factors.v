(** The vectors ν and ξ that the proofs in Appendices B.1 to B.3 build. *)

From Olive Require Export Models.Definitions.

Fixpoint total {Key} (keys : list Key) (y : Key -> R) : R :=
  match keys with [] => 0 | k :: rest => y k + total rest y end.

(** Definition 5 for one [error], with a coordinate for each key. *)
Definition factors_as {Key} (error zeta : R) (keys : list Key) (nu xi : Key -> R) : Prop :=
  error = total keys (fun k => nu k * xi k) /\
  sqrt (total keys (fun k => nu k ^ 2)) * sqrt (total keys (fun k => xi k ^ 2)) <= zeta.

Definition chance {Key} (d : law Key) (k : Key) : R := probability d (eq k).
Definition unit_reward (d : law R) : Prop := surely d (fun r => 0 <= r <= 1).

(** The first [h] moves under π_g. *)
Definition roll_in (P : problem) g h := play P (follow P (greedy P g)) h.

(** f(x, a) - r - f(x', π_f(x')) at level [h], for the reward and context [rx] that follow. *)
Definition step_residual (P : problem) f h x a (rx : R * contexts P) : R :=
  qvalue P f x a - fst rx - (if S h <? horizon P then prediction P f (snd rx) else 0).

Section MDP.
Context {State : Type} (H K : nat) (m : mdp State) (F : function_class (State * nat)).
Local Notation P := (mdp_problem H K m F).

Definition state_at (e : trajectory (State * nat)) h : State := fst (context_at e h).
Definition state_law g h : law State := bind (roll_in P g h) (fun e => certain (state_at e h)).

(** The textbook Bellman error of f in a state. *)
Definition state_error f h s : R :=
  let a := greedy P f (s, h) in expect (mdp_step m (s, h) a) (step_residual P f h (s, h) a).

(** The chance that the hidden factor [i] leads from level [h] to the next. *)
Definition factor_chance (to_factor : State -> nat -> vector) g h i : R :=
  expect (roll_in P g h) (fun e => to_factor (state_at e h) (greedy P g (context_at e h)) i).
End MDP.

Section HiddenModel.
Context {State Obs : Type} (H K : nat) (m : hidden_model State Obs).
Variable F : function_class (Obs * nat).
Local Notation P := (hidden_problem H K m F).

(** μ_g: the law of the hidden state at level [h], when π_g has acted before it. *)
Fixpoint hidden_law (g h : nat) : law State :=
  match h with
  | O => hidden_initial m
  | S h => bind (hidden_law g h) (fun s => bind (emission m s) (fun o =>
           hidden_transition m s (o, h) (class_policy F g (o, h))))
  end.

(** The mean residual of f from a hidden state with its observation, and from the state alone. *)
Definition emitted_error f h (y : State * (Obs * nat)) : R :=
  expect (hidden_step m y (greedy P f y)) (step_residual P f h y (greedy P f y)).
Definition hidden_error f h s : R := expect (emit_at m h s) (emitted_error f h).

(** The law of (o_h, r_h, o_{h+1}) when π_g has acted before level [h], and a_h is [a]. *)
Definition window (g h a : nat) : law (Obs * R * Obs) :=
  bind (hidden_law g h) (fun s => bind (emission m s) (fun o =>
  bind (hidden_payoff m s (o, h) a) (fun r =>
  bind (hidden_transition m s (o, h) a) (fun s' => bind (emission m s') (fun o' =>
  certain (o, r, o')))))).

Definition windows (seen : list Obs) (rewards : list R) := list_prod (list_prod seen rewards) seen.

Definition window_residual (f h a : nat) (w : Obs * R * Obs) : R :=
  let '(o, r, o') := w in
  indicator (a = class_policy F f (o, h)) *
  (class_value F f (o, h) a - r
   - if S h <? H then class_value F f (o', S h) (class_policy F f (o', S h)) else 0).
End HiddenModel.
