(** While the wide radii hold, each level has few cuts. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Process.Episodes Geometry.Elimination.
From Olive Require Import Sequential.Tilts Sequential.Coverage.

Section Cuts.
Context {P : setting}.
Hypothesis sane : sensible P.

Let W : well_formed P := proj1 sane.
Let patient : 0 < patience P := proj2 (proj2 (proj2 sane)).
Local Notation error_after c f := (bellman_error P f (greedy P (cut_function c)) (cut_level c)).

Lemma least_positive : 0 < least P.
Proof. pose proof (horizon_positive P W). apply Rdiv_lt_0_compat; [apply sane | lra]. Qed.

(** * What the cuts of an accurate run have shown *)

Definition justified (c : cut) : Prop :=
  @in_range P (Cutting c) /\ least P <= cut_error c <= error_after c (cut_function c).

Fixpoint passes (all : list cut) (f : nat) : Prop :=
  match all with
  | [] => True
  | c :: earlier => passes earlier f /\ Rabs (error_after c f) <= width P c earlier
  end.

Fixpoint productive (all : list cut) : Prop :=
  match all with
  | [] => True
  | c :: earlier => productive earlier /\ justified c /\ passes earlier (cut_function c)
  end.

Definition on_course (job : purpose) (i : nat) (k : knowledge) (all : list cut) : Prop :=
  productive all /\ (forall f, contender P k f -> passes all f) /\
  match job with
  | Starting => all = [] /\ i = O
  | Evaluating f => passes all f /\ i = (2 * length all + 1)%nat
  | Cutting c => productive (c :: all) /\ i = (2 * length all + 2)%nat
  end.

(** After the first stream, no function becomes a contender again. *)
Lemma look_stays_on_course (t : stream P) lower k all :
  on_course (task t) (number t) k all -> on_course (task t) (number t) (look t lower k) all.
Proof.
  intros (earlier & each & present). split; [trivial | split; [|trivial]].
  unfold look. destruct (task t); intros g [alive high]; cbn [survivors upper floor] in *.
  - now destruct present as [-> _].
  - apply each. pose proof (Rmax_l (floor k) lower). split; [trivial | lra].
  - apply each. now apply filter_In in alive.
Qed.

Lemma begins_on_course (t : stream P) k all next :
  @in_range P (task t) -> (forall f, In f (survivors k) -> (f < functions P)%nat) ->
  covered (estimated P) t -> may_begin t k all next -> on_course (task t) (number t) k all ->
  on_course next (S (number t)) k (match task t with Cutting c => c :: all | _ => all end).
Proof.
  unfold covered, may_begin, shows_error, confines, wide, radius_among, estimate.
  intros range members close allowed (earlier & each & present).
  destruct (task t) as [|f|c], next as [|g|cut]; try easy;
    cbn [estimated many reach statistic source] in *.
  - destruct present as [-> ->]. easy.
  - destruct allowed as (<- & below & large), present as [passed ->]. specialize (close _ below).
    rewrite own_residual_unbiased in close. repeat split; trivial; [lra | lra_abs | lia].
  - destruct allowed as [confined chosen], present as [cutting ->], range.
    assert (passed : forall f, contender P k f -> passes (c :: all) f).
    { intros f contends. split; [auto|]. specialize (confined f contends).
      pose proof (members f (proj1 contends)) as member. specialize (close f member).
      rewrite weighted_residual_unbiased in close by trivial. lra_abs. }
    split; [trivial | split; [trivial | split; [auto | simpl; lia]]].
Qed.

Lemma runs_are_on_course past : is_run past -> accurate (estimated P) past ->
  let s := state_after past in on_course (task (current s)) (number (current s)) (known s) (cuts s).
Proof.
  induction past as [|[e d] past IH]; [easy|].
  intros (run & _ & _ & allowed) [so_far close]. specialize (IH run so_far).
  destruct d as [|lower next]; [exact IH|].
  apply (look_stays_on_course (add e (current (state_after past))) lower) in IH.
  destruct next; trivial.
  apply (begins_on_course (add e _)); trivial; [apply (run_is_drawn _ run) | | apply allowed].
  now intros f ?%look_revives_none%survivors_in_range.
Qed.

Lemma productive_are_justified all c : productive all -> In c all -> justified c.
Proof. induction all; [easy|]. intros (? & ? & _) [<- | ?]; auto. Qed.

(** * The volume argument *)

Variables (M : nat) (zeta : R).
Hypothesis ranked : has_rank P M zeta.

Let rank : (1 <= M)%nat := proj1 ranked.
Let gamma := least P / (3 * sqrt (INR M)).

(** The cuts at level h whose guess of the rank is at least M. *)
Fixpoint late (h : nat) (all : list cut) : list cut :=
  match all with
  | [] => []
  | c :: earlier =>
    if cut_level c =? h then
      if Rle_dec (patience P * INR M) (INR (S (cuts_at h earlier)))
      then c :: late h earlier else late h earlier
    else late h earlier
  end.

Lemma few_cuts_are_early h all :
  INR (cuts_at h all) <= patience P * INR M + INR (length (late h all)).
Proof.
  induction all as [|c all IH]; [pose proof (pos_INR M); simpl; nra|].
  pose proof (pos_INR (length (late h all))). cbn [late]. unfold cuts_at in *. cbn [filter].
  destruct (cut_level c =? h); [|exact IH].
  destruct Rle_dec; cbn [length]; rewrite ?S_INR in *; lra.
Qed.

Lemma late_are_cuts h all c : In c (late h all) -> In c all /\ cut_level c = h.
Proof.
  induction all as [|a all IH]; [easy|]. cbn [late].
  destruct (Nat.eqb_spec (cut_level a) h); [destruct Rle_dec|]; simpl; intuition congruence.
Qed.

(** Scaled by least/κ, every late cut has the same width. *)
Local Notation scaled c f := (least P / cut_error c * error_after c f).

Lemma scale_range c : justified c -> 0 < least P / cut_error c <= 1.
Proof.
  intros [_ ?]. pose proof least_positive. split; [apply Rdiv_lt_0_compat | apply quotient_le]; lra.
Qed.

Lemma late_cuts_are_narrow h all f :
  productive all -> passes all f -> Forall (fun c => Rabs (scaled c f) <= gamma) (late h all).
Proof.
  induction all as [|c all IH]; [constructor|]. intros (earlier & just & _) [passed within].
  cbn [late].
  destruct (Nat.eqb_spec (cut_level c) h) as [<-|]; [destruct Rle_dec as [guess|]|]; auto.
  constructor; [|auto]. pose proof (scale_range c just). destruct just as [_ ?].
  pose proof least_positive. pose proof (root_at_least_one M rank).
  replace gamma with (least P / cut_error c * (cut_error c / (3 * sqrt (INR M))))
    by (unfold gamma; field; lra).
  rewrite Rabs_mult, (Rabs_pos_eq (_ / _)) by lra. apply Rmult_le_compat_l; [lra|].
  apply (Rle_trans _ _ _ within), Rmult_le_compat_l, Rinv_le_contravar; [lra.. |].
  apply Rmult_le_compat_l, sqrt_le_1_alt, le_quotient; lra.
Qed.

Lemma later_choices_are_confined h all : productive all ->
  ForallOrdPairs (fun later c => Rabs (scaled c (cut_function later)) <= gamma) (late h all).
Proof.
  induction all as [|c all IH]; [constructor|]. intros (earlier & _ & passed). cbn [late].
  destruct (_ =? _); [destruct Rle_dec|]; auto. constructor; auto using late_cuts_are_narrow.
Qed.

Lemma norm_scale c (v : vector) : 0 <= c -> norm M (fun i => c * v i) = c * norm M v.
Proof.
  intros. unfold norm. rewrite <- (sqrt_pow2 c), <- sqrt_mult_alt at 1 by nra. f_equal.
  unfold dot. rewrite <- sum_scale. apply sum_ext. intros. ring.
Qed.

Lemma room_nonneg : 0 <= INR M * ln (3 * sqrt (INR M) * zeta / least P).
Proof.
  pose proof ranked as (_ & _ & ?).
  pose proof least_positive. pose proof (root_at_least_one M rank).
  apply Rmult_le_pos; [apply pos_INR | apply ln_nonneg, le_quotient; nra].
Qed.

Lemma few_cuts_are_late h all : productive all ->
  INR (length (late h all)) * ln (500 / 261) <= INR M * ln (3 * sqrt (INR M) * zeta / least P).
Proof.
  intros each. destruct (proj1 (proj2 ranked)) as (nu & xi & factors).
  pose proof least_positive. pose proof (root_at_least_one M rank).
  assert (0 < gamma) by (apply Rdiv_lt_0_compat; lra).
  assert (just : forall c, In c (late h all) -> justified c /\ cut_level c = h).
  { intros c [? ?]%late_are_cuts. eauto using productive_are_justified. }
  rewrite <- (Rmax_right 0 _ room_nonneg).
  replace (_ * zeta / _) with (zeta / (2 * (gamma / 2))) by (unfold gamma; field; lra).
  apply (few_cuts (fun later c => scaled c (cut_function later))
           (fun c i => least P / cut_error c * nu h (cut_function c) i)
           (fun c => xi h (cut_function c)) M zeta _ 0 0); trivial; try lra.
  - intros later c [[[member _] _] _]%just [good <-]%just. pose proof (scale_range c good).
    destruct good as [[guide below] _], (factors _ _ _ member guide below) as [exact short].
    replace (error_after c _) with (dot M (nu (cut_level c) (cut_function c))
                                          (xi (cut_level c) (cut_function later))) by lra_abs.
    split.
    + unfold dot. rewrite <- sum_scale, <- sum_minus, sum_zero, Rabs_R0; intros; lra.
    + rewrite norm_scale, Rmult_assoc by lra. refine (Rle_trans _ _ _ _ short).
      rewrite <- (Rmult_1_l (norm M _ * _)) at 2.
      apply Rmult_le_compat_r; [apply Rmult_le_pos; apply norm_nonneg | lra].
  - intros c [good _]%just. pose proof (scale_range c good). destruct good as [_ ?].
    replace (_ + 0) with (least P / cut_error c * cut_error c) by (unfold gamma; field; lra).
    eapply Rle_trans; [|apply Rle_abs]. apply Rmult_le_compat_l; lra.
  - replace (_ + 0) with gamma by field. now apply later_choices_are_confined.
Qed.

Lemma patience_within_most_cuts : patience P <= most_cuts P M zeta.
Proof.
  pose proof (le_INR 1 _ rank) as some. simpl in some. unfold most_cuts, cuts_per_level.
  pose proof (le_quotient 0 _ _ (ln_positive (500 / 261) ltac:(lra))
                (Rle_trans _ _ _ (Req_le _ _ (Rmult_0_l _)) room_nonneg)). nra.
Qed.

Lemma few_cuts_at_level h all : productive all -> INR (cuts_at h all) <= most_cuts P M zeta.
Proof.
  intros each. apply (Rle_trans _ _ _ (few_cuts_are_early h all)), Rplus_le_compat_l.
  apply le_quotient; [apply ln_positive; lra | now apply few_cuts_are_late].
Qed.

Theorem accurate_runs_are_short all :
  is_run all -> accurate (estimated P) all -> few_rounds P M zeta all.
Proof.
  intros run close. destruct (runs_are_on_course all run close) as (each & _ & present).
  unfold few_rounds. set (s := state_after all) in *. split.
  { intros h. apply few_cuts_at_level. unfold cuts_begun. now destruct (task (current s)). }
  assert (total : INR (length (cuts s)) <= INR (horizon P) * most_cuts P M zeta).
  { rewrite (count_by_key cut_level _ (horizon P)), <- sum_const.
    - apply sum_le. intros h _. now apply few_cuts_at_level.
    - intros c inside. now apply (productive_are_justified _ c each). }
  apply Rle_trans with (INR (2 * length (cuts s) + 2)).
  - apply le_INR. destruct (task (current s)); lia.
  - rewrite plus_INR, mult_INR. unfold last_stream. simpl. lra.
Qed.
End Cuts.
