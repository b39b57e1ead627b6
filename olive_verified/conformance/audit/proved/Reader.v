(** Reading the numbers that encoding.py writes, and judging the transcripts that they spell.
    Nothing is proved of this file. *)

From Coq Require Import Uint63 PArray.
From Olive Require Import Referee.Referee.

(** * From words to numbers *)

(** [n], followed by the low [count] bits of [word], lowest first. *)
Fixpoint append_bits (count : nat) (word : int) (n : Z) : Z :=
  match count with
  | O => n
  | S k => append_bits k (word >> 1)%uint63 (if is_even word then Z.double n else Z.succ_double n)
  end.

(** A digit is 14 bits, and one that says whether the number ends there. *)
Fixpoint read_digits (count : nat) (word : int) (n : Z) (numbers : list Z) : Z * list Z :=
  match count with
  | O => (n, numbers)
  | S k =>
    let n := append_bits 14 word n in
    if is_even (word >> 14)%uint63 then read_digits k (word >> 15)%uint63 n numbers
    else read_digits k (word >> 15)%uint63 0 (n :: numbers)
  end.

Definition read_block (state : Z * list Z) (block : array int) : Z * list Z :=
  let next '(i, (n, numbers)) := ((i + 1)%uint63, read_digits 4 block.[i] n numbers) in
  snd (Z.iter (to_Z (PArray.length block)) next (0%uint63, state)).

(** * From numbers to transcripts *)

Definition reader (A : Type) := list Z -> A * list Z.
Definition giving {A} (a : A) : reader A := fun rest => (a, rest).
Notation "x <- one ;; other" := (fun input => let (x, rest) := one input in other rest)
  (at level 61, one at next level, right associativity).

Definition number : reader Z := fun input => (hd 0%Z input, tl input).
Definition index : reader nat := n <- number ;; giving (Z.to_nat n).
Definition optional_index : reader (option nat) :=
  n <- index ;; giving (match n with O => None | S i => Some i end).
Definition signed : reader Z :=
  n <- number ;; giving (if Z.odd n then - Z.div2 n else Z.div2 n)%Z.
Definition fraction : reader Q := n <- signed ;; d <- number ;; giving (n # Z.to_pos d).

Fixpoint times {A} (count : nat) (one : reader A) (input : list Z) : list A * list Z :=
  match count with
  | O => ([], input)
  | S k => (a <- one ;; others <- times k one ;; giving (a :: others)) input
  end.
Definition listed {A} (one : reader A) : reader (list A) := count <- index ;; times count one.

Section Scaled.
Variable denominator : positive.

Definition scaled : reader Q :=
  n <- signed ;; shift <- number ;; giving (Z.shiftl n shift # denominator).

Definition read_level (K : nat) : reader (list (list Q)) :=
  rows <- listed (count <- index ;; values <- times K scaled ;; giving (repeat values count)) ;;
  giving (concat rows).

Definition read_task : reader task :=
  H <- index ;; K <- index ;; M <- number ;;
  epsilon <- fraction ;; phi <- fraction ;; theta <- fraction ;; eta <- fraction ;;
  n_est <- number ;; n_eval <- number ;; n <- number ;;
  class <- listed (times H (read_level K)) ;;
  giving (Task H K (Z.to_N M) epsilon (Surd phi 0) theta eta n_est n_eval n class).

Definition read_sample : reader sample :=
  let one_step := x <- index ;; a <- index ;; r <- scaled ;; giving (Step x a r) in
  f <- optional_index ;; h <- optional_index ;;
  episodes <- listed (count <- number ;; e <- listed one_step ;; giving (Z.to_pos count, e)) ;;
  giving (Sample f h episodes).

Definition read_ending : reader ending :=
  kind <- index ;;
  match kind with
  | 0%nat => giving Halts
  | 1%nat => f <- optional_index ;; giving (Answers f)
  | _ => s <- read_sample ;; more <- number ;; giving (Asks s more)
  end.
End Scaled.

(** A task, and the transcripts that begin with it. *)
Definition judge_group (tolerance : Q) : reader (list verdict) :=
  denominator <- number ;;
  t <- read_task (Z.to_pos denominator) ;;
  listed (samples <- listed (read_sample (Z.to_pos denominator)) ;;
          last <- read_ending (Z.to_pos denominator) ;;
          giving (judge tolerance t samples last)).

(** No verdict is given unless every number was read. *)
Definition verdicts (blocks : list (array int)) : list verdict :=
  let numbers := snd (fold_left read_block blocks (0%Z, [])) in
  match (tolerance <- fraction ;; listed (judge_group tolerance)) numbers with
  | (groups, []) => concat groups
  | _ => []
  end.
