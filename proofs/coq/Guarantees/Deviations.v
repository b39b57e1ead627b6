(** How often Algorithm.v's estimates miss a tolerance [t]: the substance of Lemmas 4, 5 and 6. *)

From Coq Require Import Lra.
From Olive Require Import Process.Algorithm Probability.Laws Process.Episodes.
From Olive Require Import Probability.Hoeffding Probability.Bernstein.
From Olive Require Export Probability.Tails Probability.Stages.

Section Deviations.
Variable P : problem.
Local Notation H := (horizon P).
Local Notation K := (actions P).
Local Notation N := (functions P).
Local Notation exploring g h := (episode P (deviate P (greedy P g) h)).

Theorem values_deviation n t : well_formed P -> (1 <= n)%nat -> 0 <= t ->
  probability (draws n (start P)) (fun first => ~ values_within P t first)
  <= INR N * hoeffding_tail 1 t n.
Proof.
  intros W some tolerance. pose proof (start_is_law P W) as L.
  apply some_estimate_misses; [now apply is_law_draws|]; intros f member.
  replace 1 with (1 - 0) by ring.
  apply hoeffding; trivial; [lra|].
  apply surely_all; intros x; now apply prediction_range.
Qed.

Theorem own_errors_deviation n t f : well_formed P -> (1 <= n)%nat -> 0 <= t -> (f < N)%nat ->
  probability (draws n (episode P (follow P (greedy P f))))
              (fun data => ~ own_errors_within P t f data)
  <= INR H * hoeffding_tail 3 t n.
Proof.
  intros W some tolerance member. pose proof (is_behaviour_follow P W f member) as B.
  pose proof (is_law_episode P W _ B) as L.
  apply some_estimate_misses; [now apply is_law_draws|]; intros h below.
  rewrite <- own_residual_unbiased. replace 3 with (1 - -2) by ring.
  apply hoeffding; trivial; [lra | now apply residual_range].
Qed.

Section OneFunction.
  Variables f g h : nat.
  Hypotheses (W : well_formed P) (member : (f < N)%nat) (guide : (g < N)%nat) (below : (h < H)%nat).

  Let B := is_behaviour_deviate P W g h guide.

  Lemma bellman_error_range : -2 <= bellman_error P f (greedy P g) h <= 1.
  Proof.
    pose proof (is_behaviour_switch P W f g h member guide).
    apply expect_between; [now apply is_law_episode | now apply residual_range].
  Qed.

  Lemma weighted_residual_range :
    surely (exploring g h) (fun e =>
      Rabs (weighted_residual P f h e - bellman_error P f (greedy P g) h) <= 2 * INR K + 1).
  Proof.
    apply (surely_mono _ _ _ (residual_range P W _ B f h member below)); intros e range.
    pose proof bellman_error_range. pose proof (actions_positive P W).
    apply Rabs_le. unfold weighted_residual. destruct (_ =? _); nra.
  Qed.

  (** The weight K is squared, but is met with probability 1/K only. *)
  Lemma weighted_second_moment :
    expect (exploring g h) (fun e => weighted_residual P f h e ^ 2) <= 4 * INR K.
  Proof.
    pose proof (actions_positive P W). pose proof (pow2_ge_0 (INR K)).
    assert (square : surely (exploring g h) (fun e => 0 <= residual P f h e ^ 2 <= 4)).
    { intros e range%(residual_range P W _ B f h member below). nra. }
    replace (4 * INR K) with (4 * INR K ^ 2 * / INR K) by (field; lra).
    rewrite <- (match_probability P W f g h), <- expect_scal by trivial.
    unfold weighted_residual. apply expect_le_surely.
    - now apply is_law_episode.
    - intros e range%square. destruct (_ =? _); nra.
    - apply (bounded_range _ _ 0 (4 * INR K ^ 2)).
      intros e range%square. destruct (_ =? _); nra.
  Qed.
End OneFunction.

Lemma weighted_errors_miss b n t g h :
  well_formed P -> (1 <= n)%nat -> 0 <= t -> (g < N)%nat -> (h < H)%nat -> 2 * INR K + 1 <= b ->
  probability (draws n (exploring g h)) (fun data => ~ weighted_errors_within P t g h data)
  <= INR N * bernstein_tail b (4 * INR K) t n.
Proof.
  intros W some tolerance guide below wide. pose proof (actions_positive P W).
  pose proof (is_law_episode P W _ (is_behaviour_deviate P W g h guide)) as L.
  apply some_estimate_misses; [now apply is_law_draws|]; intros f member.
  rewrite <- weighted_residual_unbiased by trivial.
  apply bernstein; trivial; try lra; [|now apply weighted_second_moment].
  rewrite weighted_residual_unbiased by trivial.
  apply (surely_mono _ _ _ (weighted_residual_range f g h W member guide below)); intros; lra.
Qed.

Theorem weighted_errors_deviation n t g h :
  well_formed P -> (1 <= n)%nat -> 0 <= t -> (g < N)%nat -> (h < H)%nat ->
  probability (draws n (exploring g h)) (fun data => ~ weighted_errors_within P t g h data)
  <= INR N * bernstein_tail (2 * INR K + 2) (4 * INR K) t n.
Proof.
  intros.
  apply weighted_errors_miss; trivial; lra.
Qed.

End Deviations.
