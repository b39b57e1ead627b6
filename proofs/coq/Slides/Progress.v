(** With accurate estimates, Q* survives and fewer than T = Hdℓ rounds fail to stop.

    A survivor's W lies in the ellipsoid wᵀΣw ≤ 5Tα² of the earlier X. So a large self-error raises
    ln det Σ. A round that does not stop adds more than 1, and all rounds add at most Hdℓ. *)

From Coq Require Import Lra Lia.
From Olive Require Import Slides.Algorithm Slides.Constants Slides.Values Slides.Estimates.
From Olive Require Import Slides.Exact Slides.Potential Geometry.Determinants.
From Olive Require Import Common.Euler Common.Inequalities Common.Sums.

Lemma log_of_sum n x : (forall i, 0 <= x i) -> ln (1 + sum n x) <= sum n (fun i => ln (1 + x i)).
Proof.
  intros each. induction n as [|n IH]; simpl; [rewrite Rplus_0_r, ln_1; lra|].
  assert (0 <= sum n x) by now apply sum_nonneg. specialize (each n).
  apply Rle_trans with (ln ((1 + sum n x) * (1 + x n))); [apply ln_le; nra | rewrite ln_mult; lra].
Qed.

Lemma square_of_sum n x : sum n x ^ 2 <= INR n * sum n (fun i => x i ^ 2).
Proof.
  pose proof (cauchy_schwarz_square n (fun _ => 1) x) as bound. unfold dot in bound.
  rewrite sum_scale, sum_const in bound.
  rewrite (sum_ext n (fun i => x i ^ 2) (fun i => x i * x i)) by (intros; ring). lra.
Qed.

(** A bound on all products of two norms splits into a bound on each. *)
Lemma split_product {A} (all : list A) (u v : A -> R) zeta some :
  In some all -> 0 < zeta -> (forall a, 0 <= u a) ->
  (forall a b, In a all -> In b all -> u a * v b <= zeta) ->
  exists B, 0 < B /\ forall a, In a all -> u a <= B /\ B * v a <= zeta.
Proof.
  intros member positive nonneg products.
  destruct (list_maximum all (fun _ => True) u) as (top & [? _] & highest); [eauto|].
  destruct (nonneg top) as [? | zero]; [exists (u top); auto 6|].
  destruct (list_maximum all (fun _ => True) v) as (far & _ & longest); [eauto|].
  set (b := Rmax 1 (v far)).
  assert (1 <= b /\ v far <= b) by (split; [apply Rmax_l | apply Rmax_r]).
  assert (0 < zeta / b) by (apply Rdiv_lt_0_compat; lra).
  assert (zeta / b * b = zeta) by (field; lra).
  exists (zeta / b). split; [assumption|]. intros a inside.
  pose proof (highest a (conj inside I)). pose proof (longest a (conj inside I)). nra.
Qed.

Section Progress.
Variables (m : environment) (all : list (hypothesis m)) (space : version_space) (eps alpha : R).
Local Notation H := (stages m).
Local Notation alive := (in_version_space m all space alpha).
Local Notation stop := (sampled_stop m (self_error_threshold eps alpha)).
Local Notation accurate := (trial_accurate m all alpha).
Local Notation self_error r := (q_error m (played r) (played r)).

(** Rounds that play a survivor, are accurate, and do not stop. *)
Fixpoint accurate_run (past : list (trial m)) : Prop :=
  match past with
  | [] => True
  | r :: earlier => accurate_run earlier /\ alive earlier (played r) /\ accurate r /\ ~ stop r
  end.

Lemma each_round past r : accurate_run past -> In r past ->
  In (played r) all /\ accurate r /\ ~ stop r.
Proof. induction past; [easy|]. intros (? & [? _] & ? & ?) [<- | ?]; auto. Qed.

Lemma small_errors_have_small_squares (past : list (trial m)) error :
  (forall r, In r past -> Rabs (error r) <= alpha) ->
  total past (fun r => error r ^ 2) <= INR (length past) * alpha ^ 2.
Proof. intros small. rewrite <- total_const. apply total_le. auto using pow_maj_Rabs. Qed.

Lemma q_star_survives best past :
  realizable m (fun g => In g all) best -> accurate_run past -> alive past best.
Proof.
  intros [greedy member solves] is_run. split; [exact member|]. intros h below.
  assert (small : forall r, In r past -> Rabs (empirical_error m r best h) <= alpha).
  { intros r (roll_in & [close _] & _)%(each_round past r is_run).
    specialize (close best member h below).
    rewrite q_star_has_no_error, Rminus_0_r in close; trivial. now apply greedy. }
  destruct space; [exact small | now apply small_errors_have_small_squares].
Qed.

Lemma stopping_is_good best first past r :
  is_environment m -> realizable m (fun g => In g all) best -> claims_accurate m all alpha first ->
  accurate_run past -> sampled_choice m all space alpha first past (played r) ->
  accurate r -> stop r -> optimal_within m eps (played r).
Proof.
  intros W given claims is_run [[member _] highest] [_ close] stopped.
  pose proof (highest best (q_star_survives best past given is_run)).
  destruct given as [greedy best_member solves]. apply (optimism m W best); auto.
  pose proof (claims _ member). pose proof (claims _ best_member).
  unfold self_error_accurate, sampled_stop, self_error_threshold in *. lra_abs.
Qed.

Lemma survivor_has_small_errors past g h : accurate_run past -> alive past g -> (h < H)%nat ->
  total past (fun r => q_error m (played r) g h ^ 2) <= 4 * INR (length past) * alpha ^ 2.
Proof.
  intros is_run [member passes] below. specialize (passes h below).
  assert (total past (fun r => empirical_error m r g h ^ 2) <= INR (length past) * alpha ^ 2)
    by (destruct space; [now apply small_errors_have_small_squares | assumption]).
  apply Rle_trans with (total past (fun r => 2 * empirical_error m r g h ^ 2 + 2 * alpha ^ 2));
    [|rewrite total_plus, total_scale, total_const; lra].
  apply total_le; intros r (_ & [close _] & _)%(each_round past r is_run).
  pose proof (pow_maj_Rabs _ _ 2 (close g member h below)).
  pose proof (pow2_ge_0 (2 * empirical_error m r g h - q_error m (played r) g h)). lra.
Qed.

Variables (d ell : nat) (zeta root : R) (X W : nat -> hypothesis m -> vector).
Local Notation T := (INR (H * d * ell)).

Hypotheses (some_stage : (1 <= H)%nat) (some_rank : (1 <= d)%nat) (some_ell : (1 <= ell)%nat).
Hypotheses (alpha_positive : 0 < alpha) (zeta_positive : 0 < zeta).
Hypothesis root_large : sqrt (INR (d * ell)) <= root.
Hypothesis alpha_small : (3 * INR H * root + 4) * alpha <= eps.
Hypothesis ell_large : least_ell (INR d) zeta alpha <= INR ell.
Hypothesis factors : factors_as m (fun g => In g all) (q_error m) d X W.
Hypothesis norms : forall f g h, In f all -> In g all -> (h < H)%nat ->
  norm d (X h f) * norm d (W h g) <= zeta.

Lemma budget_positive : 0 < T * alpha ^ 2.
Proof. apply Rmult_lt_0_compat; [apply lt_0_INR; nia | now apply pow_lt]. Qed.

(** What a round adds to the potential of stage h, at the least. *)
Definition gain (r : trial m) (h : nat) : R := ln (1 + self_error r h ^ 2 / (5 * (T * alpha ^ 2))).

Lemma round_gains r : accurate r -> ~ stop r -> ln (14 / 5) <= sum H (gain r).
Proof.
  intros [_ close] goes_on. pose proof budget_positive as positive.
  pose proof (lt_0_INR _ some_stage) as levels. pose proof (sqrt_pos (INR (d * ell))) as nonneg.
  assert (large : 3 * INR H * sqrt (INR (d * ell)) * alpha <= sum H (self_error r)).
  { assert (0 <= INR H * alpha * (root - sqrt (INR (d * ell)))) by (apply Rmult_le_pos; nra).
    unfold self_error_accurate, sampled_stop, self_error_threshold in *. lra_abs. }
  assert (squares : 9 * (T * alpha ^ 2) <= sum H (fun h => self_error r h ^ 2)).
  { apply (Rmult_le_reg_l _ _ _ levels). eapply Rle_trans, square_of_sum.
    replace (INR H * _) with ((3 * INR H * sqrt (INR (d * ell)) * alpha) ^ 2)
      by (rewrite !Rpow_mult_distr, pow2_sqrt, !mult_INR by apply pos_INR; ring).
    apply pow_incr. split; [repeat apply Rmult_le_pos; lra | exact large]. }
  eapply Rle_trans, log_of_sum.
  - apply ln_le; [lra|]. unfold Rdiv at 2. rewrite sum_scale_r.
    enough (9 / 5 <= sum H (fun h => self_error r h ^ 2) / (5 * (T * alpha ^ 2))) by lra.
    apply le_quotient; lra.
  - intros h. apply le_quotient; [lra|].
    rewrite Rmult_0_l. apply pow2_ge_0.
Qed.

Section Stage.
  Variables (h : nat) (B : R).
  Hypotheses (below : (h < H)%nat) (B_positive : 0 < B).
  Hypothesis short : forall g, In g all -> norm d (X h g) <= B /\ B * norm d (W h g) <= zeta.

  Let ridge := T * alpha ^ 2 * (B / zeta) ^ 2.
  Let features past := map (fun r : trial m => X h (played r)) past.

  Lemma ridge_positive : 0 < ridge.
  Proof. apply Rmult_lt_0_compat; auto using budget_positive, pow_lt, Rdiv_lt_0_compat. Qed.

  Lemma form_of_errors past g : In g all -> accurate_run past ->
    form d (covariance ridge (features past)) (W h g) =
    ridge * norm d (W h g) ^ 2 + total past (fun r => q_error m (played r) g h ^ 2).
  Proof.
    intros member. induction past as [|r past IH]; cbn [features map covariance total fold_right].
    - rewrite form_scale, form_identity, norm_square. intros _. ring.
    - intros (is_run & [roll_in _] & _). rewrite form_add_square, <- factors by assumption.
      unfold features, total in IH. rewrite IH by assumption. ring.
  Qed.

  Lemma survivor_in_ellipsoid past g :
    accurate_run past -> INR (length past) <= T -> alive past g ->
    form d (covariance ridge (features past)) (W h g) <= 5 * (T * alpha ^ 2).
  Proof.
    intros is_run few survivor. pose proof (proj1 survivor) as member.
    rewrite form_of_errors by assumption.
    pose proof (survivor_has_small_errors past g h is_run survivor below).
    enough (ridge * norm d (W h g) ^ 2 <= T * alpha ^ 2) by (pose proof (pow2_ge_0 alpha); nra).
    replace (ridge * _) with (T * alpha ^ 2 * ((B * norm d (W h g)) ^ 2 / zeta ^ 2))
      by (unfold ridge; field; lra).
    rewrite <- Rmult_1_r. apply Rmult_le_compat_l; [apply Rlt_le, budget_positive|].
    apply quotient_le; [now apply pow_lt|]. rewrite Rmult_1_l.
    apply pow_incr. split; [auto using Rmult_le_pos, Rlt_le, norm_nonneg | now apply short].
  Qed.

  Lemma gains_within_potential past : accurate_run past -> INR (length past) <= T ->
    total past (fun r => gain r h) <= potential d ridge (features past).
  Proof.
    induction past as [|r past IH];
      [intros; now apply Req_le_sym, potential_starts, ridge_positive|].
    cbn [length]. rewrite S_INR. intros (is_run & survivor & _) few.
    eapply Rle_trans, (potential_gains_error d ridge ridge_positive (features past)
                         (X h (played r)) (W h (played r)) (5 * (T * alpha ^ 2))).
    - rewrite <- factors by (assumption || apply survivor).
      rewrite Rplus_comm. apply Rplus_le_compat_l, IH; [assumption | lra].
    - pose proof budget_positive. lra.
    - apply survivor_in_ellipsoid; trivial. lra.
  Qed.

  Lemma stage_gains_little past : accurate_run past -> INR (length past) <= T ->
    total past (fun r => gain r h) <= INR d * INR ell.
  Proof.
    intros is_run few. apply (Rle_trans _ _ _ (gains_within_potential past is_run few)).
    pose proof (lt_0_INR _ some_rank). assert (0 < T) by (apply lt_0_INR; nia).
    eapply Rle_trans; [apply (potential_is_small d ridge ridge_positive _ B some_rank)|].
    { intros x (r & <- & inside)%in_map_iff. now apply short, (each_round past). }
    apply Rmult_le_compat_l, (Rle_trans _ _ _) with (2 := ell_large); [lra|].
    unfold features, least_ell. rewrite map_length.
    assert (0 < zeta ^ 2 / (INR d * alpha ^ 2))
      by auto using Rdiv_lt_0_compat, Rmult_lt_0_compat, pow_lt.
    replace (_ / (INR d * ridge)) with (INR (length past) / T * (zeta ^ 2 / (INR d * alpha ^ 2)))
      by (unfold ridge; field; lra).
    assert (0 <= INR (length past) / T <= 1).
    { pose proof (pos_INR (length past)). split; [apply le_quotient | apply quotient_le]; lra. }
    apply ln_le; nra.
  Qed.
End Stage.

Theorem accurate_run_is_short past : accurate_run past -> (length past < H * d * ell)%nat.
Proof.
  induction past as [|r earlier IH]; [simpl; nia|]. intros is_run.
  pose proof (le_INR _ _ (IH (proj1 is_run)) : INR (length (r :: earlier)) <= T) as few.
  assert (member : In (played r) all) by apply is_run.
  assert (some : 0 < INR (length (r :: earlier))) by apply lt_0_INR, Nat.lt_0_succ.
  set (past := r :: earlier) in *.
  assert (much : 1 < ln (14 / 5)).
  { rewrite <- (ln_exp 1). apply ln_increasing; [apply exp_pos | pose proof exp_one; lra]. }
  apply INR_lt. enough (INR (length past) * ln (14 / 5) <= T) by nra.
  apply Rle_trans with (total past (fun r => sum H (gain r))).
  - rewrite <- total_const. apply total_le; intros s (_ & ? & ?)%(each_round past s is_run).
    now apply round_gains.
  - rewrite total_sum, !mult_INR, Rmult_assoc, <- sum_const. apply sum_le; intros h below.
    destruct (split_product all (fun f => norm d (X h f)) (fun g => norm d (W h g)) zeta (played r))
      as (B & ? & ?); auto using norm_nonneg.
    now apply (stage_gains_little h B).
Qed.

End Progress.
