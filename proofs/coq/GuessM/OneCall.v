(** One call of OLIVE with a guess M, cut off at line 4. With any guess it probably returns no bad
    policy. With a guess that is large enough, it probably returns a good one in time. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Euler Common.Sums Probability.Laws Process.Episodes.
From Olive Require Import Guarantees.Statements Guarantees.Budget Guarantees.Cost Guarantees.Rounds.
From Olive Require Import Guarantees.Runs Guarantees.Success Guarantees.Guarantees.

(** * A factorization may have spare coordinates *)

Definition padded (M : nat) (u : vector) : vector := fun i => if i <? M then u i else 0.

Lemma dot_padded M wider u v : (M <= wider)%nat -> dot wider (padded M u) (padded M v) = dot M u v.
Proof.
  unfold dot, padded. induction 1 as [|wider beyond IH].
  - apply sum_ext. now intros i ->%Nat.ltb_lt.
  - cbn [sum]. rewrite IH, (proj2 (Nat.ltb_ge _ _) beyond). ring.
Qed.

Lemma factorizes_wider P M wider zeta larger eta : (M <= wider)%nat -> zeta <= larger ->
  factorizes P M zeta eta -> factorizes P wider larger eta.
Proof.
  intros spare loose (nu & xi & factors).
  exists (fun h g => padded M (nu h g)), (fun h f => padded M (xi h f)).
  intros f g h ? ? ?. unfold norm in *. rewrite !dot_padded by exact spare.
  destruct (factors f g h); trivial. lra.
Qed.

Section OneCall.
Variables (P : problem) (M : nat) (eps zeta delta : R) (ru : rule P) (best : nat).

Local Notation H := (INR (horizon P)).
Local Notation K := (INR (actions P)).
Local Notation N := (INR (functions P)).
Local Notation X := (H * INR M * ln (radius_ratio H (INR M) eps zeta)).
Local Notation th := (algorithm_1 P M eps).
Local Notation n := (rounded_sizes P M eps zeta delta).
Local Notation limit := (round_down (round_bound P M eps zeta)).
Local Notation call := (olive P th n ru limit).

Hypotheses (W : well_formed P) (even : (2 <= M)%nat) (accuracy : 0 < eps < 1).
Hypotheses (wide : least_zeta H eps <= zeta) (confidence : 0 < delta < 1).
Hypotheses (obeys : lawful P th ru) (is_valid : valid P 0 best).

Let rank : (1 <= M)%nat := Nat.lt_le_incl _ _ even.
Let members : (1 <= functions P)%nat := Nat.le_lt_trans _ _ _ (Nat.le_0_l _) (proj1 is_valid).
Let levels : 1 <= H := horizon_positive P W.
Let dimensions : 1 <= INR M := le_INR 1 M rank.
Let bounds := round_bound_between P M eps zeta W rank accuracy wide.

Let large : large_enough P M eps zeta delta n.
Proof. now apply rounding_adds_little. Qed.

Let threshold : keep_at th = phi H (INR M) eps + 0.
Proof. simpl. ring. Qed.

Definition returns_well (result : outcome P) : Prop :=
  exists f past, result = Returns f past /\
    value P (greedy P best) - eps <= value P (greedy P f) /\ (length past < limit)%nat.

(** Lemma 2 does not ask whether the guess is right. *)
Lemma accurate_stop_is_good result :
  possible call result -> stops_accurately P th M eps result -> returns_well result.
Proof.
  intros (start & _ & occurs) (first & past & f & data & -> & is_run & stopped).
  destruct stopped as ([estimated close] & highest & evaluated & stopped).
  exists f, past. repeat split.
  - replace (_ - eps) with (value P (greedy P best) - eps - H * 0) by ring.
    apply (stopping_is_safe P th W eps f data) with (first := first) (past := past); trivial.
    + unfold algorithm_1, stop_threshold. simpl. lra.
    + apply (valid_survives P th _ 0 first threshold); trivial. apply close.
  - now apply loop_returns_in_time in occurs.
Qed.

(** * Any guess *)

(** Up to the cut-off there are at most 4X batches, and each risks δ/(6X). *)
Lemma cut_off_is_affordable :
  est_risk P n eps + INR limit * (eval_risk P n eps + learn_risk P n M eps) <= delta.
Proof.
  pose proof (actions_positive P W) as choices. pose proof (le_INR 1 _ members) as candidates.
  change (INR 1) with 1 in candidates. destruct large as (est & eval & learn).
  eapply (values_share H (INR M) N eps delta zeta) in est; trivial.
  eapply (evaluation_share H (INR M) N) in eval; trivial.
  eapply elimination_share in learn; trivial.
  assert (volume : H <= X) by now apply log_volume_covers_levels.
  assert (cancels : delta = 6 * X * (delta / (6 * X))) by (field; split; nra).
  assert (rounds : INR limit <= 2 * X).
  { destruct (round_down_spec (round_bound P M eps zeta)); lra. }
  assert (INR limit * (eval_risk P n eps + learn_risk P n M eps)
          <= 2 * X * (2 * (delta / (6 * X)))).
  { destruct (risks_nonneg P n M eps 0) as (? & ? & _).
    apply Rmult_le_compat; [apply pos_INR | lra | exact rounds |].
    unfold eval_risk, learn_risk. lra. }
  unfold est_risk. lra.
Qed.

Theorem any_guess_is_safe :
  1 - delta <= probability call (fun result => returns_well result \/ result = Unfinished).
Proof.
  apply Rle_trans with (probability call (stops_accurately_or_continues P th M eps)).
  - eapply Rle_trans; [|apply (olive_is_accurate P th n ru W obeys M eps 0 best); trivial].
    + pose proof cut_off_is_affordable. lra.
    + apply accuracy.
    + now apply (phi_range _ _ _ delta).
    + destruct large as (est & eval & learn).
      exact (sizes_are_positive _ _ _ _ _ _ _ _ _ _ (some_level P W) (some_action P W) rank members
               accuracy confidence wide est eval learn).
  - apply probability_le_surely; [now apply olive_law|].
    intros result occurs [stopped | goes_on]; auto using accurate_stop_is_good.
Qed.

(** * A guess that is large enough *)

(** The guess is at least 2, so L is at least ln 4 > 4/3. *)
Lemma log_volume_of_guess : 8 / 3 <= X.
Proof.
  assert (two : 2 <= INR M) by exact (le_INR 2 M even).
  enough (2 <= H * INR M /\ 4 / 3 <= ln (radius_ratio H (INR M) eps zeta)) by nra.
  split; [nra|]. rewrite <- (ln_exp (4 / 3)). apply ln_le; [apply exp_pos|].
  apply Rle_trans with (3 * sqrt (INR M)); [|now apply ratio_is_large].
  replace (4 / 3) with (INR 3 * (4 / 9)) by (simpl; lra). rewrite <- exp_power.
  apply Rle_trans with ((39 / 25) ^ 3).
  - apply pow_incr. auto using Rlt_le, exp_pos, exp_four_ninths.
  - pose proof (sqrt_pos (INR M)). pose proof (sqrt_sqrt _ (pos_INR M)). nra.
Qed.

(** The factor 261/500 leaves a round in which to stop. *)
Lemma a_round_to_spare T : few P M eps zeta T -> (T < limit)%nat.
Proof.
  unfold few. rewrite radius_ratio_phi by trivial. intros rounds.
  apply le_round_down. rewrite S_INR.
  pose proof log_shrink. pose proof log_volume_of_guess.
  destruct (le_lt_dec T 4) as [short%le_INR | long%le_INR].
  - simpl in short. lra.
  - simpl in long. nra.
Qed.

Theorem large_guess_succeeds :
  factorizes P M zeta 0 -> 1 - delta <= probability call returns_well.
Proof.
  intros factors. apply Rle_trans with (probability call (stops_accurately P th M eps)).
  - apply probably_stops_accurately with (zeta := zeta) (theta := 0) (eta := 0) (best := best);
      auto using a_round_to_spare.
    + now apply setting_1.
    + apply accuracy.
  - apply probability_le_surely; [now apply olive_law | exact accurate_stop_is_good].
Qed.

End OneCall.
