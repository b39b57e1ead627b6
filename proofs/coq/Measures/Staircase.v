(** The probabilities of a bounded function's level sets fix its expectation. *)

From Coq Require Import Lra.
From Olive Require Import Common.Rounding Common.Sums Probability.Basics Probability.Laws.

(** [x] rounded down to a multiple of [step], by counting the first [n] steps that it reaches. *)
Definition staircase (step : R) (n : nat) (x : R) : R :=
  sum n (fun i => step * indicator (INR (S i) * step <= x)).

Lemma staircase_spec step n x : 0 < step -> 0 <= x ->
  (INR n * step <= x -> staircase step n x = INR n * step) /\
  (x < INR n * step -> 0 <= x - staircase step n x <= step).
Proof.
  intros positive nonneg. unfold staircase. induction n as [|n [above below]]; [simpl; lra|].
  cbn [sum]. rewrite S_INR. split; intros reach.
  - rewrite indicator_true, above; lra.
  - rewrite indicator_false by lra. destruct (Rle_lt_dec (INR n * step) x); lra.
Qed.

Section Levels.
  Context {A : Type} (g : A -> R).
  Hypothesis range : forall a, 0 <= g a <= 1.

  Lemma expect_by_levels d step n : is_law d -> 0 < step -> 1 < INR n * step ->
    0 <= expect d g - sum n (fun i => step * probability d (fun a => INR (S i) * step <= g a))
    <= step.
  Proof.
    intros L positive enough. unfold probability.
    rewrite <- (sum_ext _ _ _ (fun i _ => expect_scal _ _ _)), <- expect_sum, <- expect_minus.
    apply (expect_between _ _ _ _ L). intros a _. specialize (range a).
    apply staircase_spec; lra.
  Qed.

  Theorem levels_fix_expectation d d' : is_law d -> is_law d' ->
    (forall c, probability d (fun a => c <= g a) = probability d' (fun a => c <= g a)) ->
    expect d g = expect d' g.
  Proof.
    intros L L' same. apply cond_eq. intros gap positive.
    destruct (unbounded (2 / gap)) as [n large].
    assert (enough : 1 < INR n * (gap / 2)).
    { assert (2 / gap * gap = 2) by (field; lra). nra. }
    pose proof (expect_by_levels d (gap / 2) n L ltac:(lra) enough) as first.
    pose proof (expect_by_levels d' (gap / 2) n L' ltac:(lra) enough) as second.
    rewrite (sum_ext _ _ _ (fun i _ => f_equal _ (same _))) in first. split_Rabs; lra.
  Qed.
End Levels.
