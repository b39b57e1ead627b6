(** Corollary 2 for values in [0, 1], from the bounds of Haussler and Pollard. *)

From Coq Require Import Lra Lia.
From Olive Require Import Infinite.Dimensions Infinite.FiniteLaws Infinite.Haussler.
From Olive Require Import Infinite.Pollard.
From Olive Require Import Probability.Laws Common.Rounding Common.Totals Common.Inequalities.

(** Corollary 2's n, where [odds] is its 1/δ. *)
Definition uniform_size (alpha dim odds : R) : R :=
  128 / alpha ^ 2 * (dim * ln (16 * exp 1 / alpha) + ln (8 * exp 1 * (dim + 1)) + ln odds).

Lemma mean_range {A} (sample : list A) u : (1 <= length sample)%nat ->
  Forall (fun a => 0 <= u a <= 1) sample -> 0 <= mean sample u <= 1.
Proof.
  rewrite Forall_forall. intros some%lt_0_INR each%total_between.
  split; [apply le_quotient | apply quotient_le]; unfold total in each; lra.
Qed.

Lemma radius_is_small alpha : 0 < alpha <= 1 -> 1 < 16 * exp 1 / alpha.
Proof.
  intros ?. pose proof (exp_ineq1_le 1).
  assert (2 <= 16 * exp 1 / alpha) by (apply le_quotient; lra). lra.
Qed.

Lemma uniform_size_positive alpha dim odds :
  0 < alpha <= 1 -> 0 <= dim -> 1 <= odds -> 0 < uniform_size alpha dim odds.
Proof.
  intros range ? likely. pose proof (exp_ineq1_le 1).
  pose proof (ln_positive _ (radius_is_small alpha range)).
  assert (0 < ln (8 * exp 1 * (dim + 1))) by (apply ln_positive; nra).
  apply (ln_le _ _ Rlt_0_1) in likely. rewrite ln_1 in likely.
  apply Rmult_lt_0_compat; [apply Rdiv_lt_0_compat|]; nra.
Qed.

Section Uniform.
Context {X : Type} (d : law X) (class : (X -> R) -> Prop).
Hypotheses (L : is_law d) (range : in_range d class 1).

Lemma no_mean_misses_by_one n alpha : (1 <= n)%nat -> 1 <= alpha ->
  surely (draws n d) (means_within d class alpha).
Proof.
  intros some large sample inside u member.
  destruct (surely_draws d n _ L (range u member) sample inside) as [<- each].
  pose proof (mean_range sample u some each).
  pose proof (expect_between d u 0 1 L (range u member)).
  lra_abs.
Qed.

Hypothesis measurable : suitably_measurable d class.

Lemma uniform_tail n alpha dim :
  (1 <= n)%nat -> 0 < alpha <= 1 -> 0 <= dim -> pseudo_at_most class dim ->
  probability (draws n d) (fun sample => ~ means_within d class alpha sample)
  <= 8 * exp 1 * (dim + 1) * Rpower (16 * exp 1 / alpha) dim * exp (- (INR n * alpha ^ 2 / 128)).
Proof.
  intros some radius nonneg small.
  destruct (most_steps 1 dim Rlt_0_1 nonneg) as (whole & below & largest).
  set (size := exp 1 * (INR whole + 1) * (2 * exp 1 / (alpha / 8)) ^ whole).
  eapply Rle_trans.
  { apply (pollard_bound d class 1 alpha n L range) with (size := fun _ => size);
      trivial; [lra | lra | boundedness|].
    intros sample inside. apply haussler_bound; [| | |lra].
    - now rewrite (draws_have_length d n L sample inside).
    - intros u x member. revert x.
      apply Forall_forall, (surely_draws d n _ L (range u member) _ inside).
    - intros points ?%small. apply le_INR, largest. lra. }
  rewrite expect_const by now apply is_law_draws. replace (128 * 1 ^ 2) with 128 by ring.
  apply Rmult_le_compat_r; [apply Rlt_le, exp_pos|]. pose proof (radius_is_small alpha radius).
  unfold size. replace (2 * exp 1 / (alpha / 8)) with (16 * exp 1 / alpha) by (field; lra).
  rewrite <- Rpower_pow, <- !Rmult_assoc by lra. pose proof (exp_pos 1). pose proof (pos_INR whole).
  apply Rmult_le_compat; [nra | apply Rlt_le, exp_pos | nra | apply Rle_Rpower; lra].
Qed.

Theorem uniform_deviation n alpha dim odds :
  (1 <= n)%nat -> 0 < alpha -> 0 <= dim -> 0 < odds -> pseudo_at_most class dim ->
  uniform_size alpha dim odds <= INR n ->
  probability (draws n d) (fun sample => ~ means_within d class alpha sample) <= / odds.
Proof.
  intros some positive nonneg likely small enough. destruct (Rle_lt_dec alpha 1).
  - eapply Rle_trans; [now apply (uniform_tail n alpha dim)|]. pose proof (exp_pos 1).
    rewrite <- (exp_ln (8 * exp 1 * (dim + 1))) by nra.
    rewrite <- (exp_ln odds likely), <- exp_Ropp.
    unfold Rpower. rewrite <- !exp_plus. apply exp_le.
    apply (Rmult_le_compat_r _ _ _ (pow2_ge_0 alpha)) in enough. unfold uniform_size in enough.
    field_simplify in enough; lra.
  - apply Rle_trans with (probability (draws n d) (fun _ => False)).
    + apply probability_le_surely; [now apply is_law_draws|].
      intros sample inside []. apply (no_mean_misses_by_one n); trivial. lra.
    + rewrite probability_never by auto. now apply Rlt_le, Rinv_0_lt_compat.
Qed.

End Uniform.
