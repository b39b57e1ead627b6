(** A run on the fork with a coin. Each estimate on it is exact. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Inequalities Probability.Laws Examples.Statements Examples.Fork.

Lemma coin_is_signal :
  is_signal (finite [(1 / 2, false); (1 / 2, true)]) (fun heads => if heads then 1 else 0).
Proof.
  split; [|split].
  - apply is_law_finite; [|simpl; lra].
    intros p a [[= <- _] | [[= <- _] | []]]; lra.
  - intros []; lra.
  - simpl. lra.
Qed.

Local Notation P := coin_fork.
Local Notation th := (algorithm_1 P 1 (1 / 4)).

Definition to_bare_room (a : nat) : trajectory (contexts P) :=
  (Entrance, [Move 0 0 (Bare false); Move a 0 Exit]).
Definition to_paying_room (heads : bool) : trajectory (contexts P) :=
  (Entrance, [Move 1 0 (Paying heads); Move 1 (if heads then 1 else 0) Exit]).

Definition first_round : round P := Round 0 [to_bare_room 0] 1 [to_bare_room 0; to_bare_room 1].
Definition last_batch : batch P := [to_paying_room false; to_paying_room true].

Ltac evaluate :=
  both_values; cbv - [Rplus Rminus Rmult Rdiv Rinv Ropp Rabs Rle Rlt IZR sqrt];
  rewrite ?sqrt_1; lra_abs.

Lemma first_round_runs : run P th [Entrance] [first_round].
Proof.
  split; [exact I|]. repeat apply conj.
  - simpl. lia.
  - intros r [].
  - intros g [member _]. evaluate.
  - evaluate.
  - simpl. lia.
  - evaluate.
Qed.

Lemma first_round_is_accurate : accurate P 1 (1 / 4) [Entrance] [first_round].
Proof.
  split.
  - intros f member. evaluate.
  - intros r [<- | []]. split; intros i below; evaluate.
Qed.

Lemma first_round_eliminates : ~ survives P th [first_round] 0.
Proof. intros [_ kept]. generalize (kept _ (in_eq _ _)). evaluate. Qed.

Lemma best_comes_next : optimistic P th [Entrance] [first_round] 1.
Proof.
  repeat apply conj.
  - simpl. lia.
  - intros r [<- | []]. evaluate.
  - intros g alive. destruct (below_two g (proj1 alive)) as [-> | ->]; [|lra].
    now elim first_round_eliminates.
Qed.

(** An episode can occur if its two actions can, whatever the coin shows. *)
Lemma episode_occurs (b : behaviour P) a a' (heads : bool) :
  let x := if a =? 0 then Bare heads else Paying heads in
  let paid := if a =? 0 then 0 else if heads then 1 else 0 in
  possible (b 0%nat Entrance) a -> possible (b 1%nat x) a' ->
  possible (episode P b) (Entrance, [Move a 0 x; Move a' paid Exit]).
Proof.
  intros x paid first second. exists (Entrance, [Move a 0 x]). split.
  - exists (Entrance, []). split; [now exists Entrance|].
    exists a. split; [exact first|].
    exists (0, x). split; [|reflexivity].
    exists heads. split; [|reflexivity].
    exists (1 / 2). split; [destruct heads; simpl; auto | lra].
  - exists a'. split; [exact second|].
    exists (paid, Exit). now destruct a.
Qed.

Lemma run_exists : accurate_run_statement.
Proof.
  exists [Entrance], first_round, last_batch.
  refine (conj first_round_runs (conj first_round_is_accurate (conj eq_refl _))).
  refine (conj first_round_eliminates (conj best_comes_next _)).
  repeat apply conj; repeat apply Forall_cons; try apply Forall_nil.
  - evaluate.
  - intros h below. evaluate.
  - reflexivity.
  - now apply (episode_occurs _ 0 0 false).
  - apply (episode_occurs _ 0 0 false); [reflexivity|].
    exists (/ INR 2). simpl. split; [auto | lra].
  - apply (episode_occurs _ 0 1 false); [reflexivity|].
    exists (/ INR 2). simpl. split; [auto | lra].
  - now apply (episode_occurs _ 1 1 false).
  - now apply (episode_occurs _ 1 1 true).
Qed.
