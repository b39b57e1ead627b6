(** Small models that meet the hypotheses of Statements.v, and reach its bounds.

    They share one game of two levels. The action picks the next bit, and the bit [true] pays 1/2.
    Functions 0 and 1 each take their own action and bet on their own bit; function 2 is Q*. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Probability.Laws Process.Episodes.
From Olive Require Import Models.Definitions Models.Rank Models.Errors Models.MDP.

(** Computes a mean over finitely many outcomes, and leaves the arithmetic. *)
Ltac evaluate := cbv -[Rplus Rminus Ropp Rmult Rdiv Rinv IZR Rle Rlt Rabs Rmax].

Lemma two_rows_are_independent P zeta h : (2 <= functions P)%nat -> (h < horizon P)%nat ->
  (let error f g := bellman_error P f (greedy P g) h in
   error 0%nat 0%nat * error 1%nat 1%nat <> error 0%nat 1%nat * error 1%nat 0%nat) ->
  ~ factorizes P 1 zeta 0.
Proof.
  intros two level independent low%factorizes_has_rank. destruct (low h level) as (u & v & product).
  apply independent; rewrite !product by (unfold below; lia). unfold dot; simpl; ring.
Qed.

(** Assumption 1 holds if each level has its own cap on rewards. *)
Lemma capped_rewards P (cap : nat -> R) : sum (horizon P) cap <= 1 ->
  (forall e a, surely (next P e a) (fun rx => 0 <= fst rx <= cap (length (snd e)))) ->
  forall b, is_behaviour P b -> surely (episode P b) (fun e =>
    (forall h, (h < horizon P)%nat -> 0 <= reward_at e h) /\ sum (horizon P) (reward_at e) <= 1).
Proof.
  intros total capped b B e inside.
  apply (surely_invariant P (fun k e => forall h, (h < k)%nat -> 0 <= reward_at e h <= cap h) b _ B)
    in inside as [_ each].
  - split; [apply each|]. eapply Rle_trans; [apply sum_le, each | exact total].
  - intros x _ h; lia.
  - intros k e' a long earlier _ rx ?%capped h level. destruct (Nat.eq_dec h k) as [->|].
    + rewrite reward_last by assumption; now subst k.
    + rewrite reward_before by lia; apply earlier; lia.
Qed.

Definition prize (bit : bool) : R := if bit then 1 / 2 else 0.

Lemma prize_range bit : 0 <= prize bit <= 1 / 2.
Proof. destruct bit; simpl; lra. Qed.

Definition bets {Obs} (bit : Obs -> bool) : function_class (Obs * nat) := {|
  class_size := 3;
  class_value := fun f x a =>
    if f =? 2 then prize (bit (fst x)) + prize ((snd x =? 0) && (a =? 1))
    else 2 * prize ((a =? f) && Bool.eqb (bit (fst x)) (f =? 1));
  class_policy := fun f _ => if f =? 0 then 0%nat else 1%nat |}.

(** Any process with rewards in [0, 1/2] is well formed with these functions. *)
Lemma bets_well_formed {X Obs} (bit : Obs -> bool) (see : X -> Obs * nat) first later :
  is_law first -> (forall e a, is_law (later e a)) ->
  (forall e a, surely (later e a) (fun rx => 0 <= fst rx <= 1 / 2)) ->
  well_formed (problem_of 2 2 first later
    {| class_size := 3; class_value := fun f x => class_value (bets bit) f (see x);
       class_policy := fun f x => class_policy (bets bit) f (see x) |}).
Proof.
  intros ? ? small; split; try (simpl; auto; fail).
  - apply (capped_rewards _ (fun _ => 1 / 2)); [simpl; lra | exact small].
  - intros f x a _ _; simpl; destruct (f =? 2).
    + pose proof (prize_range (bit (fst (see x)))).
      pose proof (prize_range ((snd (see x) =? 0) && (a =? 1))); lra.
    + destruct (_ && _)%bool; simpl; lra.
  - intros f x _; simpl; destruct (f =? 0); lia.
  - intros [|[|[|f]]] x [|[|a]]; simpl; try lia; intros _ _;
      destruct (bit _), (snd (see x) =? 0); simpl; lra.
Qed.

(** * The MDP *)

Definition game : mdp bool := {|
  initial := certain false;
  transition := fun _ a => certain (a =? 1);
  payoff := fun s _ => certain (prize s) |}.
Definition game_problem := mdp_problem 2 2 game (bets (fun s => s)).

Lemma game_is_mdp : is_mdp game.
Proof. split; [|split]; apply is_law_certain. Qed.

Lemma game_well_formed : well_formed game_problem.
Proof.
  apply (bets_well_formed (fun s => s) (fun x => x)).
  - apply is_law_bind; intros; apply is_law_certain.
  - intros; repeat (apply is_law_bind; intros); apply is_law_certain.
  - intros e a rx (r & <- & s & _ & <-); apply prize_range.
Qed.

Lemma game_optimal_q : is_optimal_q 2 2 game (bets (fun s => s)) 2.
Proof.
  split; [simpl; lia|]. intros s [|[|h]] [|[|a]] ? ?; try lia;
    destruct s; evaluate; rewrite ?Rmax_left; lra.
Qed.

Lemma game_has_an_invalid_function : ~ valid game_problem 0 0.
Proof.
  intros [_ small]. assert (error : bellman_error game_problem 0 (greedy game_problem 0) 1 = 1)
    by (evaluate; lra).
  specialize (small 0 1)%nat; rewrite error, Rabs_pos_eq in small by lra.
  enough (1 <= 0) by lra. apply small; simpl; lia.
Qed.

Definition point (a : nat) : vector := fun i => if Bool.eqb (i =? 1) (a =? 1) then 1 else 0.

Lemma point_is_stochastic a : stochastic 2 (point a).
Proof.
  unfold point; split; [intros i _; destruct Bool.eqb; lra|]. simpl; destruct (a =? 1); simpl; lra.
Qed.

Lemma game_has_two_factors : has_hidden_factors 2 game 2.
Proof.
  exists (fun _ => point), (fun i => certain (i =? 1)); split; [intros; apply is_law_certain|].
  intros s a _; split; [apply point_is_stochastic|].
  intros g; unfold dot, point; simpl. destruct (a =? 1); simpl; ring.
Qed.

Lemma game_has_rank_two zeta : ~ factorizes game_problem 1 zeta 0.
Proof. apply (two_rows_are_independent _ _ 1); [simpl; lia | simpl; lia | evaluate; lra]. Qed.

(** * The POMDP *)

(** A law without chance has a density against a fair coin. *)
Definition coin {A} (face : bool -> A) : law A := finite [(1 / 2, face false); (1 / 2, face true)].

Section Noisy.
  Context {Noise : Type} (noise : law Noise).
  Hypothesis L : is_law noise.

  Definition noisy (s : bool) : law (bool * Noise) := bind noise (fun n => certain (s, n)).
  Definition noisy_problem := hidden_problem 2 2 (pomdp game noisy) (bets fst).

  Lemma is_law_noisy s : is_law (noisy s).
  Proof. apply is_law_bind; auto using is_law_certain. Qed.

  Lemma noisy_well_formed : well_formed noisy_problem.
  Proof.
    apply (bets_well_formed fst snd).
    - repeat (apply is_law_bind; intros); trivial; apply is_law_certain.
    - intros; repeat (apply is_law_bind; intros); trivial; apply is_law_certain.
    - intros e a rx (r & <- & s & _ & y & _ & <-); apply prize_range.
  Qed.

  Lemma noisy_has_densities : has_densities (pomdp game noisy).
  Proof.
    assert (signs : forall Z : Prop, 0 <= 2 * indicator Z /\ (0 < 2 * indicator Z -> Z)).
    { intros Z; unfold indicator; destruct ClassicalDescription.excluded_middle_informative;
        split; intros; trivial; lra. }
    exists (bind noise (fun n => coin (fun s => (s, n)))),
      (fun s o => 2 * indicator (possible (noisy s) o)).
    exists (fun _ _ => coin prize), (fun _ _ s r => 2 * indicator (prize s = r)).
    split; [|intros x a]; intros s; (split; [intros; apply signs | intros g]).
    - apply (expect_ext_surely noise _ _ L); intros n inside.
      cbn [expect coin finite weighted certain].
      assert (possible (noisy s) (s, n)) by now exists n.
      assert (~ possible (noisy s) (negb s, n)) by (intros (? & _ & [= ?]); now destruct s).
      destruct s; cbn [negb] in *.
      + rewrite indicator_false, indicator_true by assumption; field.
      + rewrite indicator_true, indicator_false by assumption; field.
    - destruct s; simpl.
      + rewrite indicator_false, indicator_true by lra; field.
      + rewrite indicator_true, indicator_false by lra; field.
  Qed.

  (** No function reads the noise, so the errors are the game's. *)
  Lemma noisy_errors f g h : (h < 2)%nat ->
    bellman_error noisy_problem f (greedy noisy_problem g) h
    = bellman_error game_problem f (greedy game_problem g) h.
  Proof.
    intros level; destruct h as [|[|h]]; [| |lia];
      do 3 (etransitivity; [|apply (expect_const noise _ L)]; apply (expect_ext noise); intros ?);
      reflexivity.
  Qed.

  Lemma noisy_optimal_is_valid : valid noisy_problem 0 2.
  Proof.
    destruct (optimal_is_valid 2 2 game _ game_is_mdp game_well_formed 2 game_optimal_q)
      as [? small].
    split; [assumption|]. intros g h ? ?; rewrite noisy_errors by assumption. now apply small.
  Qed.

  Lemma noisy_has_rank_two zeta : ~ factorizes noisy_problem 1 zeta 0.
  Proof.
    apply (two_rows_are_independent _ _ 1); [simpl; lia | simpl; lia |].
    cbv beta zeta; rewrite !noisy_errors by lia. evaluate; lra.
  Qed.
End Noisy.

(** * The PSR: the observation repeats the action *)

Definition echo : system :=
  {| observations := 2; first_observation := 0; observe := fun _ => point;
     reward_of := fun _ _ => 0 |}.
Definition echo_problem := system_problem 2 2 echo (bets (fun o => o =? 1)).

Lemma echo_well_formed : well_formed echo_problem.
Proof.
  apply (bets_well_formed (fun o => o =? 1) (fun x => x)).
  - apply is_law_certain.
  - intros; apply is_law_bind; [apply is_law_categorical, point_is_stochastic|].
    intros; apply is_law_certain.
  - intros e a rx (o & _ & <-); simpl; lra.
Qed.

Lemma echo_has_dimension_one : linear_dimension_at_most 2 echo 1.
Proof.
  assert (forgets : forall test history other, success echo history test = success echo other test).
  { induction test as [|[a o] rest IH]; intros; simpl; [reflexivity | f_equal; apply IH]. }
  intros n; apply rank_ext with (fun _ test => 1 * success echo [] test); [|apply rank_one].
  intros; rewrite Rmult_1_l; apply forgets.
Qed.

Lemma echo_singular_value : nonzero_singular_value 1 (moments echo (fun _ => []) (fun _ => [])) 1.
Proof. split; [lra|]. exists (fun _ => 1), (fun _ => 1); repeat split; evaluate; ring. Qed.

Lemma echo_has_rank_two zeta : ~ factorizes echo_problem 1 zeta 0.
Proof. apply (two_rows_are_independent _ _ 1); [simpl; lia | simpl; lia | evaluate; lra]. Qed.

(** * An error of -2: f is 0 before a reward of 1, and 1 after it *)

Definition first_only (h : nat) : R := if h =? 0 then 1 else 0.
Definition late_problem : problem :=
  problem_of 2 1 (certain false) (fun e _ => certain (first_only (length (snd e)), true))
    {| class_size := 1; class_value := fun _ (late : bool) _ => if late then 1 else 0;
       class_policy := fun _ _ => O |}.

Lemma late_well_formed : well_formed late_problem.
Proof.
  split; try (simpl; auto using is_law_certain, Rle_refl; fail).
  - apply (capped_rewards _ first_only); [evaluate; lra|].
    intros e a rx <-; simpl; unfold first_only; destruct (_ =? _); lra.
  - intros f [|] a _ _; simpl; lra.
Qed.

Lemma late_has_rank_one : bellman_rank_at_most late_problem 1.
Proof.
  intros h _; apply rank_ext with (fun _ f => 1 * bellman_error late_problem f (fun _ => O) h).
  - intros; symmetry; apply Rmult_1_l.
  - apply rank_one.
Qed.

Lemma late_needs_two zeta : factorizes late_problem 1 zeta 0 -> 2 <= zeta.
Proof.
  intros (nu & xi & factors). destruct (factors O O O) as [exact short]; try (simpl; lia).
  replace (bellman_error _ _ _ _) with (-2) in exact by (evaluate; lra).
  pose proof (cauchy_schwarz 1 (nu O O) (xi O O)). split_Rabs; lra.
Qed.
