(** The formulas that the Python package evaluates, printed by constants.py. Do not edit; run
    python -m proofs.coq_sources *)

From Coq Require Import Reals.
Open Scope R_scope.

Definition stream_share (delta stream : R) : R :=
  16 * delta / ((stream + 16) * (stream + 17)).

Definition log_risk (share log_many : R) : R :=
  ln (2 / share) + log_many.

Definition rate (n risk : R) : R :=
  (risk + ln (2 * (5 + 3 * ln n / 4) ^ 2)) / n.

Definition stretch (l : R) : R :=
  9 * l / 4.

Definition radius (variance reach l : R) : R :=
  (9 * reach * l / 8 + sqrt (9 * l / 4 * (variance + (9 * reach * l / 8) ^ 2))) / (1 - 9 * l / 4).

Definition residual_reach (weight : R) : R :=
  2 * weight + 1.

Definition least_error (epsilon H : R) : R :=
  epsilon / (4 * H).

Definition cut_width (kappa j patience : R) : R :=
  kappa / (3 * sqrt (j / patience)).

Definition cuts_per_level (M zeta least patience : R) : R :=
  patience * M + M * ln (3 * sqrt M * zeta / least) / ln (500 / 261).
