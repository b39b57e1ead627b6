(** The order of a call's episodes is M² times a factor that rises with M, ζ and 1/δ. *)

From Coq Require Import Lra Lia.
From Olive Require Import Process.Episodes Guarantees.Statements Guarantees.Cost.

Section Orders.
Variables (P : problem) (eps : R) (M wider : nat) (zeta larger delta smaller : R).
Local Notation H := (INR (horizon P)).
Local Notation N := (INR (functions P)).
Local Notation L M zeta := (ln (6 * H * sqrt (INR M) * zeta / eps)).
Local Notation odds M zeta delta := (12 * N * H * INR M * L M zeta / delta).

Hypotheses (W : well_formed P) (members : (1 <= functions P)%nat) (accuracy : 0 < eps < 1).
Hypotheses (ranks : (1 <= M <= wider)%nat) (norms : least_zeta H eps <= zeta <= larger).
Hypotheses (risks : 0 < smaller <= delta) (confidence : delta < 1).

Let levels : 1 <= H := horizon_positive P W.
Let candidates : 1 <= N := le_INR 1 _ members.
Let dimensions : 1 <= INR M <= INR wider :=
  conj (le_INR 1 _ (proj1 ranks)) (le_INR _ _ (proj2 ranks)).

Lemma log_ratio_rises : 1 <= L M zeta <= L wider larger.
Proof.
  split; [now apply log_ratio_large|].
  assert (least : 0 < least_zeta H eps) by (apply Rdiv_lt_0_compat; lra).
  pose proof (root_at_least_one M (proj1 ranks)) as root.
  pose proof (sqrt_le_1_alt _ _ (proj2 dimensions)) as roots.
  apply ln_le.
  - apply Rdiv_lt_0_compat; [apply Rmult_lt_0_compat; nra | lra].
  - apply Rmult_le_compat_r; [apply Rlt_le, Rinv_0_lt_compat; lra|].
    apply Rmult_le_compat; nra.
Qed.

Lemma log_odds_rise : 0 <= ln (odds M zeta delta) <= ln (odds wider larger smaller).
Proof.
  pose proof log_ratio_rises as ratios.
  assert (events : 1 <= 12 * N * H * INR M) by (repeat apply product_at_least_one; lra).
  assert (likely : 1 <= odds M zeta delta) by (apply le_quotient; nra).
  split; [rewrite <- ln_1|]; apply ln_le; try lra.
  apply Rmult_le_compat.
  - nra.
  - apply Rlt_le, Rinv_0_lt_compat. lra.
  - apply Rmult_le_compat; try lra. apply Rmult_le_compat_l; nra.
  - apply Rinv_le_contravar; lra.
Qed.

Theorem order_rises :
  episode_order P M eps zeta delta
  <= INR M ^ 2 * (episode_order P wider eps larger smaller / INR wider ^ 2).
Proof.
  set (scale := INR M ^ 2 * H ^ 3 * INR (actions P) / eps ^ 2).
  assert (nonneg : 0 <= scale).
  { apply le_quotient; [nra|]. rewrite Rmult_0_l. auto using Rmult_le_pos, pow_le, pos_INR. }
  apply Rle_trans with (scale * L wider larger * ln (odds wider larger smaller)).
  - pose proof log_ratio_rises. pose proof log_odds_rise.
    apply Rmult_le_compat; fold scale; nra.
  - right. unfold scale, episode_order. field. lra.
Qed.

End Orders.
