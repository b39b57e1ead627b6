(** The geometry of Appendix C, to be read beside the paper. Theorems.v proves each statement. *)

From Olive Require Export Common.Vectors Geometry.Constants.

(** Equation 31. At d = 1 the power is 1, whatever the division by zero gives. *)
Definition todd_ratio (d : nat) (beta : R) : R :=
  sqrt (INR d) * beta * sqrt (INR d / (INR d - 1) * (1 - beta ^ 2)) ^ (d - 1).

(** It rises with β, which Lemma 11's proof needs. *)
Definition fact_3_monotone_statement : Prop := forall d beta wider,
  (1 <= d)%nat -> 0 < beta < wider -> wider <= 1 / sqrt (INR d) ->
  todd_ratio d beta < todd_ratio d wider.

(** Its logarithm is what the Python package evaluates. *)
Definition fact_3_computed_statement : Prop := forall d beta, (1 <= d)%nat -> 0 < beta < 1 ->
  ln (todd_ratio d beta) = if d =? 1 then todd_log_ratio_1 beta else todd_log_ratio (INR d) beta.

(** The paper has 0.6. *)
Definition fact_4_statement : Prop := forall d beta,
  (1 <= d)%nat -> 0 < beta <= 1 / (3 * sqrt (INR d)) -> todd_ratio d beta < 52 / 100.

(** The volume argument of Lemmas 3 and 10, with the factor 261/500 for the paper's 3/5. *)
Definition volume_bound_statement : Prop := forall (M T : nat) (nu xi : nat -> vector) gamma zeta,
  (1 <= M)%nat -> (1 <= T)%nat -> 0 < gamma ->
  (forall s t, (s < T)%nat -> (t < T)%nat -> norm M (nu s) * norm M (xi t) <= zeta) ->
  (forall t, (t < T)%nat -> 3 * sqrt (INR M) * gamma <= Rabs (dot M (nu t) (xi t))) ->
  (forall s t, (s < t < T)%nat -> Rabs (dot M (nu s) (xi t)) <= gamma) ->
  INR T * ln (500 / 261) <= INR M * ln (zeta / gamma).

(** Lemma 10 for any process and class, finite or not; Lemma 3 is its case θ = η = 0. [error f g h]
    is E(f, π_g, h). Round t takes [pick t] and [depth t], and gives each f an [estimate t f]. *)
Definition lemma_10_in_general_statement : Prop :=
  forall F (error : F -> F -> nat -> R) (estimate : nat -> F -> R) pick depth T phi theta,
  let alive t f := forall s, (s < t)%nat -> Rabs (estimate s f) <= phi + theta in
  (forall t f, (t < T)%nat -> alive t f ->
     Rabs (estimate t f - error f (pick t) (depth t)) <= phi) ->
  (forall f, (forall g h, Rabs (error f g h) <= theta) -> alive T f) /\
  (forall h M zeta eta (nu xi : F -> vector),
     (1 <= M)%nat -> 0 < phi -> 0 <= theta -> 0 <= eta ->
     (forall t, (t < T)%nat -> alive t (pick t)) ->
     (forall f g, Rabs (error f g h - dot M (nu g) (xi f)) <= eta /\
                  norm M (nu g) * norm M (xi f) <= zeta) ->
     (forall t, (t < T)%nat -> depth t = h ->
        3 * sqrt (INR M) * (2 * phi + theta + eta) + eta <= Rabs (error (pick t) (pick t) h)) ->
     INR (length (filter (fun t => depth t =? h) (seq 0 T))) * ln (500 / 261)
     <= Rmax 0 (INR M * ln (zeta / (2 * phi)))).
