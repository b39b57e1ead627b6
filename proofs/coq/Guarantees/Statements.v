(** What Coq proves, to be read beside the paper. Theorems.v proves each [NAME_statement] as [NAME].

    The words come from Basics.v, Definitions.v, Algorithm.v and the generated Constants.v. [INR]
    turns a natural number into a real one. Where the paper speaks of f* or V*, a statement holds
    for every valid function [best], and so for the best one. *)

From Olive Require Export Process.Algorithm Guarantees.Constants Geometry.Constants.

(** * Geometry *)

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

(** * The main lemmas *)

Definition lemma_1_statement : Prop := forall P f, well_formed P -> (f < functions P)%nat ->
  predicted_value P f - value P (greedy P f) = sum (horizon P) (bellman_error P f (greedy P f)).

(** One round either stops within [loss] of [best], or finds a level with a large error. *)
Definition explores_or_stops (eps theta loss : R) (P : problem) : Prop :=
  forall th best first past f data, let H := INR (horizon P) in
  well_formed P -> stop_at th = 5 * eps / 8 ->
  values_within P (eps / 8) first -> own_errors_within P (eps / (8 * H)) f data ->
  valid P theta best -> survives P th past best -> optimistic P th first past f ->
  (stops P th data f -> value P (greedy P best) - loss <= value P (greedy P f)) /\
  (forall h, suspect P th data f h -> eps / (2 * H) <= bellman_error P f (greedy P f) h).

Definition lemma_2_statement : Prop := forall P eps, explores_or_stops eps 0 eps P.

Definition lemma_9_statement : Prop := forall P eps' theta,
  explores_or_stops eps' theta (eps' + INR (horizon P) * theta) P.

(** Valid functions survive, and few rounds learn at a level where each has an error of [large].
    The paper has 5/3 for 500/261, and no [Rmax], without which its bound can be negative. *)
Definition learns_few_times (M : nat) (zeta phi theta eta large : R) : Prop :=
  forall P th first rounds,
  (1 <= M)%nat -> 0 < phi -> factorizes P M zeta eta -> keep_at th = phi + theta ->
  run P th first rounds ->
  (forall r, In r rounds -> weighted_errors_within P phi (chosen r) (level r) (exploration r)) ->
  (forall best, valid P theta best -> survives P th rounds best) /\
  (forall h,
     (forall r, In r rounds -> level r = h ->
                large <= Rabs (bellman_error P (chosen r) (greedy P (chosen r)) h)) ->
     INR (length (filter (fun r => level r =? h) rounds))
     <= Rmax 0 (INR M * ln (zeta / (2 * phi))) / ln (500 / 261)).

Definition lemma_3_statement : Prop := forall M zeta phi,
  learns_few_times M zeta phi 0 0 (6 * sqrt (INR M) * phi).

Definition lemma_10_statement : Prop := forall M zeta phi theta eta, 0 <= theta -> 0 <= eta ->
  learns_few_times M zeta phi theta eta (3 * sqrt (INR M) * (2 * phi + theta + eta) + eta).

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

(** * Deviations *)

Definition hoeffding_tail (width t : R) (n : nat) : R := 2 * exp (- (2 * INR n * t ^ 2 / width ^ 2)).
Definition bernstein_tail (b v t : R) (n : nat) : R :=
  2 * exp (- (INR n * t ^ 2 / (2 * v + 2 * b * t / 3))).

Definition hoeffding_statement : Prop := forall A (d : law A) g lo hi t n,
  is_law d -> (1 <= n)%nat -> lo < hi -> 0 <= t -> surely d (fun a => lo <= g a <= hi) ->
  probability (draws n d) (fun s => t < Rabs (mean s g - expect d g)) <= hoeffding_tail (hi - lo) t n.

Definition bernstein_statement : Prop := forall A (d : law A) g b v t n,
  is_law d -> (1 <= n)%nat -> 0 < b -> 0 < v -> 0 <= t ->
  surely d (fun a => Rabs (g a - expect d g) <= b) -> expect d (fun a => g a ^ 2) <= v ->
  probability (draws n d) (fun s => t < Rabs (mean s g - expect d g)) <= bernstein_tail b v t n.

(** Each lemma has two forms: a tolerance for any size, or a size for a given tolerance. *)
Definition lemma_4_statement : Prop := forall P n delta t,
  well_formed P -> (1 <= n)%nat -> 0 < delta < 1 -> (1 <= functions P)%nat ->
  let l := ln (2 * INR (functions P) / delta) in
  sqrt (l / (2 * INR n)) <= t \/ 0 < t /\ l / (2 * t ^ 2) <= INR n ->
  1 - delta <= probability (draws n (start P)) (values_within P t).

Definition lemma_5_statement : Prop := forall P n delta t,
  well_formed P -> (1 <= n)%nat -> 0 < delta < 1 -> forall f, (f < functions P)%nat ->
  let l := ln (2 * INR (horizon P) / delta) in
  3 * sqrt (l / (2 * INR n)) <= t \/ 0 < t /\ 9 * l / (2 * t ^ 2) <= INR n ->
  1 - delta <= probability (draws n (episode P (follow P (greedy P f)))) (own_errors_within P t f).

Definition lemma_6_statement : Prop := forall P n delta t,
  well_formed P -> (1 <= n)%nat -> 0 < delta < 1 ->
  forall g h, (g < functions P)%nat -> (h < horizon P)%nat ->
  let K := INR (actions P) in let l := ln (2 * INR (functions P) / delta) in
  sqrt (8 * K * l / INR n) + 2 * K * l / INR n <= t \/ 0 < t <= 4 /\ 32 * K / t ^ 2 * l <= INR n ->
  1 - delta <= probability (draws n (episode P (deviate P (greedy P g) h)))
                           (weighted_errors_within P t g h).

(** Theorem 1's sample sizes pay for T rounds that learn and one that stops. *)
Definition budget_statement : Prop := forall (H K M N : nat) eps delta zeta (est eval learn T : nat),
  (1 <= H)%nat -> (1 <= K)%nat -> (1 <= M)%nat -> (1 <= N)%nat ->
  0 < eps < 1 -> 0 < delta < 1 -> least_zeta (INR H) eps <= zeta ->
  n_est (INR N) eps delta <= INR est ->
  n_eval (INR H) (INR M) eps delta zeta <= INR eval ->
  n_learn (INR H) (INR K) (INR M) (INR N) eps delta zeta <= INR learn ->
  INR T * ln (500 / 261) <= INR H * INR M * ln (zeta / (2 * phi (INR H) (INR M) eps)) ->
  INR N * hoeffding_tail 1 (eps / 8) est
  + (INR T + 1) * (INR H * hoeffding_tail 3 (eps / (8 * INR H)) eval)
  + INR T * (INR N * bernstein_tail (2 * INR K + 2) (4 * INR K) (phi (INR H) (INR M) eps) learn)
  <= delta.

(** * Theorems 1 and 4 *)

Section Guarantees.
Variables (P : problem) (M : nat) (eps zeta : R).
Let H := INR (horizon P).

(** The theorems' hypotheses. The paper omits the bound on ζ, and is false without one. *)
Definition admissible (eta : R) : Prop :=
  well_formed P /\ (1 <= M)%nat /\ 0 < eps < 1 /\ factorizes P M zeta eta /\ least_zeta H eps <= zeta.

Definition algorithm_1 : thresholds :=
  {| stop_at := stop_threshold eps; keep_at := phi H (INR M) eps |}.
Definition algorithm_3 (theta eta : R) : thresholds :=
  {| stop_at := robust_threshold H (INR M) eps theta eta; keep_at := phi H (INR M) eps + theta |}.

Definition round_bound : R := H * rounds_per_level H (INR M) eps zeta.

(** Equations 17 and 19 hold on a run. *)
Definition accurate (first : list (contexts P)) (rounds : list (round P)) : Prop :=
  values_within P (eps / 8) first /\
  forall r, In r rounds ->
    own_errors_within P (eps / (8 * H)) (chosen r) (evaluation r) /\
    weighted_errors_within P (phi H (INR M) eps) (chosen r) (level r) (exploration r).

(** An accurate run keeps [best], is short, is never stuck, and stops only with a good policy. *)
Definition accurate_runs_succeed (th : thresholds) (theta loss : R) : Prop :=
  forall best first rounds, valid P theta best -> run P th first rounds -> accurate first rounds ->
  survives P th rounds best /\
  INR (length rounds) <= round_bound /\
  (exists f, optimistic P th first rounds f) /\
  forall f data, optimistic P th first rounds f ->
    (~ stops P th data f -> exists h, suspect P th data f h) /\
    (stops P th data f -> own_errors_within P (eps / (8 * H)) f data ->
     value P (greedy P best) - loss <= value P (greedy P f)).

Definition large_enough (delta : R) (n : sizes) : Prop :=
  let K := INR (actions P) in let N := INR (functions P) in
  n_est N eps delta <= INR (est_size n) /\
  n_eval H (INR M) eps delta zeta <= INR (eval_size n) /\
  n_learn H K (INR M) N eps delta zeta <= INR (learn_size n).

(** With probability 1 - δ the program returns a good policy, within the bounds on rounds and
    episodes. Section 6.2's count leaves out the last evaluation batch. *)
Definition probably_succeeds (th : thresholds) (theta loss : R) : Prop :=
  forall delta n ru fuel best,
  0 < delta < 1 -> large_enough delta n -> lawful P th ru -> round_bound < INR fuel ->
  valid P theta best ->
  is_law (olive P th n ru fuel) /\
  1 - delta <= probability (olive P th n ru fuel) (fun result =>
    exists f past, result = Returns f past /\
      value P (greedy P best) - loss <= value P (greedy P f) /\
      INR (length past) <= round_bound /\
      INR (episodes_used P n past)
      <= INR (est_size n) + (round_bound + 1) * INR (eval_size n) + round_bound * INR (learn_size n)).
End Guarantees.

Definition theorem_1_on_runs_statement : Prop := forall P M eps zeta,
  admissible P M eps zeta 0 -> accurate_runs_succeed P M eps zeta (algorithm_1 P M eps) 0 eps.

Definition theorem_4_on_runs_statement : Prop := forall P M eps zeta theta eta,
  admissible P M eps zeta eta -> 0 <= theta -> 0 <= eta ->
  accurate_runs_succeed P M eps zeta (algorithm_3 P M eps theta eta) theta
    (robust_loss (INR (horizon P)) (INR M) eps theta eta).

Definition theorem_1_statement : Prop := forall P M eps zeta,
  admissible P M eps zeta 0 -> probably_succeeds P M eps zeta (algorithm_1 P M eps) 0 eps.

Definition theorem_4_statement : Prop := forall P M eps zeta theta eta,
  admissible P M eps zeta eta -> 0 <= theta -> 0 <= eta ->
  probably_succeeds P M eps zeta (algorithm_3 P M eps theta eta) theta
    (robust_loss (INR (horizon P)) (INR M) eps theta eta).

(** * The hypotheses can be met *)

Definition lawful_rule_statement : Prop := forall P th, exists ru, lawful P th ru.

