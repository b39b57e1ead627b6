(** Everyday facts on a sample's total, mean and variance. *)

From Coq Require Import Lra.
From Olive Require Import Common.Inequalities Sequential.Algorithm.
From Olive Require Export Common.Totals.

Section Means.
  Context {A : Type}.
  Implicit Types (s : list A) (g h : A -> R).

  Lemma total_snoc s a g : total (s ++ [a]) g = total s g + g a.
  Proof. induction s; simpl; lra. Qed.

  Lemma size_positive s : s <> [] -> 1 <= INR (length s).
  Proof. destruct s; [easy|]. intros _. apply (le_INR 1), le_n_S, Nat.le_0_l. Qed.

  Lemma total_is_mean s g : s <> [] -> total s g = INR (length s) * mean s g.
  Proof. intros ?%size_positive. unfold mean, total. field. lra. Qed.

  Lemma mean_combination s p q r g h k : s <> [] ->
    (forall a, k a = p * g a + q * h a + r) -> mean s k = p * mean s g + q * mean s h + r.
  Proof.
    intros some same.
    assert (totals : total s k = p * total s g + q * total s h + r * INR (length s)).
    { clear some. induction s as [|a s IH]; [simpl; ring|].
      cbn [length]. rewrite S_INR. simpl. rewrite IH, same. ring. }
    rewrite !total_is_mean in totals by trivial. apply size_positive in some.
    apply (Rmult_eq_reg_l (INR (length s))); lra.
  Qed.

  Lemma mean_le s g h : s <> [] -> Forall (fun a => g a <= h a) s -> mean s g <= mean s h.
  Proof.
    intros some each.
    assert (totals : total s g <= total s h) by now apply total_le, Forall_forall.
    rewrite !total_is_mean in totals by trivial. apply size_positive in some. nra.
  Qed.

  Lemma mean_const s c : s <> [] -> mean s (fun _ => c) = c.
  Proof.
    intros. rewrite (mean_combination s 0 0 c (fun _ => 0) (fun _ => 0)); trivial; intros; ring.
  Qed.

  Lemma mean_at_most s g c : s <> [] -> Forall (fun a => g a <= c) s -> mean s g <= c.
  Proof. intros. rewrite <- (mean_const s c) by trivial. now apply mean_le. Qed.

  Lemma mean_square_about s g c : s <> [] ->
    mean s (fun a => (g a - c) ^ 2) = sample_variance s g + (mean s g - c) ^ 2.
  Proof.
    intros. unfold sample_variance.
    rewrite (mean_combination s 1 (-2 * c) (c ^ 2) (fun a => g a ^ 2) g); trivial; intros; ring.
  Qed.

  Lemma variance_nonneg s g : s <> [] -> 0 <= sample_variance s g.
  Proof.
    intros some. enough (0 <= sample_variance s g + (mean s g - mean s g) ^ 2) by lra.
    rewrite <- mean_square_about, <- (mean_const s 0) by trivial.
    apply mean_le, Forall_forall; auto using pow2_ge_0.
  Qed.

  Lemma variance_le_mean_square s g : sample_variance s g <= mean s (fun a => g a ^ 2).
  Proof. unfold sample_variance. pose proof (pow2_ge_0 (mean s g)). lra. Qed.
End Means.
