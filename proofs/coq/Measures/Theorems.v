(** Each statement of Statements.v, proved under its name. *)

From Olive Require Import Probability.Basics Probability.Laws Examples.Fork Measures.Uniform.
Set Warnings "-notation-overridden,-ambiguous-paths".
From mathcomp Require Import all_ssreflect.
From mathcomp.classical Require Import boolp classical_sets.
From mathcomp.analysis Require Import ereal measure lebesgue_integral.
From Olive Require Import Measures.Lebesgue.
From Olive Require Export Measures.Statements.

Theorem continuum_is_learned : continuum_is_learned_statement.
Proof.
  have [d is_uniform] := uniform_exists. have fair := uniform_is_signal d is_uniform.
  exists d, clip. split=> //. split.
  - exact: fork_learned.
  - exact: contexts_never_repeat.
Qed.

Theorem measure_is_a_law : measure_is_a_law_statement.
Proof.
  move=> s T mu S mS total full.
  have [d [same [lives value]]] := lebesgue_law s T mu S mS full total.
  exists d. split=> //. split=> // g x integrable integral. exact: value.
Qed.

Theorem certain_is_a_point_mass : certain_is_a_point_mass_statement.
Proof.
  move=> s T a. split=> [|B _]; first exact: is_law_certain.
  by rewrite /Basics.probability /= indicatorE.
Qed.

Theorem bind_is_composition : bind_is_composition_statement.
Proof.
  move=> s s' T U mu kernel d k measurable_kernel first second.
  have laws a := proj1 (second a).
  split=> [|B mB]; first exact: is_law_bind (proj1 first) laws.
  have := measurable_kernel B mB. rewrite (funext (fun a => proj2 (second a) B mB)) => mg.
  apply: agrees_on_functions => // a. exact: probability_range.
Qed.
