(** One family of estimates, with half of each stream's share, is within its radii throughout a
    run with probability 1 - δ/2. The chance of a later failure is at most the shares still unspent
    plus the current stream's mixtures. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws.
From Olive Require Import Sequential.Tilts Sequential.Radius.
From Olive Require Export Sequential.Runs.

Section Coverage.
Context {P : setting}.
Hypothesis sane : sensible P.

Let W : well_formed P := proj1 sane.
Local Notation share i := (stream_share (delta P) (INR i)).

(** * The shares of δ *)

Definition unspent (i : nat) : R := delta P - sum i (fun j => share j).

Lemma share_positive i : 0 < share i.
Proof.
  pose proof sane as (_ & _ & [] & _). pose proof (pos_INR i). apply Rdiv_lt_0_compat; nra.
Qed.

Lemma unspent_range i : 0 <= unspent i <= delta P.
Proof.
  split.
  - replace (unspent i) with (share i * (INR i + 17)).
    { pose proof (share_positive i). pose proof (pos_INR i). nra. }
    unfold unspent, stream_share. induction i as [|i IH]; [simpl; field|].
    cbn [sum]. unfold Rminus in *. rewrite Ropp_plus_distr, <- Rplus_assoc, <- IH, S_INR.
    pose proof (pos_INR i). field. lra.
  - pose proof (sum_nonneg i _ (fun j _ => Rlt_le _ _ (share_positive j))). unfold unspent. lra.
Qed.

Lemma unspent_next i : unspent i = share i + unspent (S i).
Proof. unfold unspent. cbn [sum]. ring. Qed.

Lemma risk_nonneg (t : stream P) m : (1 <= m)%nat -> 0 <= risk t m.
Proof.
  intros ?%(le_INR 1). pose proof sane as (_ & _ & [] & _). pose proof (unspent_next (number t)).
  pose proof (unspent_range (number t)). pose proof (unspent_range (S (number t))).
  apply Rplus_le_le_0_compat; apply ln_nonneg; [|trivial].
  apply le_quotient; [apply share_positive | lra].
Qed.

Lemma risk_divides_share (t : stream P) m :
  (1 <= m)%nat -> INR m * exp (- risk t m) = share (number t) / 2.
Proof.
  intros ?%lt_0_INR. pose proof (share_positive (number t)). unfold risk, log_risk.
  rewrite exp_Ropp, exp_plus, !exp_ln; [field; lra | trivial | apply Rdiv_lt_0_compat; lra].
Qed.

(** * One family *)

Variable family : purpose -> estimates P.

Definition covered (t : stream P) : Prop :=
  let all := family (task t) in
  forall i, (i < many all)%nat ->
    Rabs (mean (sample t) (statistic all i) - expect (source P (task t)) (statistic all i))
    <= sample_radius (sample t) (statistic all i) (reach all) (risk t (many all)).

Definition accurate : history P -> Prop :=
  stepwise (fun past e _ => covered (add e (current (state_after past)))).

Hypothesis bounded : forall job, @in_range P job -> within_reach (source P job) (family job).

Section Potential.
  Variable J : nat.

  Definition potential (t : stream P) (s : list (trajectory (contexts P))) : R :=
    let all := family (task t) in
    unspent (S (number t)) / 2
    + sum (many all) (fun i =>
        exp (- risk t (many all)) * mixture (source P (task t)) (statistic all i) (reach all) J s).

  Lemma term_is_supermartingale job i x : @in_range P job -> (i < many (family job))%nat ->
    supermartingale (source P job)
      (fun s => exp x * mixture (source P job) (statistic (family job) i) (reach (family job)) J s).
  Proof.
    intros range member. destruct (bounded job range) as (_ & ? & ?).
    apply supermartingale_scale; [apply Rlt_le, exp_pos|].
    apply mixture_is_supermartingale; auto using is_law_source.
  Qed.

  Lemma potential_is_supermartingale t :
    @in_range P (task t) -> supermartingale (source P (task t)) (potential t).
  Proof.
    intros range. pose proof (is_law_source W _ range) as L.
    pose proof (unspent_range (S (number t))). apply supermartingale_plus.
    - apply (supermartingale_const _ L). lra.
    - apply (supermartingale_sum _ L). intros i. now apply term_is_supermartingale.
  Qed.

  Lemma potential_at_least t s :
    @in_range P (task t) -> unspent (S (number t)) / 2 <= potential t s.
  Proof.
    intros range. rewrite <- (Rplus_0_r (_ / 2)). apply Rplus_le_compat_l, sum_nonneg.
    intros i member. now apply term_is_supermartingale.
  Qed.

  Lemma potential_at_start t : @in_range P (task t) -> potential t [] <= unspent (number t) / 2.
  Proof.
    intros (some & _)%bounded. unfold potential. cbv zeta.
    rewrite (unspent_next (number t)), (Rplus_comm (share _)), Rdiv_plus_distr.
    rewrite <- (risk_divides_share t _ some), <- sum_const.
    apply Rplus_le_compat_l, sum_le. intros i _. rewrite <- (Rmult_1_r (exp _)) at 2.
    apply Rmult_le_compat_l; [apply Rlt_le, exp_pos | apply mixture_starts_low].
  Qed.

  Lemma low_potential_covers t : is_drawn t -> sample t <> [] -> (length (sample t) + 3 <= J)%nat ->
    potential t (sample t) < 1 -> covered t.
  Proof.
    intros [range drawn] some short low i member. destruct (bounded _ range) as (? & ? & ?).
    apply (low_mixture_covers _ _ _) with (J := J); auto using risk_nonneg.
    apply (Rmult_lt_reg_l _ _ _ (exp_pos (- risk t (many (family (task t)))))).
    rewrite <- exp_plus, Rplus_opp_l, exp_0. eapply Rle_lt_trans; [|exact low].
    pose proof (unspent_range (S (number t))). unfold potential. cbv zeta.
    rewrite <- (Rplus_0_l (exp _ * _)). apply Rplus_le_compat; [lra|].
    apply (term_le_sum _ (fun i => _ * mixture _ (statistic _ i) _ J _) i member).
    intros k ?. now apply term_is_supermartingale.
  Qed.

  Local Notation potential_of t := (potential t (sample t)).

  (** No decision raises the potential. *)
  Lemma decisions_are_free s e d :
    @in_range P (task (current s)) -> @in_range P (task (current (step s e d))) ->
    potential_of (current (step s e d)) <= potential_of (add e (current s)).
  Proof.
    intros before after. destruct d as [|lower [|next| |]]; try apply Rle_refl.
    eapply Rle_trans; [now apply potential_at_start | now apply (potential_at_least (add e _))].
  Qed.

  Variable ru : decision_rule P.
  Hypothesis lawful : obeys permitted ru.

  Lemma potential_bounds_failure fuel : forall past,
    is_run past -> accurate past -> (length past + fuel + 3 <= J)%nat ->
    probability (resume ru fuel past) (fun all => ~ accurate all)
    <= potential_of (current (state_after past)).
  Proof.
    induction fuel as [|fuel IH]; intros past run so_far short; cbn [resume].
    all: pose proof (run_is_drawn past run) as drawn; set (t := current (state_after past)) in *.
    all: pose proof (potential_is_supermartingale t (proj1 drawn)) as fair.
    2: destruct (ended past) eqn:going.
    1, 2: unfold probability; rewrite expect_certain, indicator_false by tauto; apply fair.
    apply (ville_step _ (is_law_source W _ (proj1 drawn)) _ _ _ _ fair). intros e occurs.
    assert (runs : surely (ru past e) (fun d => is_run ((e, d) :: past))).
    { now intros d allowed%lawful. }
    assert (laws : surely (ru past e) (fun d => is_law (resume ru fuel ((e, d) :: past)))).
    { intros d ?%runs. now apply is_law_resume. }
    pose proof (is_law_bind_surely _ _ (proj1 (lawful past e)) laws) as L. split; [exact L|].
    destruct (Rlt_le_dec (potential_of (add e t)) 1) as [low | high].
    2:{ eapply Rle_trans; [now apply probability_range | exact high]. }
    assert (covered (add e t)).
    { apply low_potential_covers; auto using add_is_drawn, add_is_nonempty.
      rewrite add_length. pose proof (sample_is_recent past). unfold t. lia. }
    rewrite probability_bind. apply (expect_between _ _ 0); [apply lawful|]. intros d chosen.
    split; [now apply probability_range, laws|]. apply runs in chosen.
    eapply Rle_trans; [apply IH; [trivial | now split | simpl; lia]|].
    apply decisions_are_free; [apply drawn | apply (run_is_drawn _ chosen)].
  Qed.
End Potential.

Theorem probably_accurate ru fuel :
  obeys permitted ru -> 1 - delta P / 2 <= probability (sequential ru fuel) accurate.
Proof.
  intros lawful. pose proof (potential_bounds_failure _ ru lawful fuel [] I I (le_n _)) as rare.
  rewrite probability_not in rare by now apply is_law_resume.
  pose proof (potential_at_start (0 + fuel + 3) (Stream 0 Starting [] 0) I) as initial.
  unfold unspent in initial. cbn [length state_after current sample number sum] in *.
  unfold sequential. lra.
Qed.
End Coverage.
