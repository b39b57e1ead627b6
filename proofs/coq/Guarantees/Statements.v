(** Theorems 1 and 4 and their lemmas, to be read beside the paper. Theorems.v proves each
    [NAME_statement] as [NAME].

    The words come from Probability/Basics.v, Process/Definitions.v, Process/Algorithm.v and the
    generated Constants.v. [INR] turns a natural number into a real one. Where the paper speaks of
    f* or V*, a statement holds for every valid function [best], and so for the best one. *)

From Olive Require Export Common.Rounding Probability.Tails Process.Algorithm Guarantees.Constants.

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

(** * Deviations *)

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
Definition budget_statement : Prop :=
  forall (H K M N : nat) eps delta zeta (est eval learn T : nat),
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

(** The theorems' hypotheses. The paper omits the bound on ζ: read its ζ as max(ζ, ε/2H). *)
Definition admissible (eta : R) : Prop :=
  well_formed P /\ (1 <= M)%nat /\ 0 < eps < 1 /\
  factorizes P M zeta eta /\ least_zeta H eps <= zeta.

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

(** T = H⌊M ln(ζ/2φ) / ln(5/3)⌋. Section 6.2's count of episodes leaves out the last evaluation. *)
Definition level_bound : nat := round_down (rounds_per_level H (INR M) eps zeta).
Definition most_rounds : nat := horizon P * level_bound.
Definition most_episodes (n : sizes) : nat :=
  est_size n + (most_rounds + 1) * eval_size n + most_rounds * learn_size n.

(** With probability 1 - δ the program keeps every valid function and returns a good policy, within
    the bounds on rounds and episodes. It is watched for any number of rounds beyond T. *)
Definition probably_succeeds (th : thresholds) (theta loss : R) : Prop :=
  forall delta n ru fuel best,
  0 < delta < 1 -> large_enough delta n -> lawful P th ru -> (most_rounds < fuel)%nat ->
  valid P theta best ->
  is_law (olive P th n ru fuel) /\
  1 - delta <= probability (olive P th n ru fuel) (fun result =>
    exists f past, result = Returns f past /\ (f < functions P)%nat /\
      (forall g, valid P theta g ->
         survives P th past g /\ value P (greedy P g) - loss <= value P (greedy P f)) /\
      (forall h, length (filter (fun r => level r =? h) past) <= level_bound)%nat /\
      (length past <= most_rounds)%nat /\
      (episodes_used P n past <= most_episodes n)%nat).

(** The theorem's own batch sizes, and what its Õ stands for. *)
Definition rounded_sizes (delta : R) : sizes :=
  let K := INR (actions P) in let N := INR (functions P) in
  {| est_size := round_up (n_est N eps delta);
     eval_size := round_up (n_eval H (INR M) eps delta zeta);
     learn_size := round_up (n_learn H K (INR M) N eps delta zeta) |}.

Definition episode_order (delta : R) : R :=
  let K := INR (actions P) in let N := INR (functions P) in
  let L := ln (6 * H * sqrt (INR M) * zeta / eps) in
  INR M ^ 2 * H ^ 3 * K / eps ^ 2 * L * ln (12 * N * H * INR M * L / delta).

(** At those sizes, the bound on the episodes is of that order. *)
Definition takes_few_episodes : Prop := forall delta, 0 < delta < 1 -> (1 <= functions P)%nat ->
  large_enough delta (rounded_sizes delta) /\
  INR (most_episodes (rounded_sizes delta)) <= 11000 * episode_order delta.
End Guarantees.

Definition theorem_1_on_runs_statement : Prop := forall P M eps zeta,
  admissible P M eps zeta 0 -> accurate_runs_succeed P M eps zeta (algorithm_1 P M eps) 0 eps.

Definition theorem_4_on_runs_statement : Prop := forall P M eps zeta theta eta,
  admissible P M eps zeta eta -> 0 <= theta -> 0 <= eta ->
  accurate_runs_succeed P M eps zeta (algorithm_3 P M eps theta eta) theta
    (robust_loss (INR (horizon P)) (INR M) eps theta eta).

Definition theorem_1_statement : Prop := forall P M eps zeta,
  admissible P M eps zeta 0 ->
  probably_succeeds P M eps zeta (algorithm_1 P M eps) 0 eps /\
  takes_few_episodes P M eps zeta.

Definition theorem_4_statement : Prop := forall P M eps zeta theta eta,
  admissible P M eps zeta eta -> 0 <= theta -> 0 <= eta ->
  probably_succeeds P M eps zeta (algorithm_3 P M eps theta eta) theta
    (eps + 8 * INR (horizon P) * sqrt (INR M) * (theta + eta)) /\
  takes_few_episodes P M eps zeta.

(** The free choices can always be made. Examples/ meets the other hypotheses. *)
Definition lawful_rule_statement : Prop := forall P th, exists ru, lawful P th ru.
