(** What a learner sees in an MDP with finite laws: expected costs, and the divergence between two
    such MDPs. *)

From Coq Require Import Lra Lia.
From Olive Require Import LowerBounds.Definitions LowerBounds.Divergence.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws.

Definition finitary_mdp (m : mdp state) : Prop :=
  finitary (initial m) /\ forall s a, finitary (transition m s a) /\ finitary (payoff m s a).

Lemma finitary_is_mdp m : finitary_mdp m -> is_mdp m.
Proof. intros [first later]. split; [apply first | split; apply later]. Qed.

(** The sum of a cost over the states and actions of a history. *)
Definition total (cost : state -> nat -> R) : history -> R :=
  fold_right (fun x rest => cost (source x) (taken x) + rest) 0.

Lemma total_scale c cost seen : total (fun s a => c * cost s a) seen = c * total cost seen.
Proof. induction seen; simpl; lra. Qed.

Lemma total_sum n (cost : nat -> state -> nat -> R) seen :
  sum n (fun i => total (cost i) seen) = total (fun s a => sum n (fun i => cost i s a)) seen.
Proof.
  induction seen as [| x seen IH]; simpl; [now apply sum_zero | now rewrite sum_plus, IH].
Qed.

Section OneMDP.
  Variables (H : nat) (m : mdp state).
  Hypothesis finite_laws : finitary_mdp m.

  Lemma finitary_respond s a : finitary (respond m s a).
  Proof. repeat (apply finitary_bind; [apply finite_laws | intros]). apply finitary_certain. Qed.

  Lemma finitary_steps choose left : forall seen s, finitary (steps m choose left seen s).
  Proof.
    induction left; intros; cbn [steps];
      auto using finitary_certain, finitary_bind, finitary_respond.
  Qed.

  Lemma finitary_episodes choose n : finitary (episodes H m choose n).
  Proof.
    induction n; cbn [episodes]; [apply finitary_certain |].
    auto using finitary_bind, finitary_steps, (proj1 finite_laws).
  Qed.

  Lemma is_law_learned {Answer} (L : learner Answer) n :
    is_law (randomness L) -> is_law (learned H m L n).
  Proof.
    intros. apply is_law_bind; [assumption | intros u].
    apply is_law_bind; [apply finitary_episodes | intros; apply is_law_certain].
  Qed.

  Lemma expect_total_step cost seen s a ahead :
    expect (respond m s a) (fun x => total cost (x :: seen) + ahead (target x))
    = total cost seen + cost s a + expect (transition m s a) ahead.
  Proof.
    destruct (proj2 finite_laws s a) as [[moves _] [pays _]]. cbn.
    rewrite (expect_const _ _ pays), expect_plus, (expect_const _ _ moves).
    change (fun s' => ahead s') with ahead. ring.
  Qed.

  (** Whatever the actions, [ahead left s] bounds the expected cost of [left] steps from [s]. *)
  Variables (cost : state -> nat -> R) (ahead : nat -> state -> R).
  Variable choose : history -> state -> nat.
  Hypothesis at_the_end : forall s, 0 <= ahead O s.
  Hypothesis covers : forall left s a,
    cost s a + expect (transition m s a) (ahead left) <= ahead (S left) s.

  Lemma cost_of_steps left : forall seen s,
    expect (steps m choose left seen s) (total cost) <= total cost seen + ahead left s.
  Proof.
    induction left as [| left IH]; intros seen s; cbn [steps].
    - specialize (at_the_end s). simpl; lra.
    - rewrite expect_bind. eapply Rle_trans; [apply finitary_respond; intros x; apply IH |].
      rewrite expect_total_step. specialize (covers left s (choose seen s)). lra.
  Qed.

  Lemma cost_of_episodes n :
    expect (episodes H m choose n) (total cost) <= INR n * expect (initial m) (ahead H).
  Proof.
    induction n as [| n IH]; [simpl; lra |]. cbn [episodes]. rewrite S_INR, expect_bind.
    destruct (finitary_episodes choose n) as [L rises].
    apply Rle_trans with (expect (episodes H m choose n)
                                 (fun seen => total cost seen + expect (initial m) (ahead H))).
    - apply rises; intros seen. destruct (proj1 finite_laws) as [starts start_rises].
      rewrite <- (expect_const _ (total cost seen) starts), <- expect_plus.
      apply start_rises, cost_of_steps.
    - rewrite expect_plus, (expect_const _ _ L).
      change (fun a => total cost a) with (total cost). lra.
  Qed.
End OneMDP.

(** The divergence between what a learner sees in two MDPs is the expected sum of the steps'. *)
Section TwoMDPs.
  Variables (H : nat) (m m' : mdp state) (cost : state -> nat -> R).
  Variable choose : history -> state -> nat.
  Hypotheses (finite_laws : finitary_mdp m) (same_start : initial m' = initial m).
  Hypothesis close : forall s a, diverges_at_most (respond m s a) (respond m' s a) (cost s a).

  Lemma steps_diverge left : forall seen s,
    diverges_at_most (steps m choose left seen s) (steps m' choose left seen s)
                     (expect (steps m choose left seen s) (total cost) - total cost seen).
  Proof.
    induction left as [| left IH]; intros seen s; cbn [steps].
    - apply diverges_same; [apply finitary_certain | simpl; lra].
    - eapply diverges_weaken; [apply diverges_bind; [apply close | intros x; apply IH] |].
      pose proof (expect_total_step m finite_laws cost seen s (choose seen s) (fun _ => 0)) as one.
      rewrite expect_plus, !expect_zero in one. rewrite expect_bind, expect_minus. lra.
  Qed.

  Lemma episodes_diverge n :
    diverges_at_most (episodes H m choose n) (episodes H m' choose n)
                     (expect (episodes H m choose n) (total cost)).
  Proof.
    induction n as [| n IH]; cbn [episodes].
    { apply diverges_same; [apply finitary_certain | simpl; lra]. }
    rewrite same_start. pose proof (proj1 finite_laws) as starts. eapply diverges_weaken.
    - eapply diverges_bind; [exact IH | intros seen].
      apply diverges_bind; [apply (diverges_same _ 0 starts), Rle_refl | apply steps_diverge].
    - rewrite <- expect_plus, expect_bind. right. apply expect_ext; intros seen.
      rewrite expect_bind, expect_minus, (expect_const _ _ (proj1 starts)). ring.
  Qed.
End TwoMDPs.

Lemma respond_diverges m m' s a c c' total : finitary_mdp m ->
  diverges_at_most (payoff m s a) (payoff m' s a) c ->
  diverges_at_most (transition m s a) (transition m' s a) c' -> c + c' <= total ->
  diverges_at_most (respond m s a) (respond m' s a) total.
Proof.
  intros finite_laws pays moves within. apply diverges_weaken with (c + (c' + 0)); [| lra].
  apply diverges_bind_const; [apply finite_laws | assumption | intros r].
  apply diverges_bind_const; [apply finite_laws | assumption | intros s'].
  apply diverges_same; [apply finitary_certain | lra].
Qed.
