(** The union bound over the batches of OLIVE on pairs, for any risks. *)

From Coq Require Import Lra Lia ClassicalDescription.
From Olive Require Import Guarantees.Constants Guarantees.Runs Process.Episodes.
From Olive Require Import Infinite.Algorithm Infinite.FewPairs Infinite.Runs.
From Olive Require Import Probability.Laws Probability.Stages.

Section Success.
Variables (P : problem) (C : classes P) (th : thresholds) (n : sizes) (ru : pair_rule P).
Variables (d_policy d_value : R).
Hypotheses (W : well_formed P) (sized : has_dimensions P C d_policy d_value).
Hypothesis obeys : pair_lawful P C th ru.

Local Notation evaluations f := (draws (eval_size n) (episode P (follow P (policy_of f)))).
Local Notation explorations f h := (draws (learn_size n) (episode P (deviate P (policy_of f) h))).
Local Notation loop := (pair_loop P C th n ru).

Lemma pair_evaluations_law f : member P C f -> is_law (evaluations f).
Proof. eauto using is_law_draws, is_law_episode, following_is_behaviour. Qed.

Lemma pair_explorations_law f h : member P C f -> is_law (explorations f h).
Proof. eauto using is_law_draws, is_law_episode, deviating_is_behaviour. Qed.

(** What follows a round's evaluation. *)
Definition after_evaluation fuel first past f data : law (pair_outcome P) :=
  if excluded_middle_informative (pair_stops P th data f) then certain (ReturnsPair f past)
  else bind (pick_pair_level ru first past f data) (fun h =>
       bind (explorations f h) (fun more => loop fuel first (PairRound f data h more :: past))).

Lemma after_evaluation_law fuel first past f data : member P C f ->
  (forall rounds, is_law (loop fuel first rounds)) ->
    is_law (after_evaluation fuel first past f data).
Proof.
  intros inside laws. unfold after_evaluation.
  destruct excluded_middle_informative; [apply is_law_certain|].
  apply is_law_bind; [apply obeys | auto using is_law_bind, pair_explorations_law].
Qed.

Lemma pair_loop_law fuel first past : is_law (loop fuel first past).
Proof.
  revert past. induction fuel as [|fuel IH]; intros past; cbn [pair_loop]; [apply is_law_certain|].
  destruct excluded_middle_informative as [some|]; [|apply is_law_certain].
  apply (pick_is_law _ _ _ (proj1 obeys first past) some). intros f [[inside _] _].
  apply is_law_bind; [now apply pair_evaluations_law | intros; now apply after_evaluation_law].
Qed.

Lemma olive_on_pairs_law fuel : is_law (olive_on_pairs P C th n ru fuel).
Proof. apply is_law_bind; [apply is_law_draws, W | intros; apply pair_loop_law]. Qed.

Variables (M : nat) (eps zeta : R) (best : candidate P).
Hypothesis given : setting (with_pairs P []) th M eps zeta 0 0.
Hypothesis is_valid : pair_valid P C best.

Local Notation estimated := (means_within (start P) (values C) (eps / 8)).
Local Notation explored := (well_explored P C M eps).

(** The most rounds that can learn, and the risk that each kind of batch is inaccurate. *)
Variables (T : nat) (p_est p_eval p_learn : R).
Hypothesis short : forall rounds, productive P C th eps rounds ->
  (forall r, In r (tl rounds) -> explored r) -> (length rounds <= T)%nat.
Hypotheses (eval_nonneg : 0 <= p_eval) (learn_nonneg : 0 <= p_learn).
Hypothesis est_risk :
  probability (draws (est_size n) (start P)) (fun first => ~ estimated first) <= p_est.
Hypothesis eval_risk : forall f, member P C f ->
  probability (evaluations f) (fun data => ~ well_evaluated P eps f data) <= p_eval.
Hypothesis learn_risk : forall f data h, member P C f -> (h < horizon P)%nat ->
  probability (explorations f h) (fun more => ~ explored (PairRound f data h more)) <= p_learn.

Definition good_or_undecided (result : pair_outcome P) : Prop :=
  result = NoMaximum \/
  exists f past, result = ReturnsPair f past /\ (length past <= T)%nat /\
                 value P (policy_of best) - eps <= value P (policy_of f).

Lemma later_risk_nonneg k : 0 <= INR k * (p_learn + p_eval).
Proof. pose proof (pos_INR k). nra. Qed.

Lemma pair_loop_succeeds first fuel : estimated first ->
  forall spare past, (spare < fuel)%nat -> (length past + spare = T)%nat ->
  productive P C th eps past -> (forall r, In r past -> explored r) ->
  1 - (p_eval + INR spare * (p_learn + p_eval))
    <= probability (loop fuel first past) good_or_undecided.
Proof.
  intros values_close.
  induction fuel as [|fuel IH]; intros spare past enough counted is_run accurate; [lia|].
  pose proof (later_risk_nonneg spare) as risk. cbn [pair_loop].
  pose proof (valid_pair_survives P C th M eps zeta given past best is_run accurate is_valid)
    as alive.
  destruct excluded_middle_informative as [some | _].
  2:{ rewrite probability_certain; [lra | left].
      destruct excluded_middle_informative as [|[]]; eauto. }
  apply (pick_succeeds _ _ _ (proj1 obeys first past) some); intros f highest;
    pose proof (proj1 (proj1 highest)) as inside;
    pose proof (fun data => after_evaluation_law fuel first past f data inside (pair_loop_law _ _)).
  { apply is_law_bind; auto using pair_evaluations_law. }
  apply union_step with (fine := well_evaluated P eps f); auto using pair_evaluations_law.
  intros data close. destruct excluded_middle_informative as [stopped | goes_on].
  - rewrite probability_certain; [lra | right]. exists f, past. repeat split; [lia|].
    eapply pair_stopping_is_safe; eassumption.
  - apply (pick_succeeds _ _ _ (proj2 obeys first past f data)).
    { eapply pair_suspect_exists; eassumption. }
    { auto using is_law_bind, pair_explorations_law, pair_loop_law. }
    intros h wrong.
    assert (longer : forall more, productive P C th eps (PairRound f data h more :: past)).
    { refine (fun _ => conj is_run (conj (proj1 highest) (conj (proj1 wrong) _))).
      eapply pair_suspect_is_wrong; eauto using stop_is_exact. }
    pose proof (short _ (longer []) accurate) as room.
    simpl in room. destruct spare as [|spare]; [lia|].
    replace (INR (S spare) * _) with (p_learn + (p_eval + INR spare * (p_learn + p_eval)))
      by (rewrite S_INR; ring).
    apply union_step with (fine := fun more => explored (PairRound f data h more));
      auto using pair_explorations_law, pair_loop_law.
    + pose proof (later_risk_nonneg spare). lra.
    + now apply learn_risk, wrong.
    + intros more ?. apply IH; [lia | simpl; lia | apply longer | intros r [<- | ?]; auto].
Qed.

Lemma olive_on_pairs_succeeds fuel : (T < fuel)%nat ->
  1 - (p_est + (p_eval + INR T * (p_learn + p_eval)))
  <= probability (olive_on_pairs P C th n ru fuel) good_or_undecided.
Proof.
  intros enough. apply union_step with (fine := estimated); auto using pair_loop_law.
  - apply is_law_draws, W.
  - pose proof (later_risk_nonneg T). lra.
  - intros first ?. now apply pair_loop_succeeds.
Qed.

End Success.
