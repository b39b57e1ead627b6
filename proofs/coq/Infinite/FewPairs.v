(** A few pairs make a finite class. So what is proved of one or two functions holds of pairs. *)

From Coq Require Import Lra Lia.
From Olive Require Import Infinite.Algorithm Process.Episodes Probability.Laws Probability.Tails.
From Olive Require Import Guarantees.Rounds Guarantees.Deviations.

Definition with_pairs (P : problem) (few : list (candidate P)) : problem :=
  let pair i := nth i few (Pair (fun _ => O) (fun _ => 0)) in
  {| contexts := contexts P; horizon := horizon P; actions := actions P;
     start := start P; next := next P; functions := length few;
     qvalue i x _ := values_of (pair i) x; greedy i := policy_of (pair i) |}.

Definition own_pair_errors_within P (t : R) (f : candidate P) (data : batch P) : Prop :=
  forall h, (h < horizon P)%nat ->
  Rabs (pair_own_error P data f h - pair_error P f (policy_of f) h) <= t.

Section FewPairs.
Variables (P : problem) (C : classes P) (d_policy d_value : R).
Hypotheses (W : well_formed P) (sized : has_dimensions P C d_policy d_value).
Local Notation H := (horizon P).
Local Notation member := (member P C).

Lemma with_pairs_well_formed few : Forall member few -> well_formed (with_pairs P few).
Proof.
  rewrite Forall_nth. intros each. split; try apply W; simpl.
  - intros i x _ below _. now apply sized, each.
  - intros i x below. now apply sized, each.
  - intros. apply Rle_refl.
Qed.

Let one f (inside : member f) := with_pairs_well_formed [f] (Forall_cons _ inside (Forall_nil _)).

Lemma following_is_behaviour f : member f -> is_behaviour P (follow P (policy_of f)).
Proof. intros inside. exact (is_behaviour_follow _ (one f inside) 0 Nat.lt_0_1). Qed.

Lemma deviating_is_behaviour f h : member f -> is_behaviour P (deviate P (policy_of f) h).
Proof. intros inside. exact (is_behaviour_deviate _ (one f inside) 0 h Nat.lt_0_1). Qed.

(** Lemma 1. *)
Lemma pair_loss f : member f ->
  expect (start P) (values_of f) - value P (policy_of f) = sum H (pair_error P f (policy_of f)).
Proof. intros inside. exact (policy_loss _ (one f inside) 0 Nat.lt_0_1). Qed.

(** Lemma 5. *)
Lemma own_pair_errors_deviation f n t : member f -> (1 <= n)%nat -> 0 <= t ->
  probability (draws n (episode P (follow P (policy_of f))))
              (fun data => ~ own_pair_errors_within P t f data)
  <= INR H * hoeffding_tail 3 t n.
Proof.
  intros inside some tolerance.
  exact (own_errors_deviation _ n t 0 (one f inside) some tolerance Nat.lt_0_1).
Qed.

(** The change of measure behind the importance weights. *)
Lemma pair_weighting_unbiased f guide h : member f -> member guide -> (h < H)%nat ->
  expect (episode P (deviate P (policy_of guide) h)) (pair_weighted_residual P f h)
  = pair_error P f (policy_of guide) h.
Proof.
  intros ? ? below.
  assert (two : well_formed (with_pairs P [f; guide])) by auto using with_pairs_well_formed.
  exact (weighted_residual_unbiased _ two 0 1 h Nat.lt_0_2 Nat.lt_1_2 below).
Qed.

Lemma pair_suspect_exists th data f :
  member f -> ~ pair_stops P th data f -> exists h, pair_suspect P th data f h.
Proof. intros inside. exact (suspect_exists _ th (one f inside) data 0). Qed.

Lemma pair_suspect_is_wrong th eps f data h : member f -> stop_at th = 5 * eps / 8 ->
  own_pair_errors_within P (eps / (8 * INR H)) f data -> pair_suspect P th data f h ->
  eps / (2 * INR H) <= pair_error P f (policy_of f) h.
Proof.
  intros inside threshold close.
  exact (suspect_is_wrong _ th (one f inside) eps 0 data threshold close h).
Qed.

End FewPairs.
