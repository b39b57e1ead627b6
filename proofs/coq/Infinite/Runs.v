(** Lemmas 2 and 3 for pairs: what holds on a run whose estimates are accurate. *)

From Coq Require Import Lra Lia.
From Olive Require Import Infinite.Algorithm Infinite.FewPairs Guarantees.Constants.
From Olive Require Import Process.Episodes.
From Olive Require Import Guarantees.Runs Geometry.Elimination.
From Olive Require Import Common.Inequalities Common.Sums.

Section Runs.
Variables (P : problem) (C : classes P) (th : thresholds) (M : nat) (eps zeta d_policy d_value : R).
Hypotheses (W : well_formed P) (sized : has_dimensions P C d_policy d_value).
Local Notation H := (INR (horizon P)).
Local Notation phi := (phi H (INR M) eps).

(** Theorem 1's hypotheses on the numbers, and its thresholds. *)
Hypothesis given : setting (with_pairs P []) th M eps zeta 0 0.

Lemma stop_is_exact : stop_at th = 5 * eps / 8.
Proof. rewrite (stop_is _ _ _ _ _ _ _ given). unfold robust_epsilon. lra. Qed.

Lemma keep_is_exact : keep_at th = phi.
Proof. rewrite (keep_is _ _ _ _ _ _ _ given). apply Rplus_0_r. Qed.

Definition well_evaluated := own_pair_errors_within P (eps / (8 * H)).
Definition well_explored (r : pair_round P) : Prop :=
  pair_errors_within P C phi (policy_of (chosen_pair r)) (at_level r) (explored_on r).

(** Each round plays a survivor, and learns at a level where its error is really large. *)
Fixpoint productive (rounds : list (pair_round P)) : Prop :=
  match rounds with
  | [] => True
  | r :: past =>
    productive past /\ pair_survives P C th past (chosen_pair r) /\ (at_level r < horizon P)%nat /\
    eps / (2 * H) <= pair_error P (chosen_pair r) (policy_of (chosen_pair r)) (at_level r)
  end.

Lemma each_round rounds r : productive rounds -> In r rounds ->
  member P C (chosen_pair r) /\ (at_level r < horizon P)%nat /\
  eps / (2 * H) <= pair_error P (chosen_pair r) (policy_of (chosen_pair r)) (at_level r).
Proof. induction rounds; [easy|]. intros (? & [? _] & ? & ?) [<- | ?]; auto. Qed.

Lemma valid_pair_survives rounds best :
  productive rounds -> (forall r, In r rounds -> well_explored r) ->
  pair_valid P C best -> pair_survives P C th rounds best.
Proof.
  intros is_run accurate [inside no_error]. split; [exact inside|]. intros r played.
  destruct (each_round rounds r is_run played) as ([roll_in _] & below & _).
  specialize (accurate r played best inside).
  now rewrite no_error, Rminus_0_r, <- keep_is_exact in accurate.
Qed.

Lemma pair_stopping_is_safe first past best f data :
  means_within (start P) (values C) (eps / 8) first -> pair_valid P C best ->
  pair_survives P C th past best -> pair_optimistic P C th first past f ->
  well_evaluated f data -> pair_stops P th data f ->
  value P (policy_of best) - eps <= value P (policy_of f).
Proof.
  unfold pair_stops. rewrite stop_is_exact.
  intros estimated [best_inside no_error] alive [[inside _] highest] evaluated stopped.
  pose proof (horizon_positive P W) as levels.
  assert (own : sum (horizon P) (pair_error P f (policy_of f))
                <= sum (horizon P) (pair_own_error P data f) + eps / 8).
  { replace (eps / 8) with (H * (eps / (8 * H))) by (field; lra).
    rewrite <- sum_const, <- sum_plus. apply sum_le; intros h ?%evaluated. lra_abs. }
  pose proof (sum_zero _ _ (fun h => no_error _ h (proj1 best_inside))) as rival.
  rewrite <- (pair_loss P C _ _ W sized) in own, rival by assumption.
  pose proof (highest best alive). pose proof (estimated _ (proj2 inside)).
  pose proof (estimated _ (proj2 best_inside)). lra_abs.
Qed.

(** The latest round's batch need not be accurate. *)
Lemma later_pairs_pass rounds :
  productive rounds -> (forall r, In r (tl rounds) -> well_explored r) ->
  ForallOrdPairs (fun later r =>
    Rabs (pair_error P (chosen_pair later) (policy_of (chosen_pair r)) (at_level r)) <= 2 * phi + 0)
    rounds.
Proof.
  induction rounds as [|last past IH]; [constructor|].
  intros (earlier & [inside kept] & _) accurate. rewrite keep_is_exact in kept. constructor.
  - apply Forall_forall; intros r played.
    specialize (kept r played). specialize (accurate r played _ inside). lra_abs.
  - apply IH; [exact earlier|]. intros r played.
    apply accurate. destruct past; [easy | now right].
Qed.

(** If the volumes allow [cuts] rounds a level, there are at most H times as many in all. *)
Theorem productive_run_is_short cuts rounds : pairs_factorize P C M zeta ->
  (forall t, INR t * ln (500 / 261) <= INR M * ln (zeta / (2 * phi)) -> (t <= cuts)%nat) ->
  productive rounds -> (forall r, In r (tl rounds) -> well_explored r) ->
  (length rounds <= horizon P * cuts)%nat.
Proof.
  intros (nu & xi & factors) most is_run accurate. pose proof (each_round rounds) as facts.
  apply INR_le. rewrite (count_by_key at_level rounds (horizon P)) by (intros; now apply facts).
  rewrite mult_INR, <- sum_const. apply sum_le; intros h below. apply le_INR, most.
  rewrite <- (Rmax_right 0 (_ * ln (zeta / _))) by exact (log_volume_nonneg _ _ _ _ _ _ _ given).
  apply (few_cuts (fun a r => pair_error P (chosen_pair a) (policy_of (chosen_pair r)) (at_level r))
           (fun r => nu h (policy_of (chosen_pair r)))
             (fun r => xi h (chosen_pair r)) M zeta phi 0 0).
  - apply given.
  - exact (phi_positive _ _ _ _ _ _ _ given).
  - lra.
  - intros a r [in_a _]%filter_In [in_r ->%Nat.eqb_eq]%filter_In.
    destruct (factors (chosen_pair a) (policy_of (chosen_pair r)) h) as [-> short];
      try apply facts; trivial.
    split; [lra_abs | exact short].
  - intros r [played _]%filter_In. eapply Rle_trans, Rle_abs. eapply Rle_trans, facts; trivial.
    pose proof (horizon_positive P W). pose proof (root_at_least_one M (rank _ _ _ _ _ _ _ given)).
    apply Req_le. unfold Constants.phi. field; lra.
  - now apply pairs_filter, later_pairs_pass.
Qed.

End Runs.
