(** The hypotheses of Statements.v can be met. *)

From Coq Require Import Lra Lia Classical ClassicalDescription ConstructiveEpsilon FinFun.
From Olive Require Import Infinite.Statements Infinite.Patterns Infinite.Products.
From Olive Require Import Infinite.FiniteLaws.
From Olive Require Import Probability.Laws Common.Sums.

Theorem two_labellings : one_point_has_two_patterns_statement.
Proof.
  set (class (f : unit -> nat) := forall x, (f x < 2)%nat). exists class.
  assert (labels : has_labels class 2) by (intros f x member; apply member).
  assert (small : vc_at_most class 1).
  { intros xs [distinct _]. apply (le_INR _ 1), (NoDup_incl_length (l' := [tt]) distinct).
    intros [] _. now left. }
  repeat split; auto using vc_bounds_natarajan. intros n few. rewrite <- (pow_1 2).
  apply (shattered_has_many class [tt]); [|exact few]. split; [repeat constructor; easy|].
  intros B. eexists. split; [|reflexivity].
  intros x. destruct (B x); lia.
Qed.

(** ** Processes with finitely many outcomes *)

Lemma finite_like_process_is_measurable P C :
  (1 <= actions P)%nat -> finite_like (start P) -> (forall e a, finite_like (next P e a)) ->
  suitably_measurable (start P) (values C) /\ forall roll_in h, measurable_for_errors P C roll_in h.
Proof.
  intros some first later. split; [now apply finite_like_is_measurable|]. intros roll_in h.
  assert (choices : forall i x, finite_like (deviate P roll_in h i x)).
  { intros i x. unfold deviate. destruct (i =? h); [|apply finite_like_certain].
    rewrite <- (seq_length (actions P) 0) in some. apply finite_like_evenly in some.
    unfold evenly in some. now rewrite seq_length in some. }
  assert (forall k, finite_like (play P (deviate P roll_in h) k))
    by (induction k; cbn [play]; auto 7 using finite_like_bind, finite_like_certain).
  split; [|split]; apply finite_like_is_measurable; unfold episode; trivial.
Qed.

Theorem finite_process_is_measurable : finite_laws_are_measurable_statement.
Proof.
  assert (enough : forall A (d : law A), has_finite_outcomes d -> is_law d -> finite_like d).
  { intros A d (l & -> & weights) [_ mass]. now apply finite_like_finite. }
  intros P C [] first later. apply finite_like_process_is_measurable; auto.
Qed.

(** ** One level. Action 0 pays 1/2, action 1 nothing, and policy k takes action 1 at context k. *)

Definition pay (a : nat) : R := match a with O => 1 / 2 | _ => 0 end.

Definition process : problem :=
  {| contexts := nat; horizon := 1; actions := 2; start := certain O;
     next _ a := certain (pay a, O); functions := 0; qvalue _ _ _ := 0; greedy _ _ := O |}.

Definition only_at (k x : nat) : nat := if x =? k then 1 else 0.
Definition pair_at (k : nat) : candidate process := @Pair process (only_at k) (fun _ => 1 / 2).
Definition singletons : classes process :=
  Build_classes process (fun policy => exists k, policy = only_at k) (eq (fun _ => 1 / 2)).

Lemma members_are_listed f : member process singletons f -> exists k, f = pair_at k.
Proof. destruct f. intros [[k policy] value]. exists k. simpl in *. now subst. Qed.

Lemma pair_at_is_member k : member process singletons (pair_at k).
Proof. split; [now exists k | reflexivity]. Qed.

Lemma process_is_well_formed : well_formed process.
Proof.
  split; simpl; try lia; intros; try apply is_law_certain.
  unfold surely; simpl. intros e (? & (x & _ & <-) & a & _ & rx & <- & <-). unfold reward_at.
  split; [intros h ->%Nat.lt_1_r|]; destruct a; simpl; lra.
Qed.

Lemma singletons_have_dimensions : has_dimensions process singletons 6 6.
Proof.
  assert (labels : has_labels (policies singletons) 2)
    by (intros f x [k ->]; unfold only_at; destruct (x =? k); lia).
  split; [exact labels | intros g x <-; lra | | apply pseudo_of_one; lra].
  apply (vc_bounds_natarajan _ _ labels). intros xs [distinct mixed].
  destruct (mixed (fun _ => true)) as (f & [k ->] & ones).
  apply Rle_trans with (INR (length [k]));
    [apply le_INR, (NoDup_incl_length distinct) | simpl; lra].
  intros x one%ones. left. unfold only_at in one.
  now destruct (Nat.eqb_spec x k).
Qed.

Lemma singletons_are_many n : ~ at_most (policies singletons) n.
Proof.
  intros (all & _ & listed). set (many := map only_at (seq 0 (S (length all)))).
  enough (length many <= length all)%nat
    by (unfold many in *; rewrite map_length, seq_length in *; lia).
  apply NoDup_incl_length.
  - apply Injective_map_NoDup, seq_NoDup. intros j k same%(f_equal (fun f => f j)).
    unfold only_at in same. rewrite Nat.eqb_refl in same. now destruct (Nat.eqb_spec j k).
  - intros f (k & <- & _)%in_map_iff. apply listed. now exists k.
Qed.

Lemma error_of_pair_at k roll_in :
  pair_error process (pair_at k) roll_in 0 = 1 / 2 - pay (only_at k 0).
Proof. apply Rminus_0_r. Qed.

Lemma singletons_factorize : pairs_factorize process singletons 1 1.
Proof.
  exists (fun _ _ _ => 1), (fun _ (f : candidate process) _ => 1 / 2 - pay (policy_of f O)).
  intros f roll_in h [k ->]%members_are_listed _ ->%Nat.lt_1_r. rewrite error_of_pair_at.
  unfold norm. rewrite <- sqrt_mult by apply dot_nonneg. split; [unfold dot; simpl; ring|].
  apply Rle_trans with (sqrt 1); [apply sqrt_le_1_alt | rewrite sqrt_1; lra].
  unfold dot. destruct k; simpl; lra.
Qed.

Lemma singletons_are_admissible : pairs_admissible process singletons 6 6 1 (1 / 4) 1.
Proof.
  destruct (finite_like_process_is_measurable process singletons) as [first later];
    [simpl; lia | apply finite_like_certain | intros; apply finite_like_certain|].
  split; auto using process_is_well_formed, singletons_have_dimensions, singletons_factorize.
  - repeat split; lra || lia.
  - unfold least_zeta; simpl. lra.
Qed.

(** An allowed number, if there is one. *)
Definition some_number (allowed : nat -> Prop) : nat :=
  match excluded_middle_informative (exists k, allowed k) with
  | left some => proj1_sig (constructive_indefinite_ground_description_nat allowed
                              (fun k => excluded_middle_informative (allowed k)) some)
  | right _ => O
  end.

Lemma some_number_is_allowed (allowed : nat -> Prop) k : allowed k -> allowed (some_number allowed).
Proof.
  intros ?. unfold some_number.
  destruct excluded_middle_informative as [|[]]; [apply proj2_sig | eauto].
Qed.

Lemma singletons_have_a_rule th : exists ru, pair_lawful process singletons th ru.
Proof.
  exists {| pick_pair first past := certain (pair_at (some_number (fun k =>
              pair_optimistic process singletons th first past (pair_at k))));
            pick_pair_level _ _ f data := certain (some_number (pair_suspect process th data f)) |}.
  split; intros; (split; [apply is_law_certain|]); intros [i allowed]; apply surely_certain.
  - destruct (members_are_listed i) as [k ->]; [apply allowed|].
    now apply (some_number_is_allowed (fun k => pair_optimistic _ _ _ _ _ (pair_at k)) k).
  - now apply some_number_is_allowed with i.
Qed.

Theorem singletons_meet_theorem_3 : theorem_3_is_satisfiable_statement.
Proof.
  destruct (singletons_have_a_rule (algorithm_1 process 1 (1 / 4))) as [ru obeys].
  exists process, singletons, ru, (pair_at 1), (pair_at 0).
  refine (conj singletons_are_admissible (conj _ (conj obeys (conj _
            (conj singletons_are_many (conj (pair_at_is_member 0) _)))))).
  - split; [apply pair_at_is_member|]. intros roll_in h _ ->%Nat.lt_1_r.
    rewrite error_of_pair_at. simpl. lra.
  - intros first past [f alive]. exists f.
    split; [exact alive|]. intros g [[_ <-] _].
    destruct alive as [[_ <-] _]. apply Rle_refl.
  - unfold value, reward_at; simpl. lra.
Qed.
