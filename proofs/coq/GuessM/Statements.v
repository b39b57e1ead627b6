(** Theorem 2, to be read beside the paper. Theorems.v proves each statement. *)

From Olive Require Export Examples.Definitions GuessM.Algorithm.

(** The last call whose guess is at most 2M. *)
Definition last_call (M : nat) : nat := S (Nat.log2 M).

(** The problem has rank M, which the program is not told. [zeta] never falls as the guess grows,
    and is at least ε/2H from the first guess on. *)
Definition rank_is_hidden (P : problem) (M : nat) (eps : R) (zeta : nat -> R) : Prop :=
  well_formed P /\ (1 <= M)%nat /\ 0 < eps < 1 /\ factorizes P M (zeta M) 0 /\
  least_zeta (INR (horizon P)) eps <= zeta 2%nat /\ forall a b, (a <= b)%nat -> zeta a <= zeta b.

(** The bound on the episodes is Theorem 1's order at the rank 2M and the last call's share of δ,
    which is δ / ((⌊log₂ M⌋ + 1)(⌊log₂ M⌋ + 2)). *)
Definition theorem_2_statement : Prop := forall P M eps zeta delta ru fuel best,
  rank_is_hidden P M eps zeta -> 0 < delta < 1 -> valid P 0 best ->
  (forall i, lawful P (algorithm_1 P (guess i) eps) (ru i)) -> (last_call M <= fuel)%nat ->
  is_law (guess_m P eps delta zeta ru fuel) /\
  1 - delta <= probability (guess_m P eps delta zeta ru fuel) (fun result =>
    exists f i past, result = Answer f i past /\
      value P (greedy P best) - eps <= value P (greedy P f) /\
      (guess i <= 2 * M)%nat /\
      all_episodes P eps delta zeta i past
      <= 15000 * episode_order P (2 * M) eps (zeta (2 * M)%nat) (share delta (last_call M))).

(** No hypothesis is left: with footnote 9's ζ, GuessM probably finds the fork's better policy. *)
Definition guess_m_learns_fork_statement : Prop := exists ru,
  let P := coin_fork in
  (forall i, lawful P (algorithm_1 P (guess i) (1 / 4)) (ru i)) /\
  19 / 20 <= probability (guess_m P (1 / 4) (1 / 20) (fun M => 2 * sqrt (INR M)) ru 1)
    (fun result => exists f i past, result = Answer f i past /\ value P (greedy P f) = 1 / 2).
