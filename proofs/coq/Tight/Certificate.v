(** From the slacks that [certify] evaluates to the guarantee. *)

From Coq Require Import Lra Lia.
From Olive Require Import Geometry.Constants Guarantees.Success Tight.Statements.
From Olive Require Import Tight.Volume Tight.Rounds Tight.Batches Tight.Success.

Section Certificate.
Variables (P : problem) (M : nat) (eps delta zeta : R).
Variables (th : thresholds) (n : sizes) (w : witnesses).

Local Notation H := (INR (horizon P)).
Local Notation K := (INR (actions P)).
Local Notation N := (INR (functions P)).
Local Notation a := (value_accuracy w).
Local Notation s := (evaluation_accuracy w).
Local Notation gamma := (width w).
Local Notation kappa := (stop_at th / H - 3 * s).

(** [learning_rounds], as a natural number. *)
Definition most_rounds : nat :=
  match why_rounds_end w with
  | ByVolume => horizon P * cuts_per_level w
  | ByClass => functions P
  | ByNorm => O
  end.

Lemma most_rounds_is :
  learning_rounds (why_rounds_end w) H N (INR (cuts_per_level w)) = INR most_rounds.
Proof. unfold most_rounds. destruct (why_rounds_end w); now rewrite ?mult_INR. Qed.

Let p_values := (N + 1) * exp (- values_exponent (INR (est_size n)) a).
Let p_eval := (H + 1) * exp (- evaluations_exponent (INR (eval_size n)) s).
Let p_best := 2 * exp (- best_eliminated_exponent K (keep_at th) (INR (learn_size n))).
Let p_wrong :=
  match why_rounds_end w with
  | ByNorm => 0   (* No round learns. *)
  | _ => exp (- wrong_survives_exponent K (keep_at th) (INR (learn_size n)) gamma)
  end.

Hypothesis certificate : certified (horizon P) (actions P) M (functions P) eps delta zeta th n w.

(** Makes a hypothesis of each slack, for each bound, at rank 1 and at the others. *)
Local Ltac read_slacks :=
  destruct certificate as (_ & _ & ? & positive); revert positive;
  destruct (Nat.eqb_spec M 1) as [line |]; [rewrite ?line; change (INR 1) with 1 |];
  destruct (why_rounds_end w); cbn [slacks slacks_at_rank_1]; rewrite !Forall_cons_iff;
  intros positive; decompose [and] positive; clear positive.

Lemma stopping : 2 * a + 2 * s + stop_at th <= eps.
Proof. read_slacks; lra. Qed.

Lemma separation : why_rounds_end w <> ByNorm -> 0 <= keep_at th < gamma.
Proof. read_slacks; (congruence || lra). Qed.

Lemma progress :
  match why_rounds_end w with
  | ByVolume => sqrt (INR M) * gamma < kappa
  | ByClass => gamma < kappa
  | ByNorm => zeta < kappa
  end.
Proof. read_slacks; lra. Qed.

Lemma round_bound : why_rounds_end w = ByVolume ->
  log_room M zeta gamma < (INR (cuts_per_level w) + 1) * log_cut M (gamma / kappa).
Proof.
  unfold log_room, log_cut, todd_log_ratio, todd_log_ratio_1. read_slacks; (congruence || lra).
Qed.

Lemma delta_budget :
  p_values + (INR most_rounds + 1) * p_eval + INR most_rounds * p_best + N * p_wrong <= delta.
Proof.
  rewrite <- most_rounds_is. unfold p_values, p_eval, p_best, p_wrong, learning_rounds.
  unfold values_exponent, evaluations_exponent, best_eliminated_exponent, wrong_survives_exponent.
  read_slacks; lra.
Qed.

Hypotheses (rank : (1 <= M)%nat) (factorization : factorizes P M zeta 0).

Lemma few_rounds rounds : on_track P gamma kappa rounds -> (length rounds <= most_rounds)%nat.
Proof.
  generalize separation progress round_bound. unfold most_rounds.
  destruct (why_rounds_end w); intros separated advances fits.
  - apply (few_by_volume P gamma kappa M _ zeta); auto. destruct separated; [easy | lra].
  - now apply few_by_class.
  - now apply (few_by_norm P gamma kappa M zeta).
Qed.

Lemma certified_run_succeeds ru fuel best :
  well_formed P -> valid P 0 best -> lawful P th ru -> (most_rounds < fuel)%nat ->
  1 - delta <= probability (olive P th n ru fuel) (success P th best a s most_rounds).
Proof.
  intros W is_valid obeys enough. destruct certificate as (? & ? & _). pose proof delta_budget.
  eapply Rle_trans, (program_succeeds P th n ru best W obeys is_valid a s gamma most_rounds
                       p_values p_eval p_best p_wrong few_rounds); trivial.
  - lra.
  - apply Rmult_le_pos; [pose proof (pos_INR (horizon P)); lra | apply Rlt_le, exp_pos].
  - apply Rmult_le_pos; [lra | apply Rlt_le, exp_pos].
  - unfold p_wrong. destruct (why_rounds_end w); auto using Rlt_le, exp_pos, Rle_refl.
  - apply values_risk; auto using Rlt_le.
  - intros f member. apply evaluation_risk; auto using Rlt_le.
  - intros past g h. generalize separation. unfold most_rounds, p_wrong.
    destruct (why_rounds_end w); intros separated learns guide below; [| | lia].
    all: apply exploration_risk; trivial; [now apply separated | now intros f []].
Qed.
End Certificate.

Theorem obligations_suffice : tight_guarantee_statement.
Proof.
  intros P M eps delta zeta th n w ru fuel best T W rank factorization is_valid certificate obeys.
  unfold T. rewrite most_rounds_is. intros enough%INR_lt.
  pose proof (olive_law P th n ru W obeys fuel) as L. split; [assumption |].
  eapply Rle_trans; [eapply certified_run_succeeds; eassumption |].
  apply (Laws.probability_le _ _ _ L). intros result (f & past & -> & short%le_INR & good).
  pose proof (stopping _ _ _ _ _ _ _ _ certificate).
  exists f, past. repeat split; [lra | assumption |].
  unfold episodes_used, max_episodes. rewrite !plus_INR, !mult_INR, S_INR.
  pose proof (pos_INR (eval_size n)). pose proof (pos_INR (learn_size n)). nra.
Qed.
