(** The certificate's obligations give Theorem 1's guarantee (docs/schedules.md).

    [slacks], [learning_rounds], [max_episodes] and the exponents are in Constants.v, which is
    printed from the expressions that [certify] evaluates. The program is Process/Algorithm.v's. *)

From Olive Require Export Process.Algorithm Tight.Constants.

(** The free choices of the argument: why the rounds end, a, s, γ, and the rounds at one level. *)
Record witnesses := {
  why_rounds_end : bound;
  value_accuracy : R;
  evaluation_accuracy : R;
  width : R;
  cuts_per_level : nat
}.

(** What [certify] confirms: a, s > 0 and φ ≥ 0, and every slack is positive. *)
Definition certified (H K M N : nat) (eps delta zeta : R)
                     (th : thresholds) (n : sizes) (w : witnesses) : Prop :=
  0 < value_accuracy w /\ 0 < evaluation_accuracy w /\ 0 <= keep_at th /\
  Forall (fun slack => 0 < slack)
    ((if M =? 1 then slacks_at_rank_1 else slacks) (why_rounds_end w)
       (INR H) (INR K) (INR M) (INR N) eps delta zeta (keep_at th) (stop_at th)
       (INR (est_size n)) (INR (eval_size n)) (INR (learn_size n))
       (value_accuracy w) (evaluation_accuracy w) (width w) (INR (cuts_per_level w))).

(** With probability 1 - δ the program returns a policy within ε of every valid function's, after
    at most T rounds that learn, and within the episodes that the certificate reports. *)
Definition tight_guarantee_statement : Prop := forall P M eps delta zeta th n w ru fuel best,
  let T := learning_rounds (why_rounds_end w)
             (INR (horizon P)) (INR (functions P)) (INR (cuts_per_level w)) in
  well_formed P -> (1 <= M)%nat -> factorizes P M zeta 0 -> valid P 0 best ->
  certified (horizon P) (actions P) M (functions P) eps delta zeta th n w ->
  lawful P th ru -> T < INR fuel ->
  is_law (olive P th n ru fuel) /\
  1 - delta <= probability (olive P th n ru fuel) (fun result =>
    exists f past, result = Returns f past /\
      value P (greedy P best) - eps <= value P (greedy P f) /\
      INR (length past) <= T /\
      INR (episodes_used P n past)
      <= max_episodes (INR (est_size n)) (INR (eval_size n)) (INR (learn_size n)) T).

(** The obligations can be met under each of the three bounds, in both forms of [slacks], with
    ζ ≥ ε/(2H) as [certify] has it. The hypotheses on the problem and the rule are Theorem 1's. *)
Definition tight_guarantee_is_satisfiable_statement : Prop := forall why M,
  M = 1%nat \/ M = 4%nat ->
  exists zeta th n w,
    1 / 8 <= zeta /\ why_rounds_end w = why /\ certified 2 2 M 3 (1 / 2) (1 / 20) zeta th n w.

(** * The tails that the budget adds up

    A [sign] says in which direction an estimate strays. *)

Definition is_sign (sign : R) : Prop := sign = 1 \/ sign = -1.

(** A predicted value is off by a. *)
Definition tight_values_statement : Prop := forall P f n a sign,
  well_formed P -> (f < functions P)%nat -> 0 <= a -> is_sign sign ->
  probability (draws n (start P))
    (fun first => a <= sign * (estimated_value P first f - predicted_value P f))
  <= exp (- values_exponent (INR n) a).

(** An evaluation's sum falls short by 2s, or one level's estimate is too high by 3s. *)
Definition tight_evaluations_statement : Prop := forall P f n s,
  well_formed P -> (f < functions P)%nat -> 0 <= s ->
  let batches := draws n (episode P (follow P (greedy P f))) in
  let error := bellman_error P f (greedy P f) in
  probability batches
    (fun data => sum (horizon P) (own_error P data f) <= sum (horizon P) error - 2 * s)
  <= exp (- evaluations_exponent (INR n) s) /\
  forall h, (h < horizon P)%nat ->
    probability batches (fun data => error h + 3 * s <= own_error P data f h)
    <= exp (- evaluations_exponent (INR n) s).

(** A function with no error has an estimate that passes φ, or passes -φ. *)
Definition tight_best_eliminated_statement : Prop := forall P f g h n phi sign,
  well_formed P -> (f < functions P)%nat -> (g < functions P)%nat -> (h < horizon P)%nat ->
  0 <= phi -> is_sign sign -> bellman_error P f (greedy P g) h = 0 ->
  probability (draws n (episode P (deviate P (greedy P g) h)))
    (fun data => phi <= sign * weighted_error P data f h)
  <= exp (- best_eliminated_exponent (INR (actions P)) phi (INR n)).

(** A function whose error is at least γ in size survives a batch. *)
Definition tight_wrong_survives_statement : Prop := forall P f g h n phi gamma,
  well_formed P -> (f < functions P)%nat -> (g < functions P)%nat -> (h < horizon P)%nat ->
  0 <= phi < gamma -> gamma <= Rabs (bellman_error P f (greedy P g) h) ->
  probability (draws n (episode P (deviate P (greedy P g) h)))
    (fun data => Rabs (weighted_error P data f h) <= phi)
  <= exp (- wrong_survives_exponent (INR (actions P)) phi (INR n) gamma).
