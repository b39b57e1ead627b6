(** Algorithms 1 and 3, as runs and as a probabilistic program. Line numbers are Algorithm 1's. *)

From Coq Require Import ClassicalDescription.
From Olive Require Export Process.Definitions.

(** The two algorithms differ in these thresholds alone: line 8's and line 14's. *)
Record thresholds := { stop_at : R; keep_at : R }.

(** The batch sizes n_est, n_eval and n. *)
Record sizes := { est_size : nat; eval_size : nat; learn_size : nat }.

Section Algorithm.
Variable P : problem.
Local Notation X := (contexts P).
Local Notation H := (horizon P).
Local Notation N := (functions P).

Definition batch := list (trajectory X).

(** Line 2, Equation 5 and Equation 6. *)
Definition estimated_value (first : list X) (f : nat) : R := mean first (prediction P f).
Definition own_error (data : batch) (f h : nat) : R := mean data (residual P f h).
Definition weighted_residual (f h : nat) (e : trajectory X) : R :=
  if action_at e h =? greedy P f (context_at e h) then INR (actions P) * residual P f h e else 0.
Definition weighted_error (data : batch) (f h : nat) : R := mean data (weighted_residual f h).

(** A round that learns: f_t, line 6's episodes, h_t and line 12's episodes. Below, [first] holds
    line 1's contexts and [past] the rounds so far, the latest at the head. *)
Record round := Round { chosen : nat; evaluation : batch; level : nat; exploration : batch }.

Variable th : thresholds.

(** Lines 3 and 14: f is in F_t. *)
Definition survives (past : list round) (f : nat) : Prop :=
  (f < N)%nat /\
  forall r, In r past -> Rabs (weighted_error (exploration r) f (level r)) <= keep_at th.

(** Line 5 may choose f; line 8 stops; line 11 may pick h. *)
Definition optimistic (first : list X) (past : list round) (f : nat) : Prop :=
  survives past f /\
  forall g, survives past g -> estimated_value first g <= estimated_value first f.
Definition stops (data : batch) (f : nat) : Prop := sum H (own_error data f) <= stop_at th.
Definition suspect (data : batch) (f h : nat) : Prop :=
  (h < H)%nat /\ stop_at th / INR H <= own_error data f h.

(** ** Runs: the rounds that the algorithm can go through, on any data and with any choices. *)

Fixpoint run (first : list X) (rounds : list round) : Prop :=
  match rounds with
  | [] => True
  | r :: past => run first past /\ optimistic first past (chosen r) /\
                 ~ stops (evaluation r) (chosen r) /\ suspect (evaluation r) (chosen r) (level r)
  end.

(** The deviation bounds of Equations 17 and 19, with tolerance [t]. *)
Definition values_within (t : R) (first : list X) : Prop :=
  forall f, (f < N)%nat -> Rabs (estimated_value first f - predicted_value P f) <= t.
Definition own_errors_within (t : R) (f : nat) (data : batch) : Prop :=
  forall h, (h < H)%nat -> Rabs (own_error data f h - bellman_error P f (greedy P f) h) <= t.
Definition weighted_errors_within (t : R) (g h : nat) (data : batch) : Prop :=
  forall f, (f < N)%nat -> Rabs (weighted_error data f h - bellman_error P f (greedy P g) h) <= t.

(** ** The program *)

(** A rule makes the choices of lines 5 and 11. It sees all the data so far, and may be random. *)
Record rule := {
  pick_function : list X -> list round -> law nat;
  pick_level : list X -> list round -> nat -> batch -> law nat
}.

(** It is lawful if it makes an allowed choice whenever there is one. *)
Definition lawful (ru : rule) : Prop :=
  (forall first past, picks (pick_function ru first past) (optimistic first past)) /\
  (forall first past f data, picks (pick_level ru first past f data) (suspect data f)).

Inductive outcome :=
| Returns (f : nat) (past : list round)   (* line 9 outputs π_f after these rounds *)
| Stuck                                   (* no function is left for line 5 *)
| Unfinished.                             (* still running after [fuel] rounds *)

Variables (n : sizes) (ru : rule).

(** Lines 4-15, watched for [fuel] rounds. *)
Fixpoint loop (fuel : nat) (first : list X) (past : list round) : law outcome :=
  match fuel with
  | O => certain Unfinished
  | S fuel =>
    if excluded_middle_informative (exists f, survives past f) then
      bind (pick_function ru first past) (fun f =>
      bind (draws (eval_size n) (episode P (follow P (greedy P f)))) (fun data =>
      if excluded_middle_informative (stops data f) then certain (Returns f past) else
      bind (pick_level ru first past f data) (fun h =>
      bind (draws (learn_size n) (episode P (deviate P (greedy P f) h))) (fun more =>
      loop fuel first (Round f data h more :: past)))))
    else certain Stuck
  end.

(** Line 1 saves only the first contexts, on which its arbitrary actions have no bearing. *)
Definition olive (fuel : nat) : law outcome :=
  bind (draws (est_size n) (start P)) (fun first => loop fuel first []).

(** The episodes drawn on the way to [Returns f past]. *)
Definition episodes_used (past : list round) : nat :=
  est_size n + S (length past) * eval_size n + length past * learn_size n.

End Algorithm.

Arguments Round {P}. Arguments chosen {P}. Arguments evaluation {P}. Arguments level {P}.
Arguments exploration {P}. Arguments Returns {P}. Arguments Stuck {P}. Arguments Unfinished {P}.
Arguments pick_function {P}. Arguments pick_level {P}.
