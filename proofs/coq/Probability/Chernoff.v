(** Chernoff's method: a bound on one draw's exponential moment bounds the tails of a mean. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Probability.Basics Probability.Laws Probability.Tails.

(** The calculus behind both bounds on the exponential moment. *)
Lemma convex_nonneg (f f' f'' : R -> R) :
  (forall x, derivable_pt_lim f x (f' x)) -> (forall x, derivable_pt_lim f' x (f'' x)) ->
  f 0 = 0 -> f' 0 = 0 -> (forall x, 0 <= f'' x) -> forall x, 0 <= f x.
Proof.
  intros first second at_zero flat convex x.
  assert (slope : forall a b, a < b -> f' a <= f' b).
  { intros a b below.
    destruct (MVT_cor2 f' f'' a b) as (c & ? & _); trivial.
    specialize (convex c). nra. }
  destruct (Rtotal_order x 0) as [negative|[->|positive]]; [|lra|].
  - destruct (MVT_cor2 f f' x 0) as (c & ? & _ & ?%slope); trivial; nra.
  - destruct (MVT_cor2 f f' 0 x) as (c & ? & ?%slope & _); trivial; nra.
Qed.

Section Chernoff.
  Context {A : Type} (d : law A) (g : A -> R).
  Hypothesis L : is_law d.
  Hypothesis G : bounded_on d g.

  Definition centred (a : A) : R := g a - expect d g.
  Definition exponential_moment (l : R) : R := expect d (fun a => exp (l * centred a)).

  Lemma expect_centred : expect d centred = 0.
  Proof. unfold centred; rewrite expect_minus, expect_const by trivial; ring. Qed.

  Let total (s : list A) : R := fold_right (fun a rest => centred a + rest) 0 s.

  Lemma total_mean s : 0 < INR (length s) -> total s = INR (length s) * (mean s g - expect d g).
  Proof.
    intros positive. unfold mean.
    field_simplify; [clear positive | lra].
    induction s as [|a s IH]; [simpl; ring|].
    cbn [length].
    rewrite S_INR. simpl.
    rewrite IH. unfold centred. ring.
  Qed.

  (** Independence: the moment of a sum is the product of the moments. *)
  Lemma moment_of_total l psi n : exponential_moment l <= exp psi ->
    expect (draws n d) (fun s => exp (l * total s)) <= exp (INR n * psi).
  Proof.
    intros one. induction n as [|n IH].
    { cbn. rewrite Rmult_0_r, Rmult_0_l. lra. }
    rewrite expect_draws_S, S_INR, Rmult_plus_distr_r, Rmult_1_l, exp_plus.
    set (rest := expect (draws n d) (fun s => exp (l * total s))) in IH.
    assert (0 <= exponential_moment l).
    { apply (expect_at_least _ _ _ L); [|unfold centred; boundedness].
      intros a _. apply Rlt_le, exp_pos. }
    rewrite (expect_ext _ _ (fun a => rest * exp (l * centred a))).
    - rewrite expect_scal. fold (exponential_moment l).
      pose proof (exp_pos (INR n * psi)). nra.
    - intros a. unfold rest. rewrite <- expect_scal_r.
      apply expect_ext. intros s.
      rewrite <- exp_plus. f_equal. simpl.
      ring.
  Qed.

  Lemma bounded_total n : bounded_on (draws n d) total.
  Proof.
    assert (one : bounded_on d centred) by (unfold centred; boundedness).
    destruct one as [b one]. induction n as [|n [c IH]].
    - apply (bounded_range _ _ 0 0). intros s <-. simpl.
      lra.
    - exists (b + c). intros s (a & first%one & rest & others%IH & <-).
      simpl. split_Rabs; lra.
  Qed.

  (** Markov's inequality for that moment. *)
  Lemma one_tail l psi c n : exponential_moment l <= exp psi ->
    probability (draws n d) (fun s => c <= l * total s) <= exp (INR n * psi - c).
  Proof.
    intros one. unfold Rminus. rewrite exp_plus.
    apply Rle_trans with (expect (draws n d) (fun s => exp (l * total s) * exp (- c))).
    - pose proof (bounded_total n).
      apply expect_le; [now apply is_law_draws | | boundedness].
      intros s.
      rewrite <- exp_plus. destruct (classic (c <= l * total s)).
      + rewrite indicator_true, <- exp_0 by trivial. apply exp_le.
        lra.
      + rewrite indicator_false by trivial. apply Rlt_le, exp_pos.
    - rewrite expect_scal_r.
      apply Rmult_le_compat_r; [apply Rlt_le, exp_pos|].
      now apply moment_of_total.
  Qed.

  (** The same for the mean, on the side to which [l] points. *)
  Lemma mean_tail l psi c n : (1 <= n)%nat -> exponential_moment l <= exp psi ->
    probability (draws n d) (fun s => c <= l * (mean s g - expect d g))
    <= exp (- (INR n * (c - psi))).
  Proof.
    intros positive%lt_0_INR one.
    replace (- (INR n * (c - psi))) with (INR n * psi - INR n * c) by ring.
    eapply Rle_trans; [|exact (one_tail l psi _ n one)].
    apply probability_le_surely; [now apply is_law_draws|].
    intros s [size _]%(surely_draws d n _ L (surely_all d _ (fun _ => I))).
    rewrite total_mean, size by now rewrite size. nra.
  Qed.

  Theorem chernoff_upper l psi t n : (1 <= n)%nat -> 0 <= l -> exponential_moment l <= exp psi ->
    probability (draws n d) (fun s => t <= mean s g - expect d g)
    <= exp (- (INR n * (l * t - psi))).
  Proof.
    intros some tilt one.
    eapply Rle_trans; [|now apply (mean_tail l)].
    apply probability_le; [now apply is_law_draws|]. intros s.
    nra.
  Qed.

  Theorem chernoff l psi t n :
    (1 <= n)%nat -> 0 <= l ->
    exponential_moment l <= exp psi -> exponential_moment (- l) <= exp psi ->
    probability (draws n d) (fun s => t < Rabs (mean s g - expect d g))
    <= 2 * exp (- (INR n * (l * t - psi))).
  Proof.
    intros some tilt above below. pose proof (is_law_draws d n L) as Ln.
    apply (mean_tail _ _ (l * t) n some) in above, below.
    eapply Rle_trans; [|rewrite double; exact (Rplus_le_compat _ _ _ _ above below)].
    eapply Rle_trans; [|now apply probability_or].
    apply (probability_le _ _ _ Ln). intros s.
    unfold Rabs.
    destruct Rcase_abs; [right | left]; nra.
  Qed.
End Chernoff.
