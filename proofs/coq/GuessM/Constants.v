(** The formulas that the Python package evaluates, printed by constants.py. Do not edit; run
    python -m proofs.coq_sources *)

From Coq Require Import Reals.
Open Scope R_scope.

Definition delta_share (delta i : R) : R :=
  delta / (i * (i + 1)).

Definition round_limit (H M epsilon zeta : R) : R :=
  H * (M * ln (6 * H * sqrt M * zeta / epsilon) / ln (1 / (3 / 5))).
