(** Lemma 10 needs nothing of a process but its table of errors. So here it is for any table. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Geometry.Volume.
From Olive Require Export Common.Inequalities.

Lemma pairs_filter {A} (related : A -> A -> Prop) keep l :
  ForallOrdPairs related l -> ForallOrdPairs related (filter keep l).
Proof.
  induction 1 as [|a l each]; simpl; [constructor|].
  destruct (keep a); [constructor|]; trivial.
  exact (incl_Forall (incl_filter keep l) each).
Qed.

Lemma pairs_nth {A} (related : A -> A -> Prop) l default :
  ForallOrdPairs related l ->
  forall i j, (i < j < length l)%nat -> related (nth i l default) (nth j l default).
Proof.
  induction 1 as [|a l each _ IH]; simpl; intros [|i] [|j] order; try lia.
  - apply Forall_nth; [exact each | lia].
  - apply IH; lia.
Qed.

(** [cuts] are the rounds at one level, the latest first. [error a r] is that of the function
    chosen in round [a], after the roll-in of round [r]. *)
Lemma few_cuts {A} (error : A -> A -> R) (nu xi : A -> vector) M zeta phi theta eta cuts :
  (1 <= M)%nat -> 0 < phi -> 0 <= theta + eta ->
  (forall a r, In a cuts -> In r cuts ->
     Rabs (error a r - dot M (nu r) (xi a)) <= eta /\ norm M (nu r) * norm M (xi a) <= zeta) ->
  (forall r, In r cuts -> 3 * sqrt (INR M) * (2 * phi + theta + eta) + eta <= Rabs (error r r)) ->
  ForallOrdPairs (fun later r => Rabs (error later r) <= 2 * phi + theta) cuts ->
  INR (length cuts) * ln (500 / 261) <= Rmax 0 (INR M * ln (zeta / (2 * phi))).
Proof.
  intros rank positive slack factors large small.
  destruct cuts as [| latest earlier]; [rewrite Rmult_0_l; apply Rmax_l |].
  set (cuts := latest :: earlier) in *. set (T := length cuts).
  assert (some : (0 < T)%nat) by apply Nat.lt_0_succ.
  set (cut t := nth (T - S t) cuts latest).
  assert (inside : forall t, In (cut t) cuts) by (intros; apply nth_In; fold T; lia).
  pose proof (fun s t => factors _ _ (inside t) (inside s)) as pair.
  set (gamma := 2 * phi + theta + eta) in *.
  assert (wide : 2 * phi <= gamma) by (unfold gamma; lra).
  assert (deep : forall t, 3 * sqrt (INR M) * gamma <= Rabs (dot M (nu (cut t)) (xi (cut t)))).
  { intros t. destruct (pair t t) as [close _].
    specialize (large _ (inside t)). lra_abs. }
  assert (zeta_positive : 0 < zeta).
  { pose proof (deep O). pose proof (proj2 (pair O O)).
    pose proof (root_at_least_one M rank).
    pose proof (cauchy_schwarz M (nu (cut O)) (xi (cut O))). nra. }
  eapply Rle_trans; [| apply Rmax_r].
  apply Rle_trans with (INR M * ln (zeta / gamma)).
  - apply (cuts_are_few M T (fun t => nu (cut t)) (fun t => xi (cut t)));
      trivial; [lra | intros; apply pair |].
    intros s t order. destruct (pair s t) as [close _].
    assert (passed : Rabs (error (cut t) (cut s)) <= 2 * phi + theta)
      by (apply (pairs_nth _ _ _ small); fold T; lia).
    unfold gamma. lra_abs.
  - apply Rmult_le_compat_l, ln_le; [apply pos_INR | apply Rdiv_lt_0_compat; lra |].
    apply Rmult_le_compat_l, Rinv_le_contravar; lra.
Qed.

Lemma pairs_downwards (related : nat -> nat -> Prop) T :
  (forall s t, (s < t < T)%nat -> related t s) -> ForallOrdPairs related (rev (seq 0 T)).
Proof.
  induction T as [| T IH]; intros each; [constructor |].
  rewrite seq_S, rev_unit. constructor.
  - apply Forall_forall. intros s below%in_rev%in_seq.
    apply each; lia.
  - apply IH. intros.
    apply each; lia.
Qed.

Lemma count_rev {A} (keep : A -> bool) l : length (filter keep (rev l)) = length (filter keep l).
Proof.
  induction l as [| a l IH]; [reflexivity |]. simpl.
  rewrite filter_app, app_length, IH. simpl.
  destruct (keep a); simpl; lia.
Qed.

Section AnyTable.
  Variables (F : Type) (error : F -> F -> nat -> R) (estimate : nat -> F -> R).
  Variables (chosen : nat -> F) (level : nat -> nat) (T : nat) (phi theta : R).

  Let alive t f := forall s, (s < t)%nat -> Rabs (estimate s f) <= phi + theta.

  Hypothesis accurate : forall t f, (t < T)%nat -> alive t f ->
    Rabs (estimate t f - error f (chosen t) (level t)) <= phi.

  Lemma valid_stays_alive f : (forall g h, Rabs (error f g h) <= theta) -> alive T f.
  Proof.
    intros small s. induction s as [s IH] using lt_wf_ind.
    intros below.
    assert (so_far : alive s f) by (intros r ?; apply IH; lia).
    specialize (accurate s f below so_far). specialize (small (chosen s) (level s)).
    lra_abs.
  Qed.

  Lemma level_is_seldom_chosen h M zeta eta (nu xi : F -> vector) :
    (1 <= M)%nat -> 0 < phi -> 0 <= theta -> 0 <= eta ->
    (forall t, (t < T)%nat -> alive t (chosen t)) ->
    (forall f g, Rabs (error f g h - dot M (nu g) (xi f)) <= eta /\
                 norm M (nu g) * norm M (xi f) <= zeta) ->
    (forall t, (t < T)%nat -> level t = h ->
       3 * sqrt (INR M) * (2 * phi + theta + eta) + eta <= Rabs (error (chosen t) (chosen t) h)) ->
    INR (length (filter (fun t => level t =? h) (seq 0 T))) * ln (500 / 261)
    <= Rmax 0 (INR M * ln (zeta / (2 * phi))).
  Proof.
    intros rank positive ? ? allowed factors large. rewrite <- count_rev.
    apply (few_cuts (fun t s => error (chosen t) (chosen s) (level s))
             (fun t => nu (chosen t)) (fun t => xi (chosen t)) M zeta phi theta eta);
      trivial; [lra | ..].
    - intros t s _ [_ ->%Nat.eqb_eq]%filter_In. apply factors.
    - intros t [below%in_rev%in_seq here%Nat.eqb_eq]%filter_In. rewrite here.
      now apply large.
    - apply pairs_filter, pairs_downwards. intros s t [earlier below].
      assert (so_far : alive s (chosen t)) by (intros r ?; apply (allowed t); lia).
      pose proof (accurate s _ (Nat.lt_trans _ _ _ earlier below) so_far).
      pose proof (allowed t below s earlier). lra_abs.
  Qed.
End AnyTable.
