(** Systems of finite linear dimension: Propositions 5 and 10. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws Process.Episodes.
From Olive Require Import Models.Factors Models.Rank Models.Errors.

Lemma success_app y first : forall history second,
  success y history (first ++ second)
  = success y history first * success y (history ++ first) second.
Proof.
  induction first as [|[a o] rest IH]; intros history second; simpl.
  - rewrite app_nil_r; ring.
  - rewrite IH, <- app_assoc; simpl; ring.
Qed.

Lemma success_range K y test : is_system y -> legal K y test ->
  forall history, 0 <= success y history test <= 1.
Proof.
  intros laws; induction 1 as [|[a o] rest [_ seen] _ IH]; intros history; simpl; [lra|].
  destruct (laws history a) as [signs total]. specialize (IH (history ++ [(a, o)])).
  pose proof (term_le_sum _ _ o seen signs). pose proof (signs o seen). nra.
Qed.

Lemma history_extend e m : history_of (extend e m) = history_of e ++ [(action m, fst (reached m))].
Proof. apply map_app. Qed.

Lemma expect_system_next y e h a g : length (snd e) = h ->
  expect (system_next y e a) g
  = sum (observations y) (fun o => observe y (history_of e) a o * g (reward_of y h o, (o, S h))).
Proof. intros <-; unfold system_next; rewrite expect_bind; apply expect_categorical. Qed.

(** The empty test always succeeds, so the matrix is not 0. *)
Lemma linear_dimension_positive K y L : linear_dimension_at_most K y L -> (1 <= L)%nat.
Proof.
  intros low; destruct L; [exfalso | lia]. destruct (low O) as (u & v & product).
  enough (1 = 0) by lra. apply (product [] []); repeat split; try constructor; simpl; lra.
Qed.

Section System.
Variables (H K : nat) (y : system) (F : function_class (nat * nat)).
Local Notation P := (system_problem H K y F).
Local Notation N := (class_size F).
Local Notation O := (observations y).
Hypothesis W : well_formed P.

Lemma surely_occurs g h : (g < N)%nat -> surely (roll_in P g h) (fun e =>
  length (snd e) = h /\ legal K y (history_of e) /\ 0 < success y [] (history_of e)).
Proof.
  intros member.
  apply (surely_invariant P
           (fun _ e => legal K y (history_of e) /\ 0 < success y [] (history_of e))).
  - now apply is_behaviour_follow.
  - intros x _; split; [constructor | simpl; lra].
  - intros k e a _ [so_far likely] allowed rx (o & [seen ?]%possible_categorical & <-).
    rewrite history_extend, success_app; simpl; split; [|nra].
    apply Forall_app; split; [assumption | repeat constructor; assumption].
Qed.

(** The mean residual of f at level h + 1, after a history of [h] steps and the action [a]: a
    combination of the predictions of tests of two steps. *)
Definition two_step_error (h a : nat) (history : sequence) (f : nat) : R :=
  sum O (fun o => let x := (o, S h) in
  sum O (fun o' => success y history [(a, o); (greedy P f x, o')] *
                   step_residual P f (S h) x (greedy P f x) (reward_of y (S h) o', (o', S (S h))))).

Lemma bellman_error_of_histories f g h : (f < N)%nat -> (g < N)%nat -> (S h < H)%nat ->
  bellman_error P f (greedy P g) (S h)
  = expect (roll_in P g h)
    (fun e => two_step_error h (greedy P g (context_at e h)) (history_of e) f).
Proof.
  intros ? ? ?; rewrite bellman_error_after by assumption.
  apply (expect_roll_in_S P W); [assumption|]. intros e long.
  unfold after, error_after; cbn [next system_problem problem_of].
  rewrite (expect_system_next y e h) by assumption. apply sum_ext; intros o _.
  rewrite (expect_system_next y _ (S h)) by (simpl in *; rewrite app_length; simpl; lia).
  rewrite context_last, history_extend, <- sum_scale by assumption.
  apply sum_ext; intros o' _; simpl; ring.
Qed.

Theorem system_rank L : linear_dimension_at_most K y L -> bellman_rank_at_most P (L * K).
Proof.
  intros low [|h] level.
  { apply (first_level_rank P W). pose proof (linear_dimension_positive K y L low).
    pose proof (some_action P W); simpl in *; nia. }
  eapply rank_ext; [intros g f ? ?; now apply bellman_error_of_histories|].
  set (occurs history :=
    (length history <= 2 + h)%nat /\ legal K y history /\ 0 < success y [] history).
  apply (rank_mean _ _ (fun p => (fst p < K)%nat /\ occurs (snd p)) _ (fun g => roll_in P g h)
           (fun g e => (greedy P g (context_at e h), history_of e))
           (fun p => two_step_error h (fst p) (snd p))).
  - intros g row; split; [now apply is_law_roll_in|].
    intros e [long ?]%(surely_occurs g h row); split; [now apply (greedy_is_action P W)|].
    split; [|assumption]. unfold history_of; simpl in *; rewrite map_length; lia.
  - apply rank_stacked; intros a allowed. unfold two_step_error.
    (* The inner sums are columns, one for each f and o; the outer sum adds them up. *)
    pose (pick (fo : nat * nat) o' := [(a, snd fo); (greedy P (fst fo) (snd fo, S h), o')]).
    pose (weight (fo : nat * nat) o' := step_residual P (fst fo) (S h) (snd fo, S h)
           (greedy P (fst fo) (snd fo, S h)) (reward_of y (S h) o', (o', S (S h)))).
    pose (inner history fo := sum O (fun o' => success y history (pick fo o') * weight fo o')).
    apply rank_ext with (fun history f => sum O (fun o => inner history (f, o) * 1)).
    { intros; apply sum_ext; intros; symmetry; apply Rmult_1_r. }
    apply (rank_combination _ _ _ (fun fo => (fst fo < N)%nat /\ (snd fo < O)%nat) _ inner pair
                            (fun _ _ => 1)); [now split|].
    refine (rank_combination _ _ _ _ _ (success y) pick weight _ (low (2 + h)%nat)).
    intros fo o' [member ?] ?; split; [simpl; lia|].
    pose proof (greedy_is_action P W (fst fo) (snd fo, S h) member).
    repeat apply Forall_cons; now try split.
Qed.
End System.

(** No singular value exceeds Frobenius's norm. *)
Lemma singular_value_at_most L A sigma : nonzero_singular_value L A sigma ->
  (forall i j, (i < L)%nat -> (j < L)%nat -> 0 <= A i j <= 1) -> sigma <= INR L.
Proof.
  intros (positive & u & v & unit_u & unit_v & singular) entries. pose proof (pos_INR L).
  enough (sigma ^ 2 * dot L u u <= INR L * INR L) by (rewrite unit_u in *; nra).
  unfold dot; rewrite <- sum_scale, <- sum_const; apply sum_le; intros i row.
  replace (_ * _) with (dot L (A i) v ^ 2) by (rewrite (proj1 (singular i row)); ring).
  eapply Rle_trans; [apply cauchy_schwarz_square|]. rewrite unit_v, Rmult_1_r.
  rewrite <- (Rmult_1_r (INR L)), <- sum_const; apply sum_le; intros j column.
  pose proof (entries i j row column); nra.
Qed.

(** So Proposition 10's ζ is never below the default. *)
Lemma printed_zeta_is_larger (K L : nat) sigma : (1 <= K)%nat -> 0 < sigma <= INR L ->
  2 * sqrt (INR (L * K)) <= 2 * INR K ^ 2 * INR L ^ 3 * sqrt (INR L) / sigma ^ 3.
Proof.
  intros some small. pose proof (root_at_least_one K some) as root.
  pose proof (sqrt_sqrt _ (pos_INR K)). pose proof (sqrt_pos (INR L)).
  assert (0 < sigma ^ 3) by (apply pow_lt; lra).
  apply le_quotient; [assumption|]. rewrite mult_INR, sqrt_mult by apply pos_INR.
  enough (sqrt (INR K) * sigma ^ 3 <= INR K ^ 2 * INR L ^ 3) by nra.
  assert (sqrt (INR K) <= INR K) by nra.
  apply Rmult_le_compat; [lra | lra | nra | apply pow_incr; lra].
Qed.

Lemma moments_singular_value K y L tests histories sigma : is_system y ->
  (forall i, (i < L)%nat -> legal K y (tests i) /\ legal K y (histories i)) ->
  nonzero_singular_value L (moments y tests histories) sigma -> 0 < sigma <= INR L.
Proof.
  intros laws allowed singular; split; [apply singular|].
  apply (singular_value_at_most _ _ _ singular); intros i j ? ?.
  apply (success_range K _ _ laws), Forall_app; split; now apply allowed.
Qed.
