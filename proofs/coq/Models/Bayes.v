(** Bayes's rule, for finitely many states and any type of evidence. *)

From Coq Require Import Lra Classical ClassicalDescription.
From Olive Require Import Probability.Laws Models.Definitions.

(** [d] times the weights [w], divided by their mean. *)
Definition reweighted {A} (d : law A) (w : A -> R) : law A.
  refine (Law (fun g => expect d (fun a => w a * g a) / expect d w)
              (fun a => possible d a /\ 0 < w a) _).
  abstract (intros p q g h;
            rewrite (expect_ext d _ (fun a => p * (w a * g a) + q * (w a * h a))), linear;
            intros; unfold Rdiv; ring).
Defined.

Lemma is_law_reweighted {A} (d : law A) w : is_law d -> (forall a, 0 <= w a) -> 0 < expect d w ->
  bounded_on d w -> is_law (reweighted d w).
Proof.
  intros L signs positive [b bounded]; split; simpl.
  - intros g c range. apply Rmult_le_pos; [|now apply Rlt_le, Rinv_0_lt_compat].
    apply (proj1 L _ (b * Rabs c)); intros a inside.
    pose proof (Rle_trans _ _ _ (Rle_abs _) (bounded a inside)).
    pose proof (Rle_abs c). pose proof (Rabs_pos c). destruct (signs a) as [weighty|zero]; [|nra].
    pose proof (range a (conj inside weighty)); nra.
  - rewrite expect_scal_r; field; lra.
Qed.

Section FinitelyManyStates.
Context {State : Type} (states : list State).
Hypothesis all : lists_all states.

Lemma finitely_many_values (g : State -> R) : exists b, forall s, Rabs (g s) <= b.
Proof.
  enough (exists b, forall s, In s states -> Rabs (g s) <= b) as [b ?] by eauto.
  clear all; induction states as [|k l [b rest]]; [now exists 0|].
  exists (Rmax (Rabs (g k)) b); intros s [->|listed]; [apply Rmax_l|].
  eapply Rle_trans; [now apply rest | apply Rmax_r].
Qed.

Lemma always_bounded (d : law State) g : bounded_on d g.
Proof. destruct (finitely_many_values g) as [b bounded]; exists b; now intros s _. Qed.

(** A mean over the states is a finite sum, so it commutes with any other. *)
Lemma expect_swap {Y} (d : law State) (c : law Y) g :
  expect d (fun s => expect c (g s)) = expect c (fun y => expect d (fun s => g s y)).
Proof.
  assert (outside : forall s y, ~ In s states -> g s y = 0) by (intros s y []; apply all).
  clear all; revert g outside; induction states as [|k l IH]; intros g outside.
  - transitivity 0; [|symmetry];
      do 2 (etransitivity; [apply expect_ext; intros ? | apply expect_zero]); auto.
  - set (rest s y := indicator (k <> s) * g s y).
    assert (parts : forall s y, g s y = indicator (k = s) * g k y + rest s y).
    { intros s y; unfold rest. destruct (classic (k = s)) as [<-|].
      - rewrite indicator_true, indicator_false by tauto; ring.
      - rewrite indicator_false, indicator_true by tauto; ring. }
    erewrite (expect_ext d)
      by (intros s; now rewrite (expect_ext c _ _ (parts s)), expect_plus, expect_scal).
    symmetry; erewrite (expect_ext c)
      by (intros y;
          now rewrite (expect_ext d _ _ (fun s => parts s y)), expect_plus, expect_scal_r).
    rewrite !expect_plus, expect_scal, expect_scal_r, IH; [reflexivity|].
    intros s y absent; unfold rest. destruct (classic (k = s)).
    + rewrite indicator_false by tauto; ring.
    + rewrite outside by (simpl; tauto); ring.
Qed.

Lemma null_weights (d : law State) w g : is_law d -> (forall s, 0 <= w s) -> expect d w <= 0 ->
  expect d (fun s => w s * g s) = 0.
Proof.
  intros L signs null. destruct (finitely_many_values g) as [b bounded].
  assert (0 <= expect d w) by (apply expect_at_least; auto using always_bounded, surely_all).
  enough (squeezed : expect d (fun s => w s * - b) <= expect d (fun s => w s * g s)
                     <= expect d (fun s => w s * b)).
  { rewrite !expect_scal_r in squeezed. replace (expect d w) with 0 in squeezed by lra; lra. }
  split; apply expect_le; auto using always_bounded; intros s;
    apply Rmult_le_compat_l; trivial; specialize (bounded s); split_Rabs; lra.
Qed.

(** The first state of a list that meets a condition, or else the law [d]. *)
Fixpoint first_such (meets : State -> Prop) (l : list State) (d : law State) : law State :=
  match l with
  | [] => d
  | s :: rest =>
    if excluded_middle_informative (meets s) then certain s else first_such meets rest d
  end.

Lemma is_law_first_such meets l d : is_law d -> is_law (first_such meets l d).
Proof.
  intros L; induction l; simpl; [assumption|].
  destruct excluded_middle_informative; auto using is_law_certain.
Qed.

Lemma surely_first_such (meets : State -> Prop) l d s :
  In s l -> meets s -> surely (first_such meets l d) meets.
Proof.
  intros listed met; induction l as [|k l IH]; simpl; [easy|].
  destruct excluded_middle_informative; [now apply surely_certain|].
  destruct listed as [->|]; tauto.
Qed.

Section Posterior.
  Context {Y : Type} (k : State -> law Y) (w : State -> Y -> R).

  Definition explains (prior : law State) (y : Y) (s : State) : Prop :=
    possible prior s /\ possible (k s) y.

  (** The law of the state given [y]. If [y] has no weight, any state that explains it will do. *)
  Definition conditioned (prior : law State) (y : Y) : law State :=
    if Rlt_dec 0 (expect prior (fun s => w s y)) then reweighted prior (fun s => w s y)
    else first_such (explains prior y) states prior.

  (** The same, where every state that explains [y] counts as possible. *)
  Definition posterior (prior : law State) (y : Y) : law State :=
    let d := conditioned prior y in
    Law (expect d) (fun s => possible d s \/ explains prior y s) (linear d).

  Variable reference : law Y.
  Hypothesis density : density_of k reference w.

  Lemma is_law_posterior prior y : is_law prior -> is_law (posterior prior y).
  Proof.
    intros L. assert (is_law (conditioned prior y)) as [positive total].
    { unfold conditioned; destruct Rlt_dec; [|now apply is_law_first_such].
      apply is_law_reweighted; auto using always_bounded. intros s; apply density. }
    split; [|exact total].
    intros g c range; apply (positive g c); intros s ?; apply range; now left.
  Qed.

  Lemma posterior_explains prior y s :
    explains prior y s -> surely (posterior prior y) (explains prior y).
  Proof.
    intros explained s' [inside|]; [|assumption]. revert s' inside.
    unfold conditioned; destruct Rlt_dec; [|now apply (surely_first_such _ _ _ s)].
    intros s' [? ?]; split; [assumption | now apply density].
  Qed.

  Lemma weighted_mean prior y g : is_law prior ->
    expect prior (fun s => w s y * g s)
    = expect prior (fun s => w s y * expect (posterior prior y) g).
  Proof.
    intros L; cbn [posterior expect]; unfold conditioned; destruct Rlt_dec.
    - rewrite expect_scal_r; simpl; field; lra.
    - rewrite !(null_weights prior (fun s => w s y)); trivial; try lra; intros s; apply density.
  Qed.

  (** Drawing the state afresh from the posterior leaves the joint law as it is. *)
  Theorem bayes prior (g : State -> Y -> R) : is_law prior ->
    expect prior (fun s => expect (k s) (g s))
    = expect prior (fun s => expect (k s) (fun y => expect (posterior prior y) (fun s' => g s' y))).
  Proof.
    intros L. rewrite !(expect_ext prior _ _ (fun s => proj2 (density s) _)).
    rewrite !(expect_swap prior reference). apply expect_ext; intros y.
    now apply (weighted_mean prior y (fun s => g s y)).
  Qed.
End Posterior.
End FinitelyManyStates.
