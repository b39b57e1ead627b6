(** What the referee of Referee.v decides. Theorems.v proves each [NAME_statement] as [NAME].

    Meaning.v defines [permitted] by the [run], [optimistic] and [stops] of Process/Algorithm.v,
    of which Theorems 1 and 4 speak, and adds the batches' sizes and actions, and the answer. *)

From Olive Require Export Referee.Referee Referee.Meaning Referee.Bandit Guarantees.Statements.

(** A transcript passes exactly when the paper permits it. *)
Definition passes_iff_permitted_statement : Prop := forall tolerance t world samples last,
  judge tolerance t samples last = Passed <->
  permitted t world (thresholds_of t) (progress_of samples) last.

(** One that fails stays forbidden when the thresholds move by the tolerance. *)
Definition fails_beyond_tolerance_statement : Prop := forall tolerance t world samples last th,
  judge tolerance t samples last = Failed -> nearby t th (Q2R tolerance) ->
  ~ permitted t world th (progress_of samples) last.

(** The greedy action is the lowest-numbered of those with the largest value. *)
Definition greedy_is_first_best_statement : Prop := forall t world f x a,
  let P := problem_of t world in
  length (row (nth f (task_class t) []) (fst x) (snd x)) = actions P -> (a < actions P)%nat ->
  (greedy P f x < actions P)%nat /\
  qvalue P f x a <= prediction P f x /\
  ((a < greedy P f x)%nat -> qvalue P f x a < prediction P f x).

(** The sizes and actions that are asked for are those with which [loop] draws its batches. *)
Definition drawn_batches_conform_statement : Prop := forall t world n f free data,
  let P := problem_of t world in
  let b := match free with None => follow P (greedy P f) | Some h => deviate P (greedy P f) h end in
  well_formed P -> (f < functions P)%nat -> possible (draws n (episode P b)) data ->
  length data = n /\ Forall (acts_as t world f free) data.

(** At the theorems' φ, which a transcript can state for every rank, its thresholds are theirs. *)
Definition thresholds_are_the_theorems_statement : Prop := forall t world,
  let P := problem_of t world in let M := N.to_nat (task_rank t) in
  let eps := Q2R (task_epsilon t) in
  let theta := Q2R (task_theta t) in let eta := Q2R (task_eta t) in
  (1 <= horizon P)%nat -> (1 <= M)%nat -> 0 < eps ->
  task_phi t = Surd 0 (task_epsilon t / (12 * whole (horizon P) * whole M)) ->
  thresholds_of t = algorithm_3 P M eps theta eta /\
  (theta = 0 -> eta = 0 -> thresholds_of t = algorithm_1 P M eps).

(** So what [theorem_1_on_runs] and [theorem_4_on_runs] conclude holds of an answer that passes:
    if the estimates were accurate, its policy is good. *)
Definition passed_answers_are_good_statement : Prop :=
  forall tolerance t world M eps zeta theta loss samples f,
  let P := problem_of t world in
  accurate_runs_succeed P M eps zeta (thresholds_of t) theta loss ->
  judge tolerance t samples (Answers (Some f)) = Passed ->
  exists first past data, progress_of samples = Deciding first past data /\
    forall best, valid P theta best ->
    accurate P M eps (contexts_of t world first) (rounds_of t world past) ->
    own_errors_within P (eps / (8 * INR (horizon P))) f (batch_of t world data) ->
    value P (greedy P best) - loss <= value P (greedy P f).

(** All three verdicts occur. The second function's estimated error is φ, or a little more. *)
Definition each_verdict_occurs_statement : Prop :=
  let verdict error := judge (1 # 1000) bandit (bandit_samples error) (Answers (Some 1%nat)) in
  verdict (1 # 8) = Passed /\ verdict (126 # 1000) = TooClose /\ verdict (127 # 1000) = Failed.
