(** Everyday facts on finite laws: expectation, probability, [surely], [bind] and [draws]. *)

From Coq Require Import Lra Lia Classical ClassicalDescription FunctionalExtensionality.
From Olive Require Import Probability.Basics.

Lemma indicator_true (P : Prop) : P -> indicator P = 1.
Proof. unfold indicator; destruct excluded_middle_informative; tauto. Qed.

Lemma indicator_false (P : Prop) : ~ P -> indicator P = 0.
Proof. unfold indicator; destruct excluded_middle_informative; tauto. Qed.

Lemma indicator_range (P : Prop) : 0 <= indicator P <= 1.
Proof. unfold indicator; destruct excluded_middle_informative; lra. Qed.

Lemma indicator_le (P Q : Prop) : (P -> Q) -> indicator P <= indicator Q.
Proof. unfold indicator; repeat destruct excluded_middle_informative; try lra; tauto. Qed.

Definition bounded_on {A} (d : law A) (g : A -> R) := exists c, surely d (fun a => Rabs (g a) <= c).
Section Bounded.
  Context {A : Type} (d : law A).
  Lemma bounded_range g lo hi : surely d (fun a => lo <= g a <= hi) -> bounded_on d g.
  Proof. intros S; exists (Rabs lo + Rabs hi); intros a ?%S; split_Rabs; lra. Qed.
  Lemma bounded_const c : bounded_on d (fun _ => c).
  Proof. exists (Rabs c); intros a _; lra. Qed.
  Lemma bounded_plus g h : bounded_on d g -> bounded_on d h -> bounded_on d (fun a => g a + h a).
  Proof. intros [b G] [c H]; exists (b + c); intros a p; generalize (G a p) (H a p); split_Rabs; lra. Qed.
  Lemma bounded_minus g h : bounded_on d g -> bounded_on d h -> bounded_on d (fun a => g a - h a).
  Proof. intros [b G] [c H]; exists (b + c); intros a p; generalize (G a p) (H a p); split_Rabs; lra. Qed.
  Lemma bounded_mult g h : bounded_on d g -> bounded_on d h -> bounded_on d (fun a => g a * h a).
  Proof. intros [b G] [c H]; exists (b * c); intros a p; rewrite Rabs_mult.
    apply Rmult_le_compat; auto using Rabs_pos. Qed.
  Lemma bounded_pow g k : bounded_on d g -> bounded_on d (fun a => g a ^ k).
  Proof. intros; induction k; simpl; [apply bounded_const | now apply bounded_mult]. Qed.
  Lemma bounded_exp g : bounded_on d g -> bounded_on d (fun a => exp (g a)).
  Proof. intros [b G]; apply (bounded_range _ 0 (exp (b + 1))); intros a ?%G.
    split; left; [apply exp_pos | apply exp_increasing; split_Rabs; lra]. Qed.
  Lemma bounded_indicator P : bounded_on d (fun a => indicator (P a)).
  Proof. apply (bounded_range _ 0 1); intros a _; apply indicator_range. Qed.
End Bounded.
Ltac boundedness := first [ assumption | apply bounded_const | apply bounded_indicator |
  lazymatch goal with
  | |- bounded_on _ (fun _ => _ + _) => apply bounded_plus; boundedness
  | |- bounded_on _ (fun _ => _ - _) => apply bounded_minus; boundedness
  | |- bounded_on _ (fun _ => _ * _) => apply bounded_mult; boundedness
  | |- bounded_on _ (fun _ => _ ^ _) => apply bounded_pow; boundedness
  | |- bounded_on _ (fun _ => exp _) => apply bounded_exp; boundedness end ].

Section OneLaw.
  Context {A : Type}.
  Implicit Types (d : law A) (g h : A -> R) (P Q : A -> Prop).

  (** Linearity. *)

  Lemma expect_ext d g h : (forall a, g a = h a) -> expect d g = expect d h.
  Proof. intros E; f_equal; now extensionality a. Qed.
  Ltac by_linear d p q g h := transitivity (p * expect d g + q * expect d h);
    [rewrite <- linear; apply expect_ext; intros|]; ring.
  Lemma expect_plus d g h : expect d (fun a => g a + h a) = expect d g + expect d h.
  Proof. by_linear d 1 1 g h. Qed.
  Lemma expect_minus d g h : expect d (fun a => g a - h a) = expect d g - expect d h.
  Proof. by_linear d 1 (-1) g h. Qed.
  Lemma expect_opp d g : expect d (fun a => - g a) = - expect d g.
  Proof. by_linear d (-1) 0 g g. Qed.
  Lemma expect_scal d c g : expect d (fun a => c * g a) = c * expect d g.
  Proof. by_linear d c 0 g g. Qed.
  Lemma expect_scal_r d c g : expect d (fun a => g a * c) = expect d g * c.
  Proof. by_linear d c 0 g g. Qed.
  Lemma expect_zero d : expect d (fun _ => 0) = 0.
  Proof. by_linear d 0 0 (fun _ : A => 0) (fun _ : A => 0). Qed.

  Lemma expect_const d c : is_law d -> expect d (fun _ => c) = c.
  Proof.
    intros [_ total]. rewrite (expect_ext d _ (fun _ => c * 1)) by (intros; ring).
    rewrite expect_scal, total; ring.
  Qed.

  Lemma expect_sum d n (g : nat -> A -> R) :
    expect d (fun a => sum n (fun i => g i a)) = sum n (fun i => expect d (g i)).
  Proof. induction n as [|n IH]; simpl; [apply expect_zero | now rewrite expect_plus, IH]. Qed.

  Lemma expect_certain a g : expect (certain a) g = g a.
  Proof. simpl; ring. Qed.

  (** What holds surely. *)

  Lemma surely_all d P : (forall a, P a) -> surely d P.
  Proof. firstorder. Qed.

  Lemma surely_mono d P Q : surely d P -> (forall a, P a -> Q a) -> surely d Q.
  Proof. unfold surely; eauto. Qed.

  Lemma surely_and d P Q : surely d P -> surely d Q -> surely d (fun a => P a /\ Q a).
  Proof. unfold surely; eauto. Qed.

  Lemma surely_certain a P : P a -> surely (certain a) P.
  Proof. now intros holds b <-. Qed.

  Lemma is_law_certain (a : A) : is_law (certain a).
  Proof. split; [intros g c S; now apply S | reflexivity]. Qed.

  (** Order. *)

  Lemma expect_le_surely d g h : is_law d -> surely d (fun a => g a <= h a) ->
    bounded_on d (fun a => h a - g a) -> expect d g <= expect d h.
  Proof.
    intros [pos _] below [c B]. enough (0 <= expect d h - expect d g) by lra.
    rewrite <- expect_minus; apply (pos _ c); intros a p.
    generalize (below a p) (B a p); split_Rabs; lra.
  Qed.

  Lemma expect_le d g h : is_law d -> (forall a, g a <= h a) ->
    bounded_on d (fun a => h a - g a) -> expect d g <= expect d h.
  Proof. auto using expect_le_surely, surely_all. Qed.

  Lemma expect_ext_surely d g h :
    is_law d -> surely d (fun a => g a = h a) -> expect d g = expect d h.
  Proof.
    intros L E; apply Rle_antisym; apply (expect_le_surely _ _ _ L);
      try apply (bounded_range _ _ 0 0); intros a ?%E; lra.
  Qed.

  Lemma expect_at_least d g c : is_law d -> surely d (fun a => c <= g a) -> bounded_on d g -> c <= expect d g.
  Proof. intros L S B. rewrite <- (expect_const d c L). apply expect_le_surely; trivial; boundedness. Qed.

  Lemma expect_between d g lo hi :
    is_law d -> surely d (fun a => lo <= g a <= hi) -> lo <= expect d g <= hi.
  Proof.
    intros L S; pose proof (bounded_range _ _ _ _ S).
    split; [rewrite <- (expect_const d lo L) | rewrite <- (expect_const d hi L)];
      (apply (expect_le_surely _ _ _ L); [intros a ?%S; lra | boundedness]).
  Qed.

  (** Probabilities. *)

  Lemma probability_range d P : is_law d -> 0 <= probability d P <= 1.
  Proof. intros L; apply (expect_between _ _ _ _ L), surely_all; intros; apply indicator_range. Qed.

  Lemma probability_le_surely d P Q :
    is_law d -> surely d (fun a => P a -> Q a) -> probability d P <= probability d Q.
  Proof.
    intros L S; apply (expect_le_surely _ _ _ L); [intros a p; apply indicator_le, S, p | boundedness].
  Qed.

  Lemma probability_le d P Q :
    is_law d -> (forall a, P a -> Q a) -> probability d P <= probability d Q.
  Proof. auto using probability_le_surely, surely_all. Qed.

  Lemma probability_never d P : (forall a, ~ P a) -> probability d P = 0.
  Proof. intros N; rewrite <- (expect_zero d); apply expect_ext; auto using indicator_false. Qed.

  Lemma probability_not d P : is_law d -> probability d (fun a => ~ P a) = 1 - probability d P.
  Proof.
    intros [_ total]; unfold probability; rewrite <- total, <- expect_minus; apply expect_ext.
    intros a; unfold indicator; repeat destruct excluded_middle_informative; try lra; tauto.
  Qed.

  Lemma probability_or d P Q :
    is_law d -> probability d (fun a => P a \/ Q a) <= probability d P + probability d Q.
  Proof.
    intros L; unfold probability; rewrite <- expect_plus; apply (expect_le _ _ _ L); [|boundedness].
    intros a; unfold indicator; repeat destruct excluded_middle_informative; try lra; tauto.
  Qed.

  Lemma union_bound d n (P : nat -> A -> Prop) c :
    is_law d -> (forall i, (i < n)%nat -> probability d (P i) <= c) ->
    probability d (fun a => exists i, (i < n)%nat /\ P i a) <= INR n * c.
  Proof.
    intros L; induction n as [|n IH]; intros each.
    - rewrite probability_never; [simpl; lra | intros a (i & ? & _); lia].
    - apply Rle_trans with (probability d (fun a => (exists i, (i < n)%nat /\ P i a) \/ P n a)).
      + apply (probability_le _ _ _ L); intros a (i & below & holds).
        destruct (Nat.eq_dec i n) as [->|]; [now right | left; exists i; split; [lia | trivial]].
      + eapply Rle_trans; [now apply probability_or|].
        rewrite S_INR, Rmult_plus_distr_r, Rmult_1_l; apply Rplus_le_compat; auto.
  Qed.
End OneLaw.

Section TwoLaws.
  Context {A B : Type}.
  Implicit Types (d : law A) (k : A -> law B).

  Lemma expect_bind d k g : expect (bind d k) g = expect d (fun a => expect (k a) g).
  Proof. reflexivity. Qed.

  Lemma probability_bind d k P :
    probability (bind d k) P = expect d (fun a => probability (k a) P).
  Proof. apply expect_bind. Qed.

  (** The second stage need be a law only after outcomes that can occur. *)
  Lemma is_law_bind_surely d k : is_law d -> surely d (fun a => is_law (k a)) -> is_law (bind d k).
  Proof.
    intros L laws; split.
    - intros g c S; rewrite expect_bind. apply (expect_between d _ 0 c L); intros a p.
      apply expect_between; [now apply laws|]. intros b q; apply S; now exists a.
    - rewrite expect_bind; transitivity (expect d (fun _ => 1)); [|apply L].
      apply (expect_ext_surely _ _ _ L), (surely_mono _ _ _ laws). now intros a [].
  Qed.

  Lemma is_law_bind d k : is_law d -> (forall a, is_law (k a)) -> is_law (bind d k).
  Proof. auto using is_law_bind_surely, surely_all. Qed.

  Lemma surely_bind d k Q : is_law d -> surely d (fun a => surely (k a) Q) -> surely (bind d k) Q.
  Proof.
    intros L S b (a & p & q); exact (S a p b q).
  Qed.
End TwoLaws.

Section Draws.
  Context {A : Type} (d : law A).

  Lemma expect_draws_S n g :
    expect (draws (S n) d) g = expect d (fun a => expect (draws n d) (fun s => g (a :: s))).
  Proof.
    cbn [draws]; rewrite expect_bind; apply expect_ext; intros a.
    rewrite expect_bind; apply expect_ext; intros s; apply expect_certain.
  Qed.

  Lemma is_law_draws n : is_law d -> is_law (draws n d).
  Proof. intros L; induction n; cbn [draws]; auto using is_law_bind, is_law_certain. Qed.

  Lemma surely_draws n P :
    is_law d -> surely d P -> surely (draws n d) (fun s => length s = n /\ Forall P s).
  Proof.
    intros L S; induction n as [|n IH]; cbn [draws]; [now apply surely_certain|].
    apply (surely_bind _ _ _ L), (surely_mono _ _ _ S); intros a holds.
    apply (surely_bind _ _ _ (is_law_draws n L)), (surely_mono _ _ _ IH); intros s [<- all].
    apply surely_certain; auto.
  Qed.
End Draws.

Lemma is_law_finite {A} (l : list (R * A)) :
  (forall p a, In (p, a) l -> 0 <= p) -> weighted l (fun _ => 1) = 1 -> is_law (finite l).
Proof.
  intros W total; split; [clear total | exact total]. intros g c; unfold surely; simpl; intros S.
  induction l as [|[p a] l IH]; simpl; [lra|]. apply Rplus_le_le_0_compat.
  - destruct (W p a (or_introl eq_refl)) as [pos| <-]; [|lra].
    assert (0 <= g a <= c) by (apply S; exists p; simpl; auto). nra.
  - apply IH; [intros q b ?; apply (W q b); now right | intros b (q & ? & ?); apply S; exists q; simpl; auto].
Qed.
