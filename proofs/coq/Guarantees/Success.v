(** Section 6.2's union bound: the program's batches are probably all accurate. Nothing here needs
    the rank to be right, so GuessM uses it too. *)

From Coq Require Import Lra Lia Classical ClassicalDescription.
From Olive Require Import Probability.Laws Process.Episodes.
From Olive Require Import Guarantees.Statements Guarantees.Rounds Guarantees.Runs.
From Olive Require Import Guarantees.Deviations.
From Olive Require Export Probability.Stages.

Section Success.
Variables (P : problem) (th : thresholds) (n : sizes) (ru : rule P).
Hypotheses (W : well_formed P) (obeys : lawful P th ru).

Local Notation evaluations f := (draws (eval_size n) (episode P (follow P (greedy P f)))).
Local Notation explorations f h := (draws (learn_size n) (episode P (deviate P (greedy P f) h))).
Local Notation loop := (loop P th n ru).

(** * The program is a law *)

Lemma evaluations_law f : (f < functions P)%nat -> is_law (evaluations f).
Proof. auto using is_law_draws, is_law_episode, is_behaviour_follow. Qed.

Lemma explorations_law f h : (f < functions P)%nat -> is_law (explorations f h).
Proof. auto using is_law_draws, is_law_episode, is_behaviour_deviate. Qed.

(** Lines 8-14, followed by [later]. *)
Lemma rest_of_round_law first past f data (later : nat -> batch P -> law (outcome P)) :
  (f < functions P)%nat -> (forall h more, is_law (later h more)) ->
  is_law (if excluded_middle_informative (stops P th data f) then certain (Returns f past)
          else bind (pick_level ru first past f data) (fun h => bind (explorations f h) (later h))).
Proof.
  intros member laws. destruct excluded_middle_informative; [apply is_law_certain|].
  apply is_law_bind; [apply obeys|]. auto using is_law_bind, explorations_law.
Qed.

Lemma loop_law fuel first past : is_law (loop fuel first past).
Proof.
  revert past. induction fuel as [|fuel IH]; intros past; [apply is_law_certain|].
  cbn [Algorithm.loop]. destruct excluded_middle_informative; [|apply is_law_certain].
  apply (pick_is_law _ _ _ (proj1 obeys first past)); [now apply optimistic_exists|].
  intros f [[member _] _]. apply is_law_bind; [now apply evaluations_law|].
  intros data. now apply rest_of_round_law.
Qed.

Lemma olive_law fuel : is_law (olive P th n ru fuel).
Proof. apply is_law_bind; [apply is_law_draws, W | intros; apply loop_law]. Qed.

Lemma loop_returns_in_time fuel first f rounds : forall past,
  possible (loop fuel first past) (Returns f rounds) -> (length rounds < length past + fuel)%nat.
Proof.
  induction fuel as [|fuel IH]; intros past; [discriminate|].
  cbn [Algorithm.loop]. destruct excluded_middle_informative; [|discriminate].
  intros (g & _ & data & _ & rest). destruct excluded_middle_informative.
  - injection rest as _ <-. lia.
  - destruct rest as (h & _ & more & _ & later%IH). simpl in later. lia.
Qed.

(** * One round *)

(** A round risks [p] on its evaluation, and then [q] if it goes on. *)
Lemma round_succeeds (fine : nat -> batch P -> Prop) (goal : outcome P -> Prop)
    p q fuel first past :
  0 <= q -> (exists f, survives P th past f) ->
  (forall f, (f < functions P)%nat -> probability (evaluations f) (fun x => ~ fine f x) <= p) ->
  (forall f data, optimistic P th first past f -> fine f data ->
     stops P th data f -> goal (Returns f past)) ->
  (forall f data h, optimistic P th first past f -> fine f data ->
     ~ stops P th data f -> suspect P th data f h ->
     1 - q <= probability (bind (explorations f h) (fun more =>
                           loop fuel first (Round f data h more :: past))) goal) ->
  1 - (p + q) <= probability (loop (S fuel) first past) goal.
Proof.
  intros risk alive rare on_stopping on_learning.
  cbn [Algorithm.loop]. destruct excluded_middle_informative; [|contradiction].
  apply (pick_succeeds _ _ _ (proj1 obeys first past)); [now apply optimistic_exists | |].
  { intros f [[member _] _]. auto using is_law_bind, evaluations_law, rest_of_round_law, loop_law. }
  intros f highest. pose proof (proj1 (proj1 highest)) as member.
  apply union_step with (fine := fine f); auto using evaluations_law, rest_of_round_law, loop_law.
  intros data close. destruct excluded_middle_informative as [stopped | goes_on].
  - rewrite probability_certain; [lra | eauto].
  - apply (pick_succeeds _ _ _ (proj2 obeys first past f data));
      auto using suspect_exists, is_law_bind, explorations_law, loop_law.
Qed.

(** * All rounds *)

Variables (M : nat) (eps theta : R) (best : nat).

Local Notation H := (INR (horizon P)).
Local Notation K := (INR (actions P)).
Local Notation N := (INR (functions P)).
Local Notation phi := (phi H (INR M) eps).
Local Notation evaluated := (own_errors_within P (eps / (8 * H))).
Local Notation explored := (weighted_errors_within P phi).

Hypotheses (accuracy : 0 < eps) (width : 0 < phi) (threshold : keep_at th = phi + theta).
Hypothesis is_valid : valid P theta best.
Hypothesis batches : (1 <= est_size n /\ 1 <= eval_size n /\ 1 <= learn_size n)%nat.

(** The chance that a batch of each kind is inaccurate. *)
Definition est_risk : R := N * hoeffding_tail 1 (eps / 8) (est_size n).
Definition eval_risk : R := H * hoeffding_tail 3 (eps / (8 * H)) (eval_size n).
Definition learn_risk : R := N * bernstein_tail (2 * K + 2) (4 * K) phi (learn_size n).

Lemma risks_nonneg k : 0 <= eval_risk /\ 0 <= learn_risk /\ 0 <= INR k * (eval_risk + learn_risk).
Proof.
  assert (tail : forall count x, 0 <= INR count * (2 * exp x)).
  { intros count x. pose proof (pos_INR count). pose proof (exp_pos x). nra. }
  assert (0 <= eval_risk /\ 0 <= learn_risk) by (split; apply tail).
  pose proof (pos_INR k). nra.
Qed.

Lemma evaluation_misses f : (f < functions P)%nat ->
  probability (evaluations f) (fun data => ~ evaluated f data) <= eval_risk.
Proof.
  pose proof (horizon_positive P W).
  apply own_errors_deviation; try easy. apply le_quotient; lra.
Qed.

(** The program has stopped, on a run whose estimates were all accurate. *)
Definition stops_accurately (result : outcome P) : Prop :=
  exists first past f data, result = Returns f past /\
    run P th first past /\ accurate P M eps first past /\
    optimistic P th first past f /\ evaluated f data /\ stops P th data f.

Lemma accurate_run_continues first past :
  run P th first past -> accurate P M eps first past -> exists f, survives P th past f.
Proof.
  intros is_run [_ close]. exists best.
  apply (valid_survives P th phi theta first); trivial. apply close.
Qed.

(** Lines 12-14 risk [learn_risk], and then [q] on a longer accurate run. *)
Lemma learning_succeeds goal q fuel first past f data h :
  0 <= q -> accurate P M eps first past ->
  optimistic P th first past f -> evaluated f data -> suspect P th data f h ->
  (forall more, let rounds := Round f data h more :: past in
     accurate P M eps first rounds -> 1 - q <= probability (loop fuel first rounds) goal) ->
  1 - (learn_risk + q)
  <= probability (bind (explorations f h)
                       (fun more => loop fuel first (Round f data h more :: past))) goal.
Proof.
  intros risk [estimated earlier] [[member _] _] close [below _] later.
  apply union_step with (fine := explored f h); auto using explorations_law, loop_law.
  - apply weighted_errors_deviation; try easy. lra.
  - intros more also_close. apply later. split; [exact estimated|].
    intros r [<- | inside]; auto.
Qed.

Lemma start_succeeds goal q fuel : 0 <= q ->
  (forall first, accurate P M eps first [] -> 1 - q <= probability (loop fuel first []) goal) ->
  1 - (est_risk + q) <= probability (olive P th n ru fuel) goal.
Proof.
  intros risk later. apply union_step with (fine := values_within P (eps / 8)); auto using loop_law.
  - apply is_law_draws, W.
  - apply values_deviation; try easy. lra.
  - intros first estimated. now apply later.
Qed.

(** ** With no bound on the rounds: every batch up to the cut-off may fail *)

Definition stops_accurately_or_continues (result : outcome P) : Prop :=
  stops_accurately result \/ result = Unfinished.

Lemma loop_is_accurate fuel first : forall past,
  run P th first past -> accurate P M eps first past ->
  1 - INR fuel * (eval_risk + learn_risk)
  <= probability (loop fuel first past) stops_accurately_or_continues.
Proof.
  induction fuel as [|fuel IH]; intros past is_run close.
  { cbn [Algorithm.loop INR]. rewrite probability_certain; [lra | now right]. }
  pose proof (risks_nonneg fuel).
  replace (INR (S fuel) * _) with (eval_risk + (learn_risk + INR fuel * (eval_risk + learn_risk)))
    by (rewrite S_INR; ring).
  apply (round_succeeds evaluated); eauto using accurate_run_continues, evaluation_misses.
  - lra.
  - intros f data ? ? ?. left. now exists first, past, f, data.
  - intros f data h ? ? ? ?. apply learning_succeeds; try easy.
    intros more. now apply IH.
Qed.

Theorem olive_is_accurate fuel :
  1 - (est_risk + INR fuel * (eval_risk + learn_risk))
  <= probability (olive P th n ru fuel) stops_accurately_or_continues.
Proof. apply start_succeeds; [apply risks_nonneg|]. intros first. now apply loop_is_accurate. Qed.

(** ** With at most [T] rounds that learn: the round after them only evaluates *)

Variable T : nat.
Hypothesis most : forall first rounds, run P th first rounds ->
  (forall r, In r rounds -> evaluated (chosen r) (evaluation r)) ->
  (forall r, In r (tl rounds) -> explored (chosen r) (level r) (exploration r)) ->
  (length rounds <= T)%nat.

Lemma loop_succeeds first fuel : forall spare past,
  (spare < fuel)%nat -> (length past + spare = T)%nat ->
  run P th first past -> accurate P M eps first past ->
  1 - (eval_risk + INR spare * (eval_risk + learn_risk))
  <= probability (loop fuel first past) stops_accurately.
Proof.
  induction fuel as [|fuel IH]; intros spare past enough counted is_run close; [lia|].
  apply (round_succeeds evaluated); eauto using accurate_run_continues, evaluation_misses.
  - apply risks_nonneg.
  - intros f data ? ? ?. now exists first, past, f, data.
  - intros f data h ? ? ? ?.
    assert (room : (S (length past) <= T)%nat).
    { apply (most first (Round f data h [] :: past)); [easy | | apply close].
      intros r [<- | inside]; [assumption | now apply close]. }
    destruct spare as [|spare]; [lia|]. pose proof (risks_nonneg spare).
    replace (INR (S spare) * _)
      with (learn_risk + (eval_risk + INR spare * (eval_risk + learn_risk)))
      by (rewrite S_INR; ring).
    apply learning_succeeds; trivial; [lra|].
    intros more. apply IH; [lia | simpl; lia | easy].
Qed.

Theorem olive_succeeds fuel : (T < fuel)%nat ->
  1 - (est_risk + (eval_risk + INR T * (eval_risk + learn_risk)))
  <= probability (olive P th n ru fuel) stops_accurately.
Proof.
  intros enough. pose proof (risks_nonneg T). apply start_succeeds; [lra|].
  intros first. now apply loop_succeeds.
Qed.

End Success.
