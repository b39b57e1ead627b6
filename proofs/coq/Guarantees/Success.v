(** Section 6.2's union bound: the program's batches are all accurate with probability 1 - δ. *)

From Coq Require Import Lra Lia Classical ClassicalDescription.
From Olive Require Import Guarantees.Constants Process.Algorithm Process.Episodes.
From Olive Require Import Guarantees.Rounds Guarantees.Runs Probability.Laws.

(** One step of a union bound: a first stage that fails with probability [p], then a risk of [q]. *)
Lemma union_step {A B} (d : law A) (k : A -> law B) (fine : A -> Prop) (goal : B -> Prop) p q :
  is_law d -> (forall a, is_law (k a)) -> 0 <= q -> probability d (fun a => ~ fine a) <= p ->
  (forall a, fine a -> 1 - q <= probability (k a) goal) ->
  1 - (p + q) <= probability (bind d k) goal.
Proof.
  intros L laws risk rare rest. rewrite probability_bind.
  apply Rle_trans with (expect d (fun a => 1 - q - indicator (~ fine a))).
  - rewrite expect_minus, (expect_const _ _ L). unfold probability in rare; lra.
  - assert (bounded_on d (fun a => probability (k a) goal))
      by (apply (bounded_range _ _ 0 1); intros a _; now apply probability_range).
    apply (expect_le _ _ _ L); [|boundedness]; intros a. destruct (classic (fine a)) as [holds|].
    + rewrite indicator_false by tauto. specialize (rest a holds); lra.
    + rewrite indicator_true by assumption. pose proof (probability_range _ goal (laws a)); lra.
Qed.

Section Choices.
  Context {B : Type} (d : law nat) (allowed : nat -> Prop) (k : nat -> law B).
  Hypotheses (lawful_pick : picks d allowed) (possible : exists i, allowed i).

  Lemma pick_is_law : (forall i, allowed i -> is_law (k i)) -> is_law (bind d k).
  Proof. destruct lawful_pick; eauto using is_law_bind_surely, surely_mono. Qed.

  Lemma pick_succeeds goal c : (forall i, allowed i -> is_law (k i)) ->
    (forall i, allowed i -> c <= probability (k i) goal) -> c <= probability (bind d k) goal.
  Proof.
    intros laws each; rewrite probability_bind; destruct lawful_pick as [L S]. specialize (S possible).
    apply (expect_between d _ c 1 L); intros i ok%S; split; [auto | now apply probability_range, laws].
  Qed.
End Choices.

Lemma probability_certain {A} (a : A) (goal : A -> Prop) : goal a -> probability (certain a) goal = 1.
Proof. intros; unfold probability; now rewrite expect_certain, indicator_true. Qed.

Section Success.
Variables (P : problem) (th : thresholds) (n : sizes) (ru : rule P).
Hypotheses (W : well_formed P) (obeys : lawful P th ru).

Local Notation evaluations f := (draws (eval_size n) (episode P (follow P (greedy P f)))).
Local Notation explorations f h := (draws (learn_size n) (episode P (deviate P (greedy P f) h))).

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
  intros member laws; destruct excluded_middle_informative; [apply is_law_certain|].
  apply is_law_bind; [apply obeys | auto using is_law_bind, explorations_law].
Qed.

Lemma loop_law fuel first past : is_law (loop P th n ru fuel first past).
Proof.
  revert past; induction fuel as [|fuel IH]; intros past; cbn [loop]; [apply is_law_certain|].
  destruct excluded_middle_informative; [|apply is_law_certain].
  apply (pick_is_law _ _ _ (proj1 obeys first past)); [now apply optimistic_exists|].
  intros f [[member _] _]. apply is_law_bind; [now apply evaluations_law|].
  intros data; now apply rest_of_round_law.
Qed.

Lemma olive_law fuel : is_law (olive P th n ru fuel).
Proof. apply is_law_bind; [apply is_law_draws, W | intros; apply loop_law]. Qed.

Variables (M : nat) (eps zeta theta eta : R) (best : nat).
Hypotheses (given : setting P th M eps zeta theta eta) (is_valid : valid P theta best).

Local Notation H := (INR (horizon P)).
Local Notation few := (few P M eps zeta).
Local Notation evaluated := (own_errors_within P (eps / (8 * H))).
Local Notation explored := (weighted_errors_within P (phi H (INR M) eps)).

(** The most rounds that can learn, and the risk that each kind of batch is inaccurate. *)
Variables (T : nat) (p_est p_eval p_learn : R).
Hypothesis most : forall t, few t -> (t <= T)%nat.
Hypothesis est_risk :
  probability (draws (est_size n) (start P)) (fun first => ~ values_within P (eps / 8) first) <= p_est.
Hypothesis eval_risk : forall f, (f < functions P)%nat ->
  probability (evaluations f) (fun data => ~ evaluated f data) <= p_eval.
Hypothesis learn_risk : forall f h, (f < functions P)%nat -> (h < horizon P)%nat ->
  probability (explorations f h) (fun data => ~ explored f h data) <= p_learn.

Lemma risks_nonneg : 0 <= p_eval /\ 0 <= p_learn.
Proof.
  destruct is_valid as [member _]. split.
  - eapply Rle_trans, (eval_risk best member). now apply probability_range, evaluations_law.
  - eapply Rle_trans, (learn_risk best O member), W. now apply probability_range, explorations_law.
Qed.

Definition good (result : outcome P) : Prop :=
  exists f past, result = Returns f past /\ few (length past) /\
    value P (greedy P best) - (robust_epsilon H (INR M) eps theta eta + H * theta)
    <= value P (greedy P f).

(** With [spare] learning rounds left, [spare] + 1 evaluations and [spare] explorations can fail. *)
Lemma loop_succeeds first fuel : values_within P (eps / 8) first ->
  forall spare past, (spare < fuel)%nat -> (length past + spare = T)%nat -> run P th first past ->
  (forall r, In r past -> evaluated (chosen r) (evaluation r)) ->
  (forall r, In r past -> explored (chosen r) (level r) (exploration r)) ->
  1 - (p_eval + INR spare * (p_learn + p_eval)) <= probability (loop P th n ru fuel first past) good.
Proof.
  intros estimated. destruct risks_nonneg as [eval_nonneg learn_nonneg].
  assert (risk : forall k, 0 <= INR k * (p_learn + p_eval)) by (intros k; pose proof (pos_INR k); nra).
  induction fuel as [|fuel IH]; intros spare past enough counted is_run all_evaluated all_explored;
    [lia | cbn [loop]].
  pose proof (valid_survives P th _ _ first (keep_is _ _ _ _ _ _ _ given) past best
                is_run all_explored is_valid) as alive.
  destruct excluded_middle_informative as [some | none]; [|elim none; eauto].
  apply (pick_succeeds _ _ _ (proj1 obeys first past)); [now apply optimistic_exists| |].
  { intros f [[member _] _]. apply is_law_bind; [now apply evaluations_law|].
    intros data; apply rest_of_round_law; auto using loop_law. }
  intros f highest. pose proof (proj1 (proj1 highest)) as member.
  apply union_step with (fine := evaluated f); auto using evaluations_law.
  { intros data; apply rest_of_round_law; auto using loop_law. }
  intros data close. destruct excluded_middle_informative as [stopped | goes_on].
  - rewrite probability_certain; [specialize (risk spare); lra|].
    exists f, past; repeat split; [|eapply output_is_good; eassumption].
    apply (run_is_short _ _ _ _ _ _ _ given first); trivial.
    intros r inside; apply all_explored. destruct past; [easy | now right].
  - apply (pick_succeeds _ _ _ (proj2 obeys first past f data)); [now apply suspect_exists| |].
    { auto using is_law_bind, explorations_law, loop_law. }
    intros h wrong.
    assert (longer : forall more, run P th first (Round f data h more :: past)) by now simpl.
    assert (still_evaluated : forall more r, In r (Round f data h more :: past) ->
                                             evaluated (chosen r) (evaluation r))
      by (intros more r [<-|]; auto).
    pose proof (most _ (run_is_short _ _ _ _ _ _ _ given first _ (longer []) (still_evaluated [])
                                     all_explored)) as room.
    simpl in room. destruct spare as [|spare]; [lia|].
    replace (INR (S spare) * _) with (p_learn + (p_eval + INR spare * (p_learn + p_eval)))
      by (rewrite S_INR; ring).
    apply union_step with (fine := explored f h); auto using explorations_law, loop_law.
    + specialize (risk spare); lra.
    + apply learn_risk, wrong; assumption.
    + intros more accurate. apply IH; eauto; [lia | simpl; lia | intros r [<-|]; auto].
Qed.

Lemma olive_succeeds fuel : (T < fuel)%nat ->
  1 - (p_est + (p_eval + INR T * (p_learn + p_eval))) <= probability (olive P th n ru fuel) good.
Proof.
  intros enough. apply union_step with (fine := values_within P (eps / 8)); auto using loop_law.
  - apply is_law_draws, W.
  - destruct risks_nonneg. pose proof (pos_INR T). nra.
  - intros first estimated. now apply loop_succeeds.
Qed.

End Success.
