(** The formulas that the Python package evaluates, printed by constants.py. Do not edit; run
    python -m proofs.coq_sources *)

From Coq Require Import Reals.
Open Scope R_scope.

Definition least_zeta (H epsilon : R) : R :=
  epsilon / (2 * H).

Definition phi (H M epsilon : R) : R :=
  epsilon / (12 * H * sqrt M).

Definition stop_threshold (epsilon : R) : R :=
  5 / 8 * epsilon.

Definition radius_ratio (H M epsilon zeta : R) : R :=
  6 * H * sqrt M * zeta / epsilon.

Definition rounds_per_level (H M epsilon zeta : R) : R :=
  M * ln (6 * H * sqrt M * zeta / epsilon) / ln (1 / (3 / 5)).

Definition n_est (N epsilon delta : R) : R :=
  32 / epsilon ^ 2 * ln (6 * N / delta).

Definition n_eval (H M epsilon delta zeta : R) : R :=
  288 * (H ^ 2 / epsilon ^ 2) * ln (12 * H ^ 2 * (M * ln (6 * H * sqrt M * zeta / epsilon)) / delta).

Definition n_learn (H K M N epsilon delta zeta : R) : R :=
  4608 * (H ^ 2 * M * K / epsilon ^ 2) * ln (12 * (N * H * (M * ln (6 * H * sqrt M * zeta / epsilon))) / delta).

Definition robust_epsilon (H M epsilon theta eta : R) : R :=
  epsilon + 2 * H * (3 * sqrt M * (theta + eta) + eta).

Definition robust_threshold (H M epsilon theta eta : R) : R :=
  5 / 8 * epsilon * (epsilon + 2 * H * (3 * sqrt M * (theta + eta) + eta)) / epsilon.

Definition robust_loss (H M epsilon theta eta : R) : R :=
  epsilon + 8 * H * sqrt M * (theta + eta).
