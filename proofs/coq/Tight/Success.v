(** The induction over the rounds, and the union bound over their batches.

    A function is tested only in the first round that exposes an error above γ. So the risk that a
    wrong function survives is paid once for each function, and not once in each round. *)

From Coq Require Import Lra Lia ClassicalDescription.
From Olive Require Import Process.Algorithm Guarantees.Success.
From Olive Require Import Tight.Rounds Tight.Batches Common.Sums.
From Olive Require Import Probability.Laws Probability.Stages.

Section Success.
Variables (P : problem) (th : thresholds) (n : sizes) (ru : rule P) (best : nat).
Hypotheses (W : well_formed P) (obeys : lawful P th ru) (is_valid : valid P 0 best).

Variables (a s gamma : R) (T : nat) (p_values p_eval p_best p_wrong : R).

Local Notation N := (functions P).
Local Notation on_track := (on_track P gamma (stop_at th / INR (horizon P) - 3 * s)).
Local Notation unexposed := (unexposed P gamma).
Local Notation count set := (sum N (fun f => indicator (set f))).

(** The functions that a round with roll-in [g] and level [h] is the first to expose. *)
Definition newly_exposed (past : list (round P)) (g h f : nat) : Prop :=
  unexposed past f /\ gamma < Rabs (bellman_error P f (greedy P g) h).

Hypothesis few : forall rounds, on_track rounds -> (length rounds <= T)%nat.
Hypotheses (eval_nonneg : 0 <= p_eval) (best_nonneg : 0 <= p_best) (wrong_nonneg : 0 <= p_wrong).
Hypothesis values_fail :
  probability (draws (est_size n) (start P)) (fun first => ~ good_values P best a first)
  <= p_values.
Hypothesis evaluation_fails : forall f, (f < N)%nat ->
  probability (draws (eval_size n) (episode P (follow P (greedy P f))))
              (fun data => ~ good_evaluation P s f data) <= p_eval.
Hypothesis exploration_fails : forall past g h,
  (0 < T)%nat -> (g < N)%nat -> (h < horizon P)%nat ->
  probability (draws (learn_size n) (episode P (deviate P (greedy P g) h)))
              (fun data => ~ good_exploration P best (keep_at th) (newly_exposed past g h) h data)
  <= p_best + count (newly_exposed past g h) * p_wrong.

Definition success (result : outcome P) : Prop :=
  exists f past, result = Returns f past /\ (length past <= T)%nat /\
    value P (greedy P best) - (2 * a + 2 * s + stop_at th) <= value P (greedy P f).

(** What the rounds so far have kept true. *)
Definition sound (past : list (round P)) : Prop :=
  on_track past /\ survives P th past best /\ forall f, survives P th past f -> unexposed past f.

Lemma stays_sound past g data h more : sound past -> on_track (Round g data h more :: past) ->
  good_exploration P best (keep_at th) (newly_exposed past g h) h more ->
  sound (Round g data h more :: past).
Proof.
  intros (_ & [known alive] & hidden) track [kept dropped]. split; [assumption | split].
  - split; [assumption |]. intros r [<- |]; auto.
  - intros f [member passed].
    assert (so_far : unexposed past f) by (apply hidden; split; auto using in_cons).
    constructor; [| assumption]. apply Rnot_lt_le; intros large.
    apply (Rle_not_lt _ _ (passed _ (in_eq _ _))), dropped; [assumption | now split].
Qed.

Lemma exposed_once past g data h more :
  count (unexposed past)
  = count (newly_exposed past g h) + count (unexposed (Round g data h more :: past)).
Proof.
  rewrite <- sum_plus. apply sum_ext; intros f _.
  assert (step : unexposed (Round g data h more :: past) f <->
                 Rabs (bellman_error P f (greedy P g) h) <= gamma /\ unexposed past f)
    by apply Forall_cons_iff.
  unfold indicator, newly_exposed. repeat destruct excluded_middle_informative; try lra.
  all: destruct (Rle_lt_dec (Rabs (bellman_error P f (greedy P g) h)) gamma); intuition lra.
Qed.

(** The risk that is left after an evaluation, with [spare] more rounds allowed to learn. *)
Definition risk (spare : nat) (past : list (round P)) : R :=
  INR spare * (p_best + p_eval) + count (unexposed past) * p_wrong.

Lemma risk_nonneg spare past : 0 <= risk spare past.
Proof.
  assert (0 <= count (unexposed past)) by (apply sum_nonneg; intros; apply indicator_range).
  pose proof (pos_INR spare). unfold risk; nra.
Qed.

Local Notation succeeds fuel first past := (probability (loop P th n ru fuel first past) success).

(** Lines 12-14, given the claim for the later rounds. A round too many is ruled out before its
    batch is drawn, so the budget does not pay for that batch. *)
Lemma exploration_succeeds first fuel spare past g data h :
  (forall rest more, spare = S rest -> sound (Round g data h more :: past) ->
     1 - (p_eval + risk rest (Round g data h more :: past))
     <= succeeds fuel first (Round g data h more :: past)) ->
  (length past + spare = T)%nat -> sound past -> on_track (Round g data h [] :: past) ->
  1 - risk spare past
  <= probability (bind (draws (learn_size n) (episode P (deviate P (greedy P g) h)))
                       (fun more => loop P th n ru fuel first (Round g data h more :: past)))
                 success.
Proof.
  intros later counted is_sound track. pose proof (few _ track) as room. simpl in room.
  destruct spare as [| rest]; [lia |]. destruct (proj1 track) as (member & below & _).
  set (tested := newly_exposed past g h).
  replace (risk (S rest) past)
    with (p_best + count tested * p_wrong + (p_eval + risk rest (Round g data h [] :: past)))
    by (unfold risk, tested; rewrite S_INR, (exposed_once past g data h []); ring).
  apply union_step with (fine := good_exploration P best (keep_at th) tested h).
  - now apply explorations_law.
  - intros; now apply loop_law.
  - pose proof (risk_nonneg rest (Round g data h [] :: past)). lra.
  - apply exploration_fails; [lia | assumption ..].
  - intros more accurate.
    replace (risk rest _) with (risk rest (Round g data h more :: past)).
    + now apply later, stays_sound.
    + pose proof (exposed_once past g data h []). pose proof (exposed_once past g data h more).
      unfold risk. do 2 f_equal. lra.
Qed.

Lemma rounds_succeed first fuel : good_values P best a first ->
  forall spare past, (spare < fuel)%nat -> (length past + spare = T)%nat -> sound past ->
  1 - (p_eval + risk spare past) <= succeeds fuel first past.
Proof.
  intros estimated.
  induction fuel as [| fuel IH]; intros spare past enough counted is_sound; [lia |].
  pose proof is_sound as (track & alive & hidden).
  apply round_succeeds with (fine := good_evaluation P s); eauto using risk_nonneg.
  - intros f data highest close stopped. exists f, past. repeat split; [lia |].
    eapply stopping_is_good; eassumption.
  - intros f data h highest close _ wrong. apply exploration_succeeds; trivial.
    + intros rest more -> still_sound. apply IH; [lia | simpl; lia | assumption].
    + repeat split; [apply highest | apply wrong | | apply hidden, highest | assumption].
      exact (suspect_is_large P th s f data h close wrong).
Qed.

Theorem program_succeeds fuel : (T < fuel)%nat ->
  1 - (p_values + (INR T + 1) * p_eval + INR T * p_best + INR N * p_wrong)
  <= probability (olive P th n ru fuel) success.
Proof.
  intros enough.
  assert (all : count (unexposed []) = INR N).
  { rewrite <- Rmult_1_r, <- sum_const. apply sum_ext; intros. apply indicator_true; constructor. }
  replace (_ + INR N * p_wrong) with (p_values + (p_eval + risk T []))
    by (unfold risk; rewrite all; ring).
  apply union_step with (fine := good_values P best a); auto using loop_law.
  - apply is_law_draws, W.
  - pose proof (risk_nonneg T []). lra.
  - intros first estimated. apply rounds_succeed; trivial.
    repeat split; [apply is_valid | easy | constructor].
Qed.

End Success.
