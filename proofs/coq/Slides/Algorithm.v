(** Optimistic Elimination from samples, as a probabilistic program. The slides give no stopping
    rule: this one stops when the estimated self-errors have a small sum. *)

From Coq Require Import ClassicalDescription.
From Olive Require Export Slides.Definitions Common.Totals.

(** The slides' two version spaces. *)
Inductive version_space := PerBatch | SumOfSquares.

Section Algorithm.
Variable m : environment.
Local Notation H := (stages m).

(** s_0, r_0, s_1, r_1, ..., and the law of its first [h] steps under a policy. *)
Record path := { state_at : nat -> states m; paid_at : nat -> R }.

Definition continued (e : path) (h : nat) (rs : R * states m) : path :=
  {| state_at := fun i => if i <=? h then state_at e i else snd rs;
     paid_at := fun i => if i =? h then fst rs else paid_at e i |}.

Fixpoint paths (policy : nat -> states m -> nat) (h : nat) : law path :=
  match h with
  | O => bind (initial m) (fun s => certain {| state_at := fun _ => s; paid_at := fun _ => 0 |})
  | S h => bind (paths policy h) (fun e =>
           bind (transition m h (state_at e h) (policy h (state_at e h))) (fun rs =>
           certain (continued e h rs)))
  end.

(** The class is a list, and N is its length. *)
Variable all : list (hypothesis m).

(** Values and total rewards lie in [0, 1]. *)
Record normalized : Prop := {
  values_in_range : forall g h s a, In g all -> (h < H)%nat -> (a < choices m)%nat ->
    0 <= q_of g h s a <= 1;
  rewards_in_range : forall f, In f all -> surely (paths (act f) H) (fun e =>
    (forall h, (h < H)%nat -> 0 <= paid_at e h) /\ sum H (paid_at e) <= 1)
}.

(** ℓ_h(s, a, s'; g) on a path of π_f. *)
Definition path_residual (f g : hypothesis m) (h : nat) (e : path) : R :=
  q_of g h (state_at e h) (act f h (state_at e h)) - paid_at e h
  - state_value m g (S h) (state_at e (S h)).

(** A round: f_t and its data set. Below, [first] holds the initial states that estimate the claimed
    values, and [past] the rounds so far, the latest at the head. *)
Record trial := Trial { played : hypothesis m; data_set : list path }.

Definition empirical_error (r : trial) (g : hypothesis m) (h : nat) : R :=
  mean (data_set r) (path_residual (played r) g h).

Variables (space : version_space) (alpha threshold : R).

Definition in_version_space (past : list trial) (g : hypothesis m) : Prop :=
  In g all /\ forall h, (h < H)%nat ->
  match space with
  | PerBatch => forall r, In r past -> Rabs (empirical_error r g h) <= alpha
  | SumOfSquares => total past (fun r => empirical_error r g h ^ 2) <= INR (length past) * alpha ^ 2
  end.

Definition sampled_choice (first : list (states m)) (past : list trial) (f : hypothesis m) : Prop :=
  in_version_space past f /\
  forall g, in_version_space past g ->
    mean first (state_value m g 0) <= mean first (state_value m f 0).

Definition sampled_stop (r : trial) : Prop := sum H (empirical_error r (played r)) <= threshold.

(** Ties are broken by a rule that sees all the data so far, and may be random. *)
Definition tie_break := list (states m) -> list trial -> law (hypothesis m).
Definition is_optimistic (choose : tie_break) : Prop :=
  forall first past, picks (choose first past) (sampled_choice first past).

Variables (choose : tie_break) (starts batch : nat).

(** The hypothesis returned and the number of rounds, if the loop stops within [fuel] rounds. *)
Fixpoint eliminate (fuel : nat) (first : list (states m)) (past : list trial)
    : law (option (hypothesis m * nat)) :=
  match fuel with
  | O => certain None
  | S fuel =>
    if excluded_middle_informative (exists g, in_version_space past g) then
      bind (choose first past) (fun f =>
      bind (draws batch (paths (act f) H)) (fun data =>
      if excluded_middle_informative (sampled_stop (Trial f data))
      then certain (Some (f, S (length past)))
      else eliminate fuel first (Trial f data :: past)))
    else certain None
  end.

Definition optimistic_elimination (fuel : nat) : law (option (hypothesis m * nat)) :=
  bind (draws starts (initial m)) (fun first => eliminate fuel first []).

End Algorithm.

Arguments state_at {m}. Arguments paid_at {m}.
Arguments Trial {m}. Arguments played {m}. Arguments data_set {m}.
