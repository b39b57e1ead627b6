(** Each family of radii probably holds, and runs on which they do succeed. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Probability.Laws Examples.Theorems Sequential.Coverage Sequential.Safety.
From Olive Require Import Sequential.Cuts Sequential.Sizes Sequential.Cost Sequential.Choices.

Lemma both_probable {A} (d : law A) Q Q' p q : is_law d ->
  1 - p <= probability d Q -> 1 - q <= probability d Q' ->
  1 - (p + q) <= probability d (fun a => Q a /\ Q' a).
Proof.
  intros L one other. enough (probability d (fun a => ~ (Q a /\ Q' a)) <= p + q) as rare.
  { rewrite probability_not in rare by trivial. lra. }
  apply (Rle_trans _ _ _ (probability_le d _ _ L (fun a => not_and_or (Q a) (Q' a)))).
  eapply Rle_trans; [now apply probability_or|]. rewrite !probability_not by trivial. lra.
Qed.

Theorem probably_safe : sequential_guarantee_statement.
Proof.
  intros P ru fuel best sane is_valid lawful. pose proof (proj1 sane) as W.
  pose proof (is_law_resume W ru lawful fuel [] I) as L. split; [exact L|].
  apply (Rle_trans _ _ _
           (probably_accurate sane _ (decisive_within_reach best W is_valid) ru fuel lawful)).
  apply (probability_le_surely _ _ _ L).
  intros all [run _]%(surely_resume ru lawful _ fuel lawful [] I I).
  now apply accurate_runs_are_safe.
Qed.

Theorem probably_few_rounds : sequential_rounds_statement.
Proof.
  intros P ru fuel best M zeta sane is_valid lawful ranked.
  destruct (probably_safe P ru fuel best sane is_valid lawful) as [L safety].
  assert (some : (1 <= functions P)%nat) by (destruct is_valid; lia).
  rewrite (double_var (delta P)). apply both_probable; trivial.
  pose proof (fun job => estimated_within_reach (proj1 sane) job some) as bounded.
  apply (Rle_trans _ _ _ (probably_accurate sane _ bounded ru fuel lawful)).
  apply (probability_le_surely _ _ _ L).
  intros all [run _]%(surely_resume ru lawful _ fuel lawful [] I I).
  now apply accurate_runs_are_short.
Qed.

Theorem probably_few_episodes : sequential_episodes_statement.
Proof.
  intros P ru fuel best M zeta first sane is_valid lawful ranked timely.
  pose proof (proj1 sane) as W. pose proof (is_law_resume W ru lawful fuel [] I) as L.
  assert (some : (1 <= functions P)%nat) by (destruct is_valid; lia).
  apply Rle_trans with (probability (sequential ru fuel) (all_accurate best)).
  - replace (3 * delta P / 2) with (delta P / 2 + (delta P / 2 + delta P / 2)) by lra.
    repeat apply (both_probable _ _ _ _ _ L); apply probably_accurate;
      auto using decisive_within_reach, estimated_within_reach, squares_within_reach.
  - apply (probability_le_surely _ _ _ L).
    intros all (run & obeyed & over)%(surely_resume ru lawful _ fuel timely [] I I) close.
    pose proof (prompt_runs_are_cheap best M first zeta sane ranked is_valid all run close obeyed)
      as cheap.
    split; [apply accurate_runs_are_safe; trivial; apply close|].
    split; [apply accurate_runs_are_short; trivial; apply close|]. split; [exact cheap|].
    destruct over as [|spent]; [eauto using prompt_runs_never_give_up|].
    rewrite spent, Nat.add_0_r in cheap. lra.
Qed.

Theorem fork_is_learned_sequentially : sequential_learns_the_fork_statement.
Proof.
  intros Z signal payoff P is_signal.
  destruct (fork_is_admissible Z signal payoff is_signal)
    as ((W & rank & _ & factors & _) & is_valid & worthless & worth).
  assert (sane : sensible P) by (split; [exact W | simpl; lra]).
  assert (ranked : has_rank P 1 1).
  { split; [exact rank | split; [exact factors|]]. unfold least, least_error. simpl. lra. }
  destruct (some_rule_is_prompt P 0%nat) as (ru & lawful & timely); [simpl; lra|].
  destruct (unbounded (most_episodes P 1 1 0)) as [fuel long]. exists ru, fuel. split; [trivial|].
  replace (19 / 20) with (1 - 3 * delta P / 2) by (simpl; lra).
  apply (Rle_trans _ _ _ (probably_few_episodes P ru fuel 1%nat 1%nat 1 0%nat
                            sane is_valid lawful ranked timely)).
  apply probability_le; [now apply is_law_resume|]. intros all (safety & _ & _ & stops).
  destruct (safety [] all eq_refl) as (_ & _ & loss & small). specialize (small (stops long)).
  split; [auto|]. intros [|[|f]] [member near]%loss; [|trivial | simpl in member; lia].
  cbn [P process epsilon] in near, small. lra.
Qed.
