(** What Coq proves of the slides, in their order. Theorems.v proves each [NAME_statement].

    The words come from Definitions.v, Linear.v, Algorithm.v and the generated Constants.v. *)

From Olive Require Export Slides.Linear Slides.Algorithm Slides.Constants.

(** * The exact case *)

(** Lemma 1. *)
Definition telescoping_statement : Prop := forall m f,
  claimed_value m f - policy_value m (act f) = sum (stages m) (q_error m f f).

(** Q* is never eliminated, and the algorithm stops only with an optimal policy. With a finite class
    it always has a choice, and fewer rounds fail to stop than there are hypotheses. *)
Definition exact_elimination_statement : Prop := forall m class best past,
  is_environment m -> realizable m class best -> exact_run m class past ->
  consistent m class past best /\
  (forall f, exact_choice m class past f -> exact_stop m f -> optimal_within m 0 f) /\
  (forall all, (forall g, class g -> In g all) ->
     (exists f, exact_choice m class past f) /\ (length past < length all)%nat).

(** At most dH rounds fail to stop, however large the class. *)
Definition dimension_counting_statement : Prop := forall m class d past,
  has_rank m class (q_error m) d -> exact_run m class past -> (length past <= d * stages m)%nat.

(** Both counts can be reached. So the round that stops may be round dH + 1. *)
Definition counts_are_reached_statement : Prop := exists m all best d past,
  let class g := In g all in
  is_environment m /\ realizable m class best /\
  has_rank m class (q_error m) d /\ exact_run m class past /\
  past <> [] /\ length past = (d * stages m)%nat /\ S (length past) = length all.

(** * The model zoo *)

Definition linear_completeness_statement : Prop :=
  forall m features (class : hypothesis m -> Prop) d weights backed_up,
  (forall g, class g -> is_policy m (act g)) -> complete m features class d weights backed_up ->
  factors_as m class (q_error m) d (mean_features m features)
             (fun h g i => weights h g i - backed_up h g i).

Definition complete_rank_is_reached_statement : Prop :=
  exists m features (class : hypothesis m -> Prop) weights backed_up,
  is_environment m /\ (forall g, class g -> is_greedy m g) /\
  complete m features class 2 weights backed_up /\ ~ has_rank m class (q_error m) 1.

(** The class need not be linear, nor know which features are active. *)
Definition sparse_linear_statement : Prop :=
  forall m features (class : hypothesis m -> Prop) D active measures,
  is_environment m -> (forall g, class g -> is_policy m (act g) /\ is_bounded m g) ->
  is_sparse_linear m features D active measures -> (1 <= length active)%nat ->
  has_rank m class (v_error m) (length active).

Definition sparse_rank_is_reached_statement : Prop :=
  exists m features (class : hypothesis m -> Prop) measures,
  is_environment m /\ (forall g, class g -> is_greedy m g /\ is_bounded m g) /\
  is_sparse_linear m features 3 [0; 1]%nat measures /\ ~ has_rank m class (v_error m) 1.

(** * From samples *)

(** The elliptical potential lemma. [y t] is Σ_t⁻¹x_t, as it solves Σ_t y = x_t, where Σ_t is λI
    plus the sum of x_s x_sᵀ over s < t. *)
Definition elliptical_potential_statement : Prop := forall d T ridge B (x y : nat -> vector),
  (1 <= d)%nat -> 0 < ridge -> (forall t, (t < T)%nat -> norm d (x t) <= B) ->
  (forall t i, (t < T)%nat -> (i < d)%nat ->
     ridge * y t i + sum t (fun s => x s i * dot d (x s) (y t)) = x t i) ->
  sum T (fun t => ln (1 + dot d (x t) (y t))) <= INR d * ln (1 + INR T * B ^ 2 / (INR d * ridge)).

(** A finite class with Q* in it, of Q-type rank d and norm parameter ζ. *)
Record learnable (m : environment) (all : list (hypothesis m)) (d : nat) (zeta : R) : Prop := {
  learnable_environment : is_environment m;
  learnable_sizes : (1 <= stages m)%nat /\ (1 <= d)%nat /\ 0 < zeta;
  learnable_range : normalized m all;
  learnable_best : exists best, realizable m (fun g => In g all) best;
  learnable_rank : exists X W, factors_as m (fun g => In g all) (q_error m) d X W /\
    forall f g h, In f all -> In g all -> (h < stages m)%nat ->
      norm d (X h f) * norm d (W h g) <= zeta
}.

(** The theorem, with the package's schedule: [root] is √(dℓ) rounded up, and T = Hdℓ. *)
Definition sample_based_statement : Prop :=
  forall m all d zeta eps delta ell root space choose starts batch fuel,
  let H := INR (stages m) in let N := INR (length all) in let T := (stages m * d * ell)%nat in
  let alpha := largest_deviation H eps root in
  let program := optimistic_elimination m all space alpha (self_error_threshold eps alpha)
                                        choose starts batch fuel in
  learnable m all d zeta -> 0 < eps -> 0 < delta < 1 ->
  (1 <= ell)%nat -> sqrt (INR (d * ell)) <= root -> least_ell (INR d) zeta alpha <= INR ell ->
  start_size N delta alpha <= INR starts -> batch_size H N delta alpha (INR T) <= INR batch ->
  is_optimistic m all space alpha choose -> (T <= fuel)%nat ->
  is_law program /\
  1 - delta <= probability program (fun result =>
    exists f rounds, result = Some (f, rounds) /\ optimal_within m eps f /\ (rounds <= T)%nat).

(** Its Õ: ℓ is a logarithm, and a batch is dH²/ε² times logarithms. *)
Definition sample_based_rates_statement : Prop := forall H d N zeta eps delta ell root,
  let alpha := largest_deviation H eps root in let T := H * d * ell in
  1 <= H -> 1 <= d -> 1 <= N -> 0 < eps -> 0 < delta < 1 -> 1 <= ell ->
  sqrt (d * ell) <= root -> root ^ 2 <= 101 / 100 * (d * ell) ->
  (2 * ln (1 + 50 * H ^ 2 * zeta ^ 2 / eps ^ 2) <= ell -> least_ell d zeta alpha <= ell) /\
  batch_size H N delta alpha T
  <= 225 * (d * ell * H ^ 2 / eps ^ 2) * ln (4 * (T * (H * N + 1)) / delta).

(** Its hypotheses can be met, by a class with a bad hypothesis, and ties can always be broken. *)
Definition sample_based_is_satisfiable_statement : Prop :=
  (exists m all bad, learnable m all 1 1 /\ In bad all /\ ~ optimal_within m (1 / 4) bad) /\
  forall m all space alpha, exists choose, is_optimistic m all space alpha choose.
