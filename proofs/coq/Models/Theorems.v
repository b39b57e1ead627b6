(** Each statement of Statements.v, proved under its name. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Inequalities Probability.Laws Process.Episodes Guarantees.Theorems.
From Olive Require Import Models.Errors Models.MDP Models.POMDP Models.Beliefs Models.PSR.
From Olive Require Import Models.Norms Models.Examples.
From Olive Require Export Models.Statements.

Theorem bounded_matrix : bounded_matrix_statement.
Proof. exact bounded_matrix_factors. Qed.

Theorem default_zeta_is_valid : default_zeta_is_valid_statement.
Proof.
  intros P M W low; eapply factorizes_larger_zeta; [|now apply low_rank_factorizes].
  unfold default_zeta; lra.
Qed.

Theorem low_rank_is_learned : low_rank_is_learned_statement.
Proof.
  intros P M W positive low eps small; apply theorem_1.
  split; [assumption|]. repeat split; try tauto; [now apply default_zeta_is_valid|].
  pose proof (root_at_least_one M positive). pose proof (horizon_positive P W).
  unfold least_zeta, default_zeta. apply Rle_trans with 1; [|lra].
  apply (Rmult_le_reg_r (2 * INR (horizon P))); [lra | field_simplify; lra].
Qed.

Theorem fact_1 : fact_1_statement.
Proof. intros State H K m F best P laws W; now apply optimal_is_valid. Qed.

Theorem fact_2 : fact_2_statement.
Proof.
  intros State H K m F best P laws W optimal; subst P.
  pose proof (no_behaviour_is_better H K m F laws W best optimal) as unbeaten.
  rewrite (optimal_policy_value H K m F laws W best optimal).
  split; [now apply optimal_is_valid|]. repeat split; [exact unbeaten|].
  intros f member; now apply unbeaten, is_behaviour_follow.
Qed.

Theorem proposition_2 : proposition_2_statement.
Proof. intros State H K m F states P M W all; now apply low_rank_factorizes, tabular_rank. Qed.

Theorem proposition_3 : proposition_3_statement.
Proof. intros State H K m F M P laws W low; now apply low_rank_factorizes, hidden_factors_rank. Qed.

Theorem proposition_9 : proposition_9_statement.
Proof.
  intros State Obs H K m F states P M laws W all reactive.
  apply (reactive_factorizes H K m F laws W _ _ _ reactive).
  now apply low_rank_factorizes, hidden_states_rank.
Qed.

Theorem proposition_4 : proposition_4_statement.
Proof.
  intros State Obs H K m emit F states P M laws emits.
  now apply proposition_9, is_hidden_model_pomdp.
Qed.

Theorem proposition_8 : proposition_8_statement.
Proof.
  intros State Obs H K m emit F seen rewards P O C moves emits W all paid reactive.
  pose proof (is_hidden_model_pomdp m emit moves emits) as laws.
  destruct (few_observations_zeta O C K (some_action _ W)) as [default smaller].
  enough (factorizes P (O ^ 2 * C * K) (2 * INR O * sqrt (INR K * INR C)) 0)
    by eauto using factorizes_larger_zeta.
  rewrite <- default. apply (reactive_factorizes H K _ F laws W _ _ _ reactive).
  apply low_rank_factorizes, few_observations_rank; trivial. intros s x; apply paid.
Qed.

Theorem induced_process_exists : induced_process_exists_statement.
Proof.
  intros State Obs H K m F states laws W all (? & ? & ? & ? & emits & pays).
  do 2 eexists; split; [eapply beliefs_induce | eapply beliefs_well_formed]; eassumption.
Qed.

Theorem reactive_pomdps_are_learned : reactive_pomdps_are_learned_statement.
Proof.
  intros State Obs H K m emit F states running laws emits W all.
  enough (learned : forall P, reactive_problem H K (pomdp m emit) F P -> well_formed P ->
                              olive_learns P (length states)).
  { split; [apply learned; [constructor | exact W] | exact learned]. }
  intros P reactive formed; apply (low_rank_is_learned P _ formed).
  - destruct (something_possible _ (proj1 laws)) as [s _].
    destruct states; [destruct (all s) | simpl; lia].
  - eapply factorizes_has_rank, proposition_4; eassumption.
Qed.

Theorem proposition_5 : proposition_5_statement.
Proof. intros H K y F L P W low; now apply low_rank_factorizes, system_rank. Qed.

Theorem proposition_10 : proposition_10_statement.
Proof.
  intros H K y F L P laws W low. pose proof (proposition_5 H K y F L W low) as default.
  split; [eexists; exact default|]. intros tests histories sigma allowed singular.
  eapply factorizes_larger_zeta; [|exact default].
  apply printed_zeta_is_larger; [apply W | eapply moments_singular_value; eassumption].
Qed.

Theorem table_1 : table_1_statement.
Proof. exact (conj proposition_2 (conj proposition_3 (conj proposition_4 proposition_5))). Qed.

Theorem proposition_2_vectors : proposition_2_vectors_statement.
Proof. intros State H K m F states f g h P ? ? ? ? (? & ? & ?); now apply state_factors. Qed.

Theorem proposition_3_vectors : proposition_3_vectors_statement.
Proof.
  intros State H K m F M to_factor to_state f g h P ? ? ? ? (? & ? & ?).
  now apply hidden_factor_factors.
Qed.

Theorem proposition_9_vectors : proposition_9_vectors_statement.
Proof.
  intros State Obs H K m F states P f g h laws W ? ? ? reactive.
  unfold entry; destruct (reactive_sizes H K m F P reactive) as [-> ->]. intros (? & ? & ?).
  rewrite (reactive_errors H K m F laws W P) by assumption. now apply hidden_state_factors.
Qed.

Theorem proposition_8_vectors : proposition_8_vectors_statement.
Proof.
  intros State Obs H K m F seen rewards P f g h laws W ? ? ? ? ? reactive.
  unfold entry; destruct (reactive_sizes H K m F P reactive) as [-> ->]. intros (? & ? & ?).
  rewrite (reactive_errors H K m F laws W P) by assumption.
  rewrite <- (proj1 (few_observations_zeta _ _ K (some_action _ W))), <- windows_length, mult_INR.
  now apply window_factors.
Qed.

Theorem optimal_q_can_be_in_the_class : optimal_q_can_be_in_the_class_statement.
Proof.
  exists game, (bets (fun s => s)), 2%nat.
  refine (conj game_is_mdp (conj game_well_formed (conj game_optimal_q _))).
  exists O; split; [simpl; lia | exact game_has_an_invalid_function].
Qed.

Theorem two_states_can_give_rank_two : two_states_can_give_rank_two_statement.
Proof.
  exists game, (bets (fun s => s)).
  exact (conj game_is_mdp (conj game_well_formed (conj game_has_two_factors game_has_rank_two))).
Qed.

Theorem two_hidden_states_can_give_rank_two : two_hidden_states_can_give_rank_two_statement.
Proof.
  intros Noise noise L; exists game, (noisy noise), (bets fst).
  refine (conj game_is_mdp (conj (is_law_noisy noise L) (conj (noisy_well_formed noise L)
         (conj (noisy_has_densities noise L) _)))).
  split; [intros [|] a r <-; simpl; auto|]. split; [reflexivity|]. split.
  - exists 2%nat; now apply noisy_optimal_is_valid.
  - now apply noisy_has_rank_two.
Qed.

Theorem linear_dimension_one_can_give_rank_two : linear_dimension_one_can_give_rank_two_statement.
Proof.
  exists echo, (bets (fun o => o =? 1)); split; [intros history; apply point_is_stochastic|].
  exact (conj echo_well_formed
        (conj echo_has_dimension_one (conj echo_singular_value echo_has_rank_two))).
Qed.

Theorem no_smaller_default_is_valid : no_smaller_default_is_valid_statement.
Proof.
  exists late_problem; exact (conj late_well_formed (conj late_has_rank_one late_needs_two)).
Qed.
