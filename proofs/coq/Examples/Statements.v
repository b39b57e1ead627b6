(** The hypotheses of Theorems 1 and 4 and of their lemmas can be met, by a problem on which there
    is something to learn. Theorems.v proves each statement. Throughout, M = ζ = 1 and ε = 1/4. *)

From Olive Require Export Guarantees.Statements Examples.Definitions.

Definition fork_is_admissible_statement : Prop := forall Z (signal : law Z) payoff,
  is_signal signal payoff -> let P := fork signal payoff in
  admissible P 1 (1 / 4) 1 0 /\ valid P 0 1 /\
  value P (greedy P 0) = 0 /\ value P (greedy P 1) = 1 / 2.

(** At the theorem's own batch sizes for δ = 1/20, OLIVE probably returns a policy worth 1/2. *)
Definition olive_learns (P : problem) : Prop := exists ru,
  let th := algorithm_1 P 1 (1 / 4) in
  let program := olive P th (rounded_sizes P 1 (1 / 4) 1 (1 / 20)) ru in
  lawful P th ru /\
  19 / 20 <= probability (program (S (most_rounds P 1 (1 / 4) 1))) (fun result =>
    exists f past, result = Returns f past /\ value P (greedy P f) = 1 / 2).

Definition fork_is_learned_statement : Prop := forall Z (signal : law Z) payoff,
  is_signal signal payoff -> olive_learns (fork signal payoff).

(** No hypothesis is left. *)
Definition coin_fork_is_learned_statement : Prop := olive_learns coin_fork.

Definition can_occur {A} (d : law A) (sample : list A) : Prop := Forall (possible d) sample.

(** An accurate run on which Algorithm 1 tries the bad policy, eliminates its function and stops. *)
Definition accurate_run_statement : Prop := exists first r data,
  let P := coin_fork in let th := algorithm_1 P 1 (1 / 4) in
  run P th first [r] /\ accurate P 1 (1 / 4) first [r] /\
  chosen r = 0%nat /\ ~ survives P th [r] 0 /\
  optimistic P th first [r] 1 /\ stops P th data 1 /\ own_errors_within P (1 / 64) 1 data /\
  can_occur (start P) first /\
  can_occur (episode P (follow P (greedy P 0))) (evaluation r) /\
  can_occur (episode P (deviate P (greedy P 0) (level r))) (exploration r) /\
  can_occur (episode P (follow P (greedy P 1))) data.
