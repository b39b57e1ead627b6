(** The MDPs of Theorem 5's proof: their laws, the chance of meeting a bandit, and their values. *)

From Coq Require Import Lra Lia.
From Olive Require Import LowerBounds.Definitions LowerBounds.Divergence LowerBounds.HiddenArm.
From Olive Require Import LowerBounds.Secrets Models.Errors Common.Sums Probability.Laws.

(** The places on a level. *)
Notation waiting := 0%nat (only parsing).
Notation good := 1%nat (only parsing).
Notation bad := 2%nat (only parsing).
Notation bandit_at i := (S (S (S i))) (only parsing).

Section Chains.
Variables H B : nat.   (* B = M - 3 bandits on each level *)
Hypotheses (two_levels : (2 <= H)%nat) (some_bandit : (1 <= B)%nat).

(** How an episode that has not yet met a bandit comes to level [h]. *)
Definition enter (h : nat) : law state :=
  bind (coin (/ INR H) true false) (fun meets =>
    if meets then bind (uniform_below B) (fun i => certain (h, bandit_at i))
    else certain (h, waiting)).

(** At a bandit [s], action [a] leads to the good state with probability [chance s a]. *)
Definition chain (chance : state -> nat -> R) : mdp state :=
  {| initial := enter 0;
     transition s a :=
       let h := S (fst s) in
       match snd s with
       | waiting => enter h
       | good => certain (h, good)
       | bad => certain (h, bad)
       | bandit_at _ => coin (chance s a) (h, good) (h, bad)
       end;
     payoff s _ := certain (indicator (S (fst s) = H /\ snd s = good)) |}.

(** The chance of meeting a given bandit on entering its level, and of waiting on. *)
Definition meet : R := / INR H * / INR B.
Definition stay : R := 1 - / INR H.

Lemma rate_range : 0 < / INR H <= / 2.
Proof.
  pose proof (le_INR _ _ two_levels) as two. simpl in two.
  split; [apply Rinv_0_lt_compat | apply Rinv_le_contravar]; lra.
Qed.

Lemma meet_positive : 0 < meet.
Proof. apply Rmult_lt_0_compat; [apply rate_range | now apply Rinv_0_lt_compat, lt_0_INR]. Qed.

Lemma stay_range : 0 < stay < 1.
Proof. pose proof rate_range. unfold stay; lra. Qed.

Lemma expect_enter h g :
  expect (enter h) g = meet * sum B (fun i => g (h, bandit_at i)) + stay * g (h, waiting).
Proof.
  unfold enter. rewrite expect_bind, expect_coin, expect_bind, expect_uniform_below.
  unfold meet, stay. simpl; ring.
Qed.

Lemma finitary_enter h : finitary (enter h).
Proof.
  pose proof rate_range. apply finitary_bind; [apply finitary_coin; lra |].
  intros [|]; auto using finitary_bind, finitary_certain, finitary_uniform_below.
Qed.

Lemma surely_enter h : surely (enter h) (fun s => fst s = h /\ (snd s < 3 + B)%nat).
Proof.
  intros s ([|] & _ & reached); [destruct reached as (i & inside & <-) | destruct reached].
  - apply possible_categorical in inside. simpl; lia.
  - simpl; lia.
Qed.

Section Chances.
  Variable chance : state -> nat -> R.
  Hypothesis range : forall s a, 0 <= chance s a <= 1.

  Lemma finitary_chain : finitary_mdp (chain chance).
  Proof.
    split; [apply finitary_enter | split; [| apply finitary_certain]].
    destruct s as [h [| [| [| i]]]]; cbn [transition chain fst snd];
      auto using finitary_enter, finitary_certain, finitary_coin.
  Qed.

  Lemma layered_chain K : layered H K (fun _ => 3 + B)%nat (chain chance).
  Proof.
    split; [apply finitary_is_mdp, finitary_chain | split; [apply surely_enter |]].
    intros h [level place] a below [<- _] _. split.
    - destruct place as [| [| [| i]]];
        [apply surely_enter | apply surely_certain .. | apply surely_coin]; simpl; lia.
    - apply surely_certain. destruct (Nat.eqb_spec (S (fst (level, place))) H).
      + apply indicator_range.
      + rewrite indicator_false by tauto. lra.
  Qed.
End Chances.

(** * Visits: whatever the actions, an episode meets a bandit with probability at most [meet] *)

Section Visits.
  Variables (level index : nat).

  Definition may_meet (s : state) : R :=
    indicator (s = (level, bandit_at index))
    + meet * indicator (snd s = waiting /\ (fst s < level)%nat).

  Lemma may_meet_nonneg s : 0 <= may_meet s.
  Proof.
    apply Rplus_le_le_0_compat, Rmult_le_pos; try apply indicator_range.
    apply Rlt_le, meet_positive.
  Qed.

  Lemma may_meet_on_entering h : expect (enter h) may_meet <= meet * indicator (h <= level)%nat.
  Proof.
    pose proof meet_positive. pose proof stay_range. rewrite expect_enter.
    assert (here : sum B (fun i => may_meet (h, bandit_at i)) <= indicator (h = level)).
    { eapply Rle_trans, (at_most_one_index B _ index). apply sum_le; intros i _.
      unfold may_meet. rewrite (indicator_false (_ /\ (_ < _)%nat)), Rmult_0_r, Rplus_0_r by easy.
      apply indicator_le. now intros [= -> ->]. }
    unfold may_meet at 2. rewrite (indicator_false ((h, waiting) = _)) by easy. cbn [fst snd].
    revert here. unfold indicator at 1 2 3.
    repeat destruct ClassicalDescription.excluded_middle_informative; (lia || nra).
  Qed.

  Lemma may_meet_covers chance s a :
    indicator (s = (level, bandit_at index)) + expect (transition (chain chance) s a) may_meet
    <= may_meet s.
  Proof.
    assert (settled : forall h place, place = good \/ place = bad -> may_meet (h, place) = 0).
    { intros h place [-> | ->]; unfold may_meet; rewrite !indicator_false by easy; ring. }
    apply Rplus_le_compat_l. pose proof meet_positive.
    destruct s as [h [| [| [| i]]]]; cbn [transition chain fst snd].
    1: apply (Rle_trans _ _ _ (may_meet_on_entering _)), Rmult_le_compat_l, indicator_le;
      (lra || lia).
    all: rewrite ?expect_coin, ?expect_certain, !settled, indicator_false by (auto; easy); lra.
  Qed.
End Visits.

(** * Values *)

(** The sum of [score] over the bandits of [count] levels from [h] on, each weighted by the chance
    that an episode which enters level [h] meets it. *)
Definition weigh (count h : nat) (score : state -> R) : R :=
  sum count (fun k => stay ^ k * meet * sum B (fun i => score ((h + k)%nat, bandit_at i))).

Lemma weigh_S count h score :
  weigh (S count) h score
  = meet * sum B (fun i => score (h, bandit_at i)) + stay * weigh count (S h) score.
Proof.
  unfold weigh. rewrite sum_shift, Nat.add_0_r, <- (sum_scale count stay).
  f_equal; [simpl; ring |].
  apply sum_ext; intros k _. rewrite Nat.add_succ_r. simpl; ring.
Qed.

Lemma weigh_affine count h c d score :
  weigh count h (fun s => c + d * score s) = c * (1 - stay ^ count) + d * weigh count h score.
Proof.
  assert (0 < INR B) by now apply lt_0_INR. assert (0 < INR H) by (apply lt_0_INR; lia).
  revert h. induction count as [| count IH]; intros h; [unfold weigh; simpl; ring |].
  rewrite !weigh_S, IH, sum_plus, sum_const, sum_scale. cbn [pow].
  generalize (stay ^ count); intros power. unfold meet, stay. field; lra.
Qed.

Lemma weigh_le count score other :
  (forall k i, (k < count)%nat -> (i < B)%nat ->
     score (k, bandit_at i) <= other (k, bandit_at i)) ->
  weigh count 0 score <= weigh count 0 other.
Proof.
  intros below. apply sum_le; intros k ?. apply Rmult_le_compat_l; [| apply sum_le; auto].
  apply Rmult_le_pos; [apply pow_le |]; apply Rlt_le; [apply stay_range | apply meet_positive].
Qed.

Lemma weigh_const count c : weigh count 0 (fun _ => c) = c * (1 - stay ^ count).
Proof.
  pose proof (weigh_affine count 0 c 0 (fun _ => 0)) as affine. cbn beta in affine.
  rewrite !Rmult_0_l, !Rplus_0_r in affine. exact affine.
Qed.

Lemma expect_weigh {A} (d : law A) count h (score : A -> state -> R) :
  expect d (fun x => weigh count h (score x))
  = weigh count h (fun s => expect d (fun x => score x s)).
Proof.
  unfold weigh. rewrite expect_sum. apply sum_ext; intros. now rewrite expect_scal, expect_sum.
Qed.

(** An episode meets a bandit before the last level with probability at least 1/2. *)
Lemma half_meet_a_bandit : stay ^ (H - 1) <= 1 / 2.
Proof.
  assert (later : 0 < INR (H - 1)) by (apply lt_0_INR; lia).
  pose proof (poly (H - 1) _ (Rinv_0_lt_compat _ later)) as bernoulli.
  rewrite Rinv_r in bernoulli by lra.
  assert (stay ^ (H - 1) * (1 + / INR (H - 1)) ^ (H - 1) = 1); [| nra].
  rewrite <- Rpow_mult_distr. replace (stay * _) with 1; [apply pow1 |].
  unfold stay. rewrite minus_INR in * by lia. simpl in *. field; lra.
Qed.

Section Values.
  Variables (chance : state -> nat -> R) (pi : policy).
  Local Notation worth := (policy_v (chain chance) pi).

  Lemma worth_step left s :
    worth (S left) s = indicator (S (fst s) = H /\ snd s = good)
                       + expect (transition (chain chance) s (pi s)) (worth left).
  Proof. reflexivity. Qed.

  Lemma bad_is_worthless left : forall h, worth left (h, bad) = 0.
  Proof.
    induction left as [| left IH]; intros h; [reflexivity |].
    rewrite worth_step, indicator_false by easy. cbn -[policy_v]. rewrite IH; ring.
  Qed.

  Lemma good_is_worth_one left : forall h, (h + S left = H)%nat -> worth (S left) (h, good) = 1.
  Proof.
    induction left as [| left IH]; intros h level; rewrite worth_step.
    - rewrite indicator_true by (simpl; lia). simpl; ring.
    - rewrite indicator_false by (simpl; lia). cbn -[policy_v]. rewrite IH by lia; ring.
  Qed.

  (** Nothing follows the last level, so its bandits do not count. *)
  Lemma worth_on_entering left : forall h, (h + S left = H)%nat ->
    expect (enter h) (worth (S left)) = weigh left h (fun s => chance s (pi s)).
  Proof.
    induction left as [| left IH]; intros h level; rewrite expect_enter.
    - rewrite sum_zero; [| intros i _]; rewrite worth_step, indicator_false by easy.
      + cbn [policy_v]. rewrite expect_zero. unfold weigh; simpl; ring.
      + simpl; ring.
    - rewrite weigh_S. f_equal; f_equal; [apply sum_ext; intros i _ |];
        rewrite worth_step, indicator_false, Rplus_0_l by easy; cbn [transition chain fst snd].
      + rewrite expect_coin, good_is_worth_one, bad_is_worthless by lia. ring.
      + apply IH; lia.
  Qed.

  Lemma chain_value :
    expect (initial (chain chance)) (worth H) = weigh (H - 1) 0 (fun s => chance s (pi s)).
  Proof. rewrite <- worth_on_entering by lia. now replace (S (H - 1)) with H by lia. Qed.
End Values.

End Chains.
