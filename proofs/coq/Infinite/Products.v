(** Lemma 21: the pseudo-dimension of the products 1[a = π(x)]·v(y). *)

From Coq Require Import Lra Lia.
From Olive Require Import Infinite.Dimensions Infinite.Counting Infinite.Patterns.
From Olive Require Import Common.Inequalities.

Lemma thresholded_labels {Y} (values : (Y -> R) -> Prop) : has_labels (thresholded values) 2.
Proof. intros f point (u & _ & ->). unfold exceeds. destruct Rlt_dec; lia. Qed.

(** One function alone shatters no point. *)
Lemma pseudo_of_one {Y} (v : Y -> R) d : 0 <= d -> pseudo_at_most (eq v) d.
Proof.
  intros nonneg [|point rest] [_ mixed]; [exact nonneg|].
  destruct (mixed (fun _ => true)) as (f & (? & <- & ->) & above).
  destruct (mixed (fun _ => false)) as (g & (? & <- & ->) & below).
  specialize (above point (in_eq _ _)).
  specialize (below point (in_eq _ _)). simpl in *. lia.
Qed.

Section Products.
Context {X Y Z : Type} (x : Z -> X) (a : Z -> nat) (y : Z -> Y).
Variables (policies : (X -> nat) -> Prop) (values : (Y -> R) -> Prop).

(** The patterns of π and of v decide the product's. *)
Lemma product_patterns points n k :
  at_most (patterns policies (map (fun p => x (fst p)) points)) n ->
  at_most (patterns (thresholded values) (map (fun p => (y (fst p), snd p)) points)) k ->
  at_most (patterns (thresholded (products x a y policies values)) points) (n * k).
Proof.
  intros few_policies few_values.
  apply (at_most_keys _ _ (fun key q => exists policy v,
           key = (map policy (map (fun p => x (fst p)) points),
                  map (exceeds v) (map (fun p => (y (fst p), snd p)) points)) /\
           q = map (exceeds (product x a y policy v)) points) _
           (at_most_pairs _ _ _ _ few_policies few_values)).
  - intros key q q' (policy & v & -> & ->) (policy' & v' & [= same_action same_side] & ->).
    rewrite !map_map in same_action, same_side. apply map_ext_in; intros p inside.
    pose proof (ext_in_map same_action p inside) as action.
    pose proof (ext_in_map same_side p inside) as side.
    unfold exceeds, product in *; simpl in *. rewrite action. now destruct (_ =? _).
  - intros q (f & (u & (policy & v & ? & ? & ->) & ->) & ->).
    eexists. split; [|now exists policy, v].
    split; [now exists policy | exists (exceeds v); split; [now exists v | reflexivity]].
Qed.

(** At the weight (2eK)², m points have at most exp(3m/32 + 2d·ln(2eK)) patterns. *)
Theorem product_dimension_is_small K d_policy d_value :
  (1 <= K)%nat -> 0 <= d_policy + d_value -> has_labels policies K ->
  natarajan_at_most policies d_policy -> pseudo_at_most values d_value ->
  pseudo_at_most (products x a y policies values)
                 (6 * (d_policy + d_value) * ln (2 * exp 1 * INR K)).
Proof.
  intros some%(le_INR 1) nonneg labels few_policies few_values points shattered.
  change (INR 1) with 1 in some. pose proof (exp_ineq1_le 1) as euler.
  set (base := 2 * exp 1 * INR K). assert (large : 4 * INR K <= base) by (unfold base; nra).
  assert (weight : 16 * INR K ^ 2 <= base ^ 2 /\ 1 <= INR K ^ 2) by nra.
  pose proof (thresholded_labels values) as binary.
  apply (vc_bounds_natarajan _ _ binary) in few_values.
  eapply shattered_has_many in shattered.
  2:{ apply product_patterns; apply patterns_by_weight with (u := base ^ 2); try eassumption; lra. }
  rewrite !map_length, <- exp_plus in shattered.
  apply ln_le in shattered; [|apply pow_lt; lra]. rewrite ln_exp, !ln_pow in shattered by lra.
  assert (label_pairs K / base ^ 2 <= 1 / 32)
    by (pose proof (label_pairs_range K); apply quotient_le; lra).
  assert (label_pairs 2 / base ^ 2 <= 1 / 16) by (apply quotient_le; [|cbn]; lra).
  assert (0 <= (d_policy + d_value) * ln base) by (apply Rmult_le_pos, Rlt_le, ln_positive; lra).
  pose proof ln_lt_2. pose proof (pos_INR (length points)).
  change (INR 2) with 2 in shattered. nra.
Qed.

End Products.
