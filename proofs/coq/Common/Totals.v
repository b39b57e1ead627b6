(** Sums over a list. *)

From Coq Require Import Lra.
From Olive Require Import Common.Sums.

Definition total {A} (l : list A) (g : A -> R) : R := fold_right (fun a rest => g a + rest) 0 l.

Section Totals.
Context {A : Type}.
Implicit Types (l : list A) (g h : A -> R).

Lemma total_le l g h : (forall a, In a l -> g a <= h a) -> total l g <= total l h.
Proof. induction l; simpl; intros each; [lra | apply Rplus_le_compat; auto]. Qed.

Lemma total_const l c : total l (fun _ => c) = INR (length l) * c.
Proof. induction l; cbn [length]; [|rewrite S_INR]; simpl; lra. Qed.

Lemma total_plus l g h : total l (fun a => g a + h a) = total l g + total l h.
Proof. induction l; simpl; lra. Qed.

Lemma total_scale l c g : total l (fun a => c * g a) = c * total l g.
Proof. induction l; simpl; lra. Qed.

Lemma total_between l g lo hi : (forall a, In a l -> lo <= g a <= hi) ->
  INR (length l) * lo <= total l g <= INR (length l) * hi.
Proof. intros range. rewrite <- !total_const. split; apply total_le, range. Qed.

Lemma total_sum l n (g : A -> nat -> R) :
  total l (fun a => sum n (g a)) = sum n (fun i => total l (fun a => g a i)).
Proof. induction l as [|a l IH]; simpl; [now rewrite sum_zero | now rewrite sum_plus, IH]. Qed.

End Totals.
