(** The formulas that the Python package evaluates, printed by constants.py. Do not edit; run
    python -m proofs.coq_sources *)

From Coq Require Import Reals.
Open Scope R_scope.

Definition product_dimension (K d_Pi d_G : R) : R :=
  6 * (d_Pi + d_G) * ln (2 * exp 1 * K * (d_Pi + d_G)).

Definition sharper_product_dimension (K d_Pi d_G : R) : R :=
  6 * (d_Pi + d_G) * ln (2 * exp 1 * K).

Definition equation_33 (d_G epsilon delta : R) : R :=
  8192 / epsilon ^ 2 * (d_G * ln (128 * exp 1 / epsilon) + ln (8 * exp 1 * (d_G + 1)) + ln (1 / delta)).

Definition equation_34 (K d_Pi d_G phi delta : R) : R :=
  1152 * K ^ 2 / phi ^ 2 * (6 * (d_Pi + d_G) * ln (2 * exp 1 * K * (d_Pi + d_G)) * ln (48 * exp 1 * K / phi) + ln (8 * exp 1 * (6 * (d_Pi + d_G) * ln (2 * exp 1 * K * (d_Pi + d_G)) + 1)) + ln (3 / delta)).

Definition infinite_n_est (d_G epsilon delta : R) : R :=
  8192 / epsilon ^ 2 * (d_G * ln (128 * exp 1 / epsilon) + ln (8 * exp 1 * (d_G + 1)) + ln (3 / delta)).

Definition infinite_n_learn (H K M d_Pi d_G epsilon delta zeta : R) : R :=
  1152 * K ^ 2 / (epsilon / (12 * H * sqrt M)) ^ 2 * (6 * (d_Pi + d_G) * ln (2 * exp 1 * K) * ln (48 * exp 1 * K / (epsilon / (12 * H * sqrt M))) + ln (8 * exp 1 * (6 * (d_Pi + d_G) * ln (2 * exp 1 * K * (d_Pi + d_G)) + 1)) + ln (18 * H * (M * ln (6 * H * sqrt M * zeta / epsilon)) / delta)).
