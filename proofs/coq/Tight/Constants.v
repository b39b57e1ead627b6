(** The formulas that the Python package evaluates, printed by constants.py. Do not edit; run
    python -m proofs.coq_sources *)

From Coq Require Import Reals.
Open Scope R_scope.

Definition values_exponent (n_est a : R) : R :=
  n_est * (2 * a ^ 2).

Definition evaluations_exponent (n_eval s : R) : R :=
  n_eval * (2 * s ^ 2).

Definition best_eliminated_exponent (K phi n : R) : R :=
  n * (phi ^ 2 / (2 * K * 2 + 2 * (2 * K + 1) * phi / 3)).

Definition wrong_survives_exponent (K phi n gamma : R) : R :=
  n * ((gamma - phi) ^ 2 / (2 * K * (2 + gamma) + 2 * (2 * K + 1) * (gamma - phi) / 3)).

Definition max_episodes (n_est n_eval n T : R) : R :=
  n_est + (T + 1) * n_eval + T * n.

Local Open Scope list_scope.

Inductive bound := ByVolume | ByClass | ByNorm.

Definition learning_rounds (why : bound) (H N cuts : R) : R :=
  match why with
  | ByVolume =>
    H * cuts
  | ByClass =>
    N
  | ByNorm =>
    0
  end.

Definition slacks (why : bound)
  (H K M N epsilon delta zeta phi tau n_est n_eval n a s gamma cuts : R) : list R :=
  match why with
  | ByVolume =>
    (* stopping *) (epsilon - (2 * a + 2 * s + tau)) ::
    (* separation *) (gamma - phi) ::
    (* progress *) (tau / H - 3 * s - sqrt M * gamma) ::
    (* round-bound *) ((cuts + 1) * (- (ln (sqrt M * (gamma / (tau / H - 3 * s))) + (M - 1) / 2 *
      ln (M * (1 - (gamma / (tau / H - 3 * s)) ^ 2) / (M - 1)))) - M * ln (zeta / (sqrt M *
      gamma))) ::
    (* delta-budget *) (delta - (0 + (N + 1) * exp (- (n_est * (2 * a ^ 2))) + (H * cuts + 1) * (H
      + 1) * exp (- (n_eval * (2 * s ^ 2))) + 2 * (H * cuts) * exp (- (n * (phi ^ 2 / (2 * K * 2 +
      2 * (2 * K + 1) * phi / 3)))) + N * exp (- (n * ((gamma - phi) ^ 2 / (2 * K * (2 + gamma) + 2
      * (2 * K + 1) * (gamma - phi) / 3)))))) ::
    nil
  | ByClass =>
    (* stopping *) (epsilon - (2 * a + 2 * s + tau)) ::
    (* separation *) (gamma - phi) ::
    (* progress *) (tau / H - 3 * s - gamma) ::
    (* delta-budget *) (delta - (0 + (N + 1) * exp (- (n_est * (2 * a ^ 2))) + (N + 1) * (H + 1) *
      exp (- (n_eval * (2 * s ^ 2))) + 2 * N * exp (- (n * (phi ^ 2 / (2 * K * 2 + 2 * (2 * K + 1)
      * phi / 3)))) + N * exp (- (n * ((gamma - phi) ^ 2 / (2 * K * (2 + gamma) + 2 * (2 * K + 1) *
      (gamma - phi) / 3)))))) ::
    nil
  | ByNorm =>
    (* stopping *) (epsilon - (2 * a + 2 * s + tau)) ::
    (* progress *) (tau / H - 3 * s - zeta) ::
    (* delta-budget *) (delta - (0 + (N + 1) * exp (- (n_est * (2 * a ^ 2))) + 1 * (H + 1) * exp (-
      (n_eval * (2 * s ^ 2))))) ::
    nil
  end.

Definition slacks_at_rank_1 (why : bound)
  (H K M N epsilon delta zeta phi tau n_est n_eval n a s gamma cuts : R) : list R :=
  match why with
  | ByVolume =>
    (* stopping *) (epsilon - (2 * a + 2 * s + tau)) ::
    (* separation *) (gamma - phi) ::
    (* progress *) (tau / H - 3 * s - sqrt 1 * gamma) ::
    (* round-bound *) ((cuts + 1) * (- ln (sqrt 1 * (gamma / (tau / H - 3 * s)))) - 1 * ln (zeta /
      (sqrt 1 * gamma))) ::
    (* delta-budget *) (delta - (0 + (N + 1) * exp (- (n_est * (2 * a ^ 2))) + (H * cuts + 1) * (H
      + 1) * exp (- (n_eval * (2 * s ^ 2))) + 2 * (H * cuts) * exp (- (n * (phi ^ 2 / (2 * K * 2 +
      2 * (2 * K + 1) * phi / 3)))) + N * exp (- (n * ((gamma - phi) ^ 2 / (2 * K * (2 + gamma) + 2
      * (2 * K + 1) * (gamma - phi) / 3)))))) ::
    nil
  | ByClass =>
    (* stopping *) (epsilon - (2 * a + 2 * s + tau)) ::
    (* separation *) (gamma - phi) ::
    (* progress *) (tau / H - 3 * s - gamma) ::
    (* delta-budget *) (delta - (0 + (N + 1) * exp (- (n_est * (2 * a ^ 2))) + (N + 1) * (H + 1) *
      exp (- (n_eval * (2 * s ^ 2))) + 2 * N * exp (- (n * (phi ^ 2 / (2 * K * 2 + 2 * (2 * K + 1)
      * phi / 3)))) + N * exp (- (n * ((gamma - phi) ^ 2 / (2 * K * (2 + gamma) + 2 * (2 * K + 1) *
      (gamma - phi) / 3)))))) ::
    nil
  | ByNorm =>
    (* stopping *) (epsilon - (2 * a + 2 * s + tau)) ::
    (* progress *) (tau / H - 3 * s - zeta) ::
    (* delta-budget *) (delta - (0 + (N + 1) * exp (- (n_est * (2 * a ^ 2))) + 1 * (H + 1) * exp (-
      (n_eval * (2 * s ^ 2))))) ::
    nil
  end.
