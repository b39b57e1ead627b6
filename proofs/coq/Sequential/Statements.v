(** The guarantees of the sequential algorithm, which is ours and not the paper's.

    The program is Algorithm.v's. Its radius and thresholds are in Constants.v, which is printed
    from the formulas that the package evaluates. Theorems.v proves each statement. *)

From Olive Require Import Examples.Definitions.
From Olive Require Export Sequential.Algorithm.

(** * The radius *)

(** After every number of draws at once, the mean is within the radius. *)
Definition sequential_radius_statement : Prop := forall A (d : law A) g reach risk n,
  is_law d -> 0 < reach -> 0 <= risk -> surely d (fun a => Rabs (g a - expect d g) <= reach) ->
  1 - exp (- risk) <= probability (draws n d) (fun all =>
    forall k, (1 <= k <= n)%nat -> let sample := firstn k all in
    Rabs (mean sample g - expect d g) <= sample_radius sample g reach risk).

(** * The algorithm *)

Section Guarantees.
Variable P : setting.
Let H := INR (horizon P).

Definition sensible : Prop :=
  well_formed P /\ 0 < epsilon P < 1 /\ 0 < delta P <= 1 /\ 0 < patience P.

(** [best] survives, there is a champion, and the bound on its loss is true. If the run has
    stopped, that bound is at most ε. *)
Definition safe (best : nat) (past : history P) : Prop :=
  let k := known (state_after past) in
  In best (survivors k) /\ (exists f, champion k f) /\
  (forall f, champion k f ->
     (f < functions P)%nat /\ value P (greedy P best) - value P (greedy P f) <= loss_bound k) /\
  (stopped past = true -> loss_bound k <= epsilon P).

(** That is so after every episode, and hence at any stopping time. *)
Definition always_safe (best : nat) (all : history P) : Prop :=
  forall later past, all = later ++ past -> safe best past.

Variables (M : nat) (zeta : R).

Definition has_rank : Prop := (1 <= M)%nat /\ factorizes P M zeta 0 /\ least P <= zeta.
Definition most_cuts : R := cuts_per_level (INR M) zeta (least P) (patience P).
Definition cuts_begun (s : state P) : list cut :=
  match task (current s) with Cutting c => c :: cuts s | _ => cuts s end.

(** After stream 0, evaluations and cuts take turns. *)
Definition last_stream : R := 2 * (H * most_cuts + 1).
Definition few_rounds (all : history P) : Prop :=
  let s := state_after all in
  (forall h, INR (cuts_at h (cuts_begun s)) <= most_cuts) /\
  INR (number (current s)) <= last_stream.

(** A stream is due after [enough] episodes. *)
Definition precision : R :=
  373248 * INR (actions P) * H ^ 2 * (most_cuts + 1) / (patience P * epsilon P ^ 2).
Definition largest_risk : R :=
  log_risk (stream_share (delta P) last_stream) (ln (INR (functions P) * H)).
Definition enough : R := precision * (2 * largest_risk + ln precision + 9).
Definition most_episodes (first : nat) : R := (last_stream + 1) * (2 * enough + INR first + 1).
End Guarantees.

(** The answer is good whatever the rank. This holds for each valid function, and so for the best
    one. It does not say that all valid functions survive together. *)
Definition sequential_guarantee_statement : Prop := forall P (ru : decision_rule P) fuel best,
  sensible P -> valid P 0 best -> obeys permitted ru ->
  is_law (sequential ru fuel) /\
  1 - delta P / 2 <= probability (sequential ru fuel) (always_safe P best).

(** If the rank is M, of which the program knows nothing, the rounds are few as well. *)
Definition sequential_rounds_statement : Prop := forall P (ru : decision_rule P) fuel best M zeta,
  sensible P -> valid P 0 best -> obeys permitted ru -> has_rank P M zeta ->
  1 - delta P <= probability (sequential ru fuel) (fun all =>
    always_safe P best all /\ few_rounds P M zeta all).

(** A prompt rule also stops in time. The further δ/2 pays for sample variances of the order of K
    and not K². *)
Definition sequential_episodes_statement : Prop :=
  forall P (ru : decision_rule P) fuel best M zeta first,
  sensible P -> valid P 0 best -> obeys permitted ru -> has_rank P M zeta ->
  obeys (prompt first) ru ->
  1 - 3 * delta P / 2 <= probability (sequential ru fuel) (fun all =>
    always_safe P best all /\ few_rounds P M zeta all /\
    INR (length all) <= most_episodes P M zeta first /\
    (most_episodes P M zeta first < INR fuel -> stopped all = true)).

(** That bound is M²H³K/ε² times logarithms, as Theorem 1's is. It has one more factor L. *)
Definition sequential_order_statement : Prop := forall (P : setting) M zeta first,
  let H := INR (horizon P) in let K := INR (actions P) in let N := INR (functions P) in
  let L := patience P + 2 * ln (12 * H * sqrt (INR M) * zeta / epsilon P) in
  sensible P -> has_rank P M zeta -> (1 <= functions P)%nat -> 1 <= patience P ->
  most_episodes P M zeta first
  <= 4 * 10 ^ 8 * (INR M ^ 2 * H ^ 3 * K / epsilon P ^ 2) * L ^ 2
       * (1 + ln (H * INR M * L * N * K / (epsilon P * delta P)))
     + 5 * (H * INR M * L) * INR first.

(** * The statements are not vacuous *)

(** Some rule is both permitted and prompt. *)
Definition sequential_rule_exists_statement : Prop := forall P first, 0 <= epsilon P ->
  exists ru : decision_rule P, obeys permitted ru /\ obeys (prompt first) ru.

(** On the fork of Examples/, where policy 0 is worth 0 and policy 1 is worth 1/2, such a rule
    probably stops, and with policy 1. *)
Definition sequential_learns_the_fork_statement : Prop := forall Z (signal : law Z) payoff,
  let P := {| process := fork signal payoff; epsilon := 1 / 4; delta := 1 / 30; patience := 9 |} in
  is_signal signal payoff -> exists (ru : decision_rule P) fuel, obeys permitted ru /\
  19 / 20 <= probability (sequential ru fuel) (fun all =>
    stopped all = true /\ forall f, champion (known (state_after all)) f -> f = 1%nat).
