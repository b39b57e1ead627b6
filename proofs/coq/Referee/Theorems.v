(** Each statement of Statements.v, proved under its name. *)

From Coq Require Import Lra Lia.
From Olive Require Import Referee.Arithmetic Referee.Decisions Probability.Laws Process.Episodes.
From Olive Require Export Referee.Statements.

Theorem passes_iff_permitted : passes_iff_permitted_statement.
Proof.
  intros tolerance t world samples last.
  assert (near : nearby t (thresholds_of t) (Q2R 0)).
  { unfold nearby. rewrite Q2R_zero. split_Rabs; lra. }
  destruct (accepts_decides t world _ _ near (progress_of samples) last) as [complete sound].
  specialize (sound Q2R_zero). unfold judge.
  destruct (accepts t 0 _ _); [tauto|].
  destruct (accepts t tolerance _ _); intuition discriminate.
Qed.

Theorem fails_beyond_tolerance : fails_beyond_tolerance_statement.
Proof.
  intros tolerance t world samples last th failed near allowed.
  apply (accepts_decides t world _ _ near) in allowed.
  unfold judge in failed. rewrite allowed in failed. now destruct (accepts t 0 _ _).
Qed.

Theorem greedy_is_first_best : greedy_is_first_best_statement.
Proof.
  intros t world f x a P <- listed.
  apply best_in_is_first_best in listed. now rewrite best_in_value in listed.
Qed.

Theorem drawn_batches_conform : drawn_batches_conform_statement.
Proof.
  intros t world n f free data P b W listed. revert data.
  assert (B : is_behaviour P b).
  { destruct free; [now apply is_behaviour_deviate | now apply is_behaviour_follow]. }
  assert (acts : surely (episode P b) (acts_as t world f free)).
  { intros e played. refine (proj2 (surely_play P W b B (fun h x a =>
      (free = Some h -> (a < actions P)%nat) /\ (free <> Some h -> a = greedy P f x))
      _ _ e played)).
    intros h x a chosen. split; intros place; [now apply (B h x)|].
    destruct free as [other|]; [|easy]. unfold b, deviate in chosen.
    destruct (Nat.eqb_spec h other); [congruence | easy]. }
  induction n as [|n IH]; intros data drawn.
  - now destruct drawn.
  - destruct drawn as (e & played & rest & [<- others]%IH & <-). split; auto.
Qed.

Theorem thresholds_are_the_theorems : thresholds_are_the_theorems_statement.
Proof.
  intros t world P M eps theta eta some_level%le_INR some_rank%le_INR positive given.
  change (INR 1) with 1 in *.
  assert (same_phi : real_of t (task_phi t) = phi (INR (horizon P)) (INR M) eps).
  { rewrite given. unfold real_of, rank_of, phi. cbn [rational_part root_part]. fold M.
    rewrite Q2R_zero, Q2R_quotient, !Q2R_mult, !Q2R_whole. fold eps.
    replace (Q2R 12) with 12 by (symmetry; apply (Q2R_integer 12)).
    assert (0 < sqrt (INR M)) by (apply sqrt_lt_R0; lra).
    rewrite <- (sqrt_sqrt (INR M)) at 1 by lra. field. lra. }
  unfold thresholds_of, algorithm_1, algorithm_3, rank_of. rewrite same_phi. fold M eps theta eta.
  unfold stop_threshold, robust_epsilon, robust_threshold. cbn [P horizon problem_of].
  split; [|intros -> ->]; f_equal; [field|..]; lra.
Qed.

Theorem passed_answers_are_good : passed_answers_are_good_statement.
Proof.
  intros tolerance t world M eps zeta theta loss samples f P succeed allowed.
  apply (passes_iff_permitted _ _ world) in allowed.
  destruct (progress_of samples) as [| |first past data]; [easy | now destruct allowed |].
  destruct allowed as ((_ & _ & so_far) & _ & [_ chosen] & [= ->] & stopped).
  exists first, past, data. split; trivial. intros best is_valid close.
  destruct (succeed best _ _ is_valid so_far close) as (_ & _ & _ & last_round).
  now apply last_round.
Qed.

Theorem each_verdict_occurs : each_verdict_occurs_statement.
Proof. now vm_compute. Qed.
