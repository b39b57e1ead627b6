(** The laws of Probability/Basics.v include those of measure theory, as mathcomp-analysis defines
    it. Theorems.v proves each statement. This folder alone needs that library and the axiom of
    choice, and no other folder imports it. *)

From Coq Require Import Reals.
From Olive Require Import Probability.Basics Examples.Statements.

(** OLIVE learns a fork in which each single context of the second level has probability 0. *)
Definition continuum_is_learned_statement : Prop := exists (signal : law R) payoff,
  let P := fork signal payoff in
  is_signal signal payoff /\ olive_learns P /\
  forall policy x, probability (episode P (follow P policy)) (fun e => context_at e 1 = x) = 0.

Set Warnings "-notation-overridden,-ambiguous-paths".
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From mathcomp.classical Require Import classical_sets.
From mathcomp.analysis Require Import reals ereal measure Rstruct.
From mathcomp.analysis Require Import lebesgue_measure lebesgue_integral.
Local Open Scope classical_set_scope.
Local Open Scope ring_scope.
Local Open Scope ereal_scope.

Notation real := real_realType.

(** The law [d] gives each measurable set the probability that [mu] gives it. *)
Definition agrees {s} {T : measurableType s} (d : law T) (mu : set T -> \bar real) : Prop :=
  is_law d /\ forall B, measurable B -> mu B = (Basics.probability d B)%:E.

(** Every probability measure is a law, which lives on any given set of full measure. Its
    expectation is the Lebesgue integral, wherever that exists. *)
Definition measure_is_a_law_statement : Prop :=
  forall s (T : measurableType s) (mu : {measure set T -> \bar real}) (S : set T),
  measurable S -> mu setT = 1 -> mu S = 1 ->
  exists d : law T, agrees d mu /\ possible d = S /\
    forall (g : T -> real) (x : real),
      mu.-integrable S (EFin \o g) -> \int[mu]_(a in S) (g a)%:E = x%:E -> expect d g = x.

(** Programs are made of [certain] and [bind]. They are a point mass, and a measure followed by a
    kernel, whichever laws were chosen for the parts. *)
Definition certain_is_a_point_mass_statement : Prop :=
  forall s (T : measurableType s) (a : T), agrees (certain a) (dirac a).

Definition bind_is_composition_statement : Prop :=
  forall s s' (T : measurableType s) (U : measurableType s'),
  forall (mu : {measure set T -> \bar real}) (kernel : T -> set U -> \bar real) d k,
  (forall B, measurable B -> measurable_fun setT (fun a => kernel a B)) ->
  agrees d mu -> (forall a, agrees (k a) (kernel a)) ->
  agrees (bind d k) (fun B => \int[mu]_a kernel a B).
