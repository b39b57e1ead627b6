(** The formulas that the Python package evaluates, printed by constants.py. Do not edit; run
    python -m proofs.coq_sources *)

From Coq Require Import Reals.
Open Scope R_scope.

Definition todd_log_ratio (d beta : R) : R :=
  ln (sqrt d * beta) + (d - 1) / 2 * ln (d * (1 - beta ^ 2) / (d - 1)).

Definition todd_log_ratio_1 (beta : R) : R :=
  ln (sqrt 1 * beta).
