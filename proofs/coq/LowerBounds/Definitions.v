(** Appendix A's layered MDPs, and what it is to learn in one. Levels and states count from 0. *)

From Olive Require Export Models.Definitions.

(** A state is its level and its place on that level. *)
Definition state : Type := nat * nat.
Definition policy : Type := state -> nat.

(** Level h has [width h] states, and each move goes to the next level. Only the last level pays,
    at most 1, which is more than Assumption 1 asks. *)
Definition layered (H K : nat) (width : nat -> nat) (m : mdp state) : Prop :=
  let on_level h (s : state) := fst s = h /\ (snd s < width h)%nat in
  is_mdp m /\ surely (initial m) (on_level O) /\
  forall h s a, (h < H)%nat -> on_level h s -> (a < K)%nat ->
    surely (transition m s a) (on_level (S h)) /\
    surely (payoff m s a) (fun r => 0 <= r <= if S h =? H then 1 else 0).

(** The expected reward of a policy in the [left] levels from [s] on. *)
Fixpoint policy_v (m : mdp state) (pi : policy) (left : nat) (s : state) : R :=
  match left with O => 0 | S later => backup m (policy_v m pi later) s (pi s) end.

(** V^π ≥ V* - ε. *)
Definition near_optimal (H K : nat) (m : mdp state) (eps : R) (pi : policy) : Prop :=
  expect (initial m) (optimal_v K m H) - eps <= expect (initial m) (policy_v m pi H).

(** * Learners *)

(** All that a learner has seen, in this episode and the earlier ones, the latest step first. *)
Record step := Step { source : state; taken : nat; paid : R; target : state }.
Definition history : Type := list step.

(** A learner draws all its randomness at the start, from any law on any type. Each action and the
    answer may depend on that and on the whole history. One that would stop early can go on, and
    ignore what it sees. *)
Record learner (Answer : Type) := {
  seed : Type;
  randomness : law seed;
  act : seed -> history -> state -> nat;
  answer : seed -> history -> Answer
}.
Arguments seed {Answer}. Arguments randomness {Answer}. Arguments act {Answer}.
Arguments answer {Answer}.

Section Learning.
Variables (H : nat) (m : mdp state).

Definition respond (s : state) (a : nat) : law step :=
  bind (payoff m s a) (fun r => bind (transition m s a) (fun s' => certain (Step s a r s'))).

(** The history after [left] more steps from [s], and after [n] whole episodes. *)
Fixpoint steps (choose : history -> state -> nat) (left : nat) (seen : history) (s : state) :=
  match left with
  | O => certain seen
  | S later =>
    bind (respond s (choose seen s)) (fun x => steps choose later (x :: seen) (target x))
  end.
Fixpoint episodes (choose : history -> state -> nat) (n : nat) : law history :=
  match n with
  | O => certain []
  | S earlier =>
    bind (episodes choose earlier) (fun seen => bind (initial m) (steps choose H seen))
  end.

(** The law of the learner's answer after [n] episodes. *)
Definition learned {Answer} (L : learner Answer) (n : nat) : law Answer :=
  bind (randomness L) (fun u =>
  bind (episodes (act L u) n) (fun seen => certain (answer L u seen))).
End Learning.

(** * Bandits *)

(** [x] with probability [p], and otherwise [y]. *)
Definition coin {A} (p : R) (x y : A) : law A := finite [(p, x); (1 - p, y)].

(** A bandit is an MDP with one level and one state, so an episode is one pull. Here the arm [best]
    pays 1 with probability 1/2 + τ, and each other arm with probability 1/2. *)
Definition bandit (tau : R) (best : nat) : mdp state :=
  {| initial := certain (0, 0)%nat;
     transition _ _ := certain (1, 0)%nat;
     payoff _ a := coin (1 / 2 + tau * indicator (a = best)) 1 0 |}.
