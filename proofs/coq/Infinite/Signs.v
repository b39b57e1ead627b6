(** Sums with random signs: Hoeffding's inequality for them, and its union over a cover. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Infinite.Dimensions Infinite.FiniteLaws Probability.Hoeffding.
From Olive Require Import Probability.Laws Probability.Stages Common.Totals Common.Inequalities.

Definition coin : law bool := evenly [true; false].

Lemma finite_like_coins n : finite_like (draws n coin).
Proof. apply finite_like_draws, finite_like_evenly. simpl. lia. Qed.

Section Signs.
Context {X : Type}.
Implicit Types (marks : list bool) (sample : list X) (u : X -> R).

Definition sign (mark : bool) : R := if mark then -1 else 1.

Fixpoint signed marks sample u : R :=
  match marks, sample with
  | mark :: marks, x :: sample => sign mark * u x + signed marks sample u
  | _, _ => 0
  end.

Lemma signed_close sample u v : forall marks,
  Rabs (signed marks sample u - signed marks sample v) <= total sample (fun x => Rabs (u x - v x)).
Proof.
  induction sample as [|x sample IH]; intros [|mark marks]; simpl; try lra_abs.
  - specialize (IH []). simpl in IH. lra_abs.
  - specialize (IH marks). destruct mark; simpl; lra_abs.
Qed.

(** Exchanging draws gives their differences a sign. *)
Lemma exchanged_difference u marks : forall first second,
  length first = length marks -> length second = length marks ->
  length (exchanged marks first second) = length marks /\
  total (exchanged marks first second) u - total (exchanged marks second first) u
  = signed marks first u - signed marks second u.
Proof.
  induction marks as [|mark marks IH]; intros [|x first] [|y second]; try easy.
  intros [= long] [= as_long]. destruct (IH _ _ long as_long) as [? ?].
  split; [simpl; lia | destruct mark; simpl; lra].
Qed.

Variable b : R.
Hypothesis wide : 0 < b.

Lemma signed_moment u l sample : (forall x, 0 <= u x <= b) ->
  expect (draws (length sample) coin) (fun marks => exp (l * signed marks sample u))
  <= exp (INR (length sample) * (l ^ 2 * b ^ 2 / 2)).
Proof.
  intros range. induction sample as [|x sample IH]; [apply exp_le; simpl; lra|].
  cbn [length]. rewrite expect_draws_S, S_INR, Rmult_plus_distr_r, Rplus_comm, exp_plus.
  rewrite (expect_ext coin _ (fun mark => exp (l * (sign mark * u x)) *
             expect (draws (length sample) coin) (fun marks => exp (l * signed marks sample u)))).
  2:{ intros mark. rewrite <- expect_scal. apply expect_ext; intros marks.
      rewrite <- exp_plus.
      f_equal. simpl. ring. }
  rewrite expect_scal_r. pose proof (exp_pos (INR (length sample) * (l ^ 2 * b ^ 2 / 2))).
  eapply Rle_trans; [apply Rmult_le_compat_l with (2 := IH) | apply Rmult_le_compat_r; [lra|]].
  - pose proof (exp_pos (l * (-1 * u x))).
    pose proof (exp_pos (l * (1 * u x))). simpl. lra.
  - replace (1 * (l ^ 2 * b ^ 2 / 2)) with (l ^ 2 * (b - - b) ^ 2 / 8) by field.
    apply hoeffding_lemma; [lra | apply finite_like_evenly; simpl; lia | | simpl; ring].
    intros [|] _; specialize (range x); simpl; lra.
Qed.

Lemma signed_tail u t sample : (forall x, 0 <= u x <= b) -> 0 <= t ->
  probability (draws (length sample) coin)
              (fun marks => INR (length sample) * t < Rabs (signed marks sample u))
  <= 2 * exp (- (INR (length sample) * t ^ 2 / (2 * b ^ 2))).
Proof.
  intros range nonneg. set (n := INR (length sample)). set (l := t / b ^ 2).
  assert (0 <= l) by (apply le_quotient; nra).
  apply Rle_trans with (expect (draws (length sample) coin) (fun marks =>
    exp (- (l * (n * t))) * (exp (l * signed marks sample u) + exp (- l * signed marks sample u)))).
  - apply (expect_monotone _ (finite_like_coins _)); intros marks _.
    set (s := signed marks sample u).
    rewrite Rmult_plus_distr_l, <- !exp_plus.
    pose proof (exp_pos (- (l * (n * t)) + l * s)).
    pose proof (exp_pos (- (l * (n * t)) + - l * s)).
    destruct (classic (n * t < Rabs s)) as [large | ?];
      [|rewrite indicator_false by assumption; lra].
    rewrite indicator_true by assumption. pose proof (exp_ineq1_le (- (l * (n * t)) + l * s)).
    pose proof (exp_ineq1_le (- (l * (n * t)) + - l * s)). revert large. split_Rabs; nra.
  - rewrite expect_scal, expect_plus.
    replace (- (n * t ^ 2 / _)) with (- (l * (n * t)) + n * (l ^ 2 * b ^ 2 / 2))
      by (unfold l; field; lra).
    pose proof (signed_moment u l sample range) as up.
    pose proof (signed_moment u (- l) sample range) as down.
    replace ((- l) ^ 2) with (l ^ 2) in down by ring. fold n in up, down.
    rewrite exp_plus. pose proof (exp_pos (- (l * (n * t)))). nra.
Qed.

(** A cover's members need not lie in [0, b], but moving them there brings them no further off. *)
Definition clipped u : X -> R := fun x => Rmax 0 (Rmin b (u x)).

Lemma clipped_is_closer u x y : 0 <= clipped u x <= b /\
  (0 <= y <= b -> Rabs (y - clipped u x) <= Rabs (y - u x)).
Proof. unfold clipped, Rmax, Rmin. repeat destruct Rle_dec; split; intros; lra_abs. Qed.

Definition large_with_signs (class : (X -> R) -> Prop) (t : R) marks sample : Prop :=
  exists u, class u /\ INR (length sample) * t < Rabs (signed marks sample u).

Theorem signs_on_a_cover (class : (X -> R) -> Prop) sample t size :
  (1 <= length sample)%nat -> 0 <= t -> covered class sample t size ->
  (forall u x, class u -> In x sample -> 0 <= u x <= b) ->
  probability (draws (length sample) coin)
    (fun marks => large_with_signs class (2 * t) marks sample)
  <= size * (2 * exp (- (INR (length sample) * t ^ 2 / (2 * b ^ 2)))).
Proof.
  intros some%lt_0_INR nonneg (cover & few & near) range.
  pose proof (finite_like_is_law _ (finite_like_coins (length sample))) as L.
  eapply Rle_trans, Rmult_le_compat_r, few; [|apply Rmult_le_pos, Rlt_le, exp_pos; lra].
  eapply Rle_trans, (union_bound _ _ (fun i marks =>
    INR (length sample) * t < Rabs (signed marks sample (clipped (nth i cover (fun _ => 0))))) _ L).
  - apply (probability_le _ _ _ L). intros marks (u & member & large).
    destruct (near u member) as (c & listed & close).
    destruct (In_nth _ _ (fun _ => 0) listed) as (i & ? & same). exists i. split; [assumption|].
    rewrite same. pose proof (signed_close sample u (clipped c) marks).
    enough (total sample (fun x => Rabs (u x - clipped c x)) <= INR (length sample) * t) by lra_abs.
    apply Rle_trans with (INR (length sample) * mean sample (fun x => Rabs (u x - c x))); [|nra].
    replace (_ * mean _ _) with (total sample (fun x => Rabs (u x - c x)))
      by (unfold mean, total; field; lra).
    apply total_le; intros x inside. now apply clipped_is_closer, range.
  - intros i _. apply signed_tail; [|assumption].
    intros x. apply (clipped_is_closer _ x 0).
Qed.

End Signs.
