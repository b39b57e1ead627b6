(** The heart of Lemmas 3 and 10: few pairs (ν_t, ξ_t) can each be large against each other
    while ξ_t is small against all earlier ν.

    The paper follows the volumes of minimal enclosing ellipsoids. We follow explicit ones,
    {x : xᵀA_t x ≤ 1} with A_(t+1) = (M A_t + ν_t ν_tᵀ/γ²)/(M + 1). Each holds every later ξ.
    Each cut multiplies det A_t by at least 10/e, and so the volume by at most √(e/10) < 0.522.
    The diagonal of A_t stays bounded, so this cannot go on for long. M = 1 is no special case. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Geometry.Determinants Common.Euler.

Lemma growth_factor M : (1 <= M)%nat -> (500 / 261) ^ 2 <= 10 * (INR M / (INR M + 1)) ^ M.
Proof.
  intros HM. apply le_INR in HM. simpl in HM.
  assert (0 < / INR M) by (apply Rinv_0_lt_compat; lra).
  assert (Hcompound : (1 + / INR M) ^ M <= exp 1).
  { replace 1 with (INR M * / INR M) at 2 by (field; lra).
    apply compound_le_exp. lra. }
  assert ((INR M / (INR M + 1)) ^ M * (1 + / INR M) ^ M = 1).
  { rewrite <- Rpow_mult_distr.
    replace (_ * _) with 1 by (field; lra). apply pow1. }
  assert (0 < (1 + / INR M) ^ M) by (apply pow_lt; lra).
  pose proof exp_one. nra.
Qed.

Section Cut.
  Variables (M : nat) (gamma : R).
  Hypotheses (HM : (1 <= M)%nat) (Hgamma : 0 < gamma).

  Let keep := INR M / (INR M + 1).
  Let weight := / (INR M * gamma ^ 2).

  Definition cut (A : matrix) (nu : vector) : matrix := scale keep (add_square A weight nu).

  Let M_pos : 0 < INR M.
  Proof. now apply lt_0_INR. Qed.

  Let keep_pos : 0 < keep.
  Proof. apply Rdiv_lt_0_compat; lra. Qed.

  Let weight_pos : 0 < weight.
  Proof. apply Rinv_0_lt_compat, Rmult_lt_0_compat, pow_lt; assumption. Qed.

  Let average_le a b c : a <= c -> b <= gamma ^ 2 * c -> keep * (a + weight * b) <= c.
  Proof.
    intros Ha Hb.
    replace c with (keep * (c + weight * (gamma ^ 2 * c))) by (unfold keep, weight; field; lra).
    apply Rmult_le_compat_l; nra.
  Qed.

  Lemma cut_encloses A nu x :
    form M A x <= 1 -> Rabs (dot M nu x) <= gamma -> form M (cut A nu) x <= 1.
  Proof.
    intros Hin Hslab. unfold cut.
    rewrite form_scale, form_add_square.
    apply average_le; [assumption |]. rewrite Rmult_1_r.
    now apply pow_maj_Rabs.
  Qed.

  Lemma cut_diagonal A nu c i :
    (i < M)%nat -> A i i <= c -> dot M nu nu <= gamma ^ 2 * c -> cut A nu i i <= c.
  Proof.
    intros Hi HA Hnu. unfold cut, scale, add_square.
    rewrite (Rmult_assoc weight).
    apply average_le; [assumption |].
    eapply Rle_trans; [| exact Hnu].
    apply (term_le_sum M (fun i => nu i * nu i)); [assumption | intros; nra].
  Qed.

  (** Lemma 11 and Fact 4, for these ellipsoids. *)
  Lemma cut_shrinks A nu xi : symmetric A -> definite M A ->
    form M A xi <= 1 -> 9 * INR M * gamma ^ 2 <= dot M nu xi ^ 2 ->
    definite M (cut A nu) /\ (500 / 261) ^ 2 * det M A <= det M (cut A nu).
  Proof.
    intros Hsym Hdef Hin Hlarge. set (d := dot M nu xi) in *.
    destruct (det_add_square M (fun i => d * xi i) A weight nu) as [Hdef' Hdet]; auto using Rlt_le.
    destruct (det_scale M keep keep_pos _ Hdef') as [Hcut Hscale].
    split; [exact Hcut |].
    rewrite form_stretch in Hdet.
    replace (dot M nu _) with (d * dot M nu xi) in Hdet
      by (unfold dot; rewrite <- sum_scale; apply sum_ext; intros; ring).
    fold d in Hdet.
    assert (Hnine : 9 <= weight * (2 * (d * d) - d ^ 2 * form M A xi)).
    { replace 9 with (weight * (9 * INR M * gamma ^ 2)) by (unfold weight; field; lra).
      apply Rmult_le_compat_l; nra. }
    pose proof (det_pos _ _ Hdef). pose proof (growth_factor M HM) as Hgrowth.
    fold keep in Hgrowth.
    assert (Hten : 10 * det M A <= det M (add_square A weight nu)) by nra.
    unfold cut. rewrite Hscale. nra.
  Qed.

  Variables (T : nat) (nu xi : nat -> vector) (start top : R).
  Hypotheses
    (Hstart : 0 < start <= top)
    (Hxi : forall t, (t < T)%nat -> start * dot M (xi t) (xi t) <= 1)
    (Hnu : forall t, (t < T)%nat -> dot M (nu t) (nu t) <= gamma ^ 2 * top)
    (Hlarge : forall t, (t < T)%nat -> 9 * INR M * gamma ^ 2 <= dot M (nu t) (xi t) ^ 2)
    (Hsmall : forall s t, (s < t < T)%nat -> Rabs (dot M (nu s) (xi t)) <= gamma).

  Fixpoint ellipsoid (t : nat) : matrix :=
    match t with O => scale start identity | S s => cut (ellipsoid s) (nu s) end.

  Lemma ellipsoid_symmetric t : symmetric (ellipsoid t).
  Proof.
    induction t; apply symmetric_scale; auto using symmetric_identity, symmetric_add_square.
  Qed.

  Lemma ellipsoid_encloses s t : (s <= t < T)%nat -> form M (ellipsoid s) (xi t) <= 1.
  Proof.
    induction s; intros Hst; simpl.
    - rewrite form_scale, form_identity. apply Hxi. lia.
    - apply cut_encloses; [apply IHs | apply Hsmall]; lia.
  Qed.

  Lemma ellipsoid_diagonal t i : (t <= T)%nat -> (i < M)%nat -> ellipsoid t i i <= top.
  Proof.
    induction t; intros Ht Hi; simpl.
    - unfold scale, identity. destruct (Nat.eq_dec i i); lra.
    - apply cut_diagonal; [| apply IHt | apply Hnu]; lia.
  Qed.

  Lemma ellipsoid_shrinks t : (t <= T)%nat ->
    definite M (ellipsoid t) /\ ((500 / 261) ^ 2) ^ t * start ^ M <= det M (ellipsoid t).
  Proof.
    induction t; intros Ht; cbn [ellipsoid].
    - destruct (det_identity M) as [Hdef Hone].
      destruct (det_scale M start (proj1 Hstart) _ Hdef) as [Hdef' ->].
      rewrite Hone. split; [assumption | lra].
    - destruct IHt as [Hdef Hdet]; [lia |].
      destruct (cut_shrinks (ellipsoid t) (nu t) (xi t)) as [Hdef' Hdet'];
        auto using ellipsoid_symmetric, ellipsoid_encloses.
      rewrite <- tech_pow_Rmult. split; [assumption | lra].
  Qed.

  Lemma determinants_compared : ((500 / 261) ^ 2) ^ T * start ^ M <= top ^ M.
  Proof.
    destruct (ellipsoid_shrinks T) as [Hdef Hdet]; [lia |].
    eapply Rle_trans; [exact Hdet | apply det_le_diagonal; auto using ellipsoid_diagonal].
  Qed.
End Cut.

Lemma largest_exists (g : nat -> R) n :
  (1 <= n)%nat -> exists k, (k < n)%nat /\ forall i, (i < n)%nat -> g i <= g k.
Proof.
  induction 1 as [| n _ (k & below & top)].
  - exists O. split; [lia |]. intros i first. replace i with O by lia. lra.
  - assert (cases : forall i, (i < S n)%nat -> g i <= g k \/ i = n).
    { intros i within. destruct (Nat.eq_dec i n); [now right |]. left. apply top. lia. }
    destruct (Rle_dec (g n) (g k)).
    + exists k. split; [lia |]. intros i [? | ->]%cases; lra.
    + exists n. split; [lia |]. intros i [? | ->]%cases; lra.
Qed.

Theorem cuts_are_few (M T : nat) (nu xi : nat -> vector) (gamma zeta : R) :
  (1 <= M)%nat -> (1 <= T)%nat -> 0 < gamma ->
  (forall s t, (s < T)%nat -> (t < T)%nat -> norm M (nu s) * norm M (xi t) <= zeta) ->
  (forall t, (t < T)%nat -> 3 * sqrt (INR M) * gamma <= Rabs (dot M (nu t) (xi t))) ->
  (forall s t, (s < t < T)%nat -> Rabs (dot M (nu s) (xi t)) <= gamma) ->
  INR T * ln (500 / 261) <= INR M * ln (zeta / gamma).
Proof.
  intros HM HT Hgamma Hnorms Hlarge Hsmall.
  assert (Hroot : 1 <= sqrt (INR M)) by (rewrite <- sqrt_1; apply sqrt_le_1_alt, (le_INR 1), HM).
  (* The first ellipsoid is the smallest ball around every ξ. *)
  destruct (largest_exists (fun t => norm M (xi t)) T HT) as (k & Hk & Hmax).
  set (radius := norm M (xi k)) in *.
  assert (Hgap : gamma <= norm M (nu k) * radius).
  { pose proof (cauchy_schwarz M (nu k) (xi k)). specialize (Hlarge k Hk).
    unfold radius. nra. }
  assert (Hradius : 0 < radius) by (pose proof (norm_nonneg M (nu k)); nra).
  assert (Hratio : 1 <= zeta / gamma).
  { specialize (Hnorms k k Hk Hk). fold radius in Hnorms.
    apply Rmult_le_reg_r with gamma; [assumption | field_simplify; lra]. }
  set (start := / radius ^ 2).
  assert (Hstart : 0 < start) by now apply Rinv_0_lt_compat, pow_lt.
  assert (Hpowers : ((500 / 261) ^ 2) ^ T * start ^ M <= ((zeta / gamma) ^ 2 * start) ^ M).
  { apply (determinants_compared M gamma HM Hgamma T nu xi); [| intros t Ht ..
    | assumption].
    - pose proof (pow_R1_Rle _ 2 Hratio). nra.
    - replace 1 with (start * radius ^ 2) by (unfold start; field; lra).
      rewrite <- norm_square.
      apply Rmult_le_compat_l, pow_incr; auto using Rlt_le, norm_nonneg.
    - replace (dot M _ _) with ((norm M (nu t) * radius) ^ 2 * start)
        by (rewrite <- norm_square; unfold start; field; lra).
      replace (gamma ^ 2 * _) with (zeta ^ 2 * start) by (field; lra).
      apply Rmult_le_compat_r, pow_incr; [lra | split; [| now apply Hnorms]].
      apply Rmult_le_pos; apply norm_nonneg.
    - replace (9 * _ * _) with ((3 * sqrt (INR M) * gamma) ^ 2)
        by (rewrite !Rpow_mult_distr, pow2_sqrt by apply pos_INR; ring).
      rewrite <- (pow2_abs (dot _ _ _)). apply pow_incr.
      split; [nra | auto]. }
  rewrite (Rpow_mult_distr _ start) in Hpowers.
  apply Rmult_le_reg_r in Hpowers; [| now apply pow_lt].
  rewrite <- (exp_ln (500 / 261)), <- (exp_ln (zeta / gamma)), !exp_power in Hpowers by lra.
  apply Rnot_lt_le; intros Hmany.
  apply (Rle_not_lt _ _ Hpowers), exp_increasing. simpl. lra.
Qed.
