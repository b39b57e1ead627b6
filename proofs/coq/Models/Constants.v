(** The formulas that the Python package evaluates, printed by constants.py. Do not edit; run
    python -m proofs.coq_sources *)

From Coq Require Import Reals.
Open Scope R_scope.

Definition default_zeta (M : R) : R :=
  2 * sqrt M.
