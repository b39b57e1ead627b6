(** The fork meets Theorem 1's hypotheses, so OLIVE learns it. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Inequalities Probability.Laws Guarantees.Theorems.
From Olive Require Import Examples.Statements.

Lemma below_two i : (i < 2)%nat -> i = 0%nat \/ i = 1%nat.
Proof. lia. Qed.

(** Try both values of each index. *)
Ltac both_values :=
  repeat match goal with
         | below : (_ < _)%nat |- _ => destruct (below_two _ below); clear below; subst
         end.

Section Fork.
Context {Z : Type} (signal : law Z) (payoff : Z -> R).
Hypothesis fair : is_signal signal payoff.
Local Notation P := (fork signal payoff).

Let L : is_law signal := proj1 fair.
Let range : forall z, 0 <= payoff z <= 1 := proj1 (proj2 fair).
Let half : expect signal payoff = 1 / 2 := proj2 (proj2 fair).

Lemma fork_next_is_law e a : is_law (next P e a).
Proof. simpl. destruct context_at; auto using is_law_bind, is_law_certain. Qed.

Lemma fork_rewards b :
  surely (episode P b) (fun e => reward_at e 0 = 0 /\ 0 <= reward_at e 1 <= 1).
Proof.
  intros e (e1 & (e0 & (x & entered & began) & first) & a' & _ & last & paid & ended).
  destruct entered, began. destruct first as (a & _ & rx & (z & _ & shown) & moved).
  destruct shown, moved, ended. specialize (range z). unfold reward_at.
  destruct a; destruct paid; simpl; lra.
Qed.

Lemma fork_well_formed : well_formed P.
Proof.
  split.
  - simpl. lia.
  - simpl. lia.
  - apply is_law_certain.
  - apply fork_next_is_law.
  - intros b _ e paid%fork_rewards. simpl in *.
    split; [intros h [-> | ->]%below_two|]; lra.
  - intros f x a ? ?. both_values; destruct x; simpl; auto; lra.
  - intros f x ?. both_values; simpl; lia.
  - intros f x a ? ?. both_values; destruct x; simpl; lra.
Qed.

(** An episode is one draw of the signal, and each function of it below is affine in the payoff. *)
Ltac average :=
  cbn; unfold residual, prediction, reward_at; cbn;
  repeat rewrite ?expect_minus, ?expect_plus, ?(expect_const signal _ L);
  change (fun z => payoff z) with payoff; lra.

(** The one error that is not 0 is that of function 0, under its own policy, at the second level. *)
Lemma fork_errors f g h : (f < 2)%nat -> (g < 2)%nat -> (h < 2)%nat ->
  bellman_error P f (greedy P g) h = (1 - INR g) * (INR h * (1 - INR f)).
Proof. intros. both_values; average. Qed.

Lemma fork_values f : value P (greedy P f) = if f =? 0 then 0 else 1 / 2.
Proof. destruct f; average. Qed.

Lemma fork_factorizes : factorizes P 1 1 0.
Proof.
  exists (fun _ g _ => 1 - INR g), (fun h f _ => INR h * (1 - INR f)).
  intros f g h ? ? ?. rewrite fork_errors by trivial. unfold norm, dot. cbn [sum]. split.
  - lra_abs.
  - rewrite <- sqrt_mult_alt by (both_values; simpl; lra).
    apply Rle_trans with (sqrt 1); [|rewrite sqrt_1; lra].
    apply sqrt_le_1_alt. both_values; simpl; lra.
Qed.

Lemma fork_admissible : admissible P 1 (1 / 4) 1 0.
Proof.
  refine (conj fork_well_formed (conj (le_n 1) (conj _ (conj fork_factorizes _)))).
  - lra.
  - unfold least_zeta. simpl. lra.
Qed.

Lemma fork_valid : valid P 0 1.
Proof.
  split; [simpl; lia|]. intros g h ? ?.
  rewrite fork_errors by auto. simpl. lra_abs.
Qed.

(** A policy within 1/4 of the best is worth 1/2. *)
Lemma fork_gap f :
  value P (greedy P 1) - 1 / 4 <= value P (greedy P f) -> value P (greedy P f) = 1 / 2.
Proof. rewrite !fork_values. destruct f; simpl; lra. Qed.

Lemma fork_learned : olive_learns P.
Proof.
  destruct (lawful_rule P (algorithm_1 P 1 (1 / 4))) as [ru obeys].
  exists ru. split; [exact obeys|].
  destruct (theorem_1 P 1%nat _ _ fork_admissible) as [succeeds sized].
  assert (risk : 0 < 1 / 20 < 1) by lra.
  destruct (sized _ risk) as [large _]; [simpl; lia|].
  destruct (succeeds _ _ ru _ _ risk large obeys (le_n _) fork_valid) as [lawful likely].
  replace (19 / 20) with (1 - 1 / 20) by lra.
  apply (Rle_trans _ _ _ likely), (probability_le _ _ _ lawful).
  intros result (f & past & -> & _ & good & _). exists f, past.
  split; [reflexivity | apply fork_gap, good, fork_valid].
Qed.
End Fork.
