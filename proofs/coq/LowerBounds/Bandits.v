(** Proposition 7. *)

From Coq Require Import Lra Lia.
From Olive Require Import LowerBounds.Statements LowerBounds.Divergence LowerBounds.HiddenArm.
From Olive Require Import Probability.Laws.

Definition fair_bandit : mdp state :=
  {| initial := certain (0, 0)%nat;
     transition _ _ := certain (1, 0)%nat;
     payoff _ _ := coin (1 / 2) 1 0 |}.

Lemma finitary_bandit tau best : 0 <= tau <= 1 / 2 -> finitary_mdp (bandit tau best).
Proof. split; [| split]; try apply finitary_certain. now apply finitary_coin, bias_range. Qed.

Lemma finitary_fair_bandit : finitary_mdp fair_bandit.
Proof. split; [| split]; try apply finitary_certain. apply finitary_coin; lra. Qed.

Theorem best_arm_is_hard : proposition_7_statement.
Proof.
  intros K tau L n two_arms gap random budget. destruct (allowed_gap tau gap) as [small range].
  assert (average : sum K (finds_arm L n tau) <= 2 / 3 * INR K).
  { apply (arm_stays_hidden 1 K n tau 1 fair_bandit (bandit tau) (fun _ => True) (fun _ a => a)
             (fun left _ => INR left)) with (named := fun arm => arm);
      auto using finitary_bandit, finitary_fair_bandit, pos_INR; try lra.
    - intros i s a.
      eapply respond_diverges; [apply finitary_fair_bandit | now apply coin_diverges_if | |].
      + apply (diverges_same _ 0); [apply finitary_certain | lra].
      + rewrite Rplus_0_r. apply Rmult_le_compat_l; [nra | now apply indicator_le].
    - intros left s a. rewrite S_INR, indicator_true by trivial. simpl; lra.
    - apply Rle_refl. }
  split; [| apply some_term_is_small; [lia | assumption]].
  assert (0 < INR K) by (apply lt_0_INR; lia).
  apply (Rmult_le_reg_r (INR K)); [assumption | field_simplify; lra].
Qed.

(** Pull arm 0, and name it if it pays. *)
Theorem one_pull_finds_the_arm : one_pull_can_suffice_statement.
Proof.
  exists {| randomness := certain tt;
            act _ _ _ := O;
            answer _ seen := match seen with
                             | x :: _ => if Rlt_dec 0 (paid x) then 0%nat else 1%nat
                             | [] => 0%nat
                             end |}.
  split; [apply is_law_certain |]. unfold finds_arm, probability. cbn.
  destruct (Rlt_dec 0 1), (Rlt_dec 0 0); try lra.
  rewrite !(indicator_true (_ = _) eq_refl), !indicator_false by easy. lra.
Qed.
