(** A run on a bandit with two arms, in batches far too large to list. *)

From Olive Require Export Referee.Transcripts.

(** Function 0 expects 1 of arm 0, and function 1 expects 1/2 of arm 1. *)
Definition bandit : task := {|
  task_horizon := 1; task_actions := 2; task_rank := 1;
  task_epsilon := 1 # 4; task_phi := Surd (1 # 8) 0; task_theta := 0; task_eta := 0;
  task_n_est := 10 ^ 12; task_n_eval := 10 ^ 12; task_n := 2 * 10 ^ 12;
  task_class := [ [[[1; 0]]]; [[[0; 1 # 2]]] ]
|}.

Definition pulls (arm : nat) (reward : Q) : positive * list step :=
  ((10 ^ 12)%positive, [Step 0 arm reward]).

(** Arm 0 pays nothing. Arm 1 falls short of 1/2 by [error] while the run explores. *)
Definition bandit_samples (error : Q) : list sample := [
  Sample None None [pulls 0 0];
  Sample (Some 0%nat) None [pulls 0 0];
  Sample (Some 0%nat) (Some 0%nat) [pulls 0 0; pulls 1 ((1 # 2) - error)];
  Sample (Some 1%nat) None [pulls 1 (1 # 2)]
].
