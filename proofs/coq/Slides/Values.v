(** Values in an MDP: the telescoping identity, and why Q* is optimal and has no error. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws Slides.Definitions.

Lemma sum_telescope n g : sum n (fun i => g i - g (S i)) = g O - g n.
Proof. induction n; simpl; lra. Qed.

Section Values.
Variable m : environment.
Local Notation H := (stages m).
Local Notation K := (choices m).

Lemma state_value_within g h s : (h < H)%nat -> state_value m g h s = q_of g h s (act g h s).
Proof. unfold state_value. now intros ->%Nat.ltb_lt. Qed.

Lemma state_value_beyond g h s : (H <= h)%nat -> state_value m g h s = 0.
Proof. unfold state_value. now intros ->%Nat.ltb_ge. Qed.

(** What g claims, less what any policy gets, is a sum of one-step differences. *)
Lemma performance_difference g policy :
  claimed_value m g - policy_value m policy =
  sum H (fun h => expect (occupancy m policy h)
                         (fun s => state_value m g h s - backup m g h s (policy h s))).
Proof.
  set (claim h := expect (occupancy m policy h) (state_value m g h)).
  replace (claimed_value m g) with (claim O - claim H).
  - unfold policy_value. rewrite <- sum_telescope, <- sum_minus. apply sum_ext; intros h _.
    unfold claim. cbn [occupancy]. rewrite expect_bind, <- !expect_minus.
    apply expect_ext; intros s.
    unfold backup. rewrite expect_plus. simpl.
    change (fun a : R * states m => fst a) with (@fst R (states m)). ring.
  - unfold claim at 2. rewrite (expect_ext _ _ (fun _ => 0)), expect_zero.
    + apply Rminus_0_r.
    + intros s. now apply state_value_beyond.
Qed.

(** The slides' Lemma 1. *)
Lemma self_errors_telescope f :
  claimed_value m f - policy_value m (act f) = sum H (q_error m f f).
Proof.
  rewrite performance_difference. apply sum_ext; intros h below.
  apply expect_ext; intros s. now rewrite state_value_within.
Qed.

Lemma q_star_has_no_error f best h :
  is_policy m (act f) -> is_q_star m best -> (h < H)%nat -> q_error m f best h = 0.
Proof.
  intros legal solves below. rewrite <- (expect_zero (occupancy m (act f) h)).
  apply expect_ext; intros s. rewrite solves by auto. ring.
Qed.

Hypothesis W : is_environment m.

Lemma is_law_occupancy policy h : is_law (occupancy m policy h).
Proof.
  induction h; cbn [occupancy]; [apply W|].
  auto using is_law_bind, is_law_certain, transition_is_law.
Qed.

Lemma backup_is_bounded g h :
  (exists c, forall s, Rabs (state_value m g (S h) s) <= c) ->
  exists c, forall s a, Rabs (backup m g h s a) <= c.
Proof.
  intros [c later]. destruct (rewards_are_bounded m W) as [most paid].
  exists (most + c); intros s a. apply Rabs_le, expect_between; [apply W|].
  intros rs small%paid. specialize (later (snd rs)). lra_abs.
Qed.

Section Optimality.
  Variable best : hypothesis m.
  Hypotheses (greedy : is_greedy m best) (solves : is_q_star m best).

  Lemma q_star_is_bounded h : exists c, forall s, Rabs (state_value m best h s) <= c.
  Proof.
    remember (H - h)%nat as left eqn:count. revert h count.
    induction left as [|left IH]; intros h count.
    - exists 0; intros s. rewrite state_value_beyond, Rabs_R0 by lia. lra.
    - destruct (backup_is_bounded best h) as [c small]; [apply IH; lia|].
      exists c; intros s. rewrite state_value_within, solves by (apply greedy || lia). apply small.
  Qed.

  Lemma q_star_claims_most policy :
    is_policy m policy -> policy_value m policy <= claimed_value m best.
  Proof.
    intros legal. enough (0 <= claimed_value m best - policy_value m policy) by lra.
    rewrite performance_difference. apply sum_nonneg; intros h below.
    destruct (q_star_is_bounded h) as [b now].
    destruct (backup_is_bounded best h (q_star_is_bounded (S h))) as [c later].
    apply (expect_between _ _ 0 (b + c) (is_law_occupancy policy h)). intros s _. split.
    - rewrite state_value_within, <- solves by auto.
      pose proof (proj2 greedy h s _ (legal h s)). lra.
    - specialize (now s). specialize (later s (policy h s)). lra_abs.
  Qed.

  (** Optimism: a claim near Q*'s, with small self-errors, makes a good policy. *)
  Lemma optimism f eps :
    claimed_value m best - claimed_value m f + sum H (q_error m f f) <= eps ->
    optimal_within m eps f.
  Proof. rewrite <- self_errors_telescope. intros close policy ?%q_star_claims_most. lra. Qed.
End Optimality.

End Values.
