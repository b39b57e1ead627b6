(** Proposition 7's argument, for a bandit that lies anywhere inside an MDP. All three lower bounds
    are instances of it. *)

From Coq Require Import Lra Lia.
From Olive Require Import LowerBounds.Definitions LowerBounds.Divergence.
From Olive Require Export LowerBounds.Histories.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws.

Lemma at_most_one_index n (P : Prop) k : sum n (fun i => indicator (P /\ k = i)) <= indicator P.
Proof.
  destruct (Nat.lt_ge_cases k n) as [inside | outside].
  - rewrite (sum_single _ _ k inside); [now apply indicator_le |].
    intros i _ other. apply indicator_false; intros [_ ?]; congruence.
  - rewrite sum_zero; [apply indicator_range |]. intros i ?. apply indicator_false; lia.
Qed.

(** In the states that [decide], action [a] pulls [arm s a]. [favouring i] differs from [fair] only
    in making arm i better by τ. An episode expects to meet such states at most [visits] times. *)
Section HiddenArm.
  Variables (H arms n : nat) (tau visits : R) (fair : mdp state) (favouring : nat -> mdp state).
  Variables (decides : state -> Prop) (arm : state -> nat -> nat) (ahead : nat -> state -> R).

  Let pull i s a := indicator (decides s /\ arm s a = i).

  Hypotheses (two_arms : (2 <= arms)%nat) (gap : 0 < tau).
  Hypothesis budget : INR n * visits <= INR arms / (72 * tau ^ 2).
  Hypotheses (fair_laws : finitary_mdp fair) (other_laws : forall i, finitary_mdp (favouring i)).
  Hypothesis same_start : forall i, initial (favouring i) = initial fair.
  Hypothesis close : forall i s a,
    diverges_at_most (respond fair s a) (respond (favouring i) s a) (4 * tau ^ 2 * pull i s a).
  Hypothesis at_the_end : forall s, 0 <= ahead O s.
  Hypothesis covers : forall left s a,
    indicator (decides s) + expect (transition fair s a) (ahead left) <= ahead (S left) s.
  Hypothesis at_the_start : expect (initial fair) (ahead H) <= visits.

  Lemma one_arm_gains choose i event :
    let seen := episodes H fair choose n in
    probability (episodes H (favouring i) choose n) event
    <= probability seen event + 1 / 12 + 6 * tau ^ 2 * expect seen (total (pull i)).
  Proof.
    pose proof (episodes_diverge H _ _ _ choose fair_laws (same_start i) (close i) n) as near.
    rewrite (expect_ext _ _ _ (total_scale _ _)), expect_scal in near.
    apply (pinsker_tangent _ _ _ event) in near; [| now apply finitary_episodes ..].
    change (fun a => total (pull i) a) with (total (pull i)) in near. cbn zeta. lra.
  Qed.

  Lemma few_pulls choose :
    sum arms (fun i => expect (episodes H fair choose n) (total (pull i))) <= INR n * visits.
  Proof.
    rewrite <- expect_sum, (expect_ext _ _ _ (total_sum _ _)).
    eapply Rle_trans; [apply (cost_of_episodes H fair fair_laws _ ahead); trivial |].
    - intros left s a. eapply Rle_trans, (covers left s a).
      apply Rplus_le_compat_r, at_most_one_index.
    - apply Rmult_le_compat_l; [apply pos_INR | assumption].
  Qed.

  Lemma hidden_from_one_seed choose (named : history -> nat) :
    sum arms (fun i => probability (episodes H (favouring i) choose n)
                                   (fun seen => named seen = i))
    <= 2 / 3 * INR arms.
  Proof.
    eapply Rle_trans; [apply sum_le; intros i _; apply one_arm_gains |].
    rewrite !sum_plus, sum_const, sum_scale.
    assert (one_name :
      sum arms (fun i => probability (episodes H fair choose n) (fun seen => named seen = i))
      <= 1).
    { destruct (finitary_episodes H fair fair_laws choose n) as [[_ <-] rises].
      unfold probability. rewrite <- expect_sum. apply rises; intros seen.
      rewrite <- (indicator_true True I).
      eapply Rle_trans, (at_most_one_index arms _ (named seen)).
      apply sum_le; intros. now apply indicator_le. }
    pose proof (Rle_trans _ _ _ (few_pulls choose) budget) as pulls.
    apply (Rmult_le_compat_l (6 * tau ^ 2)) in pulls; [| nra].
    replace (6 * tau ^ 2 * (_ / _)) with (INR arms / 12) in pulls by (field; lra).
    pose proof (le_INR _ _ two_arms) as two. simpl in two. lra.
  Qed.

  Theorem arm_stays_hidden {Answer} (L : learner Answer) (named : Answer -> nat) :
    is_law (randomness L) ->
    sum arms (fun i => probability (learned H (favouring i) L n) (fun x => named x = i))
    <= 2 / 3 * INR arms.
  Proof.
    intros random. unfold learned.
    rewrite (sum_ext _ _ _ (fun i _ => probability_bind _ _ _)), <- expect_sum.
    apply (expect_between _ _ 0 _ random). intros u _. split.
    - apply sum_nonneg; intros i _. apply probability_range, is_law_bind.
      + now apply finitary_episodes.
      + intros; apply is_law_certain.
    - exact (hidden_from_one_seed (act L u) (fun seen => named (answer L u seen))).
  Qed.
End HiddenArm.

Lemma some_term_is_small n g c : (1 <= n)%nat -> sum n g <= c * INR n ->
  exists i, (i < n)%nat /\ g i <= c.
Proof.
  induction 1 as [| n _ IH]; [exists O; simpl in *; split; [lia | lra] |].
  rewrite S_INR. cbn [sum]. intros small. destruct (Rle_dec (g n) c); [exists n; auto |].
  destruct IH as (i & ? & ?); [lra | exists i; auto].
Qed.

(** The paper's condition τ ≤ √(1/8), which leaves 1/2 + τ a probability. *)
Lemma allowed_gap tau : 0 < tau <= sqrt (1 / 8) -> tau ^ 2 <= 1 / 8 /\ 0 <= tau <= 1 / 2.
Proof.
  intros range. enough (tau ^ 2 <= 1 / 8) by nra.
  rewrite <- (pow2_sqrt (1 / 8)) by lra. apply pow_incr; lra.
Qed.

Lemma bias_range tau P : 0 <= tau <= 1 / 2 -> 0 <= 1 / 2 + tau * indicator P <= 1.
Proof. pose proof (indicator_range P). nra. Qed.
