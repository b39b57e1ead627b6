(** Each statement of Statements.v, proved under its name. *)

From Coq Require Import Lra.
From Olive Require Import Infinite.Patterns Infinite.Products Infinite.Uniform Infinite.Deviations.
From Olive Require Import Infinite.Haussler Infinite.Pollard Infinite.Budget Infinite.Example.
From Olive Require Import Infinite.Cost.
From Olive Require Export Infinite.Statements.

Theorem lemma_17 : lemma_17_statement.
Proof. exact @sauer_lemma. Qed.

Theorem lemma_18 : lemma_18_statement.
Proof. exact @natarajan_lemma. Qed.

Theorem one_point_has_two_patterns : one_point_has_two_patterns_statement.
Proof. exact two_labellings. Qed.

Theorem lemma_21 : lemma_21_statement.
Proof.
  intros X Y Z x a y policies values K d_policy d_value some ? ? ? ?.
  assert (sharper : pseudo_at_most (products x a y policies values)
                                   (sharper_product_dimension (INR K) d_policy d_value))
    by (apply product_dimension_is_small; trivial; lra).
  split; [exact sharper|]. intros points small%sharper.
  apply (Rle_trans _ _ _ small), sharper_dimension_range; [now apply (le_INR 1) | assumption].
Qed.

Theorem lemma_19 : lemma_19_statement.
Proof. intros X class sample d alpha range small some radius. apply haussler_bound; auto. Qed.

Theorem lemma_20 : lemma_20_statement.
Proof.
  intros X d class b n alpha size L wide range measurable some positive least.
  apply pollard_bound; trivial.
  - apply (covering_number_is_bounded d class b (alpha / 8)); trivial. lra.
  - now intros sample []%least.
Qed.

Theorem corollary_2 : corollary_2_statement.
Proof. intros X d class n alpha dim L range measurable. now apply uniform_tail. Qed.

Theorem lemma_15 : lemma_15_statement.
Proof. exact values_are_estimated. Qed.

Theorem lemma_16 : lemma_16_statement.
Proof. exact errors_are_estimated. Qed.

Theorem theorem_3 : theorem_3_statement.
Proof. exact infinite_classes_are_learnable. Qed.

Theorem theorem_3_episodes : theorem_3_episodes_statement.
Proof. exact few_episodes. Qed.

Theorem finite_laws_are_measurable : finite_laws_are_measurable_statement.
Proof. exact finite_process_is_measurable. Qed.

Theorem theorem_3_is_satisfiable : theorem_3_is_satisfiable_statement.
Proof. exact singletons_meet_theorem_3. Qed.
