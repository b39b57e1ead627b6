(** The models of Section 3 and Appendix B, each turned into a [problem], and the rank of a matrix.

    Levels count from 0. States and observations are any types, and laws are arbitrary, except where
    a statement says that they are finitely many. *)

From Olive Require Export Process.Definitions.

(** * Rank *)

(** The matrix [A], on these rows and columns, is a product with inner dimension [M]. *)
Definition rank_at_most {I J} (M : nat) (rows : I -> Prop) (columns : J -> Prop)
    (A : I -> J -> R) : Prop :=
  exists (u : I -> vector) (v : J -> vector),
  forall i j, rows i -> columns j -> A i j = dot M (u i) (v j).

Definition below (n i : nat) : Prop := (i < n)%nat.

(** The matrix of errors at level [h] has a row for each roll-in and a column for each function. *)
Definition level_rank_at_most (P : problem) (M h : nat) : Prop :=
  rank_at_most M (below (functions P)) (below (functions P))
    (fun g f => bellman_error P f (greedy P g) h).
Definition bellman_rank_at_most (P : problem) (M : nat) : Prop :=
  forall h, (h < horizon P)%nat -> level_rank_at_most P M h.

(** * Words that the models share *)

(** A type is finite if a list holds all of it. The list's length stands for its size. *)
Definition lists_all {A} (l : list A) : Prop := forall a, In a l.

(** A row of a row-stochastic matrix, and the law on 0, ..., n - 1 that it gives. *)
Definition stochastic (n : nat) (p : vector) : Prop :=
  (forall i, (i < n)%nat -> 0 <= p i) /\ sum n p = 1.
Definition categorical (n : nat) (p : vector) : law nat :=
  finite (map (fun i => (p i, i)) (seq 0 n)).

(** A class F of functions on contexts [X]: its size N, f(x, a) and π_f(x). *)
Record function_class (X : Type) := {
  class_size : nat;
  class_value : nat -> X -> nat -> R;
  class_policy : nat -> X -> nat
}.
Arguments class_size {X}. Arguments class_value {X}. Arguments class_policy {X}.

Definition problem_of {X} (H K : nat) (first : law X)
    (later : trajectory X -> nat -> law (R * X)) (F : function_class X) : problem :=
  {| contexts := X; horizon := H; actions := K; start := first; next := later;
     functions := class_size F; qvalue := class_value F; greedy := class_policy F |}.

(** The next reward and context depend on the last context alone. *)
Definition markov {X} (step : X -> nat -> law (R * X)) (e : trajectory X) : nat -> law (R * X) :=
  step (context_at e (length (snd e))).

(** * MDPs: Example 1 *)

Record mdp (State : Type) := {
  initial : law State;                        (* Γ_1 *)
  transition : State -> nat -> law State;     (* Γ *)
  payoff : State -> nat -> law R              (* R *)
}.
Arguments initial {State}. Arguments transition {State}. Arguments payoff {State}.

Section MDP.
Context {State : Type} (H K : nat) (m : mdp State).

Definition is_mdp : Prop :=
  is_law (initial m) /\ forall s a, is_law (transition m s a) /\ is_law (payoff m s a).

(** The context is x_h = (s_h, h). *)
Definition mdp_step (x : State * nat) (a : nat) : law (R * (State * nat)) :=
  bind (payoff m (fst x) a) (fun r =>
  bind (transition m (fst x) a) (fun s => certain (r, (s, S (snd x))))).
Definition mdp_problem : function_class (State * nat) -> problem :=
  problem_of H K (bind (initial m) (fun s => certain (s, O))) (markov mdp_step).

(** The largest of q 0, ..., q n. *)
Fixpoint maximum (n : nat) (q : nat -> R) : R :=
  match n with O => q O | S k => Rmax (maximum k q) (q n) end.

(** V* and Q* with [n] levels left after this step, by Bellman's optimality equations. *)
Definition backup (later : State -> R) (s : State) (a : nat) : R :=
  expect (payoff m s a) (fun r => r) + expect (transition m s a) later.
Fixpoint optimal_v (n : nat) (s : State) : R :=
  match n with O => 0 | S k => maximum (K - 1) (backup (optimal_v k) s) end.
Definition optimal_q (h : nat) : State -> nat -> R := backup (optimal_v (H - S h)).

Definition is_optimal_q (F : function_class (State * nat)) (f : nat) : Prop :=
  (f < class_size F)%nat /\
  forall s h a, (h < H)%nat -> (a < K)%nat -> class_value F f (s, h) a = optimal_q h s a.

(** Equation 4: Γ = Γ1 Γ2, where Γ1 is row-stochastic and each of Γ2's [M] rows is a law. *)
Definition splits_transitions M (to_factor : State -> nat -> vector)
    (to_state : nat -> law State) : Prop :=
  (forall i, (i < M)%nat -> is_law (to_state i)) /\
  forall s a, (a < K)%nat -> stochastic M (to_factor s a) /\
    forall g, expect (transition m s a) g = dot M (to_factor s a) (fun i => expect (to_state i) g).
Definition has_hidden_factors (M : nat) : Prop :=
  exists to_factor to_state, splits_transitions M to_factor to_state.
End MDP.

(** * POMDPs: Examples 2 and 3, and Appendix B.3 *)

(** Figure 1c: transitions and rewards may depend on the context x_h = (o_h, h) too. *)
Record hidden_model (State Obs : Type) := {
  hidden_initial : law State;
  emission : State -> law Obs;                                    (* D_s *)
  hidden_transition : State -> Obs * nat -> nat -> law State;     (* Γ *)
  hidden_payoff : State -> Obs * nat -> nat -> law R              (* R *)
}.
Arguments hidden_initial {State Obs}. Arguments emission {State Obs}.
Arguments hidden_transition {State Obs}. Arguments hidden_payoff {State Obs}.

(** Figure 1b: a POMDP is an MDP whose states emit observations. *)
Definition pomdp {State Obs} (m : mdp State) (emit : State -> law Obs) : hidden_model State Obs :=
  {| hidden_initial := initial m; emission := emit;
     hidden_transition := fun s _ => transition m s; hidden_payoff := fun s _ => payoff m s |}.

(** Each law [k s] has the density [w s] against one [reference]. *)
Definition density_of {State Y} (k : State -> law Y) (reference : law Y) (w : State -> Y -> R) :=
  forall s, (forall y, 0 <= w s y /\ (0 < w s y -> possible (k s) y)) /\
            forall g, expect (k s) g = expect reference (fun y => w s y * g y).

Section HiddenModel.
Context {State Obs : Type} (H K : nat) (m : hidden_model State Obs).
Variable F : function_class (Obs * nat).

Definition is_hidden_model : Prop :=
  is_law (hidden_initial m) /\ (forall s, is_law (emission m s)) /\
  forall s x a, is_law (hidden_transition m s x a) /\ is_law (hidden_payoff m s x a).

(** The model as it runs. The hidden state is recorded beside each context, and neither a function
    nor its policy can read it. *)
Definition emit_at (h : nat) (s : State) : law (State * (Obs * nat)) :=
  bind (emission m s) (fun o => certain (s, (o, h))).
Definition hidden_step (y : State * (Obs * nat)) (a : nat) : law (R * (State * (Obs * nat))) :=
  bind (hidden_payoff m (fst y) (snd y) a) (fun r =>
  bind (hidden_transition m (fst y) (snd y) a) (fun s =>
  bind (emit_at (S (snd (snd y))) s) (fun y' => certain (r, y')))).
Definition hidden_problem : problem :=
  problem_of H K (bind (hidden_initial m) (emit_at O)) (markov hidden_step)
    {| class_size := class_size F;
       class_value := fun f y => class_value F f (snd y);
       class_policy := fun f y => class_policy F f (snd y) |}.

(** What the agent sees of a trajectory. *)
Definition observed (e : trajectory (State * (Obs * nat))) : trajectory (Obs * nat) :=
  (snd (fst e), map (fun mv => Move (action mv) (reward mv) (snd (reached mv))) (snd e)).

(** The paper's "induced CDP", with X = O × [H]: under every behaviour, its episodes have the law of
    what is seen of the model's. *)
Definition induces (first : law (Obs * nat))
    (later : trajectory (Obs * nat) -> nat -> law (R * (Obs * nat))) : Prop :=
  let P := problem_of H K first later F in
  forall b, is_behaviour P b -> forall g,
  expect (episode P b) g
  = expect (episode hidden_problem (fun h y => b h (snd y))) (fun e => g (observed e)).

(** Statements hold of both. The first exists for all laws; the second needs conditional ones. *)
Inductive reactive_problem : problem -> Prop :=
| with_hidden_states : reactive_problem hidden_problem
| induced first later : induces first later -> reactive_problem (problem_of H K first later F).

(** Bayes's rule needs these. For finitely many probability measures, their mean is a reference. *)
Definition has_densities : Prop :=
  exists obs_reference obs_density reward_reference reward_density,
  density_of (emission m) obs_reference obs_density /\
  forall x a,
    density_of (fun s => hidden_payoff m s x a) (reward_reference x a) (reward_density x a).
End HiddenModel.

(** * Predictive state representations: Appendix B.4 *)

(** Histories and tests are lists of pairs of an action and the observation that follows it. *)
Definition sequence := list (nat * nat).

Record system := {
  observations : nat;                         (* |O| *)
  first_observation : nat;                    (* o_1 *)
  observe : sequence -> nat -> vector;        (* the law of the next observation *)
  reward_of : nat -> nat -> R                 (* r_h, from h and o_{h+1} *)
}.

Section System.
Variables (H K : nat) (y : system).

Definition is_system : Prop := forall history a, stochastic (observations y) (observe y history a).

(** P_{t|τ}: the probability that a test succeeds after a history. *)
Fixpoint success (history test : sequence) : R :=
  match test with
  | [] => 1
  | (a, o) :: rest => observe y history a o * success (history ++ [(a, o)]) rest
  end.

Definition legal (s : sequence) : Prop :=
  Forall (fun step => (fst step < K)%nat /\ (snd step < observations y)%nat) s.

(** Every finite matrix of the P_{t|τ} lies in one of these. Only histories that can occur count. *)
Definition linear_dimension_at_most (L : nat) : Prop := forall n,
  rank_at_most L
    (fun history => (length history <= n)%nat /\ legal history /\ 0 < success [] history)
    (fun test => (length test <= n)%nat /\ legal test) success.

(** The context is x_h = (o_h, h). *)
Definition history_of (e : trajectory (nat * nat)) : sequence :=
  map (fun mv => (action mv, fst (reached mv))) (snd e).
Definition system_next (e : trajectory (nat * nat)) (a : nat) : law (R * (nat * nat)) :=
  let h := length (snd e) in
  bind (categorical (observations y) (observe y (history_of e) a)) (fun o =>
  certain (reward_of y h o, (o, S h))).
Definition system_problem : function_class (nat * nat) -> problem :=
  problem_of H K (certain (first_observation y, O)) system_next.

(** P_{T,H}, for tests and histories that are numbered from 0. *)
Definition moments (tests histories : nat -> sequence) (i j : nat) : R :=
  success [] (histories j ++ tests i).
End System.

(** σ is a singular value of the L × L matrix A, and is not 0: Av = σu and Aᵀu = σv. *)
Definition nonzero_singular_value (L : nat) (A : nat -> nat -> R) (sigma : R) : Prop :=
  0 < sigma /\ exists u v, dot L u u = 1 /\ dot L v v = 1 /\
  forall i, (i < L)%nat -> dot L (A i) v = sigma * u i /\ dot L (fun j => A j i) u = sigma * v i.
