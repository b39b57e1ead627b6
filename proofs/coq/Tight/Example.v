(** Constants that meet the obligations. They are generous, so crude bounds on exp and ln do. *)

From Coq Require Import Lra Lia.
From Olive Require Import Tight.Volume Tight.Statements.

Lemma some_natural z : (0 <= z)%Z -> exists n, INR n = IZR z.
Proof. intros. exists (Z.to_nat z). now rewrite INR_IZR_INZ, Z2Nat.id. Qed.

Lemma tail_is_tiny x : 1000000 <= x -> exp (- x) <= / 1000000.
Proof.
  intros large. pose proof (exp_ineq1_le x). rewrite exp_Ropp. apply Rinv_le_contravar; lra.
Qed.

Local Ltac bound_exp_and_ln :=
  repeat match goal with
  | |- context [exp (- ?x)] =>
    generalize (tail_is_tiny x ltac:(lra)); generalize (exp (- x)); intros ? ?
  | |- context [ln ?x] =>
    generalize (ln_below_tangent x ltac:(lra)); generalize (ln x); intros ? ?
  end.

Theorem obligations_can_be_met : tight_guarantee_is_satisfiable_statement.
Proof.
  intros why M rank.
  destruct (some_natural 1000000000000) as [n episodes]; [easy |].
  destruct (some_natural 2000) as [cuts rounds]; [easy |].
  exists (match why with ByNorm => 1 / 8 | _ => 4 end).
  exists {| stop_at := 3 / 8; keep_at := 1 / 128 |}.
  exists {| est_size := n; eval_size := n; learn_size := n |}.
  exists {| why_rounds_end := why; value_accuracy := 1 / 48; evaluation_accuracy := 1 / 96;
            width := 1 / 64; cuts_per_level := cuts |}.
  split; [destruct why; lra | split; [reflexivity |]].
  unfold certified. cbn -[INR slacks slacks_at_rank_1]. repeat split; [lra .. |].
  rewrite episodes, rounds, !INR_IZR_INZ.
  assert (root : sqrt 4 = 2) by (apply sqrt_lem_1; lra).
  destruct rank as [-> | ->], why; cbn -[pow]; rewrite ?root, ?sqrt_1.
  all: repeat apply Forall_cons; [.. | apply Forall_nil]; bound_exp_and_ln; lra.
Qed.
