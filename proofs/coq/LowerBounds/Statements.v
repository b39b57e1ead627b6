(** The lower bounds: Propositions 7 and 1, and Theorem 5. The words are in Definitions.v.

    The paper leaves the constants of the last two unnamed. *)

From Olive Require Export LowerBounds.Definitions.

(** The chance that a learner names the better arm after [n] pulls. *)
Definition finds_arm (L : learner nat) (n : nat) (tau : R) (best : nat) : R :=
  probability (learned 1 (bandit tau best) L n) (fun arm => arm = best).

(** Proposition 7: on average over the better arm's position, and so for some position. *)
Definition proposition_7_statement : Prop := forall K tau L n,
  (2 <= K)%nat -> 0 < tau <= sqrt (1 / 8) -> is_law (randomness L) ->
  INR n <= INR K / (72 * tau ^ 2) ->
  sum K (finds_arm L n tau) / INR K <= 2 / 3 /\
  exists best, (best < K)%nat /\ finds_arm L n tau best <= 2 / 3.

(** Proposition 1. The class is the K^H functions [Q i], each the Q* of one MDP of the family. The
    learner is chosen after the family, so it may know both. *)
Definition proposition_1_statement : Prop := forall H K eps,
  (1 <= H)%nat -> (2 <= K)%nat -> 0 < eps < sqrt (1 / 8) ->
  exists family : nat -> mdp state,
  let Q i h s a := optimal_q H K (family i) h (h, s) a in
  (forall i, layered H K (Nat.pow K) (family i)) /\
  (forall i h s a, (h < H)%nat -> 0 <= Q i h s a <= 1) /\
  (forall i j, (i < K ^ H)%nat -> i <> j ->
     exists h s a, (h < H)%nat /\ (s < K ^ h)%nat /\ (a < K)%nat /\ Q i h s a <> Q j h s a) /\
  forall (L : learner policy) n, is_law (randomness L) -> INR n <= INR (K ^ H) / (288 * eps ^ 2) ->
    exists i, (i < K ^ H)%nat /\
      probability (learned H (family i) L n) (near_optimal H K (family i) eps) <= 2 / 3.

(** Theorem 5, with 16/23 for the paper's 11/12. *)
Definition theorem_5_statement : Prop := forall M H K eps (L : learner policy) n,
  (4 <= M)%nat -> (2 <= H)%nat -> (2 <= K)%nat -> 0 < eps < 1 / (48 * sqrt 8) ->
  is_law (randomness L) -> INR n <= INR M * INR K * INR H / (663552 * eps ^ 2) ->
  exists m, layered H K (fun _ => M) m /\
    probability (learned H m L n) (near_optimal H K m eps) <= 16 / 23.

(** The V^π in [near_optimal] is Equation 1's, which Theorem 1 uses. The class [F] plays no part. *)
Definition backups_give_the_value_statement : Prop := forall H K m F pi, is_mdp m ->
  expect (initial m) (policy_v m pi H) = value (mdp_problem H K m F) (fun x => pi (fst x)).

(** * False neighbours: the definitions let a learner succeed *)

(** Proposition 7 is false without its budget: at K = 2 and τ = 7/20, one pull is enough. *)
Definition one_pull_can_suffice_statement : Prop :=
  exists L, is_law (randomness L) /\ 2 / 3 < sum 2 (finds_arm L 1 (7 / 20)) / 2.

(** The other two are false if the MDP is chosen before the learner. *)
Definition no_mdp_is_hard_for_all_statement : Prop := forall H K width m,
  (1 <= K)%nat -> layered H K width m ->
  exists L : learner policy,
    is_law (randomness L) /\ probability (learned H m L 0) (near_optimal H K m 0) = 1.
