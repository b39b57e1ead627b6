(** The empirical errors are unbiased and bounded, and so they are seldom far off. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Slides.Algorithm Slides.Values.
From Olive Require Import Probability.Laws Probability.Hoeffding Probability.Tails.
From Olive Require Import Probability.Stages Common.Sums.

Lemma mean_sum {A} (sample : list A) n (g : nat -> A -> R) :
  sum n (fun i => mean sample (g i)) = mean sample (fun a => sum n (fun i => g i a)).
Proof.
  unfold mean, Rdiv. rewrite sum_scale_r. f_equal.
  induction sample as [|a rest IH]; simpl; [now apply sum_zero | now rewrite sum_plus, IH].
Qed.

(** The union bound over a list. *)
Lemma some_member_fails {A B} (d : law A) (members : list B) (fine : B -> A -> Prop) risk :
  is_law d -> (forall b, In b members -> probability d (fun a => ~ fine b a) <= risk) ->
  probability d (fun a => ~ forall b, In b members -> fine b a) <= INR (length members) * risk.
Proof.
  intros L each. destruct members as [|default rest].
  { rewrite probability_never; [simpl; lra|]. now intros a []. }
  set (members := default :: rest) in *.
  eapply Rle_trans, (union_bound d _ (fun i a => ~ fine (nth i members default) a));
    auto using nth_In.
  apply (probability_le _ _ _ L); intros a (b & (inside & ?)%imply_to_and)%not_all_ex_not.
  destruct (In_nth _ _ default inside) as (i & ? & <-). eauto.
Qed.

Section Estimates.
Variable m : environment.
Hypothesis W : is_environment m.
Local Notation H := (stages m).

Lemma is_law_paths policy h : is_law (paths m policy h).
Proof.
  induction h; cbn [paths];
    auto 6 using is_law_bind, is_law_certain, initial_is_law, transition_is_law.
Qed.

Lemma last_state policy h : forall u,
  expect (paths m policy h) (fun e => u (state_at e h)) = expect (occupancy m policy h) u.
Proof.
  induction h as [|h IH]; intros u; [reflexivity|].
  cbn [paths occupancy]. rewrite !expect_bind, <- IH. apply expect_ext; intros e.
  rewrite !expect_bind. apply expect_ext; intros rs. rewrite !expect_certain.
  unfold continued; cbn [state_at]. now rewrite leb_correct_conv by lia.
Qed.

(** The law of one step of a path. *)
Lemma one_step policy h k (u : states m -> R -> states m -> R) : (h < k)%nat ->
  expect (paths m policy k) (fun e => u (state_at e h) (paid_at e h) (state_at e (S h))) =
  expect (occupancy m policy h)
         (fun s => expect (transition m h s (policy h s)) (fun rs => u s (fst rs) (snd rs))).
Proof.
  induction 1 as [|k later IH]; cbn [paths]; rewrite expect_bind.
  - rewrite <- last_state. apply expect_ext; intros e.
    rewrite expect_bind. apply expect_ext; intros rs. rewrite expect_certain.
    unfold continued; cbn [state_at paid_at].
    now rewrite Nat.leb_refl, Nat.eqb_refl, leb_correct_conv by lia.
  - rewrite <- IH. apply expect_ext; intros e. rewrite expect_bind.
    erewrite expect_ext; [apply expect_const, W|]. intros rs. rewrite expect_certain.
    unfold continued; cbn [state_at paid_at].
    now rewrite !leb_correct, (proj2 (Nat.eqb_neq h k)) by lia.
Qed.

Lemma path_residual_unbiased f g h : (h < H)%nat ->
  expect (paths m (act f) H) (path_residual m f g h) = q_error m f g h.
Proof.
  intros below. unfold path_residual.
  rewrite (one_step _ h H
    (fun s r s' => q_of g h s (act f h s) - r - state_value m g (S h) s') below).
  apply expect_ext; intros s. unfold backup. rewrite !expect_minus, expect_plus.
  rewrite expect_const by apply W. ring.
Qed.

Lemma self_residuals_telescope f e :
  sum H (fun h => path_residual m f f h e) = state_value m f 0 (state_at e 0) - sum H (paid_at e).
Proof.
  pose proof (sum_telescope H (fun h => state_value m f h (state_at e h))) as ends.
  cbv beta in ends. rewrite (state_value_beyond m f H), Rminus_0_r in ends by reflexivity.
  rewrite <- ends, <- sum_minus. apply sum_ext; intros h below.
  rewrite (state_value_within m f h) by assumption. unfold path_residual. ring.
Qed.

Variables (all : list (hypothesis m)) (alpha : R).
Hypotheses (unit : normalized m all) (legal : forall g, In g all -> is_policy m (act g)).
Hypothesis tolerance : 0 <= alpha.
Local Notation N := (INR (length all)).

Definition claims_accurate (first : list (states m)) : Prop :=
  forall g, In g all -> Rabs (mean first (state_value m g 0) - claimed_value m g) <= alpha.

Definition errors_accurate (r : trial m) : Prop :=
  forall g, In g all -> forall h, (h < H)%nat ->
  Rabs (empirical_error m r g h - q_error m (played r) g h) <= alpha.

Definition self_error_accurate (r : trial m) : Prop :=
  Rabs (sum H (empirical_error m r (played r)) - sum H (q_error m (played r) (played r))) <= alpha.

Definition trial_accurate (r : trial m) : Prop := errors_accurate r /\ self_error_accurate r.

Lemma state_value_range g h s : In g all -> 0 <= state_value m g h s <= 1.
Proof.
  intros member. unfold state_value. destruct (Nat.ltb_spec h H); [|lra].
  apply unit; trivial. now apply legal.
Qed.

Lemma mean_misses {A} (d : law A) u lo hi n :
  is_law d -> (1 <= n)%nat -> lo < hi -> surely d (fun a => lo <= u a <= hi) ->
  probability (draws n d) (fun s => ~ Rabs (mean s u - expect d u) <= alpha)
  <= hoeffding_tail (hi - lo) alpha n.
Proof.
  intros L some wide range. eapply Rle_trans, (hoeffding A d u lo hi alpha n); trivial.
  apply probability_le; [now apply is_law_draws | intros; lra].
Qed.

Theorem claims_deviation n : (1 <= n)%nat ->
  probability (draws n (initial m)) (fun first => ~ claims_accurate first)
  <= N * hoeffding_tail 1 alpha n.
Proof.
  intros some. pose proof (initial_is_law m W) as L.
  apply some_member_fails; [now apply is_law_draws|]. intros g member.
  replace 1 with (1 - 0) by ring. apply mean_misses; trivial; [lra|].
  intros s _. now apply state_value_range.
Qed.

Section OneBatch.
  Variables (f : hypothesis m) (n : nat).
  Hypotheses (roll_in : In f all) (some : (1 <= n)%nat).
  Local Notation batches := (draws n (paths m (act f) H)).

  Let L := is_law_draws _ n (is_law_paths (act f) H).

  Lemma errors_deviation :
    probability batches (fun data => ~ errors_accurate (Trial f data))
    <= N * (INR H * hoeffding_tail 3 alpha n).
  Proof.
    apply some_member_fails; [exact L|]. intros g member.
    apply some_estimate_misses; [exact L|]. intros h below. cbn [played].
    rewrite <- path_residual_unbiased by assumption. replace 3 with (1 - -2) by ring.
    apply (hoeffding _ _ (path_residual m f g h) (-2) 1); auto using is_law_paths; [lra|].
    intros e [paid budget]%(rewards_in_range m all unit f roll_in).
    pose proof (term_le_sum H _ h below paid). pose proof (paid h below).
    pose proof (state_value_range g (S h) (state_at e (S h)) member).
    pose proof (values_in_range m all unit g h (state_at e h) _ member below
                                (legal f roll_in h (state_at e h))).
    unfold path_residual. cbn [played]. lra.
  Qed.

  Lemma self_error_deviation :
    probability batches (fun data => ~ self_error_accurate (Trial f data))
    <= hoeffding_tail 3 alpha n.
  Proof.
    replace 3 with (1 - -2) by ring.
    eapply Rle_trans,
      (mean_misses (paths m (act f) H) (fun e => sum H (fun h => path_residual m f f h e)));
      auto using is_law_paths; [|lra|].
    - apply (probability_le _ _ _ L); intros data.
      rewrite <- mean_sum, expect_sum, (sum_ext _ _ _ (path_residual_unbiased f f)). trivial.
    - intros e [paid%sum_nonneg budget]%(rewards_in_range m all unit f roll_in).
      rewrite self_residuals_telescope.
      pose proof (state_value_range f 0 (state_at e 0) roll_in). lra.
  Qed.

  Theorem trial_deviation :
    probability batches (fun data => ~ trial_accurate (Trial f data))
    <= (INR H * N + 1) * hoeffding_tail 3 alpha n.
  Proof.
    pose proof errors_deviation. pose proof self_error_deviation.
    pose proof (probability_or _ (fun data => ~ errors_accurate (Trial f data))
                                 (fun data => ~ self_error_accurate (Trial f data)) L) as either.
    eapply Rle_trans; [apply (probability_le batches); [exact L | intros data; apply not_and_or]|].
    cbv beta in *. lra.
  Qed.
End OneBatch.

End Estimates.
