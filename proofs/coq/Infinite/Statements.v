(** What Coq proves of Section 5.3 and Appendix D.2. Theorems.v proves each [NAME_statement].

    The words come from Dimensions.v, Algorithm.v and the generated Constants.v. The bounds that the
    paper cites are proved too. It raises each dimension to 6, and 1 is enough here. *)

From Olive Require Export Infinite.Algorithm Infinite.Constants Guarantees.Statements.

(** * Counting patterns *)

Definition lemma_17_statement : Prop := forall X (class : (X -> nat) -> Prop) d xs,
  has_labels class 2 -> vc_at_most class (INR d) ->
  at_most (patterns class xs) ((INR (length xs) + 1) ^ d).

(** The paper omits the bounds on d. *)
Definition lemma_18_statement : Prop := forall X (class : (X -> nat) -> Prop) K d xs,
  has_labels class K -> natarajan_at_most class d -> 1 <= d <= INR (length xs) ->
  at_most (patterns class xs) (Rpower (INR (length xs) * exp 1 * (INR K + 1) ^ 2 / (2 * d)) d).

(** The two labellings of one point have dimension 1. So neither bound holds at d - 1. *)
Definition one_point_has_two_patterns_statement : Prop := exists class : (unit -> nat) -> Prop,
  has_labels class 2 /\ vc_at_most class 1 /\ natarajan_at_most class 1 /\
  forall n, at_most (patterns class [tt]) n -> 2 <= n.

(** The paper's points are triples z = (x, a, y). The sharper bound has no d in its logarithm. *)
Definition lemma_21_statement : Prop :=
  forall X Y Z (x : Z -> X) a (y : Z -> Y) policies values K d_policy d_value,
  (1 <= K)%nat -> 1 <= d_policy + d_value -> has_labels policies K ->
  natarajan_at_most policies d_policy -> pseudo_at_most values d_value ->
  pseudo_at_most (products x a y policies values)
    (sharper_product_dimension (INR K) d_policy d_value) /\
  pseudo_at_most (products x a y policies values) (product_dimension (INR K) d_policy d_value).

(** * Deviations *)

(** The paper omits the ranges of the values and of α. *)
Definition lemma_19_statement : Prop := forall X (class : (X -> R) -> Prop) sample d alpha,
  (forall u x, class u -> 0 <= u x <= 1) -> pseudo_at_most class (INR d) ->
  (1 <= length sample)%nat -> 0 < alpha <= 1 ->
  covered class sample alpha (exp 1 * (INR d + 1) * (2 * exp 1 / alpha) ^ d).

Definition lemma_20_statement : Prop := forall X (d : law X) class b n alpha size,
  is_law d -> 0 < b -> in_range d class b -> suitably_measurable d class ->
  (1 <= n)%nat -> 0 < alpha ->
  surely (draws n d) (fun sample => is_covering_number class sample (alpha / 8) (size sample)) ->
  probability (draws n d) (fun sample => ~ means_within d class alpha sample)
  <= 8 * expect (draws n d) size * exp (- (INR n * alpha ^ 2 / (128 * b ^ 2))).

(** With b = 1, as the paper always uses it. *)
Definition corollary_2_statement : Prop := forall X (d : law X) class n alpha dim,
  is_law d -> in_range d class 1 -> suitably_measurable d class ->
  (1 <= n)%nat -> 0 < alpha <= 1 -> 0 <= dim -> pseudo_at_most class dim ->
  probability (draws n d) (fun sample => ~ means_within d class alpha sample)
  <= 8 * exp 1 * (dim + 1) * Rpower (16 * exp 1 / alpha) dim * exp (- (INR n * alpha ^ 2 / 128)).

Definition lemma_15_statement : Prop := forall X (start : law X) class d_value n eps delta,
  is_law start -> in_range start class 1 -> suitably_measurable start class ->
  0 <= d_value -> pseudo_at_most class d_value -> 0 < eps -> 0 < delta -> (1 <= n)%nat ->
  equation_33 d_value eps delta <= INR n ->
  1 - delta <= probability (draws n start) (means_within start class (eps / 8)).

Definition lemma_16_statement : Prop := forall P C d_policy d_value guide h n phi delta,
  well_formed P -> has_dimensions P C d_policy d_value -> 1 <= d_policy -> 1 <= d_value ->
  member P C guide -> (h < horizon P)%nat -> measurable_for_errors P C (policy_of guide) h ->
  0 < phi -> 0 < delta -> (1 <= n)%nat ->
  equation_34 (INR (actions P)) d_policy d_value phi delta <= INR n ->
  1 - delta <= probability (draws n (episode P (deviate P (policy_of guide) h)))
                           (pair_errors_within P C phi (policy_of guide) h).

(** * Theorem 3 *)

Section Theorem3.
Variables (P : problem) (C : classes P) (d_policy d_value : R) (M : nat) (eps zeta : R).
Let H := INR (horizon P).

(** The theorem's hypotheses. The bound on ζ is as for Theorem 1. *)
Record pairs_admissible : Prop := {
  pairs_process : well_formed P;
  pairs_dimensions : has_dimensions P C d_policy d_value;
  pairs_sizes : 1 <= d_policy /\ 1 <= d_value /\ (1 <= M)%nat /\ 0 < eps < 1;
  pairs_rank : pairs_factorize P C M zeta;
  pairs_zeta : least_zeta H eps <= zeta;
  pairs_measurable_for_values : suitably_measurable (start P) (values C);
  pairs_measurable_for_errors : forall roll_in h,
    policies C roll_in -> (h < horizon P)%nat -> measurable_for_errors P C roll_in h
}.

Definition pairs_large_enough (delta : R) (n : sizes) : Prop :=
  infinite_n_est d_value eps delta <= INR (est_size n) /\
  n_eval H (INR M) eps delta zeta <= INR (eval_size n) /\
  infinite_n_learn H (INR (actions P)) (INR M) d_policy d_value eps delta zeta
    <= INR (learn_size n).

(** A policy within ε of [best], within Theorem 1's bounds on the rounds and the episodes. *)
Definition returns_good_pair (n : sizes) (best : candidate P) (result : pair_outcome P) :=
  exists f past, result = ReturnsPair f past /\
    value P (policy_of best) - eps <= value P (policy_of f) /\
    (length past <= most_rounds P M eps zeta)%nat /\
    (pair_episodes_used P n past <= most_episodes P M eps zeta n)%nat.

(** The paper takes for granted that some survivor is the most optimistic. *)
Definition attains_maxima (th : thresholds) : Prop := forall first past,
  (exists f, pair_survives P C th past f) -> exists f, pair_optimistic P C th first past f.
End Theorem3.

(** With probability 1 - δ OLIVE succeeds, unless it meets a round with no most optimistic survivor.
    The thresholds are Theorem 1's. *)
Definition theorem_3_statement : Prop :=
  forall P C d_policy d_value M eps zeta delta n ru fuel best,
  let th := algorithm_1 P M eps in let program := olive_on_pairs P C th n ru fuel in
  let good := returns_good_pair P M eps zeta n best in
  pairs_admissible P C d_policy d_value M eps zeta -> pair_valid P C best -> 0 < delta < 1 ->
  pairs_large_enough P d_policy d_value M eps zeta delta n -> pair_lawful P C th ru ->
  (most_rounds P M eps zeta < fuel)%nat ->
  is_law program /\
  1 - delta <= probability program (fun r => r = NoMaximum \/ good r) /\
  (attains_maxima P C th -> 1 - delta <= probability program good).

(** Its Õ, at its own sizes rounded up. [largest] is at least each size whose logarithm Õ hides. *)
Definition theorem_3_episodes_statement : Prop :=
  forall P C d_policy d_value M eps zeta delta largest,
  let H := INR (horizon P) in let K := INR (actions P) in
  let n := {| est_size := round_up (infinite_n_est d_value eps delta);
              eval_size := round_up (n_eval H (INR M) eps delta zeta);
              learn_size :=
                round_up (infinite_n_learn H K (INR M) d_policy d_value eps delta zeta) |} in
  pairs_admissible P C d_policy d_value M eps zeta -> 0 < delta < 1 ->
  3 <= largest /\ H <= largest /\ K <= largest /\ INR M <= largest /\
    zeta <= largest /\ 1 / eps <= largest ->
  pairs_large_enough P d_policy d_value M eps zeta delta n /\
  INR (most_episodes P M eps zeta n) <= 5 * 10 ^ 8 * ln largest ^ 3
    * (INR M ^ 2 * H ^ 3 * K ^ 2 * (d_policy + d_value + ln (1 / delta)) / eps ^ 2).

(** If each law of the process has finitely many outcomes, all classes are suitably measurable. *)
Definition has_finite_outcomes {A} (d : law A) : Prop :=
  exists l, d = finite l /\ forall p a, In (p, a) l -> 0 <= p.

Definition finite_laws_are_measurable_statement : Prop := forall P C,
  well_formed P -> has_finite_outcomes (start P) ->
  (forall e a, has_finite_outcomes (next P e a)) ->
  suitably_measurable (start P) (values C) /\ forall roll_in h, measurable_for_errors P C roll_in h.

(** Theorem 3's hypotheses can all be met, with infinitely many policies, some bad. *)
Definition theorem_3_is_satisfiable_statement : Prop := exists P C ru best bad,
  let th := algorithm_1 P 1 (1 / 4) in
  pairs_admissible P C 6 6 1 (1 / 4) 1 /\ pair_valid P C best /\
  pair_lawful P C th ru /\ attains_maxima P C th /\
  (forall n, ~ at_most (policies C) n) /\
  member P C bad /\ value P (policy_of bad) < value P (policy_of best) - 1 / 4.
