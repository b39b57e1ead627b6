(** The union bound: all batches of Optimistic Elimination are accurate with probability 1 - δ. *)

From Coq Require Import Lra Lia ClassicalDescription.
From Olive Require Import Slides.Algorithm Slides.Constants Slides.Exact Slides.Estimates.
From Olive Require Import Slides.Progress Probability.Laws Probability.Stages Probability.Tails.

(** Hoeffding's size for [count] means of the given width, which may miss with probability δ/2. *)
Lemma half_of_delta count width alpha delta n :
  1 <= count -> 0 < width -> 0 < alpha -> 0 < delta < 1 ->
  width ^ 2 * ln (4 * count / delta) / (2 * alpha ^ 2) <= INR n ->
  (1 <= n)%nat /\ count * hoeffding_tail width alpha n <= delta / 2.
Proof.
  intros some wide positive confidence enough.
  assert (odds : 4 <= 4 * count / delta) by (apply le_quotient; lra).
  assert (0 < ln (4 * count / delta)) by (apply ln_positive; lra).
  pose proof (pow_lt _ 2 wide). pose proof (pow_lt _ 2 positive). split.
  - apply (INR_lt 0), (Rlt_le_trans _ _ _) with (2 := enough), Rdiv_lt_0_compat; nra.
  - replace (delta / 2) with (count * (2 / (4 * count / delta))) by (field; lra).
    apply Rmult_le_compat_l, hoeffding_tail_le; try lra.
    apply (Rmult_le_compat_r (2 * alpha ^ 2)) in enough; [|lra]. field_simplify in enough; lra.
Qed.

Section Success.
Variables (m : environment) (all : list (hypothesis m)) (space : version_space) (eps alpha : R).
Variables (choose : tie_break m) (starts batch : nat).
Hypotheses (W : is_environment m) (obeys : is_optimistic m all space alpha choose).

Local Notation threshold := (self_error_threshold eps alpha).
Local Notation batches f := (draws batch (paths m (act f) (stages m))).
Local Notation loop := (eliminate m all space alpha threshold choose batch).
Local Notation program := (optimistic_elimination m all space alpha threshold choose starts batch).

Lemma sampled_choice_exists first past : (exists g, in_version_space m all space alpha past g) ->
  exists f, sampled_choice m all space alpha first past f.
Proof.
  intros (g & survivor). apply list_maximum. now exists g.
Qed.

Lemma batches_law f : is_law (batches f).
Proof. now apply is_law_draws, is_law_paths. Qed.

Lemma eliminate_law fuel first past : is_law (loop fuel first past).
Proof.
  revert past. induction fuel as [|fuel IH]; intros past; cbn [eliminate]; [apply is_law_certain|].
  destruct excluded_middle_informative; [|apply is_law_certain].
  apply is_law_bind; [apply obeys|]. intros f. apply is_law_bind; [apply batches_law|].
  intros data. destruct excluded_middle_informative; auto using is_law_certain.
Qed.

Lemma program_law fuel : is_law (program fuel).
Proof. apply is_law_bind; [apply is_law_draws, W | intros; apply eliminate_law]. Qed.

(** The most rounds, and the risk that each kind of batch is inaccurate. *)
Variables (best : hypothesis m) (T : nat) (p_start p_batch : R).
Hypothesis given : realizable m (fun g => In g all) best.
Hypothesis short : forall past, accurate_run m all space eps alpha past -> (length past < T)%nat.
Hypothesis start_risk :
  probability (draws starts (initial m)) (fun first => ~ claims_accurate m all alpha first)
    <= p_start.
Hypothesis batch_risk : forall f, In f all ->
  probability (batches f) (fun data => ~ trial_accurate m all alpha (Trial f data)) <= p_batch.

Definition returns_good (result : option (hypothesis m * nat)) : Prop :=
  exists f rounds, result = Some (f, rounds) /\ optimal_within m eps f /\ (rounds <= T)%nat.

Lemma risk_nonneg k : 0 <= INR k * p_batch.
Proof.
  apply Rmult_le_pos; [apply pos_INR|]. eapply Rle_trans, (batch_risk best), given.
  apply probability_range, batches_law.
Qed.

Lemma eliminate_succeeds first fuel : claims_accurate m all alpha first ->
  forall spare past, (spare <= fuel)%nat -> (length past + spare = T)%nat ->
  accurate_run m all space eps alpha past ->
  1 - INR spare * p_batch <= probability (loop fuel first past) returns_good.
Proof.
  intros claims. induction fuel as [|fuel IH]; intros [|spare] past enough counted is_run;
    pose proof (short past is_run) as room; try lia.
  cbn [eliminate]. pose proof (q_star_survives _ _ _ _ _ best past given is_run).
  destruct excluded_middle_informative as [some | none]; [|elim none; eauto].
  assert (rest : forall f data, is_law
    (if excluded_middle_informative (sampled_stop m threshold (Trial f data))
     then certain (Some (f, S (length past))) else loop fuel first (Trial f data :: past)))
    by (intros; destruct excluded_middle_informative; auto using is_law_certain, eliminate_law).
  apply (pick_succeeds _ _ _ (obeys first past)); auto using sampled_choice_exists.
  { auto using is_law_bind, batches_law. }
  intros f highest. rewrite S_INR, Rmult_plus_distr_r, Rmult_1_l, Rplus_comm.
  apply union_step with (fine := fun data => trial_accurate m all alpha (Trial f data));
    auto using batches_law, risk_nonneg; [apply batch_risk, highest|].
  intros data accurate. destruct excluded_middle_informative as [stopped | goes_on].
  - rewrite probability_certain; [pose proof (risk_nonneg spare); lra|].
    exists f, (S (length past)). repeat split; [|exact room].
    now apply (stopping_is_good m all space eps alpha best first past (Trial f data)).
  - apply IH; [lia | simpl; lia|]. destruct highest. simpl; auto.
Qed.

Lemma program_succeeds fuel : (T <= fuel)%nat ->
  1 - (p_start + INR T * p_batch) <= probability (program fuel) returns_good.
Proof.
  intros enough. apply union_step with (fine := claims_accurate m all alpha);
    auto using eliminate_law, risk_nonneg; [apply is_law_draws, W|].
  intros first claims. now apply eliminate_succeeds.
Qed.

End Success.
