(** The certificate's bound on the rounds at one level.

    As in Geometry/Volume.v, we follow ellipsoids {x : xᵀAx ≤ 1} that hold every later ξ. Here the
    weight of a cut is tuned to β = γ/κ, so that the volume falls by exactly Todd's ratio, and the
    trace caps the determinant in place of the diagonal. *)

From Coq Require Import Lra Lia FunctionalExtensionality.
From Olive Require Import Common.Sums Common.Inequalities Common.Euler.
From Olive Require Import Geometry.Constants Geometry.Determinants.

Lemma ln_below_tangent x : 0 < x -> ln x <= x - 1.
Proof. intros. pose proof (exp_ineq1_le (ln x)) as above. rewrite exp_ln in above; lra. Qed.

Definition trace (n : nat) (A : matrix) : R := sum n (fun i => A i i).

Lemma trace_scale n c A : trace n (scale c A) = c * trace n A.
Proof. apply sum_scale. Qed.

Lemma trace_add_square n A k v : trace n (add_square A k v) = trace n A + k * dot n v v.
Proof.
  unfold trace, dot, add_square. rewrite <- sum_scale, <- sum_plus. apply sum_ext; intros; ring.
Qed.

Lemma trace_identity n : trace n identity = INR n.
Proof.
  rewrite <- Rmult_1_r, <- sum_const. apply sum_ext; intros i _.
  unfold identity. now destruct (Nat.eq_dec i i).
Qed.

(** The inequality of arithmetic and geometric means, pivot by pivot: x ≤ c·exp(x/c - 1). *)
Lemma det_le_exp_trace n c : 0 < c -> forall A, definite n A ->
  det n A <= c ^ n * exp (trace n A / c - INR n).
Proof.
  intros positive. induction n as [| n IH]; intros A.
  - intros _. replace (_ - _) with 0 by (unfold trace; simpl; lra). rewrite exp_0. simpl; lra.
  - intros [pivot rest]. cbn [det]. rewrite S_INR. change (trace (S n) A) with (trace n A + A n n).
    replace (_ - _) with ((A n n / c - 1) + (trace n A / c - INR n)) by (field; lra).
    replace (c ^ S n * _) with (c * exp (A n n / c - 1) * (c ^ n * exp (trace n A / c - INR n)))
      by (rewrite exp_plus; simpl; ring).
    apply Rmult_le_compat; auto using Rlt_le, det_pos.
    + replace (A n n) with (c * (1 + (A n n / c - 1))) at 1 by (field; lra).
      apply Rmult_le_compat_l, exp_ineq1_le; lra.
    + apply (Rle_trans _ _ _ (IH _ rest)), Rmult_le_compat_l; [apply pow_le; lra |].
      apply exp_le, Rplus_le_compat_r, Rmult_le_compat_r; [now apply Rlt_le, Rinv_0_lt_compat |].
      unfold schur. rewrite trace_add_square.
      pose proof (dot_nonneg n (A n)). pose proof (Rinv_0_lt_compat _ pivot). nra.
Qed.

Lemma det_le_trace n c A : 0 < c -> definite n A -> trace n A <= INR n * c -> det n A <= c ^ n.
Proof.
  intros positive is_definite small.
  apply (Rle_trans _ _ _ (det_le_exp_trace n c positive A is_definite)).
  apply Rle_trans with (c ^ n * exp 0); [| rewrite exp_0; lra].
  apply Rmult_le_compat_l, exp_le; [apply pow_le; lra |].
  apply (Rmult_le_reg_r c); [assumption | field_simplify; lra].
Qed.

(** The logarithm of the volume that a cut takes away, and of all that there is to take. *)
Definition log_cut (M : nat) (beta : R) : R :=
  - (if M =? 1 then todd_log_ratio_1 beta else todd_log_ratio (INR M) beta).
Definition log_room (M : nat) (zeta gamma : R) : R :=
  INR M * ln (zeta / (sqrt (INR M) * gamma)).

Section Cuts.
Variables (M : nat) (gamma kappa : R).
Hypotheses (rank : (1 <= M)%nat) (gamma_positive : 0 < gamma).
Hypothesis progress : sqrt (INR M) * gamma < kappa.

Let beta := gamma / kappa.
Let weight := (1 - INR M * beta ^ 2) / (1 - beta ^ 2) / INR M.   (* Todd's σ, over M *)
Let gain := exp (2 * log_cut M beta).

Definition cut (A : matrix) (nu : vector) : matrix :=
  add_square (scale (1 - weight) A) (weight / gamma ^ 2) nu.

Let root := root_at_least_one M rank.
Let dimension : 1 <= INR M := le_INR 1 M rank.

Lemma kappa_positive : 0 < kappa.
Proof. nra. Qed.

Lemma slab_is_thin : 0 < beta /\ beta ^ 2 <= INR M * beta ^ 2 < 1.
Proof.
  pose proof kappa_positive. assert (0 < beta) by now apply Rdiv_lt_0_compat.
  assert (beta * kappa = gamma) by (unfold beta; field; lra).
  assert (0 < sqrt (INR M) * beta < 1) by (split; nra).
  repeat split; [assumption | nra |]. rewrite <- (pow2_sqrt (INR M)) by lra. nra.
Qed.

Lemma weight_range : 0 < weight <= 1.
Proof.
  destruct slab_is_thin as (? & ? & ?).
  split; [apply Rdiv_lt_0_compat; [apply Rdiv_lt_0_compat |]; lra |].
  enough (0 <= 1 - weight) by lra.
  replace (1 - weight) with ((INR M - 1) / (INR M * (1 - beta ^ 2)))
    by (unfold weight; field; lra).
  apply le_quotient; nra.
Qed.

(** A cut averages, so it keeps any bound that both of its ingredients meet. *)
Lemma average_le x y c : x <= c -> y <= gamma ^ 2 * c ->
  (1 - weight) * x + weight / gamma ^ 2 * y <= c.
Proof.
  intros old new. pose proof weight_range.
  assert (0 <= weight / gamma ^ 2) by (apply le_quotient; nra).
  replace c with ((1 - weight) * c + weight / gamma ^ 2 * (gamma ^ 2 * c)) by (field; lra).
  apply Rplus_le_compat; apply Rmult_le_compat_l; lra.
Qed.

Lemma cut_encloses A nu x :
  form M A x <= 1 -> Rabs (dot M nu x) <= gamma -> form M (cut A nu) x <= 1.
Proof.
  intros inside slab. unfold cut. rewrite form_add_square, form_scale.
  apply average_le; [assumption |]. rewrite Rmult_1_r. now apply pow_maj_Rabs.
Qed.

Lemma cut_trace A nu c :
  trace M A <= c -> dot M nu nu <= gamma ^ 2 * c -> trace M (cut A nu) <= c.
Proof. unfold cut. rewrite trace_add_square, trace_scale. apply average_le. Qed.

Lemma gain_on_a_line : M = 1%nat -> gain = / beta ^ 2.
Proof.
  intros line. destruct slab_is_thin as [positive _].
  unfold gain, log_cut, todd_log_ratio_1. rewrite line, sqrt_1, Rmult_1_l. cbn [Nat.eqb].
  change 2 with (INR 2). rewrite <- exp_power, exp_Ropp, exp_ln by assumption. field; lra.
Qed.

Lemma gain_in_space : M <> 1%nat ->
  0 < 1 - weight /\ gain = (1 - weight) ^ (M - 1) / (INR M * beta ^ 2).
Proof.
  intros space. destruct slab_is_thin as (positive & ? & ?).
  assert (1 < INR M) by (apply lt_1_INR; lia).
  unfold gain, log_cut, todd_log_ratio. rewrite (proj2 (Nat.eqb_neq M 1) space).
  set (rho := INR M * (1 - beta ^ 2) / (INR M - 1)).
  assert (0 < rho) by (apply Rdiv_lt_0_compat; nra).
  replace (1 - weight) with (/ rho) by (unfold rho, weight; field; lra).
  split; [now apply Rinv_0_lt_compat |].
  replace (2 * - _) with (INR (M - 1) * - ln rho + INR 2 * - ln (sqrt (INR M) * beta))
    by (rewrite minus_INR by lia; simpl; field).
  rewrite exp_plus, <- !exp_power, !exp_Ropp, !exp_ln by nra.
  rewrite <- (pow2_sqrt (INR M)) at 2 by lra. field; lra.
Qed.

(** At M = 1 the weight is 1: the new interval is the slab itself. *)
Lemma cut_gains_on_a_line A nu xi : M = 1%nat ->
  definite M A -> form M A xi <= 1 -> kappa ^ 2 <= dot M nu xi ^ 2 ->
  definite M (cut A nu) /\ gain * det M A <= det M (cut A nu).
Proof.
  intros line. pose proof kappa_positive. destruct slab_is_thin as (? & ? & ?).
  assert (full : weight = 1) by (unfold weight; rewrite line; simpl INR; field; lra).
  rewrite (gain_on_a_line line). unfold cut. rewrite full, line. unfold form, dot.
  cbn [definite det sum]. intros [pivot _] inside deep.
  assert (grows : / beta ^ 2 * A O O <= add_square (scale (1 - 1) A) (1 / gamma ^ 2) nu O O).
  { unfold add_square, scale, beta. apply (Rmult_le_reg_r (gamma ^ 2)); [nra |].
    field_simplify; [| lra ..]. pose proof (pow2_ge_0 (nu O)). nra. }
  assert (0 < / beta ^ 2) by (apply Rinv_0_lt_compat; nra). repeat split; nra.
Qed.

Lemma cut_gains A nu xi : symmetric A ->
  definite M A -> form M A xi <= 1 -> kappa ^ 2 <= dot M nu xi ^ 2 ->
  definite M (cut A nu) /\ gain * det M A <= det M (cut A nu).
Proof.
  destruct (Nat.eq_dec M 1) as [line | space]; [intros _; now apply cut_gains_on_a_line |].
  intros is_symmetric is_definite inside deep. destruct (gain_in_space space) as [kept ->].
  pose proof kappa_positive. pose proof weight_range. destruct slab_is_thin as (? & ? & ?).
  destruct (det_scale M _ kept A is_definite) as [scaled shrunk].
  assert (k_nonneg : 0 <= weight / gamma ^ 2) by (apply le_quotient; nra).
  set (d := dot M nu xi) in *. set (c := d / (1 - weight)).
  destruct (det_add_square M (fun i => c * xi i) _ _ nu (symmetric_scale _ _ is_symmetric)
              scaled k_nonneg) as [still_definite grows].
  split; [exact still_definite |]. eapply Rle_trans; [| exact grows].
  rewrite shrunk, form_stretch, form_scale.
  replace (dot M nu _) with (c * d)
    by (unfold d, dot; rewrite <- sum_scale; apply sum_ext; intros; ring).
  apply Rle_trans
    with ((1 - weight) ^ M * det M A * (1 + weight / gamma ^ 2 * (kappa ^ 2 / (1 - weight)))).
  - right. replace ((1 - weight) ^ M) with ((1 - weight) ^ S (M - 1)) by (f_equal; lia).
    rewrite <- (tech_pow_Rmult _ (M - 1)). set (power := (1 - weight) ^ (M - 1)).
    transitivity (power * det M A * (1 - weight + weight / beta ^ 2));
      [unfold weight | unfold beta]; field; lra.
  - apply Rmult_le_compat_l; [apply Rmult_le_pos; auto using pow_le, Rlt_le, det_pos |].
    apply Rplus_le_compat_l, Rmult_le_compat_l; [assumption |].
    replace (_ - c ^ 2 * _) with (d ^ 2 * (2 - form M A xi) / (1 - weight))
      by (unfold c; field; lra).
    apply Rmult_le_compat_r; [now apply Rlt_le, Rinv_0_lt_compat | nra].
Qed.

(** [cuts] are the rounds at one level, the latest first. *)
Context {Round : Type} (nu xi : Round -> vector).

Local Notation passes later r := (Rabs (dot M (nu r) (xi later)) <= gamma).
Local Notation is_deep r := (kappa <= Rabs (dot M (nu r) (xi r))).

Section Ellipsoids.
  Variables start top : R.
  Hypotheses (start_positive : 0 < start) (room : start <= top).

  Definition ellipsoid : list Round -> matrix :=
    fold_right (fun r A => cut A (nu r)) (scale start identity).

  Lemma ellipsoid_symmetric cuts : symmetric (ellipsoid cuts).
  Proof.
    induction cuts; [apply symmetric_scale, symmetric_identity |].
    now apply symmetric_add_square, symmetric_scale.
  Qed.

  Lemma ellipsoid_encloses later cuts : start * dot M (xi later) (xi later) <= 1 ->
    Forall (fun r => passes later r) cuts -> form M (ellipsoid cuts) (xi later) <= 1.
  Proof.
    intros in_ball. induction 1; simpl; [now rewrite form_scale, form_identity |].
    now apply cut_encloses.
  Qed.

  Lemma ellipsoid_trace cuts :
    (forall r, In r cuts -> dot M (nu r) (nu r) <= gamma ^ 2 * (INR M * top)) ->
    trace M (ellipsoid cuts) <= INR M * top.
  Proof.
    induction cuts; simpl; intros short; [| apply cut_trace; auto].
    rewrite trace_scale, trace_identity. nra.
  Qed.

  Lemma ellipsoid_gains cuts : ForallOrdPairs (fun later r => passes later r) cuts ->
    (forall r, In r cuts -> is_deep r /\ start * dot M (xi r) (xi r) <= 1) ->
    definite M (ellipsoid cuts) /\ gain ^ length cuts * start ^ M <= det M (ellipsoid cuts).
  Proof.
    induction 1 as [| r past passed _ IH]; intros each; simpl.
    - destruct (det_identity M) as [is_definite one].
      destruct (det_scale M start start_positive _ is_definite) as [scaled ->].
      rewrite one. split; [assumption | lra].
    - destruct IH as [is_definite so_far]; [auto using in_cons |].
      destruct (each r (in_eq _ _)) as [deep in_ball]. pose proof kappa_positive.
      destruct (cut_gains (ellipsoid past) (nu r) (xi r)) as [still_definite grows];
        auto using ellipsoid_symmetric, ellipsoid_encloses.
      + rewrite <- (pow2_abs (dot _ _ _)). apply pow_incr; lra.
      + split; [assumption |]. assert (0 < gain) by apply exp_pos. nra.
  Qed.
End Ellipsoids.

Lemma longest_exists (cuts : list Round) : cuts <> [] ->
  exists k, In k cuts /\ forall r, In r cuts -> norm M (xi r) <= norm M (xi k).
Proof.
  induction cuts as [| r [| next past] IH]; [easy | |]; intros _.
  - exists r. split; [apply in_eq | intros ? [<- | []]; lra].
  - destruct IH as (k & inside & longest); [easy |].
    destruct (Rle_dec (norm M (xi r)) (norm M (xi k))); [exists k | exists r];
      (split; [auto using in_eq, in_cons | intros other [<- | ?%longest]; lra]).
Qed.

Theorem cuts_fit_the_room zeta cuts : cuts <> [] ->
  (forall r other, In r cuts -> In other cuts -> norm M (nu r) * norm M (xi other) <= zeta) ->
  (forall r, In r cuts -> is_deep r) -> ForallOrdPairs (fun later r => passes later r) cuts ->
  INR (length cuts) * log_cut M beta <= log_room M zeta gamma.
Proof.
  intros some norms deep passed. pose proof kappa_positive.
  (* The first ellipsoid is the smallest ball around every ξ. *)
  destruct (longest_exists cuts some) as (k & inside & longest).
  assert (reach : kappa <= norm M (nu k) * norm M (xi k))
    by apply (Rle_trans _ _ _ (deep k inside)), cauchy_schwarz.
  pose proof (norms k k inside inside). set (radius := norm M (xi k)) in *.
  assert (0 < radius) by (pose proof (norm_nonneg M (nu k)); nra).
  unfold log_room. set (ratio := zeta / (sqrt (INR M) * gamma)).
  assert (roomy : 1 <= ratio) by (apply le_quotient; nra).
  set (start := / radius ^ 2). assert (positive : 0 < start) by now apply Rinv_0_lt_compat, pow_lt.
  assert (room : start <= ratio ^ 2 * start) by (pose proof (pow_R1_Rle _ 2 roomy); nra).
  destruct (ellipsoid_gains start positive cuts passed) as [is_definite large].
  { intros r here. split; [auto |]. rewrite <- norm_square.
    replace 1 with (start * radius ^ 2) by (unfold start; field; lra).
    apply Rmult_le_compat_l, pow_incr; auto using Rlt_le, norm_nonneg. }
  assert (small : det M (ellipsoid start cuts) <= (ratio ^ 2 * start) ^ M).
  { apply det_le_trace, ellipsoid_trace; trivial; [lra |]. intros r here.
    replace (dot M _ _) with ((norm M (nu r) * radius) ^ 2 * start)
      by (rewrite <- norm_square; unfold start; field; lra).
    replace (gamma ^ 2 * _) with (zeta ^ 2 * start)
      by (rewrite <- (pow2_sqrt (INR M)) by lra; unfold ratio; field; lra).
    apply Rmult_le_compat_r, pow_incr; [lra | split; [| now apply norms]].
    apply Rmult_le_pos; apply norm_nonneg. }
  pose proof (Rle_trans _ _ _ large small) as compared. rewrite Rpow_mult_distr in compared.
  apply Rmult_le_reg_r in compared; [| now apply pow_lt].
  unfold gain in compared. rewrite <- (exp_ln ratio), !exp_power in compared by lra.
  apply Rnot_lt_le; intros many. apply (Rle_not_lt _ _ compared), exp_increasing. simpl. lra.
Qed.

(** A cut never adds volume, since ln x ≤ x - 1. *)
Lemma log_cut_nonneg : 0 <= log_cut M beta.
Proof.
  destruct slab_is_thin as (positive & ? & ?).
  assert (first_axis : 2 * ln (sqrt (INR M) * beta) <= INR M * beta ^ 2 - 1).
  { change 2 with (INR 2) at 1. rewrite <- ln_pow, Rpow_mult_distr, pow2_sqrt by nra.
    apply ln_below_tangent; nra. }
  unfold log_cut, todd_log_ratio, todd_log_ratio_1. destruct (Nat.eqb_spec M 1) as [line | space].
  - rewrite line in *. simpl INR in *. lra.
  - assert (1 < INR M) by (apply lt_1_INR; lia).
    set (rho := INR M * (1 - beta ^ 2) / (INR M - 1)).
    assert (ln rho <= rho - 1) by (apply ln_below_tangent, Rdiv_lt_0_compat; nra).
    assert ((INR M - 1) * (rho - 1) = 1 - INR M * beta ^ 2) by (unfold rho; field; lra). nra.
Qed.

End Cuts.
