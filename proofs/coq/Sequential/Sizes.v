(** After [enough] episodes, every radius of a stream is within one small [tolerance]. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Euler Probability.Laws Process.Episodes Guarantees.Deviations.
From Olive Require Import Sequential.Tilts Sequential.Means Sequential.Coverage Sequential.Cuts.

Lemma grid_cost_is_small n : 1 <= n -> grid_cost n <= 5 + ln n / 2.
Proof.
  intros ?%ln_nonneg. rewrite <- (ln_exp (5 + ln n / 2)). apply ln_le; [nra|].
  assert (50 <= exp 5).
  { replace 5 with (INR 16 * (5 / 16)) by (simpl; lra).
    eapply Rle_trans; [|apply compound_le_exp]; lra. }
  assert ((1 + ln n / 4) ^ 2 <= exp (ln n / 2)).
  { replace (ln n / 2) with (INR 2 * (ln n / 4)) by (simpl; lra). apply compound_le_exp. lra. }
  rewrite exp_plus. apply Rle_trans with (50 * (1 + ln n / 4) ^ 2); [nra|].
  apply Rmult_le_compat; nra.
Qed.

Lemma rate_is_small n risk a : 1 <= a -> 0 <= risk -> a * (2 * risk + ln a + 9) <= n ->
  0 < rate n risk /\ rate n risk * a <= 1.
Proof.
  intros large nonneg long. pose proof (ln_nonneg a large). assert (some : 1 <= n) by nra.
  pose proof (rate_is_large n risk some nonneg). split; [nra|].
  pose proof (rate_times_size n risk some). pose proof (grid_cost_is_small n some).
  assert (ln n <= ln a + n / a - 1).
  { replace n with (a * (n / a)) at 1 by (field; lra).
    assert (positive : 0 < n / a) by (apply Rdiv_lt_0_compat; lra).
    pose proof (ln_below _ positive). rewrite ln_mult; lra. }
  assert (2 * risk + ln a + 9 <= n / a) by (apply le_quotient; lra).
  apply (Rmult_le_reg_l n); [lra|]. rewrite <- Rmult_assoc.
  replace (n * 1) with (n / a * a) by (field; lra). apply Rmult_le_compat_r; lra.
Qed.

Lemma radius_is_small n variance b risk v gamma : let l := rate (INR n) risk in
  0 < l <= 2 / 9 -> 0 <= b -> 9 * b * l <= gamma -> variance <= v -> 36 * v * l <= gamma ^ 2 ->
  radius_after n variance b risk <= gamma.
Proof.
  unfold radius_after, stretch, radius. set (l := rate _ _). intros small nonneg near spread fine.
  destruct Rlt_dec; [|lra]. set (t := 9 * b * l / 8).
  assert (0 <= t <= gamma / 8) by (unfold t; nra).
  assert (t ^ 2 <= (gamma / 8) ^ 2) by now apply pow_incr.
  assert (sqrt (9 * l / 4 * (variance + t ^ 2)) <= 3 * gamma / 8).
  { rewrite <- (sqrt_pow2 (3 * gamma / 8)) by lra. apply sqrt_le_1_alt.
    assert (l * variance <= l * v) by nra. pose proof (pow2_ge_0 t).
    assert (l * t ^ 2 <= 2 / 9 * t ^ 2) by (apply Rmult_le_compat_r; lra). lra. }
  apply quotient_le; nra.
Qed.

(** A radius below the reach is finite, and a smaller risk makes it smaller still. *)
Lemma radius_rises n variance b low high :
  1 <= INR n -> 0 <= variance -> 0 <= b -> 0 <= low <= high -> radius_after n variance b high < b ->
  radius_after n variance b low <= radius_after n variance b high.
Proof.
  intros some spread nonneg [safe below]. pose proof (rate_is_large _ low some safe).
  pose proof (rate_times_size _ low some). pose proof (rate_times_size _ high some).
  unfold radius_after, stretch, radius. set (k := rate _ low) in *. set (l := rate _ high) in *.
  assert (0 < k <= l) by nra. do 2 destruct Rlt_dec; try lra. intros _.
  assert (terms : 0 <= 9 * b * k / 8 <= 9 * b * l / 8) by nra.
  pose proof (pow_incr _ _ 2 terms). pose proof (pow2_ge_0 (9 * b * k / 8)).
  apply Rmult_le_compat.
  - apply Rplus_le_le_0_compat; [lra | apply sqrt_pos].
  - apply Rlt_le, Rinv_0_lt_compat. lra.
  - apply Rplus_le_compat, sqrt_le_1_alt, Rmult_le_compat; lra.
  - apply Rinv_le_contravar; lra.
Qed.

Section Sizes.
Context {P : setting} (M : nat) (zeta : R).
Hypotheses (sane : sensible P) (ranked : has_rank P M zeta) (some : (1 <= functions P)%nat).

Let W : well_formed P := proj1 sane.
Local Notation H := (INR (horizon P)).
Local Notation K := (INR (actions P)).
Local Notation N := (INR (functions P)).

(** * Second moments are of the order of K *)

Definition squares (job : purpose) : estimates P :=
  Estimates (many (estimated P job)) (4 * K ^ 2) (fun i e => statistic (estimated P job) i e ^ 2).

Lemma second_moments job i : @in_range P job -> (i < many (estimated P job))%nat ->
  surely (source P job) (fun e => 0 <= statistic (squares job) i e <= 4 * K ^ 2) /\
  expect (source P job) (statistic (squares job) i) <= 4 * K.
Proof.
  intros range member. pose proof (actions_positive P W). pose proof (is_law_source W _ range) as L.
  assert (unweighted : forall g, surely (source P job) (fun e => -2 <= g e <= 1) ->
    surely (source P job) (fun e => 0 <= g e ^ 2 <= 4 * K ^ 2) /\
    expect (source P job) (fun e => g e ^ 2) <= 4 * K).
  { intros g small. split; [|apply (expect_between _ _ 0 _ L)]; intros e ?%small; nra. }
  destruct job as [|f|c]; cbn [squares estimated statistic many] in *.
  - apply unweighted. intros e _. pose proof (prediction_range P W i (fst e) member). lra.
  - apply unweighted, residual_range; auto using is_behaviour_follow.
  - destruct range as [guide below]. split; [|now apply weighted_second_moment].
    intros e small%(residual_range P W _ (is_behaviour_deviate P W _ _ guide) i _ member below).
    split; [apply pow2_ge_0|]. replace (4 * K ^ 2) with ((2 * K) ^ 2) by ring.
    apply pow_maj_Rabs, Rabs_le. unfold weighted_residual. destruct (_ =? _); nra.
Qed.

Lemma squares_within_reach job : @in_range P job -> within_reach (source P job) (squares job).
Proof.
  intros range. pose proof (actions_positive P W).
  split; [apply (estimated_within_reach W job some range) | split; [simpl; nra|]].
  intros i member.
  apply (reach_of_range _ _ 0 (4 * K ^ 2)); [now apply is_law_source | simpl; lra |].
  now apply second_moments.
Qed.

(** * The tolerance is a third of the narrowest cut *)

Definition tolerance : R := cut_width (least P) (most_cuts P M zeta + 1) (patience P) / 3.

Lemma last_guess : 1 <= (most_cuts P M zeta + 1) / patience P.
Proof.
  pose proof (patience_within_most_cuts sane M zeta ranked). apply le_quotient; [apply sane | lra].
Qed.

Lemma last_guess_root : 1 <= sqrt ((most_cuts P M zeta + 1) / patience P).
Proof. rewrite <- sqrt_1 at 1. apply sqrt_le_1_alt, last_guess. Qed.

Lemma tolerance_range : 0 < tolerance /\ 3 * tolerance <= least P <= epsilon P / 4.
Proof.
  pose proof last_guess_root. pose proof (least_positive sane). pose proof (horizon_positive P W).
  unfold tolerance, cut_width.
  split; [apply Rdiv_lt_0_compat; [apply Rdiv_lt_0_compat|]; lra | split].
  - enough (least P / (3 * sqrt ((most_cuts P M zeta + 1) / patience P)) <= least P) by lra.
    apply quotient_le; nra.
  - pose proof sane as (_ & ? & _). apply quotient_le; nra.
Qed.

Lemma cuts_are_wide c earlier : @productive P (c :: earlier) -> 3 * tolerance <= width P c earlier.
Proof.
  intros (each & [_ ?] & _). pose proof (least_positive sane). pose proof last_guess_root.
  pose proof (few_cuts_at_level sane M zeta ranked (cut_level c) earlier each).
  pose proof sane as (_ & _ & _ & patient). unfold tolerance, width, cut_width.
  rewrite (Rmult_comm 3 (_ / 3)), <- (Rmult_1_r (cut_error c / _)), S_INR. unfold Rdiv at 1.
  rewrite Rmult_assoc, Rinv_l by lra. apply Rmult_le_compat_r; [lra|].
  pose proof (pos_INR (cuts_at (cut_level c) earlier)).
  apply Rmult_le_compat; [lra | apply Rlt_le, Rinv_0_lt_compat; lra | lra |].
  apply Rinv_le_contravar.
  - apply Rmult_lt_0_compat, sqrt_lt_R0, Rdiv_lt_0_compat; lra.
  - apply Rmult_le_compat_l, sqrt_le_1_alt, Rmult_le_compat_r; [lra | | lra].
    now apply Rlt_le, Rinv_0_lt_compat.
Qed.

Lemma precision_suffices : precision P M zeta * tolerance ^ 2 = 288 * K.
Proof.
  pose proof last_guess_root. pose proof last_guess. pose proof (horizon_positive P W).
  pose proof sane as (_ & ? & _ & ?). unfold precision, tolerance, cut_width, least, least_error.
  set (guess := _ / patience P) in *.
  replace (most_cuts P M zeta + 1) with (sqrt guess ^ 2 * patience P)
    by (rewrite pow2_sqrt by lra; unfold guess; field; lra).
  field. lra.
Qed.

Lemma tolerance_square : 0 < tolerance ^ 2 <= tolerance /\ tolerance <= 1.
Proof. pose proof tolerance_range. pose proof sane as (_ & ? & _). nra. Qed.

Lemma precision_is_large : 1 <= precision P M zeta.
Proof.
  generalize precision_suffices tolerance_square (actions_positive P W).
  generalize (tolerance ^ 2). intros. nra.
Qed.

Lemma risk_is_bounded (t : stream P) m : INR (number t) <= last_stream P M zeta ->
  (1 <= m <= functions P * horizon P)%nat -> risk t m <= largest_risk P M zeta.
Proof.
  intros early [?%lt_0_INR few%le_INR]. rewrite mult_INR in few. pose proof (pos_INR (number t)).
  apply Rplus_le_compat; [|now apply ln_le]. pose proof sane as (_ & _ & ? & _).
  apply ln_le; [apply Rdiv_lt_0_compat; [lra | now apply share_positive]|].
  apply Rmult_le_compat_l, Rinv_le_contravar; [lra | apply Rdiv_lt_0_compat; nra |].
  apply Rmult_le_compat_l, Rinv_le_contravar; nra.
Qed.

Lemma enough_is_positive : 0 < enough P M zeta.
Proof.
  pose proof precision_is_large as large. pose proof (ln_nonneg _ large).
  pose proof (patience_within_most_cuts sane M zeta ranked). pose proof (horizon_positive P W).
  set (t := @Stream P 0 Starting [] 0). pose proof (risk_nonneg sane t 1 (le_n 1)).
  assert (risk t 1 <= largest_risk P M zeta); [|unfold enough; nra].
  apply risk_is_bounded; [|pose proof (some_level P W); nia].
  pose proof sane as (_ & _ & _ & ?). unfold last_stream. simpl. nra.
Qed.

(** * A long stream *)

Variable t : stream P.
Hypotheses (drawn : is_drawn t) (nonempty : sample t <> []) (moments : covered squares t).
Hypothesis early : INR (number t) <= last_stream P M zeta.
Hypothesis long : enough P M zeta <= INR (length (sample t)).

Local Notation modest m := (1 <= m <= functions P * horizon P)%nat.

Lemma one_is_modest : modest 1.
Proof. pose proof (some_level P W). nia. Qed.

Lemma many_is_modest job : modest (many (estimated P job)).
Proof. pose proof (some_level P W). destruct job; simpl; nia. Qed.

Lemma long_rate m : modest m -> let l := rate (INR (length (sample t))) (risk t m) in
  0 < l <= K * l /\ 288 * (K * l) <= tolerance ^ 2.
Proof.
  intros few l. pose proof precision_is_large. pose proof (risk_is_bounded t m early few).
  destruct (rate_is_small (INR (length (sample t))) (risk t m) (precision P M zeta))
    as [positive small]; [trivial | now apply risk_nonneg | unfold enough in long; nra |].
  fold l in positive, small. pose proof (actions_positive P W). split; [nra|].
  apply (Rmult_le_compat_r (tolerance ^ 2)) in small; [|apply pow2_ge_0].
  rewrite Rmult_assoc, precision_suffices in small. lra.
Qed.

Lemma in_sample (Q : _ -> Prop) : surely (source P (task t)) Q -> Forall Q (sample t).
Proof. intros holds. exact (Forall_impl _ holds (proj2 drawn)). Qed.

(** A larger mean square would be within half of itself of 4K. *)
Lemma mean_square_is_small i : (i < many (estimated P (task t)))%nat ->
  mean (sample t) (statistic (squares (task t)) i) <= 8 * K.
Proof.
  intros member. destruct (second_moments _ i (proj1 drawn) member) as [range expected].
  pose proof (moments i member) as close. pose proof (actions_positive P W).
  set (g := statistic (squares (task t)) i) in *. apply Rnot_lt_le. intros large.
  enough (sample_radius (sample t) g (reach (squares (task t))) (risk t (many (squares (task t))))
          <= mean (sample t) g / 2) by lra_abs.
  destruct (long_rate _ (many_is_modest (task t))). pose proof tolerance_square.
  apply radius_is_small with (v := 4 * K ^ 2 * mean (sample t) g); cbn [squares many reach];
    set (l := rate _ _) in *; [lra | nra | | |].
  - assert (K * (K * l) <= K * / 288) by (apply Rmult_le_compat_l; lra). lra.
  - apply (Rle_trans _ _ _ (variance_le_mean_square _ _)).
    eapply Rle_trans; [apply (mean_le _ _ (fun e => 4 * K ^ 2 * g e) nonempty)|].
    + apply in_sample. intros e ?%range. nra.
    + rewrite (mean_combination _ (4 * K ^ 2) 0 0 g g); trivial; intros; lra.
  - assert (K * (K * l) <= K * / 288) by (apply Rmult_le_compat_l; lra).
    assert (scaled : 576 * K ^ 2 * l <= mean (sample t) g) by lra.
    apply (Rmult_le_compat_r (mean (sample t) g)) in scaled; lra.
Qed.

Lemma long_radius m variance b : modest m -> variance <= 8 * K -> 0 <= b <= 3 * K ->
  radius_after (length (sample t)) variance b (risk t m) <= tolerance.
Proof.
  intros [? ?]%long_rate spread near. pose proof tolerance_square.
  apply radius_is_small with (v := 8 * K); set (l := rate _ _) in *; try lra.
  assert (b * l <= 3 * K * l) by (apply Rmult_le_compat_r; lra). lra.
Qed.

Theorem long_radii i : (i < many (estimated P (task t)))%nat ->
  narrow t i <= tolerance /\ wide t i <= tolerance.
Proof.
  intros member. pose proof (actions_positive P W).
  assert (0 <= reach (estimated P (task t)) <= 3 * K).
  { destruct (task t); simpl; unfold residual_reach; lra. }
  pose proof (Rle_trans _ _ _ (variance_le_mean_square _ _) (mean_square_is_small i member)).
  split; apply long_radius; auto using one_is_modest, many_is_modest.
Qed.

Theorem long_return_radius f : task t = Evaluating f ->
  Rmax (return_radius t) (radius_after (length (sample t)) 1 1 (risk t 1)) <= tolerance.
Proof.
  intros evaluating. pose proof (actions_positive P W). pose proof (proj1 drawn) as member.
  apply Rmax_lub; apply long_radius; try apply one_is_modest; try lra.
  apply (Rle_trans _ _ _ (variance_le_mean_square _ _)), mean_at_most, in_sample; [trivial|].
  rewrite evaluating in *. intros e ?%(total_reward_range W f member). nra.
Qed.
End Sizes.
