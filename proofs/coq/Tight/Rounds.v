(** The certificate's three reasons why few rounds learn. *)

From Coq Require Import Lra Lia.
From Olive Require Import Process.Algorithm Geometry.Elimination Guarantees.Rounds Tight.Volume.
From Olive Require Import Common.Sums Common.Inequalities.

Section Rounds.
Variables (P : problem) (gamma kappa : R).

(** The error of [f] where round [r] explored. *)
Definition error_in (r : round P) (f : nat) : R :=
  bellman_error P f (greedy P (chosen r)) (level r).

(** The round's own function has an error of at least κ. *)
Definition productive (r : round P) : Prop :=
  (chosen r < functions P)%nat /\ (level r < horizon P)%nat /\ kappa <= error_in r (chosen r).

(** No round of [past] explored where the error of [f] exceeds γ in size. *)
Definition unexposed (past : list (round P)) (f : nat) : Prop :=
  Forall (fun r => Rabs (error_in r f) <= gamma) past.

(** What holds of the rounds, the latest first, as long as no estimate strays. *)
Fixpoint on_track (rounds : list (round P)) : Prop :=
  match rounds with
  | [] => True
  | r :: past => productive r /\ unexposed past (chosen r) /\ on_track past
  end.

Lemma all_productive rounds r : on_track rounds -> In r rounds -> productive r.
Proof. induction rounds; [easy |]. intros (? & _ & ?) [<- |]; auto. Qed.

Lemma all_unexposed rounds : on_track rounds ->
  ForallOrdPairs (fun later r => Rabs (error_in r (chosen later)) <= gamma) rounds.
Proof. induction rounds; [constructor |]. intros (_ & ? & ?). constructor; auto. Qed.

(** The norm bound: no error exceeds ζ. *)
Theorem few_by_norm M zeta rounds : factorizes P M zeta 0 -> zeta < kappa ->
  on_track rounds -> (length rounds <= 0)%nat.
Proof.
  intros (nu & xi & factors) progress. destruct rounds as [| r past]; [easy |].
  intros [(member & below & large) _]. exfalso. unfold error_in in large.
  destruct (factors _ _ _ member member below) as [exact norms].
  pose proof (cauchy_schwarz M (nu (level r) (chosen r)) (xi (level r) (chosen r))). lra_abs.
Qed.

(** The class bound: no function is chosen twice. *)
Theorem few_by_class rounds :
  gamma < kappa -> on_track rounds -> (length rounds <= functions P)%nat.
Proof.
  intros progress track. rewrite <- (map_length chosen), <- (seq_length (functions P) 0).
  apply NoDup_incl_length.
  - induction rounds as [| latest past IH]; [constructor |].
    destruct track as (_ & small & earlier). constructor; [| auto].
    intros (r & same & inside)%in_map_iff.
    destruct (all_productive past r earlier inside) as (_ & _ & large).
    apply (proj1 (Forall_forall _ _) small) in inside. rewrite same in large. lra_abs.
  - intros f (r & <- & inside)%in_map_iff. apply in_seq.
    destruct (all_productive rounds r track inside). lia.
Qed.

Section Volume.
  Variables (M cuts : nat) (zeta : R) (rounds : list (round P)).
  Hypotheses (rank : (1 <= M)%nat) (factorization : factorizes P M zeta 0).
  Hypotheses (gamma_positive : 0 < gamma) (progress : sqrt (INR M) * gamma < kappa).
  Hypothesis round_bound : log_room M zeta gamma < (INR cuts + 1) * log_cut M (gamma / kappa).
  Hypothesis track : on_track rounds.

  Local Notation at_level h := (filter (fun r : round P => level r =? h) rounds).

  Lemma level_fits_the_room h : at_level h <> [] ->
    INR (length (at_level h)) * log_cut M (gamma / kappa) <= log_room M zeta gamma.
  Proof.
    intros some. destruct factorization as (nu & xi & factors).
    assert (pair : forall r other, In r (at_level h) -> In other (at_level h) ->
              error_in r (chosen other) = dot M (nu h (chosen r)) (xi h (chosen other)) /\
              norm M (nu h (chosen r)) * norm M (xi h (chosen other)) <= zeta).
    { intros r other [in_r <-%Nat.eqb_eq]%filter_In [in_other _]%filter_In.
      apply (all_productive _ _ track) in in_r, in_other.
      destruct (factors (chosen other) (chosen r) (level r)) as [exact norms];
        [apply in_other | apply in_r .. |].
      split; [unfold error_in; lra_abs | assumption]. }
    apply (cuts_fit_the_room M gamma kappa rank gamma_positive progress
             (fun r => nu h (chosen r)) (fun r => xi h (chosen r))); [assumption | ..].
    - intros; now apply pair.
    - intros r inside. rewrite <- (proj1 (pair r r inside inside)).
      apply filter_In, proj1, (all_productive _ _ track) in inside.
      eapply Rle_trans; [apply inside | apply Rle_abs].
    - pose proof (pairs_filter _ (fun r => level r =? h) _ (all_unexposed _ track)) as small.
      clear some. induction small as [| later past passed _ IH]; constructor.
      + rewrite Forall_forall in *. intros r inside.
        rewrite <- (proj1 (pair r later (in_cons _ _ _ inside) (in_eq _ _))). auto.
      + auto using in_cons.
  Qed.

  Lemma few_at_level h : (length (at_level h) <= cuts)%nat.
  Proof.
    pose proof (level_fits_the_room h) as fits.
    destruct (at_level h) as [| r past]; [apply Nat.le_0_l |]. specialize (fits ltac:(easy)).
    pose proof (log_cut_nonneg M gamma kappa rank gamma_positive progress).
    apply Nat.lt_succ_r, INR_lt. rewrite (S_INR cuts). nra.
  Qed.

  (** The volume bound: no level has more than [cuts] rounds. *)
  Theorem few_by_volume : (length rounds <= horizon P * cuts)%nat.
  Proof.
    apply INR_le. rewrite mult_INR, <- sum_const, (count_by_level P rounds (horizon P)).
    - apply sum_le; intros h _. apply le_INR, few_at_level.
    - intros r inside. apply (all_productive rounds r track inside).
  Qed.
End Volume.

End Rounds.
