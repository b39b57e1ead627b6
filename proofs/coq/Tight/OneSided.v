(** Hoeffding's and Bernstein's inequalities for one tail, without the factor 2. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Inequalities Probability.Laws Probability.Chernoff.
From Olive Require Import Probability.Hoeffding Probability.Bernstein Tight.Statements.

Section OneSided.
Context {A : Type} (d : law A) (g : A -> R) (sign t : R) (n : nat).
Hypotheses (L : is_law d) (direction : is_sign sign) (tolerance : 0 <= t).

Local Notation strays := (probability (draws n d) (fun s => t <= sign * (mean s g - expect d g))).

Lemma chernoff_one_sided l psi :
  bounded_on d g -> 0 <= l -> exponential_moment d g (sign * l) <= exp psi ->
  strays <= exp (- (INR n * (l * t - psi))).
Proof.
  intros G tilt moment. pose proof (is_law_draws d n L) as Ln.
  destruct (Nat.eq_dec n 0) as [empty | some].
  { replace (- _) with 0 by (rewrite empty; simpl; ring).
    rewrite exp_0. now apply probability_range. }
  assert (positive : 0 < INR n) by (apply lt_0_INR; lia).
  replace (- _) with (INR n * psi - l * INR n * t) by ring.
  eapply Rle_trans; [| exact (one_tail d g L G _ _ _ n moment)].
  apply (probability_le_surely _ _ _ Ln).
  apply (surely_mono _ _ _ (surely_draws d n _ L (surely_all d _ (fun _ => I)))).
  intros s [size _] far. rewrite total_mean, size by now rewrite size.
  apply (Rmult_le_compat_l (l * INR n)) in far; [lra | nra].
Qed.

Theorem hoeffding_one_sided lo hi : lo < hi -> surely d (fun a => lo <= g a <= hi) ->
  strays <= exp (- (INR n * (2 * (t / (hi - lo)) ^ 2))).
Proof.
  intros wide range. set (l := 4 * t / (hi - lo) ^ 2).
  replace (2 * _) with (l * t - (sign * l) ^ 2 * (hi - lo) ^ 2 / 8)
    by (unfold l; destruct direction as [-> | ->]; field; lra).
  apply chernoff_one_sided.
  - exact (bounded_range _ _ _ _ range).
  - apply le_quotient; nra.
  - replace (hi - lo) with ((hi - expect d g) - (lo - expect d g)) by ring.
    apply hoeffding_lemma; [lra | trivial | | now apply expect_centred].
    intros a inside%range. unfold centred; lra.
Qed.

Theorem bernstein_one_sided b v : 0 < b -> 0 < v ->
  surely d (fun a => Rabs (g a - expect d g) <= b) -> expect d (fun a => g a ^ 2) <= v ->
  strays <= exp (- (INR n * (t ^ 2 / (2 * v + 2 * b * t / 3)))).
Proof.
  intros reach variance range second.
  assert (G : bounded_on d g).
  { apply (bounded_range _ _ (expect d g - b) (expect d g + b)). intros a ?%range; lra_abs. }
  assert (0 <= b * t) by nra. set (l := t / (v + b * t / 3)).
  assert (tilt : 0 <= l) by (apply le_quotient; lra).
  assert (small : l * b < 3).
  { apply (Rmult_lt_reg_r (v + b * t / 3)); [lra |]. unfold l; field_simplify; lra. }
  replace (t ^ 2 / _) with (l * t - (sign * l) ^ 2 / (2 * (1 - l * b / 3)) * v)
    by (unfold l; destruct direction as [-> | ->]; field; lra).
  apply chernoff_one_sided, bernstein_moment; trivial.
  intros a inside%range. replace (sign * l * _) with (l * (sign * centred d g a)) by ring.
  apply Rmult_le_compat_l; [assumption |].
  unfold centred; destruct direction as [-> | ->]; lra_abs.
Qed.
End OneSided.
