(** Proposition 1: complete trees with one better leaf. An episode is one pull of a leaf. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import LowerBounds.Statements LowerBounds.Divergence LowerBounds.HiddenArm.
From Olive Require Import LowerBounds.Values Probability.Laws.

Section Trees.
Variables H K : nat.
Hypotheses (some_level : (1 <= H)%nat) (two_actions : (2 <= K)%nat).

(** A node's place is its path, read as a number in base K. *)
Definition child (s : state) (a : nat) : state := (S (fst s), snd s * K + a)%nat.

(** [chance leaf] is the probability that the leaf pays 1. *)
Definition tree (chance : nat -> R) : mdp state :=
  {| initial := certain (0, 0)%nat;
     transition s a := certain (child s a);
     payoff s a := if S (fst s) =? H then coin (chance (snd (child s a))) 1 0 else certain 0 |}.

Lemma finitary_tree chance : (forall leaf, 0 <= chance leaf <= 1) -> finitary_mdp (tree chance).
Proof.
  split; [| split]; try apply finitary_certain. cbn [payoff tree].
  destruct (_ =? _); auto using finitary_coin, finitary_certain.
Qed.

Lemma layered_tree chance :
  (forall leaf, 0 <= chance leaf <= 1) -> layered H K (Nat.pow K) (tree chance).
Proof.
  intros range. split; [now apply finitary_is_mdp, finitary_tree |].
  split; [apply surely_certain; simpl; lia |]. intros h s a below [<- inside] legal. split.
  - apply surely_certain. simpl. nia.
  - cbn [payoff tree]. destruct (_ =? _); [apply surely_coin | apply surely_certain]; lra.
Qed.

Lemma backup_last chance s a : S (fst s) = H ->
  backup (tree chance) (fun _ => 0) s a = chance (snd (child s a)).
Proof. intros last%Nat.eqb_eq. unfold backup. cbn [payoff tree]. rewrite last. simpl; ring. Qed.

Lemma backup_early chance later s a : S (fst s) <> H ->
  backup (tree chance) later s a = later (child s a).
Proof. intros early%Nat.eqb_neq. unfold backup. cbn [payoff tree]. rewrite early. simpl; ring. Qed.

Fixpoint leaf_of (pi : policy) (left : nat) (s : state) : nat :=
  match left with O => snd s | S later => leaf_of pi later (child s (pi s)) end.

Lemma policy_value chance pi left : forall s, (fst s + S left = H)%nat ->
  policy_v (tree chance) pi (S left) s = chance (leaf_of pi (S left) s).
Proof.
  induction left as [| left IH]; intros s level; [apply backup_last; lia |].
  etransitivity; [apply backup_early | apply IH; simpl]; lia.
Qed.

Section Gap.
Variable tau : R.
Hypothesis gap : 0 < tau <= sqrt (1 / 8).

Let range := proj2 (allowed_gap tau gap).

Definition better_leaf (best : nat) : mdp state :=
  tree (fun leaf => 1 / 2 + tau * indicator (leaf = best)).

(** Some child of [node] is [x] just if [node] is x's parent. *)
Lemma best_child node x :
  maximum (K - 1) (fun a => 1 / 2 + tau * indicator ((node * K + a)%nat = x))
  = 1 / 2 + tau * indicator (node = (x / K)%nat).
Proof.
  set (q := fun a => _). apply Rle_antisym.
  - destruct (argmax_attains (K - 1) q) as [legal <-].
    apply Rplus_le_compat_l, Rmult_le_compat_l, indicator_le; [lra |].
    intros is_child. apply (Nat.div_unique _ _ _ (argmax (K - 1) q)); lia.
  - pose proof (Nat.mod_upper_bound x K). pose proof (Nat.div_mod x K).
    eapply Rle_trans, (maximum_is_above _ q (x mod K)); [| lia].
    apply Rplus_le_compat_l, Rmult_le_compat_l, indicator_le; [lra | intros ->; lia].
Qed.

Lemma maximum_ext n q q' : (forall a, q a = q' a) -> maximum n q = maximum n q'.
Proof. intros same. induction n; simpl; congruence. Qed.

(** Q* is 1/2, and τ more on the way to the better leaf. *)
Lemma optimal_backup best left : forall s a, (fst s + S left = H)%nat ->
  backup (better_leaf best) (optimal_v K (better_leaf best) left) s a
  = 1 / 2 + tau * indicator ((snd s * K + a)%nat = (best / K ^ left)%nat).
Proof.
  induction left as [| left IH]; intros s a level.
  - rewrite Nat.pow_0_r, Nat.div_1_r. etransitivity; [apply backup_last; lia | reflexivity].
  - etransitivity; [apply backup_early; lia |]. cbn [optimal_v].
    erewrite maximum_ext by (intros; apply IH; simpl; lia).
    rewrite best_child, Nat.div_div, Nat.pow_succ_r', (Nat.mul_comm K)
      by (try apply Nat.pow_nonzero; lia).
    reflexivity.
Qed.

Lemma optimal_q_is best h s a : (h < H)%nat ->
  optimal_q H K (better_leaf best) h (h, s) a
  = 1 / 2 + tau * indicator ((s * K + a)%nat = (best / K ^ (H - S h))%nat).
Proof. intros. apply (optimal_backup best _ (h, s)). simpl; lia. Qed.

Lemma optimal_qs_differ i j : (i < K ^ H)%nat -> i <> j ->
  exists h s a, (h < H)%nat /\ (s < K ^ h)%nat /\ (a < K)%nat /\
    optimal_q H K (better_leaf i) h (h, s) a <> optimal_q H K (better_leaf j) h (h, s) a.
Proof.
  intros inside other. exists (H - 1)%nat, (i / K)%nat, (i mod K)%nat.
  pose proof (Nat.div_mod i K). repeat split; [lia | | apply Nat.mod_upper_bound; lia |].
  - apply Nat.div_lt_upper_bound; [lia |]. rewrite <- Nat.pow_succ_r'.
    now replace (S (H - 1)) with H by lia.
  - rewrite !optimal_q_is by lia. replace (H - S (H - 1))%nat with O by lia.
    rewrite Nat.pow_0_r, !Nat.div_1_r, indicator_true, indicator_false by lia. lra.
Qed.

(** The paper's sketch takes τ = ε, and then every policy is near optimal. *)
Lemma only_the_better_leaf_will_do best eps pi : eps < tau -> (best < K ^ H)%nat ->
  near_optimal H K (better_leaf best) eps pi -> leaf_of pi H (0, 0)%nat = best.
Proof.
  intros wide inside. unfold near_optimal. cbn [initial better_leaf tree expect certain].
  assert (levels : H = S (H - 1)) by lia.
  pose proof (policy_value (fun leaf => 1 / 2 + tau * indicator (leaf = best)) pi (H - 1))
    as worth.
  rewrite <- levels in worth. fold (better_leaf best) in worth. rewrite worth by reflexivity.
  rewrite levels at 1. cbn [optimal_v].
  erewrite maximum_ext by (intros; apply optimal_backup; simpl; lia).
  rewrite best_child, Nat.div_div, Nat.mul_comm, <- Nat.pow_succ_r', <- levels
    by (try apply Nat.pow_nonzero; lia).
  rewrite Nat.div_small, indicator_true by trivial.
  intros good. apply NNPP; intros other. rewrite indicator_false in good by assumption. lra.
Qed.

Lemma leaf_stays_hidden (L : learner policy) n :
  is_law (randomness L) -> INR n <= INR (K ^ H) / (72 * tau ^ 2) ->
  sum (K ^ H) (fun best => probability (learned H (better_leaf best) L n)
                                       (fun pi => leaf_of pi H (0, 0)%nat = best))
  <= 2 / 3 * INR (K ^ H).
Proof.
  intros random budget. set (fair := tree (fun _ => 1 / 2)).
  assert (fair_laws : finitary_mdp fair) by (apply finitary_tree; intros; lra).
  apply (arm_stays_hidden H _ n tau 1 fair better_leaf (fun s => S (fst s) = H)
           (fun s a => snd (child s a)) (fun _ s => indicator (fst s < H)%nat)); trivial; try lra.
  - pose proof (Nat.pow_le_mono_r K 1 H). simpl in *. lia.
  - intros best. apply finitary_tree. intros; now apply bias_range.
  - intros best s a. pose proof (pow2_ge_0 tau).
    eapply (respond_diverges _ _ s a _ 0); [assumption | | | apply Req_le, Rplus_0_r].
    2:{ apply diverges_same; [apply finitary_certain | lra]. }
    cbn [payoff fair better_leaf tree]. destruct (Nat.eqb_spec (S (fst s)) H).
    + eapply diverges_weaken; [now apply coin_diverges_if, allowed_gap |].
      apply Rmult_le_compat_l; [lra | now apply indicator_le].
    + apply diverges_same; [apply finitary_certain | rewrite indicator_false by tauto; lra].
  - intros s. apply indicator_range.
  - intros _ s a. cbn. unfold indicator.
    repeat destruct ClassicalDescription.excluded_middle_informative; (lra || lia).
  - apply indicator_range.
Qed.
End Gap.
End Trees.

Theorem trees_are_hard : proposition_1_statement.
Proof.
  intros H K eps some_level two_actions accuracy. set (tau := Rmin (2 * eps) (sqrt (1 / 8))).
  assert (wide : eps < tau <= 2 * eps) by (split; [apply Rmin_glb_lt; lra | apply Rmin_l]).
  assert (gap : 0 < tau <= sqrt (1 / 8)) by (split; [lra | apply Rmin_r]).
  pose proof (fun P => bias_range tau P (proj2 (allowed_gap tau gap))) as range.
  exists (better_leaf H K tau). split; [| split; [| split]].
  - intros i. now apply layered_tree.
  - intros i h s a below. now rewrite optimal_q_is.
  - now apply optimal_qs_differ.
  - intros L n random budget. apply some_term_is_small.
    { pose proof (Nat.pow_nonzero K H). lia. }
    eapply Rle_trans, (leaf_stays_hidden H K some_level two_actions tau gap L n random).
    + apply Sums.sum_le; intros best inside.
      apply probability_le; [now apply is_law_learned; [apply finitary_tree |] |].
      intros pi. now apply only_the_better_leaf_will_do.
    + apply (Rle_trans _ _ _ budget), Rmult_le_compat_l, Rinv_le_contravar;
        [apply pos_INR | nra ..].
Qed.
