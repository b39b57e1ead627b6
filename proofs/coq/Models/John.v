(** A matrix of rank M with entries in [-b, b] factors with ‖ν‖² ≤ M and ‖ξ‖² ≤ b².

    This is the bound that John's theorem gives. Take a definite matrix A with ξᵀAξ ≤ b², nearly,
    for every ξ. While some νᵀA⁻¹ν exceeds M + e, mixing ννᵀ into A multiplies det A by a fixed
    factor above 1, which cannot go on. In the coordinates that make the last A the identity, the
    bounds hold within e. A limit as e falls to 0 makes them exact. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Common.Sums Geometry.Determinants Geometry.Todd Models.Limits.

Lemma dot_set_at n u v a b : dot (S n) (set_at u n a) (set_at v n b) = dot n u v + a * b.
Proof.
  unfold dot; cbn [sum]. rewrite !set_at_same; f_equal.
  apply sum_ext; intros; now rewrite !set_at_below.
Qed.

Lemma dot_ignores_last n v x a : dot n v (set_at x n a) = dot n v x.
Proof. apply sum_ext; intros; now rewrite set_at_below. Qed.

Lemma form_ignores_last n A x a : form n A (set_at x n a) = form n A x.
Proof. apply sum_ext; intros; apply sum_ext; intros; now rewrite !set_at_below. Qed.

(** Cholesky's factorization A = LLᵀ, as the maps Lᵀ and L⁻¹. As in Determinants.v, vᵀA⁻¹v appears
    as a value of 2 v·x - xᵀAx. *)
Lemma cholesky n : forall A, symmetric A -> definite n A ->
  exists forward inverse : vector -> vector,
    (forall x, dot n (forward x) (forward x) = form n A x) /\
    (forall v x, dot n (inverse v) (forward x) = dot n v x) /\
    (forall v, exists x, dot n (inverse v) (inverse v) = 2 * dot n v x - form n A x).
Proof.
  induction n as [|n IH]; intros A is_symmetric is_definite.
  { exists (fun x => x), (fun v => v); repeat split.
    intros v; exists v; unfold dot, form; simpl; ring. }
  destruct is_definite as [pivot rest].
  destruct (IH (schur n A)) as (forward & inverse & squares & products & inverse_squares);
    [now apply symmetric_add_square | assumption |].
  pose proof (sqrt_lt_R0 _ pivot) as root_positive.
  pose proof (sqrt_sqrt _ (Rlt_le _ _ pivot)) as root_square.
  set (root := sqrt (A n n)) in *.
  set (last x := x n + dot n (A n) x / A n n).
  set (reduced (v : vector) i := v i - v n / A n n * A n i).
  assert (split_dot : forall v x, dot (S n) v x = dot n (reduced v) x + v n * last x).
  { intros v x; unfold last, reduced, dot; cbn [sum]. symmetry.
    rewrite (sum_ext n _ (fun i => v i * x i - v n / A n n * (A n i * x i))) by (intros; ring).
    rewrite sum_minus, sum_scale; field; lra. }
  exists (fun x => set_at (forward x) n (root * last x)).
  exists (fun v => set_at (inverse (reduced v)) n (v n / root)).
  repeat split.
  - intros x; rewrite dot_set_at, squares, complete_the_square by assumption.
    fold (last x); rewrite <- root_square; ring.
  - intros v x; rewrite dot_set_at, products, split_dot; field; lra.
  - intros v; destruct (inverse_squares (reduced v)) as [x attained].
    exists (set_at x n ((v n - dot n (A n) x) / A n n)).
    rewrite dot_set_at, attained, split_dot, complete_the_square by assumption; unfold last.
    rewrite !dot_ignores_last, form_ignores_last, set_at_same, <- root_square; field; lra.
Qed.

(** A share of ννᵀ that gains more in its own direction than the others lose. *)
Lemma gainful_share M e : 0 < e -> exists t, 0 < t < 1 /\ 1 < (1 - t) ^ M * (1 + t * (INR M + e)).
Proof.
  intros positive. pose proof (pos_INR M).
  set (t := e / ((INR M + e) * (INR M + 2))).
  assert (0 < t) by (apply Rdiv_lt_0_compat; nra).
  assert (defining : t * (INR M + e) * (INR M + 2) = e) by (unfold t; field; lra).
  assert (gain : 0 < t * (INR M + e)) by nra.
  assert (t < 1) by nra.
  exists t; split; [lra|].
  apply Rlt_le_trans with ((1 - INR M * t) * (1 + t * (INR M + e))).
  - assert (0 < t * (e - INR M * (t * (INR M + e)))) by (apply Rmult_lt_0_compat; lra). lra.
  - apply Rmult_le_compat_r; [lra|]. eapply Rle_trans; [|apply (bernoulli (- t))]; lra.
Qed.

Section Factors.
Context {J : Type} (M N : nat) (columns : J -> Prop) (nu : nat -> vector) (xi : J -> vector)
  (b : R).
Hypothesis entries : forall g f, (g < N)%nat -> columns f -> Rabs (dot M (nu g) (xi f)) <= b.

Section Nearly.
  Variable e : R.
  Hypothesis positive : 0 < e.

  Let top := e + sum N (fun g => dot M (nu g) (nu g)).

  Record encloses (A : matrix) : Prop := {
    encloses_symmetric : symmetric A;
    encloses_definite : definite M A;
    encloses_diagonal : forall i, (i < M)%nat -> A i i <= top;
    encloses_columns : forall f, columns f -> form M A (xi f) <= b ^ 2 + e * dot M (xi f) (xi f)
  }.

  Lemma ball_encloses : encloses (scale e identity).
  Proof.
    split.
    - apply symmetric_scale, symmetric_identity.
    - apply det_scale, det_identity; assumption.
    - intros i _. pose proof (sum_nonneg N _ (fun g _ => dot_nonneg M (nu g))).
      unfold top, scale, identity; destruct (Nat.eq_dec i i); lra.
    - intros f _. rewrite form_scale, form_identity. pose proof (pow2_ge_0 b); lra.
  Qed.

  Lemma mixing_encloses A t g x : encloses A -> 0 < t < 1 -> (g < N)%nat ->
    let mixed := scale (1 - t) (add_square A t (nu g)) in
    encloses mixed /\
    det M A * ((1 - t) ^ M * (1 + t * (2 * dot M (nu g) x - form M A x))) <= det M mixed.
  Proof.
    intros [is_symmetric is_definite diagonal inside] share row mixed.
    destruct (det_add_square M x A t (nu g)) as [added grows]; [assumption | assumption | lra |].
    destruct (det_scale M (1 - t)) with (2 := added) as [scaled shrinks]; [lra|].
    assert (average : forall p q c, p <= c -> 0 <= q <= c -> (1 - t) * (p + t * q) <= c).
    { intros p q c ? ?. assert (p + t * q <= (1 + t) * c) by nra.
      assert (0 <= t * t * c) by (apply Rmult_le_pos; nra). nra. }
    split; [split|].
    - now apply symmetric_scale, symmetric_add_square.
    - exact scaled.
    - intros i coordinate. unfold mixed, scale, add_square; rewrite (Rmult_assoc t).
      apply average; [auto | split; [nra|]].
      pose proof (term_le_sum N _ g row (fun g _ => dot_nonneg M (nu g))).
      pose proof (term_le_sum M _ i coordinate (fun i _ => Rle_0_sqr (nu g i))).
      unfold top, dot, Rsqr in *; lra.
    - intros f column. unfold mixed; rewrite form_scale, form_add_square.
      apply average; [auto | split; [apply pow2_ge_0|]].
      pose proof (pow_maj_Rabs _ _ 2 (entries g f row column)).
      pose proof (Rmult_le_pos _ _ (Rlt_le _ _ positive) (dot_nonneg M (xi f))). lra.
    - unfold mixed; rewrite shrinks. assert (0 < (1 - t) ^ M) by (apply pow_lt; lra). nra.
  Qed.

  Lemma nearly_best_ellipsoid : exists A, encloses A /\
    forall g x, (g < N)%nat -> 2 * dot M (nu g) x - form M A x <= INR M + e.
  Proof.
    apply NNPP; intros none. destruct (gainful_share M e positive) as (t & share & gains).
    set (gain := (1 - t) ^ M * (1 + t * (INR M + e))) in *.
    set (first := det M (scale e identity)).
    assert (0 < first) by apply det_pos, ball_encloses.
    assert (unbounded : forall n, exists A, encloses A /\ first * gain ^ n <= det M A).
    { induction n as [|n (A & enclosing & large)].
      { exists (scale e identity); split; [apply ball_encloses | fold first; lra]. }
      apply NNPP; intros stuck. apply none; exists A; split; [assumption|].
      intros g x row; apply Rnot_lt_le; intros far.
      destruct (mixing_encloses A t g x enclosing share row) as [still larger].
      apply stuck; eexists; split; [exact still|]. eapply Rle_trans; [|exact larger].
      replace (first * gain ^ S n) with (first * gain ^ n * gain) by (simpl; ring).
      apply Rmult_le_compat; [apply Rmult_le_pos, pow_le; lra | lra | assumption |].
      apply Rmult_le_compat_l; [apply pow_le; lra | nra]. }
    destruct (Pow_x_infinity gain) with (b := (top ^ M + 1) / first) as [n huge];
      [split_Rabs; lra|].
    specialize (huge n (le_n n)). rewrite Rabs_pos_eq in huge by (apply pow_le; lra).
    destruct (unbounded n) as (A & enclosing & large).
    assert (det M A <= top ^ M) by (apply det_le_diagonal; apply enclosing).
    assert (first * ((top ^ M + 1) / first) = top ^ M + 1) by (field; lra). nra.
  Qed.
End Nearly.

(** New factors of the same matrix, which keep the bounds within [e]. *)
Definition nearly_short (e : R) (p : (nat -> vector) * (J -> vector)) : Prop :=
  (forall g, (g < N)%nat -> dot M (fst p g) (fst p g) <= INR M + e) /\
  (forall f, columns f -> dot M (snd p f) (snd p f) <= b ^ 2 + e * dot M (xi f) (xi f)) /\
  (forall g f, dot M (fst p g) (snd p f) = dot M (nu g) (xi f)).

Lemma nearly_short_exists e : 0 < e -> exists p, nearly_short e p.
Proof.
  intros (A & enclosing & best)%nearly_best_ellipsoid.
  destruct (cholesky M A) as (forward & inverse & squares & products & inverse_squares);
    try apply enclosing.
  exists (fun g => inverse (nu g), fun f => forward (xi f)); repeat split; simpl fst; simpl snd.
  - intros g row; destruct (inverse_squares (nu g)) as [x ->]; auto.
  - intros f column; rewrite squares; now apply enclosing.
  - intros; apply products.
Qed.

Let eventually (P : _ -> Prop) := exists e, 0 < e /\ forall p, nearly_short e p -> P p.

Lemma nearly_short_is_proper : proper eventually.
Proof.
  apply proper_shrinking; [exact nearly_short_exists|].
  intros e e' p larger (short_rows & short_columns & same); repeat split; [| |assumption].
  - intros g ?%short_rows; lra.
  - intros f ?%short_columns. pose proof (dot_nonneg M (xi f)); nra.
Qed.

Lemma rows_eventually_short g e : (g < N)%nat -> 0 < e ->
  eventually (fun p => dot M (fst p g) (fst p g) <= INR M + e).
Proof. intros row positive; exists e; split; [assumption | intros p near; now apply near]. Qed.

Lemma columns_eventually_short f e : columns f -> 0 < e ->
  eventually (fun p => dot M (snd p f) (snd p f) <= b ^ 2 + e).
Proof.
  intros column positive. pose proof (dot_nonneg M (xi f)).
  set (length := dot M (xi f) (xi f)) in *.
  assert (0 < e / (length + 1)) by (apply Rdiv_lt_0_compat; lra).
  assert (e / (length + 1) * (length + 1) = e) by (field; lra).
  exists (e / (length + 1)); split; [assumption|].
  intros p (_ & short & _). specialize (short f column); fold length in short. lra.
Qed.

(** The columns may be infinitely many, so no function is asked to pick their vectors. *)
Theorem short_factors : exists nu' : nat -> vector,
  (forall g, (g < N)%nat -> dot M (nu' g) (nu' g) <= INR M) /\
  forall f, columns f -> exists xi', dot M xi' xi' <= b ^ 2 /\
    forall g, (g < N)%nat -> dot M (nu' g) xi' = dot M (nu g) (xi f).
Proof.
  destruct (bounded_vectors_have_limits eventually N M fst (INR M + 1))
    as (F & nu' & [filter finer] & limits);
    [apply nearly_short_is_proper | auto using rows_eventually_short, Rlt_0_1 |].
  exists nu'; split.
  - intros g row. eapply (limit_at_most F filter); [apply tends_dot; auto|].
    intros; now apply finer, rows_eventually_short.
  - intros f column.
    destruct (bounded_vector_has_limit F M (fun p => snd p f) (b ^ 2 + 1) filter)
      as (G & xi' & finest & limit); [auto using columns_eventually_short, Rlt_0_1|].
    pose proof (proj1 finest) as filter'. exists xi'; split.
    + eapply (limit_at_most G filter'); [apply tends_dot; eassumption|].
      intros; now apply finest, finer, columns_eventually_short.
    + intros g row. eapply (limit_of_constant G filter').
      * apply tends_dot; eauto using tends_to_vector_refines.
      * apply finest, finer; exists 1; split; [lra | intros p near; apply near].
Qed.
End Factors.
