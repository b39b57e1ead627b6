(** Two small MDPs that meet the hypotheses of Statements.v and reach its bounds. *)

From Coq Require Import Lra Lia ClassicalDescription.
From Olive Require Import Slides.Statements Probability.Laws Common.Inequalities Common.Sums.

Lemma rank_one_has_no_diagonal m (class : hypothesis m -> Prop) error f g h :
  class f -> class g -> (h < stages m)%nat ->
  error f f h <> 0 -> error g g h <> 0 -> error f g h = 0 -> ~ has_rank m class error 1.
Proof.
  intros ? ? ? first second across (X & W & factors).
  rewrite factors in first, second, across by assumption. unfold dot in *; simpl in *.
  rewrite Rplus_0_l in *. apply Rmult_integral in across as [zero | zero].
  - apply first. rewrite zero. ring.
  - apply second. rewrite zero. ring.
Qed.

(** ** A bandit whose arm 0 pays 1/2, and whose arm 1 pays nothing *)

Definition either (x y : R) (a : nat) : R := match a with O => x | _ => y end.

Definition bandit : environment :=
  {| states := unit; stages := 1; choices := 2; initial := certain tt;
     transition _ _ a := certain (either (1 / 2) 0 a, tt) |}.

Definition believes (x y : R) (arm : nat) : hypothesis bandit :=
  Build_hypothesis bandit (fun _ _ => either x y) (fun _ _ => arm).
Definition truth := believes (1 / 2) 0 0.
Definition overrates_0 := believes 1 0 0.
Definition overrates_1 := believes (1 / 2) 1 1.

Local Notation two := [truth; overrates_1].
Local Notation three := [truth; overrates_1; overrates_0].

Ltac evaluate :=
  unfold exact_stop, q_error, v_error, claimed_value, policy_value, backup, dot; simpl;
  unfold state_value; simpl.

Lemma bandit_is_environment : is_environment bandit.
Proof.
  split; intros; try apply is_law_certain. exists 1. intros h s [|a] rs <-; simpl; lra_abs.
Qed.

Lemma three_are_greedy g : In g three -> is_greedy bandit g.
Proof.
  intros [<- | [<- | [<- | []]]]; (split; [intros h s; simpl; lia | intros h s [|a] _; simpl; lra]).
Qed.

Lemma bandit_is_realizable : realizable bandit (fun g => In g two) truth.
Proof.
  split; [|now left|].
  - intros g inside.
    apply three_are_greedy. simpl in *. tauto.
  - intros h s a _ _. evaluate. ring.
Qed.

Definition pulls_arm_1 (_ : nat) (f : hypothesis bandit) : vector := fun _ => INR (act f 0 tt).
Definition rates_arm_1 (_ : nat) (g : hypothesis bandit) : vector := fun _ => q_of g 0 tt 1.

Lemma bandit_factors :
  factors_as bandit (fun g => In g two) (q_error bandit) 1 pulls_arm_1 rates_arm_1.
Proof.
  intros f g h [<- | [<- | []]] [<- | [<- | []]] ->%Nat.lt_1_r;
    unfold pulls_arm_1, rates_arm_1; evaluate; lra.
Qed.

Theorem bandit_reaches_counts : counts_are_reached_statement.
Proof.
  exists bandit, two, truth, 1%nat, [overrates_1].
  split; [exact bandit_is_environment|]. split; [exact bandit_is_realizable|].
  split; [exists pulls_arm_1, rates_arm_1; exact bandit_factors|]. repeat split; try easy.
  - right; now left.
  - intros g [[<- | [<- | []]] _]; evaluate; lra.
  - evaluate. lra.
Qed.

Theorem bandit_is_complete : complete_rank_is_reached_statement.
Proof.
  exists bandit, (fun _ _ a => either (either 1 0 a) (either 0 1 a)), (fun g => In g three).
  exists (fun _ (g : hypothesis bandit) => q_of g 0 tt), (fun _ _ => either (1 / 2) 0).
  split; [exact bandit_is_environment|]. split; [exact three_are_greedy|]. split.
  - intros g h s [|a] [<- | [<- | [<- | []]]] _ _; evaluate; lra.
  - apply (rank_one_has_no_diagonal _ _ _ overrates_0 overrates_1 0); evaluate; auto; lra.
Qed.

Lemma bandit_is_learnable : learnable bandit two 1 1.
Proof.
  split; [exact bandit_is_environment | simpl; auto using Rlt_0_1 | split | exists truth |].
  - intros g h s [|a] [<- | [<- | []]] _ _; simpl; lra.
  - unfold surely; simpl. intros f _ e (? & (s & _ & <-) & rs & <- & <-). simpl.
    split; [intros h ->%Nat.lt_1_r; simpl|]; destruct (act f _ _); simpl; lra.
  - exact bandit_is_realizable.
  - exists pulls_arm_1, rates_arm_1. split; [exact bandit_factors|].
    intros f g h roll_in member _. unfold norm. rewrite <- sqrt_mult, <- sqrt_1 by apply dot_nonneg.
    apply sqrt_le_1_alt. unfold pulls_arm_1, rates_arm_1.
    destruct roll_in as [<- | [<- | []]], member as [<- | [<- | []]]; evaluate; lra.
Qed.

(** Break ties in favour of the earliest in the list. *)
Fixpoint earliest {A} (allowed : A -> Prop) (all : list A) (default : A) : A :=
  match all with
  | [] => default
  | a :: rest =>
    if excluded_middle_informative (allowed a) then a else earliest allowed rest default
  end.

Lemma earliest_is_allowed {A} (allowed : A -> Prop) all default a :
  In a all -> allowed a -> allowed (earliest allowed all default).
Proof.
  induction all; [easy|]. simpl. destruct excluded_middle_informative; [trivial|].
  intros [-> | ?]; tauto.
Qed.

Theorem sampling_is_satisfiable : sample_based_is_satisfiable_statement.
Proof.
  split.
  - exists bandit, two, overrates_1. split; [exact bandit_is_learnable|]. split; [simpl; auto|].
    intros near. specialize (near (act truth) (fun _ _ => Nat.lt_0_2)).
    revert near. evaluate. lra.
  - intros m all space alpha.
    exists (fun first past => certain (earliest (sampled_choice m all space alpha first past) all
                                         {| q_of _ _ _ := 0; act _ _ := O |})).
    intros first past. split; [apply is_law_certain|]. intros [f allowed].
    apply surely_certain, earliest_is_allowed with f; [apply allowed | exact allowed].
Qed.

(** ** A fork: the action is the next state. A third feature has no bearing on that. *)

Definition fork : environment :=
  {| states := nat; stages := 2; choices := 2; initial := certain O;
     transition _ _ a := certain (0, a) |}.

(** Goes to one room, and claims 1 there. *)
Definition fancies (room : nat) : hypothesis fork :=
  Build_hypothesis fork (fun _ s _ => if s =? room then 1 else 0) (fun _ _ => room).

Theorem fork_is_sparse : sparse_rank_is_reached_statement.
Proof.
  exists fork, (fun _ s a i => if i =? 2 then INR s else if i =? a then 1 else 0).
  exists (fun g => g = fancies 0 \/ g = fancies 1), (fun _ i u => if i <? 2 then u i else 0).
  split; [|split; [|split; [split|]]].
  - split; intros; try apply is_law_certain.
    exists 0. intros h s a rs <-.
    simpl. lra_abs.
  - intros g [-> | ->]; (split; [split; [intros h s; simpl; lia | intros; apply Rle_refl]|]);
      exists 1; intros h s _; cbn [q_of fancies]; destruct (s =? _); lra_abs.
  - repeat constructor; simpl; lia.
  - simpl. lia.
  - intros h [|[|i]] u; simpl; tauto.
  - intros h s [|[|a]] u c _ legal _; simpl in legal; [..| lia]; evaluate; ring.
  - apply (rank_one_has_no_diagonal _ _ _ (fancies 0) (fancies 1) 1); evaluate; auto; lra.
Qed.
