(** Section 6.2 and Appendix D.3 without probability: what holds on an accurate run. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Guarantees.Constants Probability.Tails Process.Algorithm.
From Olive Require Import Process.Episodes Guarantees.Rounds.

(** A non-empty finite set has a member of the highest score. *)
Lemma finite_maximum n (inside : nat -> Prop) (score : nat -> R) :
  (exists i, (i < n)%nat /\ inside i) ->
  exists i, ((i < n)%nat /\ inside i) /\ forall j, (j < n)%nat /\ inside j -> score j <= score i.
Proof.
  induction n as [|n IH]; intros (k & below & holds); [lia|].
  assert (cases : forall j, (j < S n)%nat -> (j < n)%nat \/ j = n) by lia.
  destruct (classic (exists i, (i < n)%nat /\ inside i)) as [(i & [] & top)%IH | none].
  - destruct (classic (inside n /\ score i <= score n)) as [[] | worse].
    + exists n. split; [auto|].
      intros j [[? | ->]%cases ?]; [|lra].
      apply Rle_trans with (score i); auto.
    + exists i. split; [auto|].
      intros j [[? | ->]%cases ?]; [auto|].
      apply Rnot_lt_le. intros ?%Rlt_le. tauto.
  - assert (only : forall j, (j < S n)%nat -> inside j -> j = n).
    { intros j [? | ->]%cases ?; [elim none; eauto | reflexivity]. }
    exists k. split; [auto|].
    intros j [? ?]. rewrite (only j), (only k); trivial.
    lra.
Qed.

Lemma optimistic_exists P th first past :
  (exists f, survives P th past f) -> exists f, optimistic P th first past f.
Proof. apply finite_maximum. Qed.

Section Runs.
Variables (P : problem) (th : thresholds) (M : nat) (eps zeta theta eta : R).
Local Notation H := (INR (horizon P)).
Local Notation eps' := (robust_epsilon H (INR M) eps theta eta).
Local Notation phi := (phi H (INR M) eps).

(** The hypotheses of Theorem 4, and Algorithm 3's thresholds. *)
Record setting : Prop := {
  formed : well_formed P;
  rank : (1 <= M)%nat;
  eps_positive : 0 < eps;
  theta_nonneg : 0 <= theta;
  eta_nonneg : 0 <= eta;
  zeta_large : least_zeta H eps <= zeta;
  factorization : factorizes P M zeta eta;
  stop_is : stop_at th = 5 * eps' / 8;
  keep_is : keep_at th = phi + theta
}.

Hypothesis given : setting.

Let W := formed given.
Let levels := horizon_positive P W.
Let root := root_at_least_one M (rank given).

Lemma phi_positive : 0 < phi.
Proof. apply Rdiv_lt_0_compat; [apply given | nra]. Qed.

Lemma eps_below : eps <= eps'.
Proof.
  destruct given. assert (0 <= 3 * sqrt (INR M) * (theta + eta) + eta) by nra.
  unfold robust_epsilon. nra.
Qed.

Lemma loss_covers : eps' + H * theta <= robust_loss H (INR M) eps theta eta.
Proof.
  destruct given. assert (0 <= 2 * sqrt (INR M) * (theta + eta) - 2 * eta - theta) by nra.
  unfold robust_epsilon, robust_loss. nra.
Qed.

Lemma ratio_is : zeta / (2 * phi) = 6 * H * sqrt (INR M) * zeta / eps.
Proof.
  destruct given.
  unfold Constants.phi; field; lra.
Qed.

Lemma log_volume_nonneg : 0 <= INR M * ln (zeta / (2 * phi)).
Proof.
  pose proof phi_positive as positive. pose proof (zeta_large given) as large.
  replace (least_zeta H eps) with (6 * sqrt (INR M) * phi) in large
    by (unfold least_zeta, Constants.phi; field; lra).
  apply Rmult_le_pos, Rlt_le, ln_positive; [apply pos_INR|].
  apply Rmult_lt_reg_r with (2 * phi); [lra|].
  field_simplify; nra.
Qed.

(** [T] learning rounds are within the bound that the factor 261/500 gives. *)
Definition few (T : nat) : Prop := INR T * ln (500 / 261) <= H * INR M * ln (zeta / (2 * phi)).

(** That factor is smaller than the paper's 3/5. *)
Lemma within_paper count (T : nat) :
  INR T * ln (500 / 261) <= count * (INR M * ln (zeta / (2 * phi))) ->
  INR T <= count * rounds_per_level H (INR M) eps zeta.
Proof.
  unfold rounds_per_level. rewrite ratio_is. intros bound.
  pose proof (pos_INR T) as counted.
  set (shrink := ln (1 / _)).
  assert (positive : 0 < shrink) by (apply ln_positive; lra).
  assert (weaker : shrink <= ln (500 / 261)) by (apply ln_le; lra).
  unfold Rdiv at 1. rewrite <- Rmult_assoc.
  apply le_quotient; nra.
Qed.

Lemma few_is_within_paper T : few T -> INR T <= H * rounds_per_level H (INR M) eps zeta.
Proof. unfold few. rewrite Rmult_assoc. apply within_paper. Qed.

Local Notation evaluated := (own_errors_within P (eps / (8 * H))).
Local Notation explored r := (weighted_errors_within P phi (chosen r) (level r) (exploration r)).

Lemma evaluated_widens f data : evaluated f data -> own_errors_within P (eps' / (8 * H)) f data.
Proof.
  intros close h below. apply (Rle_trans _ _ _ (close h below)), Rmult_le_compat_r, eps_below.
  apply Rlt_le, Rinv_0_lt_compat; lra.
Qed.

Lemma run_is_suspect first rounds r :
  run P th first rounds -> In r rounds -> suspect P th (evaluation r) (chosen r) (level r).
Proof.
  induction rounds; [easy|].
  intros (? & _ & _ & ?) [<- | inside]; auto.
Qed.

(** Lemma 9 meets Lemma 10's premise. *)
Lemma round_is_productive first rounds r :
  run P th first rounds -> In r rounds -> evaluated (chosen r) (evaluation r) ->
  3 * sqrt (INR M) * (2 * phi + theta + eta) + eta
  <= Rabs (bellman_error P (chosen r) (greedy P (chosen r)) (level r)).
Proof.
  intros is_run inside close.
  eapply Rle_trans; [|apply Rle_abs].
  replace (_ + eta) with (eps' / (2 * H)) by (unfold robust_epsilon, Constants.phi; field; lra).
  apply (suspect_is_wrong P th W _ _ (evaluation r) (stop_is given));
    eauto using evaluated_widens, run_is_suspect.
Qed.

Lemma run_is_short first rounds :
  run P th first rounds -> (forall r, In r rounds -> evaluated (chosen r) (evaluation r)) ->
  (forall r, In r (tl rounds) -> explored r) -> few (length rounds).
Proof.
  intros is_run all_evaluated all_explored. pose proof phi_positive as positive.
  unfold few. rewrite Rmult_assoc, <- (Rmax_right _ _ log_volume_nonneg).
  pose proof given as [].
  apply (few_rounds P th phi theta first) with (eta := eta); trivial; [lra|].
  eauto using round_is_productive.
Qed.

Lemma level_is_short first rounds :
  run P th first rounds -> (forall r, In r rounds -> evaluated (chosen r) (evaluation r)) ->
  (forall r, In r (tl rounds) -> explored r) ->
  forall h, INR (length (filter (fun r => level r =? h) rounds))
            <= rounds_per_level H (INR M) eps zeta.
Proof.
  intros is_run all_evaluated all_explored h. pose proof phi_positive as positive.
  rewrite <- Rmult_1_l. apply within_paper.
  rewrite Rmult_1_l, <- (Rmax_right _ _ log_volume_nonneg). pose proof given as [].
  apply (few_rounds_at_level P th phi theta first) with (eta := eta); trivial; [lra|].
  eauto using round_is_productive.
Qed.

Lemma output_is_good first past best f data :
  values_within P (eps / 8) first -> valid P theta best -> survives P th past best ->
  optimistic P th first past f -> evaluated f data -> stops P th data f ->
  value P (greedy P best) - (eps' + H * theta) <= value P (greedy P f).
Proof.
  intros estimated is_valid alive chosen_well close%evaluated_widens stopped.
  unfold Rminus. rewrite Ropp_plus_distr, <- Rplus_assoc.
  apply (stopping_is_safe P th W _ _ data (stop_is given) close _ _ first past); trivial.
  intros g member. pose proof (estimated g member).
  pose proof eps_below. lra.
Qed.

End Runs.
