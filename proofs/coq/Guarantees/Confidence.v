(** Lemmas 4, 5 and 6 as printed: the tolerances that hold with probability 1 - δ. *)

From Coq Require Import Lra.
From Olive Require Import Process.Algorithm Probability.Laws Process.Episodes.
From Olive Require Import Guarantees.Deviations.

Lemma confident {A} (d : law A) (good : A -> Prop) count tail delta :
  is_law d -> 1 <= count -> 0 < delta ->
  probability d (fun a => ~ good a) <= count * tail -> tail <= 2 / (2 * count / delta) ->
  1 - delta <= probability d good.
Proof.
  intros L some positive misses small. rewrite probability_not in misses by trivial.
  assert (count * (2 / (2 * count / delta)) = delta) by (field; lra).
  nra.
Qed.

Lemma odds_of_confidence count delta :
  1 <= count -> 0 < delta < 1 -> 0 < 2 * count / delta /\ 0 < ln (2 * count / delta).
Proof.
  intros.
  assert (2 <= 2 * count / delta) by (apply le_quotient; lra).
  split; [|rewrite <- ln_1; apply ln_increasing]; lra.
Qed.

(** Both forms of Lemmas 4 and 5 give the exponent that Hoeffding's inequality needs. *)
Lemma hoeffding_suffices width l t (n : nat) : 0 < width -> 0 < l -> (1 <= n)%nat ->
  width * sqrt (l / (2 * INR n)) <= t \/ 0 < t /\ width ^ 2 / (2 * t ^ 2) * l <= INR n ->
  0 <= t /\ l * width ^ 2 <= 2 * INR n * t ^ 2.
Proof.
  intros wide positive some%lt_0_INR [tolerance|[tolerance size]].
  - assert (square : sqrt (l / (2 * INR n)) ^ 2 = l / (2 * INR n))
      by (apply pow2_sqrt, le_quotient; lra).
    pose proof (sqrt_pos (l / (2 * INR n))). split; [nra|].
    replace (l * width ^ 2) with (2 * INR n * (width * sqrt (l / (2 * INR n))) ^ 2)
      by (rewrite Rpow_mult_distr, square; field; lra).
    apply Rmult_le_compat_l, pow_incr; nra.
  - split; [lra|].
    apply (Rmult_le_compat_r _ _ _ (pow2_ge_0 t)) in size.
    field_simplify in size; lra.
Qed.

(** Likewise for Lemma 6 and Bernstein's inequality. *)
Lemma bernstein_suffices K l t (n : nat) : 1 <= K -> 0 < l -> (1 <= n)%nat ->
  sqrt (8 * K * l / INR n) + 2 * K * l / INR n <= t \/ 0 < t <= 4 /\ 32 * K / t ^ 2 * l <= INR n ->
  0 <= t /\ l * (2 * (4 * K) + 2 * (2 * K + 1) * t / 3) <= INR n * t ^ 2.
Proof.
  intros actions positive some%lt_0_INR [tolerance|[tolerance size]].
  - set (u := 2 * K * l / INR n) in *.
    assert (0 <= u) by (apply le_quotient; nra).
    replace (8 * K * l / INR n) with (4 * u) in tolerance by (unfold u; field; lra).
    pose proof (sqrt_pos (4 * u)). pose proof (sqrt_sqrt (4 * u) ltac:(lra)).
    assert (0 <= t) by lra. split; trivial.
    apply Rle_trans with (l * (2 * K * (4 + t))); [apply Rmult_le_compat_l; nra|].
    replace (l * (2 * K * (4 + t))) with (INR n * (4 * u + u * t)) by (unfold u; field; lra).
    apply Rmult_le_compat_l; nra.
  - split; [lra|].
    apply Rle_trans with (l * (32 * K)); [apply Rmult_le_compat_l; nra|].
    apply (Rmult_le_compat_r _ _ _ (pow2_ge_0 t)) in size.
    field_simplify in size; lra.
Qed.

Section Confidence.
Variables (P : problem) (n : nat) (delta t : R).
Hypotheses (W : well_formed P) (some : (1 <= n)%nat) (confidence : 0 < delta < 1).
Local Notation H := (INR (horizon P)).
Local Notation K := (INR (actions P)).
Local Notation N := (INR (functions P)).

Theorem values_confidence : (1 <= functions P)%nat ->
  let l := ln (2 * N / delta) in
  sqrt (l / (2 * INR n)) <= t \/ 0 < t /\ l / (2 * t ^ 2) <= INR n ->
  1 - delta <= probability (draws n (start P)) (values_within P t).
Proof.
  intros count%(le_INR 1) l enough.
  destruct (odds_of_confidence N delta) as [odds positive]; trivial.
  destruct (hoeffding_suffices 1 l t n) as [tolerance exponent]; trivial; [lra | lra |].
  apply (confident _ _ N (hoeffding_tail 1 t n)); try easy.
  - apply is_law_draws, W.
  - now apply values_deviation.
  - apply hoeffding_tail_le; trivial; lra.
Qed.

Theorem own_errors_confidence f : (f < functions P)%nat ->
  let l := ln (2 * H / delta) in
  3 * sqrt (l / (2 * INR n)) <= t \/ 0 < t /\ 9 * l / (2 * t ^ 2) <= INR n ->
  1 - delta <= probability (draws n (episode P (follow P (greedy P f)))) (own_errors_within P t f).
Proof.
  intros member l enough. pose proof (horizon_positive P W) as count.
  destruct (odds_of_confidence H delta) as [odds positive]; trivial.
  destruct (hoeffding_suffices 3 l t n) as [tolerance exponent]; trivial; [lra | lra |].
  apply (confident _ _ H (hoeffding_tail 3 t n)); try easy.
  - auto using is_law_draws, is_law_episode, is_behaviour_follow.
  - now apply own_errors_deviation.
  - apply hoeffding_tail_le; trivial; lra.
Qed.

Theorem weighted_errors_confidence g h : (g < functions P)%nat -> (h < horizon P)%nat ->
  let l := ln (2 * N / delta) in
  sqrt (8 * K * l / INR n) + 2 * K * l / INR n <= t \/ 0 < t <= 4 /\ 32 * K / t ^ 2 * l <= INR n ->
  1 - delta <= probability (draws n (episode P (deviate P (greedy P g) h)))
                           (weighted_errors_within P t g h).
Proof.
  intros guide below l enough. pose proof (actions_positive P W) as some_action.
  assert (1 <= N) by apply (le_INR 1), (Nat.le_lt_trans _ _ _ (Nat.le_0_l g) guide).
  destruct (odds_of_confidence N delta) as [odds positive]; trivial.
  destruct (bernstein_suffices K l t n) as [tolerance exponent]; trivial.
  apply (confident _ _ N (bernstein_tail (2 * K + 1) (4 * K) t n)); try easy.
  - auto using is_law_draws, is_law_episode, is_behaviour_deviate.
  - apply weighted_errors_miss; trivial; lra.
  - apply bernstein_tail_le; trivial; lra.
Qed.

End Confidence.
