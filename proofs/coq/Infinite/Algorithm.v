(** Section 5.2: OLIVE on pairs (π, g) of a policy and a value function, from any two classes.

    It is Process/Algorithm.v with π for π_f and g(x) for f(x, π_f(x)). A [problem] serves only as
    the process here. Its own finite class plays no part, and may be empty. *)

From Coq Require Import ClassicalDescription.
From Olive Require Export Process.Algorithm Infinite.Dimensions.

Section Pairs.
Variable P : problem.
Local Notation X := (contexts P).
Local Notation H := (horizon P).

(** Π and G. *)
Record classes := { policies : (X -> nat) -> Prop; values : (X -> R) -> Prop }.

Record candidate := Pair { policy_of : X -> nat; values_of : X -> R }.

Variable C : classes.

Definition member (f : candidate) : Prop := policies C (policy_of f) /\ values C (values_of f).

(** Theorem 3's hypotheses on the classes. *)
Record has_dimensions (d_policy d_value : R) : Prop := {
  policies_are_legal : has_labels (policies C) (actions P);
  values_are_bounded : forall g x, values C g -> 0 <= g x <= 1;
  natarajan_dimension : natarajan_at_most (policies C) d_policy;
  pseudo_dimension : pseudo_at_most (values C) d_value
}.

(** ** Definitions 2, 3 and 5 *)

Definition pair_residual (f : candidate) (h : nat) (e : trajectory X) : R :=
  values_of f (context_at e h) - reward_at e h
  - (if S h <? H then values_of f (context_at e (S h)) else 0).

Definition pair_error (f : candidate) (roll_in : X -> nat) (h : nat) : R :=
  expect (episode P (switch P roll_in (policy_of f) h)) (pair_residual f h).

Definition pair_valid (f : candidate) : Prop :=
  member f /\ forall roll_in h, policies C roll_in -> (h < H)%nat -> pair_error f roll_in h = 0.

Definition pairs_factorize (M : nat) (zeta : R) : Prop :=
  exists (nu : nat -> (X -> nat) -> vector) (xi : nat -> candidate -> vector),
  forall f roll_in h, member f -> policies C roll_in -> (h < H)%nat ->
    pair_error f roll_in h = dot M (nu h roll_in) (xi h f) /\
    norm M (nu h roll_in) * norm M (xi h f) <= zeta.

(** ** The estimates *)

Definition pair_own_error (data : batch P) (f : candidate) (h : nat) : R :=
  mean data (pair_residual f h).

Definition pair_weighted_residual (f : candidate) (h : nat) (e : trajectory X) : R :=
  if action_at e h =? policy_of f (context_at e h) then INR (actions P) * pair_residual f h e
    else 0.
Definition pair_weighted_error (data : batch P) (f : candidate) (h : nat) : R :=
  mean data (pair_weighted_residual f h).

Definition pair_errors_within (t : R) (roll_in : X -> nat) (h : nat) (data : batch P) : Prop :=
  forall f, member f -> Rabs (pair_weighted_error data f h - pair_error f roll_in h) <= t.

(** The three classes of products in the proof of Lemma 16 are suitably measurable. *)
Definition weighted_terms {Y} (h : nat) (y : trajectory X -> Y) (terms : (Y -> R) -> Prop) :=
  products (fun e => context_at e h) (fun e => action_at e h) y (policies C) terms.
Definition measurable_for_errors (roll_in : X -> nat) (h : nat) : Prop :=
  let exploring := episode P (deviate P roll_in h) in
  suitably_measurable exploring (weighted_terms h (fun e => context_at e h) (values C)) /\
  suitably_measurable exploring (weighted_terms h (fun e => reward_at e h) (eq (fun r => r))) /\
  suitably_measurable exploring (weighted_terms h (fun e => context_at e (S h)) (values C)).

(** ** The program *)

Record pair_round := PairRound {
  chosen_pair : candidate; evaluated_on : batch P; at_level : nat; explored_on : batch P }.

Variable th : thresholds.

Definition pair_survives (past : list pair_round) (f : candidate) : Prop :=
  member f /\
  forall r, In r past -> Rabs (pair_weighted_error (explored_on r) f (at_level r)) <= keep_at th.

Definition pair_optimistic (first : list X) (past : list pair_round) (f : candidate) : Prop :=
  pair_survives past f /\
  forall g, pair_survives past g -> mean first (values_of g) <= mean first (values_of f).
Definition pair_stops (data : batch P) (f : candidate) : Prop :=
  sum H (pair_own_error data f) <= stop_at th.
Definition pair_suspect (data : batch P) (f : candidate) (h : nat) : Prop :=
  (h < H)%nat /\ stop_at th / INR H <= pair_own_error data f h.

Record pair_rule := {
  pick_pair : list X -> list pair_round -> law candidate;
  pick_pair_level : list X -> list pair_round -> candidate -> batch P -> law nat
}.
Definition pair_lawful (ru : pair_rule) : Prop :=
  (forall first past, picks (pick_pair ru first past) (pair_optimistic first past)) /\
  (forall first past f data, picks (pick_pair_level ru first past f data) (pair_suspect data f)).

Inductive pair_outcome :=
| ReturnsPair (f : candidate) (past : list pair_round)
| NoMaximum      (* some pairs survive, but none is the most optimistic *)
| NoSurvivor
| StillRunning.

Variables (n : sizes) (ru : pair_rule).

Fixpoint pair_loop (fuel : nat) (first : list X) (past : list pair_round) : law pair_outcome :=
  match fuel with
  | O => certain StillRunning
  | S fuel =>
    if excluded_middle_informative (exists f, pair_optimistic first past f) then
      bind (pick_pair ru first past) (fun f =>
      bind (draws (eval_size n) (episode P (follow P (policy_of f)))) (fun data =>
      if excluded_middle_informative (pair_stops data f) then certain (ReturnsPair f past) else
      bind (pick_pair_level ru first past f data) (fun h =>
      bind (draws (learn_size n) (episode P (deviate P (policy_of f) h))) (fun more =>
      pair_loop fuel first (PairRound f data h more :: past)))))
    else certain (if excluded_middle_informative (exists f, pair_survives past f)
                  then NoMaximum else NoSurvivor)
  end.

Definition olive_on_pairs (fuel : nat) : law pair_outcome :=
  bind (draws (est_size n) (start P)) (fun first => pair_loop fuel first []).

Definition pair_episodes_used (past : list pair_round) : nat :=
  est_size n + S (length past) * eval_size n + length past * learn_size n.

End Pairs.

Arguments policies {P}. Arguments values {P}. Arguments Pair {P}.
Arguments policy_of {P}. Arguments values_of {P}. Arguments PairRound {P}.
Arguments chosen_pair {P}. Arguments evaluated_on {P}. Arguments at_level {P}.
Arguments explored_on {P}. Arguments pick_pair {P}. Arguments pick_pair_level {P}.
Arguments ReturnsPair {P}. Arguments NoMaximum {P}. Arguments NoSurvivor {P}.
Arguments StillRunning {P}.
