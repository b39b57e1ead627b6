(** The formulas that the Python package evaluates, printed by constants.py. Do not edit; run
    python -m proofs.coq_sources *)

From Coq Require Import Reals.
Open Scope R_scope.

Definition largest_deviation (H epsilon root : R) : R :=
  epsilon / (3 * H * root + 4).

Definition self_error_threshold (epsilon alpha : R) : R :=
  epsilon - 3 * alpha.

Definition least_ell (d zeta alpha : R) : R :=
  ln (1 + zeta ^ 2 / (d * alpha ^ 2)).

Definition start_size (N delta alpha : R) : R :=
  ln (4 * N / delta) / (2 * alpha ^ 2).

Definition batch_size (H N delta alpha T : R) : R :=
  9 * ln (4 * (T * (H * N + 1)) / delta) / (2 * alpha ^ 2).
