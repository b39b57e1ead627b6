(** The slides' setting: an MDP with stages 0, ..., H - 1, hypotheses, their errors and ranks, and
    Optimistic Elimination with exact expectations. *)

From Olive Require Export Probability.Basics.

(** The states are any type. The slides' fixed s_0 and fixed rewards are a special case. *)
Record environment := {
  states : Type;
  stages : nat;                                           (* H *)
  choices : nat;                                          (* the actions are 0, ..., choices - 1 *)
  initial : law states;
  transition : nat -> states -> nat -> law (R * states)   (* r_h and P_h *)
}.

(** Q_{h,g}(s, a), and π_{h,g}(s). *)
Record hypothesis (m : environment) := {
  q_of : nat -> states m -> nat -> R;
  act : nat -> states m -> nat
}.
Arguments q_of {m}. Arguments act {m}.

Section Environment.
Variable m : environment.
Local Notation H := (stages m).
Local Notation K := (choices m).

Record is_environment : Prop := {
  initial_is_law : is_law (initial m);
  transition_is_law : forall h s a, is_law (transition m h s a);
  rewards_are_bounded :
    exists most, forall h s a, surely (transition m h s a) (fun rs => Rabs (fst rs) <= most)
}.

Definition is_policy (policy : nat -> states m -> nat) : Prop := forall h s, (policy h s < K)%nat.

(** Ties may be broken in any way. *)
Definition is_greedy (g : hypothesis m) : Prop :=
  is_policy (act g) /\ forall h s a, (a < K)%nat -> q_of g h s a <= q_of g h s (act g h s).

(** d_h^π, as the law of the state. *)
Fixpoint occupancy (policy : nat -> states m -> nat) (h : nat) : law (states m) :=
  match h with
  | O => initial m
  | S h => bind (occupancy policy h) (fun s =>
           bind (transition m h s (policy h s)) (fun rs => certain (snd rs)))
  end.

(** V_0^π. *)
Definition policy_value (policy : nat -> states m -> nat) : R :=
  sum H (fun h => expect (occupancy policy h) (fun s =>
                  expect (transition m h s (policy h s)) fst)).

Definition optimal_within (eps : R) (f : hypothesis m) : Prop :=
  forall policy, is_policy policy -> policy_value policy - eps <= policy_value (act f).

(** V_{h,g}(s), and the mean of V_{0,g}. *)
Definition state_value (g : hypothesis m) (h : nat) (s : states m) : R :=
  if h <? H then q_of g h s (act g h s) else 0.
Definition claimed_value (g : hypothesis m) : R := expect (initial m) (state_value g 0).

(** r_h(s, a) + E V_{h+1,g}(s'). *)
Definition backup (g : hypothesis m) (h : nat) (s : states m) (a : nat) : R :=
  expect (transition m h s a) (fun rs => fst rs + state_value g (S h) (snd rs)).

(** Bellman's optimality equation, which defines Q* from the last stage backwards. *)
Definition is_q_star (g : hypothesis m) : Prop :=
  forall h s a, (h < H)%nat -> (a < K)%nat -> q_of g h s a = backup g h s a.

(** The slides' E_h(f, g), in which f also acts at stage h. In the V-type error, g acts there. *)
Definition q_error (f g : hypothesis m) (h : nat) : R :=
  expect (occupancy (act f) h) (fun s => q_of g h s (act f h s) - backup g h s (act f h s)).
Definition v_error (f g : hypothesis m) (h : nat) : R :=
  expect (occupancy (act f) h) (fun s => q_of g h s (act g h s) - backup g h s (act g h s)).

Variable class : hypothesis m -> Prop.

(** Bellman rank at most d, through the maps X and W. *)
Definition factors_as (error : hypothesis m -> hypothesis m -> nat -> R) (d : nat)
    (X W : nat -> hypothesis m -> vector) : Prop :=
  forall f g h, class f -> class g -> (h < H)%nat -> error f g h = dot d (X h f) (W h g).
Definition has_rank error (d : nat) : Prop := exists X W, factors_as error d X W.

Record realizable (best : hypothesis m) : Prop := {
  class_is_greedy : forall g, class g -> is_greedy g;
  best_in_class : class best;
  best_is_q_star : is_q_star best
}.

(** ** The exact algorithm. [past] holds the hypotheses played so far, the latest at the head. *)

Definition consistent (past : list (hypothesis m)) (g : hypothesis m) : Prop :=
  class g /\ forall f h, In f past -> (h < H)%nat -> q_error f g h = 0.
Definition exact_choice (past : list (hypothesis m)) (f : hypothesis m) : Prop :=
  consistent past f /\ forall g, consistent past g -> claimed_value g <= claimed_value f.
Definition exact_stop (f : hypothesis m) : Prop := sum H (q_error f f) <= 0.

(** The rounds that the algorithm can go through without stopping. *)
Fixpoint exact_run (past : list (hypothesis m)) : Prop :=
  match past with
  | [] => True
  | f :: earlier => exact_run earlier /\ exact_choice earlier f /\ ~ exact_stop f
  end.

End Environment.
