(** Each tail in the certificate's budget is at most the exponential that [certify] evaluates. *)

From Coq Require Import Lra Lia.
From Olive Require Import Tight.Statements Tight.OneSided Guarantees.Deviations.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws Process.Episodes.

Lemma upwards : is_sign 1.
Proof. now left. Qed.

Lemma downwards : is_sign (-1).
Proof. now right. Qed.

Lemma sum_of_means {A} n (sample : list A) (g : nat -> A -> R) :
  sum n (fun i => mean sample (g i)) = mean sample (fun a => sum n (fun i => g i a)).
Proof.
  unfold mean, Rdiv. rewrite sum_scale_r. f_equal.
  induction sample as [| a rest IH]; simpl; [now apply sum_zero | now rewrite sum_plus, IH].
Qed.

(** Bernstein's exponent rises with the gap [t], even when the variance rises with it. *)
Lemma rate_rises base slope t u : 0 < base -> 0 <= slope -> 0 <= t <= u ->
  t ^ 2 / (base + slope * t) <= u ^ 2 / (base + slope * u).
Proof.
  intros ? ? ?. assert (0 <= slope * t <= slope * u) by nra.
  apply le_quotient; [lra |]. apply (Rmult_le_reg_r (base + slope * t)); [lra |].
  replace (t ^ 2 / _ * _ * _) with (t ^ 2 * (base + slope * u)) by (field; lra).
  assert (t ^ 2 <= u ^ 2) by nra.
  assert (0 <= slope * t * (u * (u - t))) by (apply Rmult_le_pos; nra).
  nra.
Qed.

(** * Hoeffding's tails *)

Lemma value_strays : tight_values_statement.
Proof.
  intros P f n a sign W member accuracy direction. unfold values_exponent.
  replace (a ^ 2) with ((a / (1 - 0)) ^ 2) by field.
  apply hoeffding_one_sided; trivial; [apply W | lra |].
  intros x _. now apply prediction_range.
Qed.

(** The residuals telescope, so their sum has range 2 and not 3H. *)
Lemma total_residual_range P f : well_formed P -> (f < functions P)%nat ->
  surely (episode P (follow P (greedy P f)))
         (fun e => -1 <= sum (horizon P) (fun h => residual P f h e) <= 1).
Proof.
  intros W member e inside. rewrite (residuals_telescope P W f member e inside).
  destruct (bounded_rewards P W _ (is_behaviour_follow P W f member) e inside) as [each total].
  apply sum_nonneg in each. pose proof (prediction_range P W f (context_at e 0) member). lra.
Qed.

Lemma evaluation_strays : tight_evaluations_statement.
Proof.
  intros P f n s W member accuracy batches error. unfold evaluations_exponent.
  pose proof (is_behaviour_follow P W f member) as B. pose proof (is_law_episode P W _ B) as L.
  split; [| intros h below].
  - replace (s ^ 2) with ((2 * s / (1 - -1)) ^ 2) by field.
    eapply Rle_trans, (hoeffding_one_sided _ _ (-1) _ n L downwards), total_residual_range;
      trivial; try lra.
    apply probability_le; [now apply is_law_draws |]. intros data short.
    rewrite <- sum_of_means, expect_sum.
    rewrite (sum_ext _ _ _ (fun h _ => own_residual_unbiased P f h)).
    change (2 * s <= -1 * (sum (horizon P) (own_error P data f) - sum (horizon P) error)). lra.
  - replace (s ^ 2) with ((3 * s / (1 - -2)) ^ 2) by field.
    eapply Rle_trans, (hoeffding_one_sided _ (residual P f h) 1 _ n L upwards), residual_range;
      trivial; try lra.
    apply probability_le; [now apply is_law_draws |]. intros data high.
    rewrite own_residual_unbiased. unfold own_error, error in high. lra.
Qed.

(** * Bernstein's tails *)

Section Weighted.
  Variables (P : problem) (f g h : nat).
  Hypotheses (W : well_formed P) (member : (f < functions P)%nat).
  Hypotheses (guide : (g < functions P)%nat) (below : (h < horizon P)%nat).

  Local Notation K := (INR (actions P)).
  Local Notation exploring := (episode P (deviate P (greedy P g) h)).
  Local Notation error := (bellman_error P f (greedy P g) h).

  Let B := is_behaviour_deviate P W g h guide.

  Lemma exploring_is_law : is_law exploring.
  Proof. now apply is_law_episode. Qed.

  (** A residual Y lies in [-2, 1], so Y² ≤ 2 - Y. *)
  Lemma weighted_variance :
    expect exploring (fun e => weighted_residual P f h e ^ 2) <= K * (2 + Rabs error).
  Proof.
    pose proof (actions_positive P W). pose proof exploring_is_law as L.
    apply Rle_trans with (2 * K ^ 2 * / K - K * error).
    2:{ replace (_ - _) with (K * (2 - error)) by (field; lra).
        apply Rmult_le_compat_l; lra_abs. }
    apply Rminus_le, Ropp_le_cancel. rewrite Ropp_0, Ropp_minus_distr.
    rewrite <- (match_probability P W f g h), <- weighted_residual_unbiased by trivial.
    rewrite <- !expect_scal, <- !expect_minus.
    apply (expect_between _ _ 0 (K ^ 2 * 3) L).
    intros e range%(residual_range P W _ B f h member below).
    pose proof (pow2_ge_0 K). unfold weighted_residual. destruct (_ =? _); [| lra].
    set (Y := residual P f h e) in *. assert (0 <= 2 - Y - Y ^ 2 <= 3); [| nra].
    pose proof (pow2_ge_0 (Y + 1 / 2)). nra.
  Qed.

  Lemma weighted_error_strays n sign t : is_sign sign -> 0 <= t ->
    probability (draws n exploring) (fun data => t <= sign * (weighted_error P data f h - error))
    <= exp (- (INR n * (t ^ 2 / (2 * (K * (2 + Rabs error)) + 2 * (2 * K + 1) * t / 3)))).
  Proof.
    intros direction tolerance. pose proof (actions_positive P W). pose proof (Rabs_pos error).
    pose proof (weighted_residual_unbiased P W f g h member guide below) as unbiased.
    pose proof (bernstein_one_sided _ (weighted_residual P f h) sign t n exploring_is_law) as tail.
    rewrite unbiased in tail.
    apply tail; trivial; [lra | nra | now apply weighted_residual_range | apply weighted_variance].
  Qed.
End Weighted.

Lemma best_strays : tight_best_eliminated_statement.
Proof.
  intros P f g h n phi sign W member guide below tolerance direction no_error.
  pose proof (weighted_error_strays P f g h W member guide below n sign phi direction tolerance)
    as tail.
  rewrite no_error, Rabs_R0, Rplus_0_r, <- Rmult_assoc in tail.
  eapply Rle_trans; [| exact tail].
  apply probability_le; [now apply is_law_draws, exploring_is_law | intros; lra].
Qed.

(** To survive, the estimate must stray towards 0 by |error| - φ. *)
Lemma wrong_strays : tight_wrong_survives_statement.
Proof.
  intros P f g h n phi gamma W member guide below separated large.
  pose proof (weighted_error_strays P f g h W member guide below n) as tail.
  pose proof (actions_positive P W). unfold wrong_survives_exponent.
  set (error := bellman_error P f (greedy P g) h) in *. set (K := INR (actions P)) in *.
  assert (towards_zero : exists sign, is_sign sign /\ forall estimate,
            Rabs estimate <= phi -> Rabs error - phi <= sign * (estimate - error)).
  { destruct (Rle_dec 0 error); [exists (-1) | exists 1];
      (split; [auto using upwards, downwards | intros; lra_abs]). }
  destruct towards_zero as (sign & direction & strays).
  eapply Rle_trans; [eapply Rle_trans, (tail sign (Rabs error - phi) direction); [| lra] |].
  - apply probability_le; [now apply is_law_draws, exploring_is_law | auto].
  - apply exp_le, Ropp_le_contravar, Rmult_le_compat_l; [apply pos_INR |].
    set (base := 2 * K * (2 + phi)). set (slope := 2 * K + 2 * (2 * K + 1) / 3).
    replace (2 * K * (2 + gamma) + _) with (base + slope * (gamma - phi))
      by (unfold base, slope; field).
    replace (2 * (K * _) + _) with (base + slope * (Rabs error - phi))
      by (unfold base, slope; field).
    apply rate_rises; unfold base, slope; nra.
Qed.
