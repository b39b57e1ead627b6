(** Optimistic Elimination with exact expectations: it is right, and it ends. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Slides.Definitions Slides.Values Slides.Directions Common.Sums.

Lemma list_maximum {A} (all : list A) (allowed : A -> Prop) (score : A -> R) :
  (exists a, In a all /\ allowed a) ->
  exists a, (In a all /\ allowed a) /\ forall b, In b all /\ allowed b -> score b <= score a.
Proof.
  induction all as [|head rest IH]; intros (a & inside & ok); [easy|].
  destruct (classic (exists b, In b rest /\ allowed b)) as [(b & [] & top)%IH | none].
  - destruct (classic (allowed head /\ score b <= score head)) as [[] | worse].
    + exists head. split; [simpl; auto|]. intros c [[<- | ?] ?]; [lra|].
      apply Rle_trans with (score b); auto.
    + exists b. split; [simpl; auto|]. intros c [[<- | ?] ?]; [|auto].
      apply Rnot_lt_le; intros ?%Rlt_le; tauto.
  - destruct inside as [<- | ?]; [|elim none; eauto].
    exists head. split; [simpl; auto|]. intros c [[<- | ?] ?]; [lra | elim none; eauto].
Qed.

Section Exact.
Variables (m : environment) (class : hypothesis m -> Prop).
Local Notation H := (stages m).

Lemma played_in_class past f : exact_run m class past -> In f past -> class f.
Proof. induction past; [easy|]. intros (? & [[? _] _] & _) [<- | ?]; auto. Qed.

Lemma wrong_somewhere f : ~ exact_stop m f -> exists h, (h < H)%nat /\ q_error m f f h <> 0.
Proof.
  intros goes_on. apply NNPP; intros none. apply goes_on, Req_le, sum_zero.
  intros h below. apply NNPP; eauto.
Qed.

Lemma played_is_wrong past f : exact_run m class past -> In f past -> ~ exact_stop m f.
Proof. induction past; [easy|]. intros (? & _ & ?) [<- | ?]; auto. Qed.

Lemma played_is_eliminated past f :
  exact_run m class past -> consistent m class past f -> ~ In f past.
Proof.
  intros is_run [_ fits] played.
  destruct (wrong_somewhere f (played_is_wrong past f is_run played)) as (h & ? & ?); auto.
Qed.

Lemma no_repeats past : exact_run m class past -> NoDup past.
Proof.
  induction past as [|f past IH]; [constructor|]. intros (is_run & [alive _] & _).
  constructor; auto using played_is_eliminated.
Qed.

Section Realizable.
  Variables (best : hypothesis m) (past : list (hypothesis m)).
  Hypotheses (given : realizable m class best) (is_run : exact_run m class past).

  Lemma q_star_is_consistent : consistent m class past best.
  Proof.
    split; [apply given|]. intros f h played below.
    apply q_star_has_no_error; [| apply given | exact below].
    now apply given, (played_in_class past).
  Qed.

  Lemma exact_stop_is_optimal f :
    is_environment m -> exact_choice m class past f -> exact_stop m f -> optimal_within m 0 f.
  Proof.
    unfold exact_stop. intros W [_ highest] stopped. destruct given as [greedy member solves].
    apply (optimism m W best); auto. pose proof (highest best q_star_is_consistent). lra.
  Qed.

  Lemma fewer_rounds_than_hypotheses all :
    (forall g, class g -> In g all) -> (length past < length all)%nat.
  Proof.
    intros listed. apply (NoDup_incl_length (l := best :: past)).
    - constructor; auto using played_is_eliminated, q_star_is_consistent, no_repeats.
    - intros g [<- | played]; apply listed; [apply given | now apply (played_in_class past)].
  Qed.

  Lemma exact_choice_exists all :
    (forall g, class g -> In g all) -> exists f, exact_choice m class past f.
  Proof.
    intros listed.
    destruct (list_maximum all (consistent m class past) (claimed_value m)) as (f & [_ ?] & top).
    - exists best. split; [apply listed, given | apply q_star_is_consistent].
    - exists f. split; [assumption|]. intros g alive.
      apply top. split; [apply listed|]; apply alive.
  Qed.
End Realizable.

(** ** Dimension counting *)

Definition wrong_at (h : nat) (f : hypothesis m) : bool :=
  if Req_EM_T (q_error m f f h) 0 then false else true.

Lemma wrong_at_spec h f : wrong_at h f = true <-> q_error m f f h <> 0.
Proof. unfold wrong_at. now destruct Req_EM_T. Qed.

(** Each round with a self-error at stage h adds a direction there. *)
Lemma new_directions d X W past h :
  factors_as m class (q_error m) d X W -> (h < H)%nat -> exact_run m class past ->
  triangular d (map (fun f => (W h f, X h f)) (filter (wrong_at h) past)).
Proof.
  intros factors below. induction past as [|f past IH]; [easy|].
  intros (is_run & [[member fits] _] & _). simpl.
  destruct (wrong_at h f) eqn:wrong; [|auto]. simpl. repeat split; [| |auto].
  - rewrite dot_comm, <- factors by assumption. now apply wrong_at_spec.
  - rewrite map_map. intros y (g & <- & [played _]%filter_In)%in_map_iff. simpl.
    rewrite dot_comm, <- factors; eauto using played_in_class.
Qed.

Lemma rounds_by_stage past : exact_run m class past ->
  INR (length past) <= sum H (fun h => INR (length (filter (wrong_at h) past))).
Proof.
  induction past as [|f past IH]; [intros _; now apply Req_le_sym, sum_zero|].
  intros (counted%IH & _ & (h & below & wrong%wrong_at_spec)%wrong_somewhere).
  set (hit i := if wrong_at i f then 1 else 0).
  rewrite (sum_ext _ _ (fun i => INR (length (filter (wrong_at i) past)) + hit i)).
  - assert (once : hit h <= sum H hit).
    { apply term_le_sum; [exact below|]. intros i _.
      unfold hit. destruct (wrong_at i f); lra. }
    unfold hit at 1 in once. rewrite wrong in once.
    cbn [length]. rewrite S_INR, sum_plus. lra.
  - intros i _. unfold hit. cbn [filter].
    destruct (wrong_at i f); [apply S_INR | ring].
Qed.

Theorem rounds_within_rank d past :
  has_rank m class (q_error m) d -> exact_run m class past -> (length past <= d * H)%nat.
Proof.
  intros (X & W & factors) is_run. apply INR_le, (Rle_trans _ _ _ (rounds_by_stage past is_run)).
  rewrite mult_INR, Rmult_comm, <- sum_const. apply sum_le; intros h below.
  rewrite <- (map_length (fun f => (W h f, X h f))).
  now apply le_INR, triangular_is_short, new_directions.
Qed.

End Exact.
