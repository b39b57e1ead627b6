(** No policy beats V*, and some policy attains it. *)

From Coq Require Import Lra Lia.
From Olive Require Import LowerBounds.Statements LowerBounds.Divergence LowerBounds.Histories.
From Olive Require Import Probability.Laws.

Fixpoint argmax (n : nat) (q : nat -> R) : nat :=
  match n with O => O | S k => if Rle_dec (maximum k q) (q n) then n else argmax k q end.

Lemma argmax_attains n q : (argmax n q <= n)%nat /\ q (argmax n q) = maximum n q.
Proof.
  induction n as [| n [inside attains]]; simpl; [easy |].
  unfold Rmax. destruct Rle_dec; auto.
Qed.

Lemma maximum_is_above n q a : (a <= n)%nat -> q a <= maximum n q.
Proof.
  induction 1 as [| n _ IH]; [destruct a; [apply Rle_refl | apply Rmax_r] |].
  exact (Rle_trans _ _ _ IH (Rmax_l _ _)).
Qed.

Lemma policy_below_optimal K m pi left : finitary_mdp m -> (forall s, (pi s < K)%nat) ->
  forall s, policy_v m pi left s <= optimal_v K m left s.
Proof.
  intros finite_laws legal. induction left as [| left IH]; intros s; simpl; [lra |].
  eapply Rle_trans, (maximum_is_above _ _ (pi s)); [| specialize (legal s); lia].
  apply Rplus_le_compat_l. now apply finite_laws.
Qed.

Section Optimal.
  Variables (H K : nat) (width : nat -> nat) (m : mdp state).
  Hypotheses (some_action : (1 <= K)%nat) (is_layered : layered H K width m).

  Definition optimal_policy : policy := fun s => argmax (K - 1) (optimal_q H K m (fst s) s).

  Lemma optimal_policy_attains left : forall s,
    (fst s + left = H)%nat -> (snd s < width (fst s))%nat ->
    policy_v m optimal_policy left s = optimal_v K m left s.
  Proof.
    destruct is_layered as (laws & _ & moves).
    induction left as [| left IH]; intros s level inside; simpl; [reflexivity |].
    unfold optimal_policy at 2. unfold optimal_q. replace (H - S (fst s))%nat with left by lia.
    destruct (argmax_attains (K - 1) (backup m (optimal_v K m left) s)) as [legal <-].
    set (a := argmax _ _) in *. apply Rplus_eq_compat_l, expect_ext_surely; [apply laws |].
    intros s' [next_level ?]%(moves (fst s)); [| lia || easy ..].
    apply IH; rewrite next_level; [lia | assumption].
  Qed.
End Optimal.

Theorem a_learner_may_know_the_mdp : no_mdp_is_hard_for_all_statement.
Proof.
  intros H K width m some_action is_layered.
  exists {| randomness := certain tt; act _ _ _ := O; answer _ _ := optimal_policy H K m |}.
  split; [apply is_law_certain |]. apply indicator_true. unfold near_optimal.
  rewrite Rminus_0_r. right. apply expect_ext_surely; [apply is_layered |].
  intros s [first inside]%(proj1 (proj2 is_layered)).
  symmetry. apply (optimal_policy_attains H K width); now rewrite ?first.
Qed.
