(** The Lebesgue integral as a law, and how such laws compose. *)

From Coq Require Import Reals.
From Olive Require Import Probability.Basics Probability.Laws.
From Olive Require Measures.Extension Measures.Staircase.
Set Warnings "-notation-overridden,-ambiguous-paths".
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From mathcomp.classical Require Import boolp classical_sets functions.
From mathcomp.analysis Require Import reals ereal topology numfun measure.
From mathcomp.analysis Require Import lebesgue_measure lebesgue_integral Rstruct.
From Olive Require Import Measures.Statements.
Import Order.TTheory Num.Theory.
Local Open Scope classical_set_scope.
Local Open Scope ring_scope.
Local Open Scope ereal_scope.

Lemma indicatorE (T : Type) (B : set T) a : indicator (B a) = \1_B a :> real.
Proof.
  rewrite indicE. case: (pselect (B a)) => inside.
  - by rewrite indicator_true // mem_set.
  - by rewrite indicator_false // memNset.
Qed.

Section OneMeasure.
  Variables (s : measure_display) (T : measurableType s).
  Variables (mu : {measure set T -> \bar real}) (S : set T).
  Hypotheses (mS : measurable S) (full : mu S = 1).

  Definition has_integral (g : T -> real) (x : real) : Prop :=
    mu.-integrable S (EFin \o g) /\ \int[mu]_(a in S) (g a)%:E = x%:E.

  Lemma integral_linear : Extension.is_linear has_integral.
  Proof.
    move=> p q g h x y k z [ig Eg] [ih Eh] both ->. rewrite (funext both).
    have ipg := integrablerM mS p ig. have iqh := integrablerM mS q ih.
    split; first exact: (integrableD mS ipg iqh).
    have := integralD mS ipg iqh. rewrite (integralM mS ig) (integralM mS ih) Eg Eh. exact.
  Qed.

  Lemma integral_positive : Extension.is_positive S has_integral.
  Proof.
    move=> g x [_ E] [c range]. apply/RleP. rewrite -lee_fin -E.
    apply: integral_ge0 => a /range [/RleP + _]. by rewrite lee_fin.
  Qed.

  Lemma integral_of_one : has_integral (fun _ => 1%R) 1%R.
  Proof.
    have E : \int[mu]_(a in S) (cst 1) a = 1 by rewrite integral_cst // full mul1e.
    split=> //. split; first by rewrite /comp; apply: measurable_fun_cst.
    under eq_integral do rewrite /= normr1.
    by rewrite E ltry.
  Qed.

  Lemma unit_range_has_integral (g : T -> real) :
    measurable_fun S (EFin \o g) -> (forall a, Rle 0 (g a) /\ Rle (g a) 1) ->
    exists x, has_integral g x.
  Proof.
    move=> mg range.
    have ig : mu.-integrable S (EFin \o g).
    { apply: (le_integrable mS mg _ (proj1 integral_of_one)) => a _.
      have [/RleP low /RleP high] := range a. by rewrite lee_fin normr1 ger0_norm. }
    exists (fine (\int[mu]_(a in S) (g a)%:E)). split=> //.
    rewrite fineK // fin_num_abs. apply: le_lt_trans (proj2 ig). exact: le_abse_integral.
  Qed.

  Lemma full_set_keeps_measure B : mu setT = 1 -> measurable B -> mu (B `&` S) = mu B.
  Proof.
    move=> total mB.
    have null : mu (setT `\` S) = 0 by rewrite measureD // ?setTI total ?ltry // full subee.
    rewrite [RHS](measureDI mu mB mS) [X in X + _](subset_measure0 _ _ _ null) ?add0e //.
    - exact: measurableD.
    - exact: measurableD.
    - by move=> a [].
  Qed.

  Theorem lebesgue_law : mu setT = 1 ->
    exists d : law T, agrees d mu /\ possible d = S /\
      forall g x, has_integral g x -> expect d g = x.
  Proof.
    move=> total.
    have [d [L [lives value]]] :=
      Extension.integral_is_a_law S has_integral integral_linear integral_positive integral_of_one.
    exists d. split=> //. split=> // B mB.
    have [||x X] := unit_range_has_integral (fun a => indicator (B a)).
    - rewrite (funext (indicatorE T B)). exact/EFin_measurable_fun/measurable_fun_indic.
    - move=> a. exact: indicator_range.
    rewrite /Basics.probability (value _ _ X) -(proj2 X).
    under eq_integral do rewrite indicatorE.
    by rewrite integral_indic // full_set_keeps_measure.
  Qed.
End OneMeasure.

(** A law that agrees with a measure on sets agrees with it on measurable functions into [0, 1]. *)
Lemma agrees_on_functions s (T : measurableType s) (mu : {measure set T -> \bar real}) d
    (g : T -> real) :
  agrees d mu -> measurable_fun setT (EFin \o g) -> (forall a, Rle 0 (g a) /\ Rle (g a) 1) ->
  \int[mu]_a (g a)%:E = (expect d g)%:E.
Proof.
  move=> [L sets] mg range.
  have total : mu setT = 1.
  { by rewrite sets // /Basics.probability /setT /mkset indicator_true // expect_const. }
  have [d' [[L' sets'] [_ value]]] := lebesgue_law s T mu setT measurableT total total.
  have [x X] := unit_range_has_integral s T mu setT measurableT total g mg range.
  rewrite (proj2 X) -(value _ _ X). congr EFin.
  apply: Staircase.levels_fix_expectation => // c.
  have level : measurable [set a | Rle c (g a)].
  { have := emeasurable_fun_c_infty measurableT mg c%:E. rewrite setTI. congr measurable.
    rewrite predeqE => a /=. rewrite lee_fin. by split=> /RleP. }
  have := sets _ level. rewrite (sets' _ level). by case.
Qed.
