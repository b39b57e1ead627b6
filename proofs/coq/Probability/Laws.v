(** Everyday facts on laws: expectation, probability, [surely], [bind], [draws] and [finite]. *)

From Coq Require Import Lra Lia Classical ClassicalDescription FunctionalExtensionality.
From Olive Require Import Probability.Basics.
From Olive Require Export Probability.Bounded.

Section OneLaw.
  Context {A : Type}.
  Implicit Types (d : law A) (g h : A -> R) (P Q : A -> Prop).

  (** * Linearity *)

  Lemma expect_ext d g h : (forall a, g a = h a) -> expect d g = expect d h.
  Proof. intros same. f_equal. now extensionality a. Qed.

  Lemma expect_combination d p q g h k :
    (forall a, k a = p * g a + q * h a) -> expect d k = p * expect d g + q * expect d h.
  Proof. intros same. rewrite <- linear. now apply expect_ext. Qed.

  Lemma expect_plus d g h : expect d (fun a => g a + h a) = expect d g + expect d h.
  Proof. rewrite (expect_combination d 1 1 g h); intros; ring. Qed.

  Lemma expect_minus d g h : expect d (fun a => g a - h a) = expect d g - expect d h.
  Proof. rewrite (expect_combination d 1 (-1) g h); intros; ring. Qed.

  Lemma expect_opp d g : expect d (fun a => - g a) = - expect d g.
  Proof. rewrite (expect_combination d (-1) 0 g g); intros; ring. Qed.

  Lemma expect_scal d c g : expect d (fun a => c * g a) = c * expect d g.
  Proof. rewrite (expect_combination d c 0 g g); intros; ring. Qed.

  Lemma expect_scal_r d c g : expect d (fun a => g a * c) = expect d g * c.
  Proof. rewrite (expect_combination d c 0 g g); intros; ring. Qed.

  Lemma expect_zero d : expect d (fun _ => 0) = 0.
  Proof. rewrite (expect_combination d 0 0 (fun _ => 0) (fun _ => 0)); intros; ring. Qed.

  Lemma expect_const d c : is_law d -> expect d (fun _ => c) = c.
  Proof.
    intros [_ total].
    rewrite (expect_combination d c 0 (fun _ => 1) (fun _ => 1)), total; intros; ring.
  Qed.

  Lemma expect_sum d n (g : nat -> A -> R) :
    expect d (fun a => sum n (fun i => g i a)) = sum n (fun i => expect d (g i)).
  Proof.
    induction n as [|n IH]; simpl.
    - apply expect_zero.
    - now rewrite expect_plus, IH.
  Qed.

  Lemma expect_certain a g : expect (certain a) g = g a.
  Proof. reflexivity. Qed.

  (** * What holds surely *)

  Lemma surely_all d P : (forall a, P a) -> surely d P.
  Proof. unfold surely. auto. Qed.

  Lemma surely_mono d P Q : surely d P -> (forall a, P a -> Q a) -> surely d Q.
  Proof. unfold surely. auto. Qed.

  Lemma surely_and d P Q : surely d P -> surely d Q -> surely d (fun a => P a /\ Q a).
  Proof. unfold surely. auto. Qed.

  Lemma surely_certain a P : P a -> surely (certain a) P.
  Proof. now intros holds b <-. Qed.

  Lemma is_law_certain (a : A) : is_law (certain a).
  Proof. split; [|reflexivity]. intros g c range. now apply range. Qed.

  (** * Order *)

  Lemma expect_le_surely d g h : is_law d -> surely d (fun a => g a <= h a) ->
    bounded_on d (fun a => h a - g a) -> expect d g <= expect d h.
  Proof.
    intros [positive _] below [c small]. enough (0 <= expect d h - expect d g) by lra.
    rewrite <- expect_minus. apply (positive _ c). intros a occurs.
    generalize (below a occurs) (small a occurs). split_Rabs; lra.
  Qed.

  Lemma expect_le d g h : is_law d -> (forall a, g a <= h a) ->
    bounded_on d (fun a => h a - g a) -> expect d g <= expect d h.
  Proof. auto using expect_le_surely, surely_all. Qed.

  Lemma expect_at_least d g c :
    is_law d -> surely d (fun a => c <= g a) -> bounded_on d g -> c <= expect d g.
  Proof.
    intros L above G. rewrite <- (expect_const d c L).
    apply (expect_le_surely _ _ _ L above). boundedness.
  Qed.

  Lemma expect_between d g lo hi :
    is_law d -> surely d (fun a => lo <= g a <= hi) -> lo <= expect d g <= hi.
  Proof.
    intros L range. pose proof (bounded_range _ _ _ _ range) as G. split.
    - apply expect_at_least; trivial. now intros a inside%range.
    - rewrite <- (expect_const d hi L). apply (expect_le_surely _ _ _ L); [|boundedness].
      now intros a inside%range.
  Qed.

  Lemma expect_ext_surely d g h :
    is_law d -> surely d (fun a => g a = h a) -> expect d g = expect d h.
  Proof.
    intros L same. enough (0 <= expect d g - expect d h <= 0) by lra.
    rewrite <- expect_minus. apply (expect_between _ _ _ _ L).
    intros a equal%same. lra.
  Qed.

  (** * Probabilities *)

  Lemma probability_range d P : is_law d -> 0 <= probability d P <= 1.
  Proof. intros L. apply (expect_between _ _ _ _ L). intros a _. apply indicator_range. Qed.

  Lemma probability_le_surely d P Q :
    is_law d -> surely d (fun a => P a -> Q a) -> probability d P <= probability d Q.
  Proof.
    intros L implies. apply (expect_le_surely _ _ _ L); [|boundedness].
    intros a occurs. apply indicator_le, implies, occurs.
  Qed.

  Lemma probability_le d P Q :
    is_law d -> (forall a, P a -> Q a) -> probability d P <= probability d Q.
  Proof. auto using probability_le_surely, surely_all. Qed.

  Lemma probability_never d P : (forall a, ~ P a) -> probability d P = 0.
  Proof.
    intros never. rewrite <- (expect_zero d).
    apply expect_ext. auto using indicator_false.
  Qed.

  Lemma probability_not d P : is_law d -> probability d (fun a => ~ P a) = 1 - probability d P.
  Proof.
    intros [_ total]. unfold probability. rewrite <- total, <- expect_minus.
    apply expect_ext. intros a. by_indicators.
  Qed.

  Lemma probability_or d P Q :
    is_law d -> probability d (fun a => P a \/ Q a) <= probability d P + probability d Q.
  Proof.
    intros L. unfold probability. rewrite <- expect_plus.
    apply (expect_le _ _ _ L); [|boundedness]. intros a. by_indicators.
  Qed.

  Lemma union_bound d n (P : nat -> A -> Prop) c :
    is_law d -> (forall i, (i < n)%nat -> probability d (P i) <= c) ->
    probability d (fun a => exists i, (i < n)%nat /\ P i a) <= INR n * c.
  Proof.
    intros L. induction n as [|n IH]; intros each.
    - rewrite probability_never; [simpl; lra|]. intros a (i & ? & _). lia.
    - apply Rle_trans with (probability d (fun a => (exists i, (i < n)%nat /\ P i a) \/ P n a)).
      + apply (probability_le _ _ _ L). intros a (i & below & holds).
        destruct (Nat.eq_dec i n) as [->|]; [now right|].
        left. exists i. split; [lia | trivial].
      + eapply Rle_trans; [now apply probability_or|].
        rewrite S_INR, Rmult_plus_distr_r, Rmult_1_l. apply Rplus_le_compat; auto.
  Qed.
End OneLaw.

(** * One stage after another *)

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
    intros L laws. split.
    - intros g c range. rewrite expect_bind.
      apply (expect_between d _ 0 c L). intros a first.
      apply expect_between; [now apply laws|]. intros b second.
      apply range. now exists a.
    - rewrite expect_bind. transitivity (expect d (fun _ => 1)); [|apply L].
      apply (expect_ext_surely _ _ _ L). now intros a [_ total]%laws.
  Qed.

  Lemma is_law_bind d k : is_law d -> (forall a, is_law (k a)) -> is_law (bind d k).
  Proof. auto using is_law_bind_surely, surely_all. Qed.

  Lemma surely_bind d k Q : is_law d -> surely d (fun a => surely (k a) Q) -> surely (bind d k) Q.
  Proof. intros _ holds b (a & first & second). exact (holds a first b second). Qed.
End TwoLaws.

(** * Independent draws *)

Section Draws.
  Context {A : Type} (d : law A).

  Lemma expect_draws_S n g :
    expect (draws (S n) d) g = expect d (fun a => expect (draws n d) (fun s => g (a :: s))).
  Proof. reflexivity. Qed.

  Lemma is_law_draws n : is_law d -> is_law (draws n d).
  Proof. intros L. induction n; cbn [draws]; auto using is_law_bind, is_law_certain. Qed.

  Lemma surely_draws n P :
    is_law d -> surely d P -> surely (draws n d) (fun s => length s = n /\ Forall P s).
  Proof.
    intros _ holds. induction n as [|n IH]; [now apply surely_certain|].
    intros s (a & first%holds & rest & [<- others]%IH & <-). auto.
  Qed.
End Draws.

(** * Finite laws *)

Lemma is_law_finite {A} (l : list (R * A)) :
  (forall p a, In (p, a) l -> 0 <= p) -> weighted l (fun _ => 1) = 1 -> is_law (finite l).
Proof.
  intros weights total. split; [clear total | exact total].
  intros g c. unfold surely. simpl. intros range.
  induction l as [|[p a] l IH]; simpl in *; [lra|]. apply Rplus_le_le_0_compat.
  - destruct (weights p a (or_introl eq_refl)) as [positive | <-]; [|lra].
    assert (0 <= g a <= c) by eauto. nra.
  - apply IH; [eauto|]. intros b (q & ? & ?). eauto.
Qed.
