(** While all the radii hold, a long stream is due, and so a prompt rule draws few episodes. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Common.Inequalities Process.Episodes.
From Olive Require Import Sequential.Means Sequential.Coverage.
From Olive Require Import Sequential.Safety Sequential.Cuts Sequential.Sizes.

Section Cost.
Context {P : setting} (best M first : nat) (zeta : R).
Hypotheses (sane : sensible P) (ranked : has_rank P M zeta) (is_valid : valid P 0 best).

Let W : well_formed P := proj1 sane.
Let some : (1 <= functions P)%nat := Nat.lt_lt_0 _ _ (proj1 is_valid).
Local Notation H := (INR (horizon P)).
Local Notation N := (functions P).

(** * What a prompt rule knows *)

Definition tight (k : knowledge) : Prop :=
  forall f, (f < N)%nat -> upper k f <= predicted_value P f + epsilon P / 4.

Definition well_informed (job : purpose) (k : knowledge) : Prop :=
  match job with
  | Starting => True
  | Evaluating f => tight k /\ forall g, In g (survivors k) -> upper k g <= upper k f
  | Cutting _ => tight k
  end.

Lemma look_stays_informed (t : stream P) lower k :
  well_informed (task t) k -> well_informed (task t) (look t lower k).
Proof. unfold look. now destruct (task t). Qed.

Lemma sharp_values_are_tight (t : stream P) lower k : sample t <> [] ->
  task t = Starting -> covered (estimated P) t -> values_are_sharp t -> tight (look t lower k).
Proof.
  unfold covered, values_are_sharp, look, narrow, wide, radius_among, sample_radius, estimate.
  intros nonempty -> close sharp f member. specialize (close f member). specialize (sharp f member).
  change (expect _ _) with (predicted_value P f) in close. cbn [upper estimated many reach] in *.
  apply (Rle_trans _ _ _ (Rmin_r _ _)). pose proof sane as (_ & accuracy & _).
  eapply Rle_trans; [apply Rplus_le_compat_l, radius_rises with (high := risk t N)|];
    auto using size_positive, variance_nonneg; try lra_abs.
  split; [now apply risk_nonneg|].
  apply Rplus_le_compat_l, ln_le; [apply Rlt_0_1 | now apply le_INR].
Qed.

Definition is_prompt : history P -> Prop := stepwise (fun past => prompt first (state_after past)).

Lemma runs_are_informed past : is_run past -> accurate (estimated P) past -> is_prompt past ->
  well_informed (task (current (state_after past))) (known (state_after past)).
Proof.
  induction past as [|[e d] past IH]; [easy|].
  intros (run & _ & _ & allowed) [so_far close] [timely present]. specialize (IH run so_far timely).
  destruct d as [|lower next]; [exact IH|].
  apply (look_stays_informed (add e (current (state_after past))) lower) in IH.
  destruct next as [|next| |]; trivial. destruct allowed as [_ allowed], present as [_ present].
  pose proof (sharp_values_are_tight _ lower (known (state_after past))
                (add_is_nonempty (current (state_after past)) e)).
  cbn [state_after step current known task]. unfold may_begin in allowed.
  destruct (task (add e _)), next; cbn [well_informed] in *; tauto.
Qed.

(** * A long stream is due, and can end *)

(** Lemma 1: a gap of ε between the bounds leaves an error of ε/2H at some level. *)
Lemma estimates_are_consistent (t : stream P) lower k :
  @in_range P (task t) -> well_informed (task t) k ->
  covered (decisive best) t -> covered (estimated P) t ->
  lower <= mean_return t - return_radius t -> ~ inconsistent t lower (look t lower k).
Proof.
  intros member informed returned close low ([f job] & [sharp fine] & gap & none). apply none.
  unfold covered, look, shows_error, wide, radius_among, estimate, return_radius, mean_return in *.
  clear none. rewrite job in *. destruct informed as [bounded highest].
  pose proof (Rmax_r (floor k) lower) as raised.
  specialize (returned O (le_n 1)). change (expect _ _) with (value P (greedy P f)) in returned.
  cbn [decisive estimated many reach statistic source] in *.
  pose proof (horizon_positive P W) as levels.
  assert (contends : epsilon P < upper k f - Rmax (floor k) lower).
  { apply Rnot_le_lt. intros small. apply (Rlt_not_le _ _ gap), loss_bound_le.
    split; [apply Rlt_le, sane|]. intros g ?%highest. simpl. lra. }
  destruct (some_term_is_large (horizon P) (bellman_error P f (greedy P f)) (epsilon P / (2 * H)))
    as (h & below & large).
  { rewrite <- policy_loss by trivial. specialize (bounded f member).
    replace (H * _) with (epsilon P / 2) by (field; lra). lra_abs. }
  exists h. split; [trivial | split; [lra|]]. specialize (close h below). specialize (fine h below).
  rewrite own_residual_unbiased in close.
  replace (epsilon P / (2 * H)) with (2 * least P) in large
    by (unfold least, least_error; field; lra).
  lra_abs.
Qed.

Definition all_accurate (past : history P) : Prop :=
  accurate (decisive best) past /\ accurate (estimated P) past /\ accurate squares past.

Lemma long_stream_is_due past e lower :
  let s := state_after past in let t := add e (current s) in
  is_run ((e, Look lower Continue) :: past) -> all_accurate ((e, Look lower Continue) :: past) ->
  is_prompt ((e, Look lower Continue) :: past) ->
  enough P M zeta <= INR (length (sample t)) -> due t lower (look t lower (known s)) (cuts s).
Proof.
  intros s t (run & _ & occurs & _) (_ & [so_far _] & [_ moments]) (_ & low & _) long.
  pose proof (add_is_drawn _ e (run_is_drawn past run) occurs) as drawn.
  destruct (accurate_runs_are_short sane M zeta ranked past run so_far) as [_ early].
  pose proof (long_radii M zeta sane ranked some t drawn (add_is_nonempty _ _) moments early long)
    as radii.
  pose proof (long_return_radius M zeta sane ranked some t drawn (add_is_nonempty _ _) early long)
    as returns.
  destruct (runs_are_on_course sane past run so_far) as (_ & _ & course).
  pose proof (tolerance_range M zeta sane ranked) as fine.
  fold s in low, course. fold t in low.
  change (task (current s)) with (task t) in course.
  unfold due. destruct (task t) as [|f|c] eqn:job.
  - intros f ?%radii. lra.
  - specialize (returns f eq_refl). split; [lra|]. intros h ?%radii. lra.
  - intros f alive. unfold look in alive. rewrite job in alive.
    apply filter_In in alive as [?%survivors_in_range%radii kept]. destruct Rle_dec; [|easy].
    destruct course as [cutting _]. pose proof (cuts_are_wide M zeta sane ranked c _ cutting).
    destruct cutting as (_ & [_ ?] & _). apply Rmin_glb_lt; lra.
Qed.

Theorem prompt_runs_never_give_up all :
  is_run all -> all_accurate all -> is_prompt all -> ended all = true -> stopped all = true.
Proof.
  destruct all as [|[e [|lower []]] past]; trivial.
  intros (run & _ & _ & low & _) ([_ returned] & [so_far close] & _) (timely & _ & stuck) _.
  apply estimates_are_consistent in stuck; trivial; [easy | apply (run_is_drawn _ run) |].
  now apply runs_are_informed.
Qed.

(** * Counting episodes *)

Let longest := 2 * enough P M zeta + INR first + 1.

Lemma streams_are_short past : is_run past -> all_accurate past -> is_prompt past ->
  ended past = false ->
  let t := current (state_after past) in
  INR (seen t) <= enough P M zeta /\ INR (length (sample t)) + 1 <= longest /\
  INR (length past) <= INR (number t) * longest + INR (length (sample t)).
Proof.
  pose proof (enough_is_positive M zeta sane ranked some). pose proof (pos_INR first).
  induction past as [|[e d] past IH]; [simpl; unfold longest; lra|]. intros run close timely going.
  destruct IH as (? & ? & ?); [apply run | repeat split; apply close | apply timely | apply run |].
  pose proof (f_equal INR (add_length (current (state_after past)) e)) as one_more.
  rewrite S_INR in one_more.
  destruct d as [|lower [|next| |]]; [.. | easy | easy];
    cbn [state_after step current seen sample number length]; rewrite !S_INR.
  - destruct timely as [_ soon%le_INR]. rewrite plus_INR, mult_INR in soon.
    cbn [add seen number] in *. simpl (INR 2) in soon. unfold longest in *. lra.
  - assert (~ enough P M zeta <= INR (length (sample (add e (current (state_after past)))))).
    { intros ?%(long_stream_is_due past e lower); trivial. now apply timely. }
    cbn [add number] in *. unfold longest in *. lra.
  - cbn [add number INR]. unfold longest in *. lra.
Qed.

Theorem prompt_runs_are_cheap all : is_run all -> all_accurate all -> is_prompt all ->
  INR (length all) <= most_episodes P M zeta first.
Proof.
  pose proof (enough_is_positive M zeta sane ranked some). pose proof (pos_INR first).
  assert (one_more : forall past, is_run past -> all_accurate past -> is_prompt past ->
            ended past = false -> INR (length past) + 1 <= most_episodes P M zeta first).
  { intros past run close timely going.
    destruct (streams_are_short past run close timely going) as (_ & ? & ?).
    destruct (accurate_runs_are_short sane M zeta ranked past run) as [_ early]; [apply close|].
    apply (Rmult_le_compat_r longest) in early; unfold most_episodes, longest in *; lra. }
  destruct all as [|[e d] past]; intros run close timely.
  - specialize (one_more [] run close timely eq_refl). lra.
  - cbn [length]. rewrite S_INR.
    apply one_more; [apply run | repeat split; apply close | apply timely | apply run].
Qed.
End Cost.
