(** The models have their rank: Facts 1 and 2, Propositions 2-5 and 8-10, and Table 1.

    The words come from Definitions.v and Factors.v. [well_formed] is what Section 2 asks of every
    problem: Assumption 1, and values in [0, 1]. Each [factorizes] is what Theorem 1 asks for. *)

From Olive Require Export Models.Factors Models.Constants Guarantees.Statements.

(** * The default ζ *)

(** For finitely many rows, and any columns. *)
Definition bounded_matrix_statement : Prop := forall J M N (columns : J -> Prop) A b,
  rank_at_most M (below N) columns A ->
  (forall g f, (g < N)%nat -> columns f -> Rabs (A g f) <= b) ->
  exists nu : nat -> vector, forall f, columns f -> exists xi, forall g, (g < N)%nat ->
    A g f = dot M (nu g) xi /\ norm M (nu g) * norm M xi <= b * sqrt (INR M).

(** [default_zeta] is the package's own formula. *)
Definition default_zeta_is_valid_statement : Prop := forall P M,
  well_formed P -> bellman_rank_at_most P M -> factorizes P M (default_zeta (INR M)) 0.

(** Theorem 1's conclusion, for a schedule that is given no ζ. *)
Definition olive_learns (P : problem) (M : nat) : Prop := forall eps, 0 < eps < 1 ->
  let zeta := default_zeta (INR M) in
  probably_succeeds P M eps zeta (algorithm_1 P M eps) 0 eps /\
  takes_few_episodes P M eps zeta.

Definition low_rank_is_learned_statement : Prop := forall P M,
  well_formed P -> (1 <= M)%nat -> bellman_rank_at_most P M -> olive_learns P M.

(** * MDPs *)

Definition fact_1_statement : Prop := forall State H K (m : mdp State) F best,
  let P := mdp_problem H K m F in
  is_mdp m -> well_formed P -> is_optimal_q H K m F best -> valid P 0 best.

(** Q*'s policy has the value V*, which no behaviour and so no function's policy exceeds. The paper
    has f* = Q*, which holds up to ties. *)
Definition fact_2_statement : Prop := forall State H K (m : mdp State) F best,
  let P := mdp_problem H K m F in
  is_mdp m -> well_formed P -> is_optimal_q H K m F best ->
  valid P 0 best /\
  value P (greedy P best) = expect (initial m) (optimal_v K m H) /\
  (forall b, is_behaviour P b ->
     expect (episode P b) (fun e => sum H (reward_at e)) <= value P (greedy P best)) /\
  (forall f, (f < class_size F)%nat -> value P (greedy P f) <= value P (greedy P best)).

Definition proposition_2_statement : Prop :=
  forall State H K (m : mdp State) F (states : list State),
  let P := mdp_problem H K m F in let M := length states in
  well_formed P -> lists_all states -> factorizes P M (2 * sqrt (INR M)) 0.

(** The states may be infinitely many. *)
Definition proposition_3_statement : Prop := forall State H K (m : mdp State) F M,
  let P := mdp_problem H K m F in
  is_mdp m -> well_formed P -> has_hidden_factors K m M -> factorizes P M (2 * sqrt (INR M)) 0.

(** * POMDPs, with any type of observations *)

Definition proposition_9_statement : Prop :=
  forall State Obs H K (m : hidden_model State Obs) F (states : list State) P,
  let M := length states in
  is_hidden_model m -> well_formed (hidden_problem H K m F) -> lists_all states ->
  reactive_problem H K m F P -> factorizes P M (2 * sqrt (INR M)) 0.

Definition proposition_4_statement : Prop :=
  forall State Obs H K (m : mdp State) (emit : State -> law Obs) F (states : list State) P,
  let M := length states in
  is_mdp m -> (forall s, is_law (emit s)) -> well_formed (hidden_problem H K (pomdp m emit) F) ->
  lists_all states -> reactive_problem H K (pomdp m emit) F P ->
  factorizes P M (2 * sqrt (INR M)) 0.

(** The hidden states are any type. The second ζ is smaller than the paper's, which is the first. *)
Definition proposition_8_statement : Prop :=
  forall State Obs H K (m : mdp State) (emit : State -> law Obs) F (seen : list Obs) rewards P,
  let O := length seen in let C := length rewards in
  is_mdp m -> (forall s, is_law (emit s)) -> well_formed (hidden_problem H K (pomdp m emit) F) ->
  lists_all seen -> (forall s a, (a < K)%nat -> surely (payoff m s a) (fun r => In r rewards)) ->
  reactive_problem H K (pomdp m emit) F P ->
  factorizes P (O ^ 2 * C * K) (2 * INR O * INR K * sqrt (INR C)) 0 /\
  factorizes P (O ^ 2 * C * K) (2 * INR O * sqrt (INR K * INR C)) 0.

(** The process with X = O × [H], which the paper takes for granted, exists. *)
Definition induced_process_exists_statement : Prop :=
  forall State Obs H K (m : hidden_model State Obs) F (states : list State),
  is_hidden_model m -> well_formed (hidden_problem H K m F) -> lists_all states ->
  has_densities m ->
  exists first later, induces H K m F first later /\ well_formed (problem_of H K first later F).

(** OLIVE PAC-learns every reactive POMDP. No batch size depends on the observations. *)
Definition reactive_pomdps_are_learned_statement : Prop :=
  forall State Obs H K (m : mdp State) (emit : State -> law Obs) F (states : list State),
  let running := hidden_problem H K (pomdp m emit) F in
  is_mdp m -> (forall s, is_law (emit s)) -> well_formed running -> lists_all states ->
  olive_learns running (length states) /\
  forall P, reactive_problem H K (pomdp m emit) F P -> well_formed P ->
  olive_learns P (length states).

(** * PSRs *)

Definition proposition_5_statement : Prop := forall H K y F L,
  let P := system_problem H K y F in
  well_formed P -> linear_dimension_at_most K y L ->
  factorizes P (L * K) (2 * sqrt (INR (L * K))) 0.

(** The paper's ζ holds for any L tests and histories, whatever the signs of the parameters, and
    with any of the singular values that are not 0. *)
Definition proposition_10_statement : Prop := forall H K y F L,
  let P := system_problem H K y F in
  is_system y -> well_formed P -> linear_dimension_at_most K y L ->
  (exists zeta, factorizes P (L * K) zeta 0) /\
  forall tests histories sigma,
    (forall i, (i < L)%nat -> legal K y (tests i) /\ legal K y (histories i)) ->
    nonzero_singular_value L (moments y tests histories) sigma ->
    factorizes P (L * K) (2 * INR K ^ 2 * INR L ^ 3 * sqrt (INR L) / sigma ^ 3) 0.

(** * Table 1, but for the LQR, whose actions are not finitely many *)

Definition table_1_statement : Prop :=
  proposition_2_statement /\ proposition_3_statement /\ proposition_4_statement /\
  proposition_5_statement.

(** * The paper's own vectors will do

    Here rewards lie in [0, 1] even in states that are never reached, as in Example 1. *)

Definition entry (P : problem) (f g h : nat) : Prop :=
  (f < functions P)%nat /\ (g < functions P)%nat /\ (h < horizon P)%nat.

Definition proposition_2_vectors_statement : Prop :=
  forall State H K (m : mdp State) F states f g h,
  let P := mdp_problem H K m F in
  well_formed P -> (forall s a, unit_reward (payoff m s a)) ->
  NoDup states -> lists_all states -> entry P f g h ->
  factors_as (bellman_error P f (greedy P g) h) (2 * sqrt (INR (length states))) states
    (chance (state_law H K m F g h)) (state_error H K m F f h).

(** After the first level, which the paper's proof overlooks. *)
Definition proposition_3_vectors_statement : Prop :=
  forall State H K (m : mdp State) F M to_factor to_state f g h,
  let P := mdp_problem H K m F in
  is_mdp m -> well_formed P -> (forall s a, unit_reward (payoff m s a)) ->
  splits_transitions K m M to_factor to_state -> entry P f g (S h) ->
  factors_as (bellman_error P f (greedy P g) (S h)) (2 * sqrt (INR M)) (seq 0 M)
    (factor_chance H K m F to_factor g h)
    (fun i => expect (to_state i) (state_error H K m F f (S h))).

(** Proposition 4's are the case [m = pomdp _ _]. An induced process has the same errors. *)
Definition proposition_9_vectors_statement : Prop :=
  forall State Obs H K (m : hidden_model State Obs) F states P f g h,
  is_hidden_model m -> well_formed (hidden_problem H K m F) ->
  (forall s x a, unit_reward (hidden_payoff m s x a)) ->
  NoDup states -> lists_all states -> reactive_problem H K m F P -> entry P f g h ->
  factors_as (bellman_error P f (greedy P g) h) (2 * sqrt (INR (length states))) states
    (chance (hidden_law m F g h)) (hidden_error H K m F f h).

(** With the smaller ζ, and in Appendix B.3's wider model. *)
Definition proposition_8_vectors_statement : Prop :=
  forall State Obs H K (m : hidden_model State Obs) F seen rewards P f g h,
  is_hidden_model m -> well_formed (hidden_problem H K m F) ->
  NoDup seen -> lists_all seen -> NoDup rewards -> (forall r, In r rewards -> 0 <= r <= 1) ->
  (forall s x a, (a < K)%nat -> surely (hidden_payoff m s x a) (fun r => In r rewards)) ->
  reactive_problem H K m F P -> entry P f g h ->
  factors_as (bellman_error P f (greedy P g) h)
    (2 * INR (length seen) * sqrt (INR K * INR (length rewards)))
    (list_prod (seq 0 K) (windows seen rewards))
    (fun k => chance (window m F g h (fst k)) (snd k))
    (fun k => window_residual H F f h (fst k) (snd k)).

(** * The hypotheses can be met, and the bounds are reached *)

Definition optimal_q_can_be_in_the_class_statement : Prop := exists (m : mdp bool) F best,
  is_mdp m /\ well_formed (mdp_problem 2 2 m F) /\ is_optimal_q 2 2 m F best /\
  exists f, (f < class_size F)%nat /\ ~ valid (mdp_problem 2 2 m F) 0 f.

Definition two_states_can_give_rank_two_statement : Prop := exists (m : mdp bool) F,
  is_mdp m /\ well_formed (mdp_problem 2 2 m F) /\ has_hidden_factors 2 m 2 /\
  forall zeta, ~ factorizes (mdp_problem 2 2 m F) 1 zeta 0.

(** The observation is a bit and a draw from any law at all. *)
Definition two_hidden_states_can_give_rank_two_statement : Prop :=
  forall Noise (noise : law Noise), is_law noise ->
  exists (m : mdp bool) (emit : bool -> law (bool * Noise)) F,
  let P := hidden_problem 2 2 (pomdp m emit) F in
  is_mdp m /\ (forall s, is_law (emit s)) /\ well_formed P /\ has_densities (pomdp m emit) /\
  (forall s a, surely (payoff m s a) (fun r => In r [0; 1 / 2])) /\
  (forall s g, expect (emit s) (fun o => g (snd o)) = expect noise g) /\
  (exists best, valid P 0 best) /\ forall zeta, ~ factorizes P 1 zeta 0.

(** So the PSR's rank alone, which Table 1 prints, is no bound. *)
Definition linear_dimension_one_can_give_rank_two_statement : Prop := exists y F,
  is_system y /\ well_formed (system_problem 2 2 y F) /\ linear_dimension_at_most 2 y 1 /\
  nonzero_singular_value 1 (moments y (fun _ => []) (fun _ => [])) 1 /\
  forall zeta, ~ factorizes (system_problem 2 2 y F) 1 zeta 0.

Definition no_smaller_default_is_valid_statement : Prop := exists P,
  well_formed P /\ bellman_rank_at_most P 1 /\ forall zeta, factorizes P 1 zeta 0 -> 2 <= zeta.
