(** Haussler's packing bound for a class with two labels.

    Draw m + 1 points, and guess the label of one from the others by a majority of the functions
    that agree on them. The errors are the lighter ends of Cube.v's edges, and so are few. But
    functions that are far apart make many errors, unless m points tell most of them apart. *)

From Coq Require Import Lra Lia.
From Olive Require Import Infinite.Dimensions Infinite.Patterns Infinite.Cube Infinite.FiniteLaws.
From Olive Require Import Infinite.Counting Probability.Laws Geometry.Elimination Common.Euler.
From Olive Require Import Common.Totals Common.Rounding Common.Inequalities.

Section Packing.
Context {X : Type}.
Implicit Types (U : list (X -> nat)) (xs : list X).

Definition size U : R := INR (length U).
Definition side (one : bool) (x : X) U := filter (fun f : X -> nat => Bool.eqb one (f x =? 1)) U.
Definition minority (x : X) U : R := Rmin (size (side true x U)) (size (side false x U)).
Definition occupied U : R := match U with [] => 0 | _ => 1 end.

(** The sum of [k] over the cells of functions that agree on the points. *)
Fixpoint cells xs U (k : list (X -> nat) -> R) : R :=
  match xs with [] => k U | x :: xs => cells xs (side true x U) k + cells xs (side false x U) k end.

(** How many functions have the pattern. *)
Fixpoint multiplicity xs U (p : list bool) : R :=
  match xs, p with
  | [], [] => size U
  | x :: xs, one :: p => multiplicity xs (side one x U) p
  | _, _ => 0
  end.

Definition errors xs U : R := edge_mass (length xs) (multiplicity xs U).

Lemma size_cons f U : size (f :: U) = size U + 1.
Proof. apply S_INR. Qed.

Lemma sides_add_up x U : size (side true x U) + size (side false x U) = size U.
Proof.
  induction U as [|f U IH]; [apply Rplus_0_r|]. simpl. destruct (f x =? 1); rewrite !size_cons; lra.
Qed.

Lemma sides_commute a b x y U : side a x (side b y U) = side b y (side a x U).
Proof.
  unfold side. induction U as [|f U IH]; [reflexivity|]. cbn [filter].
  destruct (Bool.eqb b _) eqn:first, (Bool.eqb a _) eqn:second; cbn [filter];
    now rewrite ?first, ?second, IH.
Qed.

(** ** Few errors *)

Lemma mass_is_size xs : forall U, mass (length xs) (multiplicity xs U) = size U.
Proof.
  induction xs as [|x xs IH]; intros U; [reflexivity|].
  rewrite <- (sides_add_up x U), <- !IH. reflexivity.
Qed.

Lemma multiplicity_nonneg xs : forall U p, 0 <= multiplicity xs U p.
Proof. induction xs; intros U [|one p]; simpl; auto using Rle_refl; apply pos_INR. Qed.

Lemma pattern_occurs xs : forall U p, 0 < multiplicity xs U p ->
  exists f, In f U /\ map (fun x => f x =? 1) xs = p.
Proof.
  induction xs as [|x xs IH]; intros U [|one p]; simpl; try lra.
  - destruct U as [|f U]; [unfold size; simpl; lra | simpl; eauto].
  - intros (f & [? ->%Bool.eqb_prop]%filter_In & <-)%IH. eauto.
Qed.

Fixpoint selected (marks : list bool) xs : list X :=
  match marks, xs with
  | mark :: marks, x :: xs => if mark then x :: selected marks xs else selected marks xs
  | _, _ => []
  end.

Lemma selected_length marks : forall xs, length marks = length xs ->
  length (selected marks xs) = marked marks.
Proof. induction marks as [|[|] marks IH]; intros [|x xs] [=]; simpl; now rewrite ?IH. Qed.

Lemma shatters_one_more (class : (X -> nat) -> Prop) x xs : has_labels class 2 ->
  (forall one, shatters (fun f => class f /\ (f x =? 1) = one) xs) -> shatters class (x :: xs).
Proof.
  intros labels each. destruct (each true) as [distinct mixed]. split.
  - constructor; [|exact distinct]. destruct (mixed (fun _ => false)) as (f & [_ one] & zeros).
    intros zero%zeros. now rewrite zero in one.
  - intros B. destruct (proj2 (each (B x)) B) as (f & [member here] & agrees).
    exists f. split; [exact member|]. intros z [<- | ?]; [|auto].
    specialize (labels f x member). rewrite <- here. destruct (Nat.eqb_spec (f x) 1); lia.
Qed.

Lemma spans_shatters marks : forall xs (class : (X -> nat) -> Prop), has_labels class 2 ->
  length marks = length xs ->
  spans marks (fun p => exists f, class f /\ map (fun x => f x =? 1) xs = p) ->
  shatters class (selected marks xs).
Proof.
  induction marks as [|[|] marks IH]; intros [|x xs] class labels long;
    try discriminate; apply (f_equal pred) in long; simpl.
  - intros (f & ? & _). split; [constructor | now exists f].
  - intros [ones zeros]. apply shatters_one_more; [exact labels|]. intros one.
    apply IH; [intros f z []; auto | exact long|].
    destruct one; [apply (spans_more _ _ _ ones) | apply (spans_more _ _ _ zeros)];
      intros p (f & ? & [= ? ?]); eauto.
  - intros spanned. apply IH, (spans_more _ _ _ spanned); trivial.
    intros p [(f & ? & [= _ ?]) | (f & ? & [= _ ?])]; eauto.
Qed.

Lemma few_errors class d xs U : has_labels class 2 -> vc_at_most class d -> Forall class U ->
  errors xs U <= d * size U.
Proof.
  rewrite Forall_forall. intros labels small members. rewrite <- (mass_is_size xs).
  apply few_edges; [apply multiplicity_nonneg|]. intros marks long spanned.
  rewrite <- (selected_length marks xs long). apply small, spans_shatters; trivial.
  apply (spans_more _ _ _ spanned). intros p (f & ? & ?)%pattern_occurs. eauto.
Qed.

(** ** Each point is as likely to be guessed wrongly as the first *)

Lemma errors_cons x xs U : errors (x :: xs) U =
  cells xs U (minority x) + errors xs (side true x U) + errors xs (side false x U).
Proof.
  unfold errors. cbn [length edge_mass]. do 2 f_equal.
  change (mass (length xs) (lighter (multiplicity xs (side true x U))
                                    (multiplicity xs (side false x U))) = cells xs U (minority x)).
  revert U. induction xs as [|y xs IH]; intros U; [reflexivity|].
  cbn [cells]. rewrite <- !IH, !(sides_commute _ _ x y). reflexivity.
Qed.

Variable mu : law X.
Hypothesis F : finite_like mu.

Definition mean_minority U : R := expect mu (fun x => minority x U).

Lemma expect_cells xs : forall U,
  expect mu (fun x => cells xs U (minority x)) = cells xs U mean_minority.
Proof. induction xs as [|y xs IH]; intros U;
  [reflexivity|]. simpl. now rewrite expect_plus, !IH. Qed.

Lemma mean_errors m : forall U,
  expect (draws (S m) mu) (fun xs => errors xs U)
  = INR (S m) * expect (draws m mu) (fun xs => cells xs U mean_minority).
Proof.
  induction m as [|m IH]; intros U.
  - simpl. rewrite Rmult_1_l. apply expect_ext; intros x.
    rewrite errors_cons. unfold errors; simpl. ring.
  - rewrite expect_draws_S, (S_INR (S m)), Rmult_plus_distr_r, Rmult_1_l.
    rewrite (expect_ext mu _ (fun x =>
      INR (S m) * expect (draws m mu) (fun xs => cells (x :: xs) U mean_minority)
      + expect (draws (S m) mu) (fun xs => cells xs U (minority x)))).
    + rewrite expect_plus, expect_scal, (expect_swap mu F _ (draws (S m) mu)). f_equal.
      apply expect_ext; intros xs. apply expect_cells.
    + intros x. rewrite (expect_ext _ _ _ (fun xs => errors_cons x xs U)). cbn [cells].
      rewrite !expect_plus, !IH. ring.
Qed.

(** ** Many errors *)

Variable alpha : R.
Hypothesis positive : 0 < alpha.

Definition disagree (f g : X -> nat) (x : X) : R := if Bool.eqb (f x =? 1) (g x =? 1) then 0 else 1.
Definition separated : list (X -> nat) -> Prop :=
  ForallOrdPairs (fun f g => alpha <= expect mu (disagree f g)).

Lemma disagreements f U : Forall (fun g => alpha <= expect mu (disagree f g)) U ->
  alpha * size U <= expect mu (fun x => size (side (negb (f x =? 1)) x U)).
Proof.
  induction 1 as [|g U far _ IH]; [unfold size; simpl; rewrite expect_zero; lra|].
  rewrite (expect_ext mu _ (fun x => size (side (negb (f x =? 1)) x U) + disagree f g x)).
  - rewrite expect_plus, size_cons. lra.
  - intros x. unfold disagree. simpl.
    destruct (f x =? 1), (g x =? 1); simpl; rewrite ?size_cons; ring.
Qed.

Lemma split_pairs U : separated U ->
  alpha * (size U * (size U - 1) / 2)
    <= expect mu (fun x => size (side true x U) * size (side false x U)).
Proof.
  induction 1 as [|f U far%disagreements _ IH].
  - unfold size; simpl. rewrite expect_scal, expect_zero. lra.
  - rewrite (expect_ext mu _ (fun x => size (side true x U) * size (side false x U)
                                       + size (side (negb (f x =? 1)) x U))).
    + rewrite expect_plus, size_cons. lra.
    + intros x. simpl. destruct (f x =? 1); simpl; rewrite size_cons; ring.
Qed.

Lemma minority_is_large U : separated U -> alpha / 2 * (size U - occupied U) <= mean_minority U.
Proof.
  intros apart%split_pairs.
  assert (expect mu (fun x => size (side true x U) * size (side false x U))
    <= size U * mean_minority U).
  { unfold mean_minority. rewrite <- expect_scal. apply (expect_monotone mu F); intros x _.
    rewrite <- (sides_add_up x U). unfold minority, Rmin. destruct Rle_dec; nra. }
  destruct U as [|f U]; cbn [occupied].
  - unfold mean_minority, minority, size; simpl. rewrite Rmin_left, expect_zero; lra.
  - assert (0 < size (f :: U)) by apply lt_0_INR, Nat.lt_0_succ. nra.
Qed.

Lemma many_errors xs : forall U all, separated U -> (forall f, In f U -> In (map f xs) all) ->
  alpha / 2 * (size U - INR (length all)) <= cells xs U mean_minority.
Proof.
  induction xs as [|x xs IH]; intros U all apart listed; cbn [cells].
  - eapply Rle_trans, minority_is_large, apart. enough (occupied U <= INR (length all)) by nra.
    destruct U as [|f U]; [apply pos_INR|]. specialize (listed f (in_eq _ _)).
    apply (le_INR 1). destruct all; [easy | simpl; lia].
  - assert (half : forall one, alpha / 2 * (size (side one x U) - INR (length (tails one all)))
                               <= cells xs (side one x U) mean_minority).
    { intros one. apply IH; [now apply pairs_filter|].
      intros f [?%listed ->%Bool.eqb_prop]%filter_In. now apply in_tails. }
    pose proof (half true). pose proof (half false).
    rewrite <- (sides_add_up x U), (tails_length all), plus_INR. lra.
Qed.

(** ** The two together *)

Variables (class : (X -> nat) -> Prop) (d : nat) (U : list (X -> nat)).
Hypotheses (labels : has_labels class 2) (small : vc_at_most class (INR d)).
Hypotheses (members : Forall class U) (apart : separated U).

Lemma errors_compared m count : (forall xs, length xs = m -> at_most (patterns class xs) count) ->
  INR (S m) * (alpha / 2 * (size U - count)) <= INR d * size U.
Proof.
  intros few. pose proof (fun k => finite_like_draws mu k F) as tuples.
  apply Rle_trans with (expect (draws (S m) mu) (fun xs => errors xs U)).
  - rewrite mean_errors. apply Rmult_le_compat_l; [apply pos_INR|].
    rewrite <- (expect_const (draws m mu) (_ * _)) by apply tuples.
    apply (expect_monotone _ (tuples m)).
    intros xs (all & ? & listed)%(draws_have_length mu m (finite_like_is_law mu F))%few.
    eapply Rle_trans, (many_errors xs U all apart); [nra|].
    intros f inside. apply listed.
    exists f. split; [|reflexivity].
    now apply (Forall_forall class U).
  - rewrite <- (expect_const (draws (S m) mu) (_ * _)) by apply tuples.
    apply (expect_monotone _ (tuples (S m))). intros xs _. now apply (few_errors class).
Qed.

(** Take m = ⌊2(d + 1)/α⌋. *)
Theorem packing_bound : alpha <= 1 -> size U <= exp 1 * (INR d + 1) * (2 * exp 1 / alpha) ^ d.
Proof.
  intros narrow. pose proof (pos_INR d). pose proof (pos_INR (length U)) as nonneg.
  destruct (most_steps (alpha / 2) (INR d + 1)) as (m & within & most); try lra.
  assert (beyond : INR d + 1 < INR (S m) * (alpha / 2)) by (apply Rnot_le_lt; intros ?%most; lia).
  assert (weight : 1 <= 2 / alpha) by (apply le_quotient; lra).
  set (count := exp 1 * (2 * exp 1 / alpha) ^ d).
  assert (formula : count = exp (INR d + 1 + INR d * ln (2 / alpha))).
  { unfold count. replace (2 * exp 1 / alpha) with (exp (1 + ln (2 / alpha)))
      by (rewrite exp_plus, exp_ln by lra; field; lra).
    rewrite exp_power, <- exp_plus. f_equal. ring. }
  assert (0 < count) by (rewrite formula; apply exp_pos).
  enough (INR (S m) * (alpha / 2 * (size U - count)) <= INR d * size U).
  { replace (exp 1 * _ * _) with ((INR d + 1) * count) by (unfold count; ring).
    destruct (Rle_lt_dec (size U) count); nra. }
  apply errors_compared. intros xs long. eapply at_most_weaken; [|exact (fun _ p => p)|].
  - apply (patterns_by_weight class 2 (INR d) xs (2 / alpha)); auto using vc_bounds_natarajan.
  - rewrite formula, long. apply exp_le.
    replace (label_pairs 2 / _) with (alpha / 2) by (cbn; field; lra). lra.
Qed.

End Packing.
