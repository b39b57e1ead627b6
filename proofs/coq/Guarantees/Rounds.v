(** Lemmas 9 and 10, of which Lemmas 2 and 3 are the case θ = η = 0. *)

From Coq Require Import Lra Lia.
From Olive Require Import Process.Algorithm Process.Episodes Common.Sums.
From Olive Require Export Geometry.Elimination.

Section Rounds.
Variables (P : problem) (th : thresholds).
Hypothesis W : well_formed P.
Local Notation N := (functions P).

(** ** Lemma 9 *)

(** Line 11's "one is guaranteed to exist". *)
Lemma suspect_exists data f : ~ stops P th data f -> exists h, suspect P th data f h.
Proof.
  unfold stops. intros goes_on.
  pose proof (horizon_positive P W).
  apply some_term_is_large.
  replace (_ * _) with (stop_at th) by (field; lra). lra.
Qed.

Section Optimism.
  Variables (eps : R) (f : nat) (data : batch P).
  Hypothesis threshold : stop_at th = 5 * eps / 8.
  Hypothesis evaluated : own_errors_within P (eps / (8 * INR (horizon P))) f data.

  Lemma suspect_is_wrong h :
    suspect P th data f h -> eps / (2 * INR (horizon P)) <= bellman_error P f (greedy P f) h.
  Proof.
    intros [below large]. pose proof (horizon_positive P W).
    specialize (evaluated h below).
    replace (stop_at th / _) with (eps / (2 * INR (horizon P)) + eps / (8 * INR (horizon P)))
      in large by (rewrite threshold; field; lra).
    lra_abs.
  Qed.

  Lemma stopping_is_safe theta best first past :
    values_within P (eps / 8) first -> valid P theta best -> survives P th past best ->
    optimistic P th first past f -> stops P th data f ->
    value P (greedy P best) - eps - INR (horizon P) * theta <= value P (greedy P f).
  Proof.
    unfold stops. intros estimated [best_member small] alive [[member _] highest] stopped.
    pose proof (horizon_positive P W).
    assert (own : sum (horizon P) (bellman_error P f (greedy P f))
                  <= sum (horizon P) (own_error P data f) + eps / 8).
    { replace (eps / 8) with (INR (horizon P) * (eps / (8 * INR (horizon P)))) by (field; lra).
      rewrite <- sum_const, <- sum_plus; apply sum_le; intros h below.
      specialize (evaluated h below). lra_abs. }
    assert (rival : INR (horizon P) * - theta
                    <= sum (horizon P) (bellman_error P best (greedy P best))).
    { rewrite <- sum_const; apply sum_le; intros h below.
      specialize (small best h best_member below). lra_abs. }
    rewrite <- policy_loss in own, rival by assumption.
    pose proof (highest best alive). pose proof (estimated f member).
    pose proof (estimated best best_member). lra_abs.
  Qed.
End Optimism.

(** ** Lemma 10 *)

Lemma run_in_range first rounds r :
  run P th first rounds -> In r rounds -> (chosen r < N)%nat /\ (level r < horizon P)%nat.
Proof.
  induction rounds as [|last past IH]; [easy|].
  intros (earlier & [[? _] _] & _ & [? _]) [<-|]; auto.
Qed.

Variables (phi theta : R) (first : list (contexts P)).
Hypothesis threshold : keep_at th = phi + theta.

Local Notation explored r := (weighted_errors_within P phi (chosen r) (level r) (exploration r)).

Lemma valid_survives rounds best :
  run P th first rounds -> (forall r, In r rounds -> explored r) ->
  valid P theta best -> survives P th rounds best.
Proof.
  intros is_run accurate [member small].
  split; [exact member|]. intros r inside.
  destruct (run_in_range _ _ r is_run inside) as [known below].
  specialize (small _ _ known below). specialize (accurate r inside best member).
  lra_abs.
Qed.

(** The latest round's batch need not be accurate: so the round after the last allowed one is ruled
    out before its batch is drawn, and the union bound need not pay for that batch. *)
Lemma later_choices_pass rounds :
  run P th first rounds -> (forall r, In r (tl rounds) -> explored r) ->
  ForallOrdPairs (fun later r =>
    Rabs (bellman_error P (chosen later) (greedy P (chosen r)) (level r)) <= 2 * phi + theta)
    rounds.
Proof.
  induction rounds as [|last past IH]; [constructor|].
  intros (earlier & [[member kept] _] & _) accurate. constructor.
  - apply Forall_forall; intros r inside.
    specialize (kept r inside). specialize (accurate r inside _ member).
    lra_abs.
  - apply IH; [exact earlier|]. intros r inside.
    apply accurate. destruct past; [easy | now right].
Qed.

Variables (M : nat) (zeta eta : R) (rounds : list (round P)).
Hypotheses (rank : (1 <= M)%nat) (phi_positive : 0 < phi) (slack : 0 <= theta + eta).
Hypothesis factorization : factorizes P M zeta eta.
Hypothesis is_run : run P th first rounds.
Hypothesis accurate : forall r, In r (tl rounds) -> explored r.

Local Notation at_level h := (filter (fun r : round P => level r =? h)).
Local Notation productive r :=
  (3 * sqrt (INR M) * (2 * phi + theta + eta) + eta
   <= Rabs (bellman_error P (chosen r) (greedy P (chosen r)) (level r))).

Lemma few_rounds_at_level h :
  (forall r, In r rounds -> level r = h -> productive r) ->
  INR (length (at_level h rounds)) * ln (500 / 261) <= Rmax 0 (INR M * ln (zeta / (2 * phi))).
Proof.
  intros large. destruct factorization as (nu & xi & factors).
  apply (few_cuts (fun a r => bellman_error P (chosen a) (greedy P (chosen r)) (level r))
           (fun r => nu h (chosen r)) (fun r => xi h (chosen r)) M zeta phi theta eta); trivial.
  - intros a r [in_a _]%filter_In [in_r <-%Nat.eqb_eq]%filter_In.
    apply (run_in_range _ _ _ is_run) in in_a, in_r. now apply factors.
  - intros r [inside here%Nat.eqb_eq]%filter_In. now apply large.
  - now apply pairs_filter, later_choices_pass.
Qed.

Lemma count_by_level (l : list (round P)) n :
  (forall r, In r l -> (level r < n)%nat) ->
  INR (length l) = sum n (fun h => INR (length (at_level h l))).
Proof. apply count_by_key. Qed.

Lemma few_rounds :
  (forall r, In r rounds -> productive r) ->
  INR (length rounds) * ln (500 / 261) <= INR (horizon P) * Rmax 0 (INR M * ln (zeta / (2 * phi))).
Proof.
  intros large.
  rewrite (count_by_level _ (horizon P)) by (intros; now apply (run_in_range first rounds)).
  rewrite <- sum_scale_r, <- sum_const; apply sum_le; auto using few_rounds_at_level.
Qed.

End Rounds.
