(** What a transcript says in the words of Process/Algorithm.v, and when the paper permits it. *)

From Coq Require Export Qreals.
From Olive Require Export Referee.Transcripts Process.Algorithm Guarantees.Constants.
Open Scope R_scope.

(** A context is a level and a number. *)
Definition place : Type := nat * nat.

(** The referee never sees the process, which may be any. *)
Record process := { begins : law place; moves : trajectory place -> nat -> law (R * place) }.

Section Meaning.
Variables (t : task) (world : process).
Local Notation H := (task_horizon t).

Definition problem_of : problem := {|
  contexts := place;
  horizon := H;
  actions := task_actions t;
  start := begins world;
  next := moves world;
  functions := length (task_class t);
  qvalue f x a := Q2R (nth a (row (nth f (task_class t) []) (fst x) (snd x)) 0%Q);
  greedy f x := best_action (nth f (task_class t) []) (fst x) (snd x)
|}.
Local Notation P := problem_of.

Definition rank_of : R := INR (N.to_nat (task_rank t)).
Definition real_of (c : surd) : R := Q2R (rational_part c) + Q2R (root_part c) * sqrt rank_of.

(** Those of Algorithm 3, by the package's own formulas, at the transcript's φ. *)
Definition thresholds_of : thresholds :=
  let theta := Q2R (task_theta t) in
  let eps' := robust_epsilon (INR H) rank_of (Q2R (task_epsilon t)) theta (Q2R (task_eta t)) in
  {| stop_at := stop_threshold eps'; keep_at := real_of (task_phi t) + theta |}.

Definition trajectory_of (e : list step) : trajectory place :=
  let place_at h := (h, seen (step_at e h)) in
  (place_at O,
   map (fun h => Move (taken (step_at e h)) (Q2R (earned (step_at e h))) (place_at (S h)))
       (seq 0 H)).

(** Each episode, as many times as it occurred. *)
Definition batch_of (s : sample) : batch P :=
  flat_map (fun ce => repeat (trajectory_of (snd ce)) (Pos.to_nat (fst ce))) (entries s).
Definition size_of (s : sample) : Z := Z.of_nat (length (batch_of s)).
Definition contexts_of (first : sample) : list place := map fst (batch_of first).

Definition round_of (r : sample * sample) : round P :=
  Round (function_of (fst r)) (batch_of (fst r)) (level_of (snd r)) (batch_of (snd r)).
Definition rounds_of : list (sample * sample) -> list (round P) := map round_of.

(** * What is permitted *)

(** The episode takes the greedy action of f at every level but [free]. *)
Definition acts_as (f : nat) (free : option nat) (e : trajectory place) : Prop :=
  forall h, (h < H)%nat ->
    (free = Some h -> (action_at e h < actions P)%nat) /\
    (free <> Some h -> action_at e h = greedy P f (context_at e h)).

Definition collects (s : sample) (f : nat) (free : option nat) : Prop :=
  uniform_at s = free /\ followed s = Some f /\ Forall (acts_as f free) (batch_of s).

(** Lines 6 and 12. *)
Definition evaluates (data : sample) : Prop := collects data (function_of data) None.
Definition explores (data more : sample) : Prop :=
  collects more (function_of data) (Some (level_of more)).

Definition well_collected (r : sample * sample) : Prop :=
  size_of (fst r) = task_n_eval t /\ size_of (snd r) = task_n t /\
  evaluates (fst r) /\ explores (fst r) (snd r).

Variable th : thresholds.

(** The samples have the right sizes and actions, and make a [run]. *)
Definition is_run (first : sample) (past : list (sample * sample)) : Prop :=
  size_of first = task_n_est t /\ Forall well_collected past /\
  run P th (contexts_of first) (rounds_of past).

Definition begins_round (first : sample) (past : list (sample * sample)) (data : sample) : Prop :=
  evaluates data /\ optimistic P th (contexts_of first) (rounds_of past) (function_of data).

Definition continues_round (data more : sample) : Prop :=
  explores data more /\ ~ stops P th (batch_of data) (function_of data) /\
  suspect P th (batch_of data) (function_of data) (level_of more).

Definition permitted (p : progress) (last : ending) : Prop :=
  match p with
  | Starting =>
    match last with
    | Answers _ => False
    | Asks s more => (size_of s + more <= task_n_est t)%Z
    | Halts => True
    end
  | Choosing first past =>
    is_run first past /\
    match last with
    | Answers (Some _) => False
    | Answers None => forall f, ~ survives P th (rounds_of past) f
    | Asks s more => (size_of s + more <= task_n_eval t)%Z /\ begins_round first past s
    | Halts => True
    end
  | Deciding first past data =>
    is_run first past /\ size_of data = task_n_eval t /\ begins_round first past data /\
    match last with
    | Answers f => f = Some (function_of data) /\ stops P th (batch_of data) (function_of data)
    | Asks s more => (size_of s + more <= task_n t)%Z /\ continues_round data s
    | Halts => True
    end
  end.

(** Neither threshold is further than [d] from the transcript's. *)
Definition nearby (d : R) : Prop :=
  Rabs (stop_at th - stop_at thresholds_of) <= d /\ Rabs (keep_at th - keep_at thresholds_of) <= d.

End Meaning.
