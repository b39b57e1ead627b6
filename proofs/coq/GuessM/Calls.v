(** Appendix D.1: the calls together. From call i on they risk δ/i, and the last one dominates. *)

From Coq Require Import Lra Lia.
From Olive Require Import Probability.Laws Guarantees.Cost Guarantees.Success.
From Olive Require Import GuessM.Statements GuessM.OneCall GuessM.Orders.

Lemma guess_rises i j : (i <= j)%nat -> (guess i <= guess j)%nat.
Proof. now apply Nat.pow_le_mono_r. Qed.

Lemma last_guess M : (1 <= M)%nat -> (M <= guess (last_call M) <= 2 * M)%nat.
Proof. intros rank%Nat.log2_spec. unfold guess, last_call. simpl in *. lia. Qed.

Lemma share_falls delta i j : 0 < delta -> (1 <= i <= j)%nat ->
  0 < share delta j <= share delta i /\ share delta i <= delta.
Proof.
  intros positive [first%le_INR order%le_INR]. simpl in first. unfold share, delta_share.
  repeat split.
  - apply Rdiv_lt_0_compat; nra.
  - apply Rmult_le_compat_l, Rinv_le_contravar; nra.
  - assert (1 <= INR i * (INR i + 1)) by nra. apply quotient_le; nra.
Qed.

Lemma shares_telescope delta i : (1 <= i)%nat -> delta / INR i = share delta i + delta / INR (S i).
Proof. intros first%lt_0_INR. unfold share, delta_share. rewrite S_INR. field. lra. Qed.

Section Calls.
Variables (P : problem) (M : nat) (eps : R) (zeta : nat -> R) (delta : R).
Variables (ru : nat -> rule P) (best : nat).
Hypotheses (given : rank_is_hidden P M eps zeta) (confidence : 0 < delta < 1).
Hypothesis is_valid : valid P 0 best.
Hypothesis obeys : forall i, lawful P (algorithm_1 P (guess i) eps) (ru i).

Local Notation last := (last_call M).
Local Notation call := (call P eps delta zeta ru).
Local Notation calls := (calls P eps delta zeta ru).
Local Notation cut_off := (cut_off P eps zeta).
Local Notation order := (episode_order P (2 * M) eps (zeta (2 * M)%nat) (share delta last)).

Let members : (1 <= functions P)%nat := Nat.le_lt_trans _ _ _ (Nat.le_0_l _) (proj1 is_valid).

(** Each call up to the last has parameters that Theorem 1 allows. *)
Lemma call_parameters i : (1 <= i <= last)%nat ->
  (2 <= guess i <= 2 * M)%nat /\
  least_zeta (INR (horizon P)) eps <= zeta (guess i) <= zeta (2 * M)%nat /\
  0 < share delta last <= share delta i /\ 0 < share delta i < 1.
Proof.
  intros within. pose proof given as (_ & rank%last_guess & _ & _ & wide & rises).
  assert (guesses : (2 <= guess i <= 2 * M)%nat).
  { split; [now apply (guess_rises 1)|]. pose proof (guess_rises i last). lia. }
  pose proof (rises _ _ (proj1 guesses)). pose proof (rises _ _ (proj2 guesses)).
  pose proof (share_falls delta i last (proj1 confidence) within).
  split; [exact guesses | lra].
Qed.

(** * Episodes *)

Let unit := 11000 * (order / INR (2 * M) ^ 2).

(** What call [i] draws in [t] rounds that learn and one that stops. *)
Let episodes i t :=
  let n := call_sizes P eps delta zeta i in
  INR (est_size n + (t + 1) * eval_size n + t * learn_size n).

Lemma call_episodes i t : (1 <= i <= last)%nat -> (t <= cut_off i)%nat ->
  episodes i t <= INR (guess i) ^ 2 * unit.
Proof.
  intros (guesses & norms & risks & risk)%call_parameters in_time%le_INR.
  pose proof given as (W & _ & accuracy & _). assert (rank : (1 <= guess i)%nat) by lia.
  apply Rle_trans with (11000 * episode_order P (guess i) eps (zeta (guess i)) (share delta i)).
  - apply episodes_within_order; try easy.
    apply (Rle_trans _ _ _ in_time), round_down_spec.
    pose proof (round_bound_between P _ eps _ W rank accuracy (proj1 norms)).
    change (round_limit _ _ _ _) with (round_bound P (guess i) eps (zeta (guess i))). lra.
  - unfold unit. rewrite <- Rmult_assoc, (Rmult_comm _ 11000), Rmult_assoc.
    apply Rmult_le_compat_l; [lra | now apply order_rises].
Qed.

Lemma unit_nonneg : 0 <= unit.
Proof.
  assert (0 <= INR (guess 1) ^ 2 * unit).
  { eapply Rle_trans, (call_episodes 1 0); [apply pos_INR | unfold last_call | ]; lia. }
  simpl in *. lra.
Qed.

(** The calls before one with the guess M' take a third of what it may take. *)
Lemma earlier_episodes i : (i < last)%nat ->
  sum i (fun j => INR (cut_off_episodes P eps delta zeta (S j)))
  <= INR (guess (S i)) ^ 2 * unit / 3.
Proof.
  pose proof unit_nonneg as nonneg. induction i as [|i IH]; intros early; [simpl; lra|].
  assert (latest : INR (cut_off_episodes P eps delta zeta (S i)) <= INR (guess (S i)) ^ 2 * unit).
  { eapply Rle_trans, (call_episodes (S i) (cut_off (S i))); try lia.
    apply le_INR. unfold cut_off_episodes. lia. }
  change (guess (S (S i))) with (2 * guess (S i))%nat. rewrite mult_INR.
  cbn [sum]. change (INR 2) with (1 + 1). specialize (IH ltac:(lia)). lra.
Qed.

Lemma episodes_in_all i past : (1 <= i <= last)%nat -> (length past < cut_off i)%nat ->
  all_episodes P eps delta zeta i past <= 15000 * order.
Proof.
  intros within in_time. pose proof unit_nonneg as nonneg.
  pose proof (earlier_episodes (i - 1) ltac:(lia)) as earlier.
  replace (S (i - 1)) with i in earlier by lia.
  pose proof (call_episodes i (length past) within ltac:(lia)) as own.
  destruct (call_parameters i within) as [[two%le_INR guesses%le_INR] _]. simpl (INR 2) in two.
  assert (top : INR (guess i) ^ 2 * unit <= 11000 * order).
  { replace (11000 * order) with (INR (2 * M) ^ 2 * unit) by (unfold unit; field; lra).
    apply Rmult_le_compat_r, pow_incr; lra. }
  pose proof (Rmult_le_pos _ _ (pow2_ge_0 (INR (guess i))) nonneg).
  unfold all_episodes, episodes_used. unfold episodes in own. rewrite Nat.add_1_r in own. lra.
Qed.

(** * Probability *)

Lemma call_law i : is_law (call i).
Proof. apply olive_law; [apply given | apply obeys]. Qed.

Lemma calls_law fuel : forall i, is_law (calls fuel i).
Proof.
  induction fuel as [|fuel IH]; intros i; [apply is_law_certain|].
  apply is_law_bind; [apply call_law|]. intros []; auto using is_law_certain.
Qed.

(** Call [i] returns a good policy, or is cut off and is not the last. *)
Definition goes_well (i : nat) (result : outcome P) : Prop :=
  returns_well P (guess i) eps (zeta (guess i)) best result \/
  result = Unfinished /\ (i < last)%nat.

Lemma call_goes_well i : (1 <= i <= last)%nat ->
  1 - share delta i <= probability (call i) (goes_well i).
Proof.
  intros within. destruct (call_parameters i within) as ([? _] & [? _] & _ & ?).
  pose proof given as (W & rank%last_guess & accuracy & factors & _ & rises).
  destruct (Nat.eq_dec i last) as [-> | early].
  - eapply Rle_trans.
    + apply (large_guess_succeeds P (guess last) eps (zeta (guess last)) (share delta last)
               (ru last) best); auto.
      apply (factorizes_wider P M _ (zeta M)); [|apply rises|]; easy.
    + apply (probability_le _ _ _ (call_law last)). now left.
  - eapply Rle_trans.
    + apply (any_guess_is_safe P (guess i) eps (zeta (guess i)) (share delta i) (ru i) best); auto.
    + apply (probability_le _ _ _ (call_law i)).
      intros result [good | cut]; [now left|]. right. split; [exact cut | lia].
Qed.

Definition succeeds (result : answer P) : Prop :=
  exists f i past, result = Answer f i past /\
    value P (greedy P best) - eps <= value P (greedy P f) /\
    (guess i <= 2 * M)%nat /\ all_episodes P eps delta zeta i past <= 15000 * order.

Theorem calls_succeed fuel : forall i, (1 <= i <= last)%nat -> (last < i + fuel)%nat ->
  1 - delta / INR i <= probability (calls fuel i) succeeds.
Proof.
  induction fuel as [|fuel IH]; intros i within enough; [lia|].
  assert (later : 0 < delta / INR (S i)) by (apply Rdiv_lt_0_compat, lt_0_INR; [lra | lia]).
  rewrite shares_telescope by lia. apply union_step with (fine := goes_well i).
  - apply call_law.
  - intros []; auto using is_law_certain, calls_law.
  - lra.
  - rewrite probability_not by apply call_law. pose proof (call_goes_well i within). lra.
  - intros result [(f & past & -> & good & in_time) | [-> early]]; [|apply IH; lia].
    rewrite probability_certain; [lra|]. exists f, i, past.
    repeat split; [exact good | now apply call_parameters | now apply episodes_in_all].
Qed.

End Calls.
