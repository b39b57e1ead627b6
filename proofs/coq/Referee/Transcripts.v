(** Transcripts: what a run shows of itself, in rational numbers and counted episodes. *)

From Coq Require Export QArith List.
Export ListNotations.

(** a + b√M, where M is the rank. The thresholds of Theorems 1 and 4 have this form. *)
Record surd := Surd { rational_part : Q; root_part : Q }.

(** A function's values, by level, context and action. What is not listed counts as 0. *)
Definition table := list (list (list Q)).

(** The opening message. OLIVE is OLIVER with θ = η = 0. *)
Record task := Task {
  task_horizon : nat;
  task_actions : nat;
  task_rank : N;
  task_epsilon : Q;
  task_phi : surd;
  task_theta : Q;
  task_eta : Q;
  task_n_est : Z;
  task_n_eval : Z;
  task_n : Z;
  task_class : list table
}.

Definition row (f : table) (h x : nat) : list Q := nth x (nth h f []) [].

(** An episode is a list of steps, one for each level. *)
Record step := Step { seen : nat; taken : nat; earned : Q }.
Definition step_at (e : list step) (h : nat) : step := nth h e (Step 0 0 0).

(** A request for episodes, and those that it got, each after the number of times it occurred. *)
Record sample := Sample {
  followed : option nat;
  uniform_at : option nat;
  entries : list (positive * list step)
}.

Definition function_of (s : sample) : nat := match followed s with Some f => f | None => O end.
Definition level_of (s : sample) : nat := match uniform_at s with Some h => h | None => O end.

(** A transcript is its finished samples, in order, and then one of these. *)
Inductive ending :=
| Answers (f : option nat)        (* it returns f, or says that no function is left *)
| Asks (s : sample) (more : Z)    (* it has begun a sample, and awaits [more] episodes of it *)
| Halts.                          (* it was cut off *)

(** A sample's place alone decides its role: line 1's, and then lines 6 and 12 in turn. [past]
    pairs the last two, the latest round at the head. *)
Inductive progress :=
| Starting
| Choosing (first : sample) (past : list (sample * sample))
| Deciding (first : sample) (past : list (sample * sample)) (data : sample).

Definition advance (p : progress) (s : sample) : progress :=
  match p with
  | Starting => Choosing s []
  | Choosing first past => Deciding first past s
  | Deciding first past data => Choosing first ((data, s) :: past)
  end.

Definition progress_of (samples : list sample) : progress := fold_left advance samples Starting.

(** * Greedy actions *)

(** Comparing numerators is much the quicker, and a transcript's numbers share a denominator. *)
Definition at_most (x y : Q) : bool :=
  if (Qden x =? Qden y)%positive then (Qnum x <=? Qnum y)%Z else Qle_bool x y.

(** The lowest-numbered action of those with the largest value, and that value. *)
Fixpoint best_in (values : list Q) : nat * Q :=
  match values with
  | [] => (O, 0)
  | [v] => (O, v)
  | v :: rest => let (a, w) := best_in rest in if at_most w v then (O, v) else (S a, w)
  end.

Definition best_action (f : table) (h x : nat) : nat := fst (best_in (row f h x)).
