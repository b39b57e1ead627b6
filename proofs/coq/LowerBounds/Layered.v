(** Theorem 5. Each bandit stays hidden inside the MDP, so a learner gets a third of their weight
    wrong on average, and a near optimal policy may get only 1/48 wrong. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import LowerBounds.Statements LowerBounds.Divergence LowerBounds.HiddenArm.
From Olive Require Import LowerBounds.Secrets LowerBounds.Chains LowerBounds.Values.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws.

Section Layered.
Variables (H B K n : nat) (tau : R) (L : learner policy).
Hypotheses (two_levels : (2 <= H)%nat) (some_bandit : (1 <= B)%nat) (two_actions : (2 <= K)%nat).
Hypotheses (gap : 0 < tau <= sqrt (1 / 8)) (random : is_law (randomness L)).
Hypothesis budget : INR n * meet H B <= INR K / (72 * tau ^ 2).

(** The action [secret s] is better by τ. *)
Definition chances (secret : policy) (s : state) (a : nat) : R :=
  1 / 2 + tau * indicator (a = secret s).

Lemma chances_range secret s a : 0 <= chances secret s a <= 1.
Proof. now apply bias_range, allowed_gap. Qed.

Local Notation hiding secret := (chain H B (chances secret)).
Local Notation output secret := (learned H (hiding secret) L n).
Local Notation weight := (1 - stay H ^ (H - 1)).

Lemma hiding_laws secret : finitary_mdp (hiding secret).
Proof. apply finitary_chain, chances_range; assumption. Qed.

Definition gets_right (secret : policy) (s : state) : R :=
  probability (output secret) (fun pi => pi s = secret s).

(** Proposition 7's argument, for one bandit and any actions that are better at the others. *)
Lemma bandit_stays_hidden secret h i : let s := (h, bandit_at i) in
  sum K (fun a => gets_right (update secret s a) s) <= 2 / 3 * INR K.
Proof.
  intros s. unfold gets_right. erewrite sum_ext by (intros; now rewrite update_here).
  set (fair := update (chances secret) s (fun _ => 1 / 2)).
  assert (fair_laws : finitary_mdp (chain H B fair)).
  { apply finitary_chain; trivial. intros t a. unfold fair, update.
    destruct ClassicalDescription.excluded_middle_informative; [lra | apply chances_range]. }
  apply (arm_stays_hidden H K n tau (meet H B) (chain H B fair)
           (fun a => hiding (update secret s a)) (fun t => t = s) (fun _ a => a)
           (fun _ => may_meet H B h i)) with (named := fun pi => pi s);
    auto using hiding_laws, may_meet_nonneg; try lra.
  - intros best t a.
    eapply (respond_diverges _ _ t a 0); [assumption | | | apply Req_le, Rplus_0_l].
    { apply diverges_same; [apply finitary_certain | lra]. }
    destruct (classic (t = s)) as [-> | other].
    + cbn [transition chain s fst snd]. unfold fair, chances at 2. fold s. rewrite !update_here.
      eapply diverges_weaken; [now apply coin_diverges_if, allowed_gap |].
      apply Rmult_le_compat_l; [nra | now apply indicator_le].
    + replace (transition (hiding _) t a) with (transition (chain H B fair) t a).
      * apply diverges_same; [apply fair_laws | rewrite indicator_false by tauto; lra].
      * cbn [transition chain]. unfold fair, chances. now rewrite !update_elsewhere.
  - intros _ t a. now apply may_meet_covers.
  - eapply Rle_trans; [now apply may_meet_on_entering |]. rewrite indicator_true by lia. lra.
Qed.

Lemma some_secret_stays_hidden : exists secret : policy,
  (forall s, (secret s < K)%nat) /\ weigh H B (H - 1) 0 (gets_right secret) <= 2 / 3 * weight.
Proof.
  set (states := list_prod (seq 0 H) (seq 0 (3 + B))).
  destruct (some_secret_is_below_average K ltac:(lia) states
              (fun secret => weigh H B (H - 1) 0 (gets_right secret))) as (secret & legal & below).
  exists secret. split; [assumption |]. apply (Rle_trans _ _ _ below).
  rewrite expect_weigh, <- (weigh_const H B) by assumption. apply weigh_le; trivial.
  intros h i ? ?. apply (average_over_one_state K ltac:(lia) (h, bandit_at i)).
  - apply in_prod; apply in_seq; lia.
  - intros other. apply bandit_stays_hidden.
Qed.

(** The weight of the bandits at which [pi] takes the better action. *)
Definition right_weight (secret pi : policy) : R :=
  weigh H B (H - 1) 0 (fun s => indicator (pi s = secret s)).

Lemma right_weight_range secret pi : 0 <= right_weight secret pi <= weight.
Proof.
  enough (0 * weight <= right_weight secret pi <= 1 * weight) by lra.
  rewrite <- !(weigh_const H B) by assumption.
  split; apply weigh_le; trivial; intros; apply indicator_range.
Qed.

Lemma near_optimal_is_mostly_right secret pi : (forall s, (secret s < K)%nat) ->
  near_optimal H K (hiding secret) (tau / 48) pi -> weight - 1 / 48 <= right_weight secret pi.
Proof.
  intros legal. unfold near_optimal.
  assert (rival : expect (initial (hiding secret)) (policy_v (hiding secret) secret H)
                  <= expect (initial (hiding secret)) (optimal_v K (hiding secret) H)).
  { apply (hiding_laws secret), policy_below_optimal; auto using hiding_laws. }
  revert rival. generalize (expect (initial (hiding secret)) (optimal_v K (hiding secret) H)).
  rewrite !chain_value by assumption. unfold chances. rewrite !weigh_affine by assumption.
  fold (right_weight secret pi) (right_weight secret secret).
  assert (weight <= right_weight secret secret); [| intros; nra].
  rewrite <- (Rmult_1_l weight), <- (weigh_const H B) by assumption.
  apply weigh_le; trivial. intros. rewrite indicator_true; [lra | reflexivity].
Qed.

(** Markov's inequality for the weight that the learner gets right. *)
Lemma some_chain_is_hard : exists secret,
  probability (output secret) (near_optimal H K (hiding secret) (tau / 48)) <= 16 / 23.
Proof.
  destruct some_secret_stays_hidden as (secret & legal & hidden). exists secret.
  pose proof (half_meet_a_bandit H B two_levels some_bandit) as half.
  set (success := near_optimal _ _ _ _).
  assert ((weight - 1 / 48) * probability (output secret) success <= 2 / 3 * weight); [| nra].
  eapply Rle_trans, hidden. unfold gets_right, probability.
  rewrite <- expect_weigh, <- expect_scal.
  assert (bounded_on (output secret) (right_weight secret)).
  { apply (bounded_range _ _ 0 weight). intros pi _. apply right_weight_range. }
  apply (expect_le _ _ (right_weight secret));
    [apply is_law_learned; auto using hiding_laws | | boundedness].
  intros pi. destruct (classic (success pi)) as [near | far].
  - rewrite indicator_true, Rmult_1_r by assumption. now apply near_optimal_is_mostly_right.
  - rewrite indicator_false, Rmult_0_r by assumption. apply right_weight_range.
Qed.
End Layered.

Lemma gap_is_allowed eps : 0 < eps < 1 / (48 * sqrt 8) -> 0 < 48 * eps <= sqrt (1 / 8).
Proof.
  intros accuracy. assert (0 < sqrt 8) by (apply sqrt_lt_R0; lra).
  rewrite sqrt_div_alt, sqrt_1 by lra.
  replace (1 / sqrt 8) with (48 * (1 / (48 * sqrt 8))) by (field; lra). lra.
Qed.

(** With τ = 48ε and M ≤ 4(M - 3), each bandit expects at most K/(72τ²) visits. *)
Lemma bandits_are_starved H B K n eps : (2 <= H)%nat -> (1 <= B)%nat -> 0 < eps ->
  INR n <= INR (3 + B) * INR K * INR H / (663552 * eps ^ 2) ->
  INR n * meet H B <= INR K / (72 * (48 * eps) ^ 2).
Proof.
  intros two_levels some_bandit accuracy budget.
  pose proof (meet_positive H B two_levels some_bandit).
  assert (0 < INR H) by (apply lt_0_INR; lia). assert (1 <= INR B) by now apply (le_INR 1).
  set (allowed := INR K / _).
  assert (0 <= allowed) by (pose proof (pos_INR K); apply le_quotient; nra).
  apply (Rmult_le_compat_r (meet H B)) in budget; [| lra].
  replace (_ / _ * meet H B) with (allowed * (1 / 4 + 3 / 4 * / INR B)) in budget
    by (rewrite plus_INR; unfold allowed, meet; simpl; field; lra).
  assert (/ INR B <= / 1) by (apply Rinv_le_contravar; lra). nra.
Qed.

Theorem layered_mdps_are_hard : theorem_5_statement.
Proof.
  intros M H K eps L n four_states two_levels two_actions accuracy random.
  replace M with (3 + (M - 3))%nat by lia. assert (some_bandit : (1 <= M - 3)%nat) by lia.
  intros budget%bandits_are_starved; [| easy ..]. pose proof (gap_is_allowed eps accuracy) as gap.
  destruct (some_chain_is_hard H (M - 3) K n (48 * eps) L) as [secret hard]; trivial.
  replace (48 * eps / 48) with eps in hard by field.
  eexists. split; [| exact hard]. apply layered_chain; trivial. now apply chances_range.
Qed.
