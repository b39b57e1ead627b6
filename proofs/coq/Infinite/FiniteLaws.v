(** What is special about laws with finitely many outcomes: their expectation is monotone on all
    functions, and can change places with any other. So every class is suitably measurable. *)

From Coq Require Import Lra Lia.
From Olive Require Import Infinite.Dimensions Probability.Laws Common.Totals.

Record finite_like {A} (d : law A) : Prop := {
  finite_like_is_law : is_law d;
  expect_monotone : forall g h, surely d (fun a => g a <= h a) -> expect d g <= expect d h;
  expect_swap : forall B (other : law B) g,
    expect d (fun a => expect other (g a)) = expect other (fun b => expect d (fun a => g a b))
}.

Lemma finite_like_certain {A} (a : A) : finite_like (certain a).
Proof. split; [apply is_law_certain | intros g h below; now apply below | reflexivity]. Qed.

Lemma finite_like_bind {A B} (d : law A) (k : A -> law B) :
  finite_like d -> (forall a, finite_like (k a)) -> finite_like (bind d k).
Proof.
  intros first second. split.
  - apply is_law_bind; [apply first | apply second].
  - intros g h below. apply (expect_monotone d first); intros a ?.
    apply (expect_monotone _ (second a)); intros b ?. apply below. now exists a.
  - intros C other g. simpl. rewrite <- (expect_swap d first).
    apply expect_ext; intros a. apply second.
Qed.

Lemma finite_like_draws {A} (d : law A) n : finite_like d -> finite_like (draws n d).
Proof. intros ?. induction n; cbn [draws]; auto using finite_like_bind, finite_like_certain. Qed.

Lemma finite_like_finite {A} (l : list (R * A)) :
  (forall p a, In (p, a) l -> 0 <= p) -> weighted l (fun _ => 1) = 1 -> finite_like (finite l).
Proof.
  intros weights mass. split; [now apply is_law_finite | clear mass..].
  - intros g h. unfold surely; simpl.
    induction l as [|[p a] l IH]; simpl in *; intros below; [lra|].
    apply Rplus_le_compat.
    + destruct (weights p a (or_introl eq_refl)) as [? | <-]; [|lra].
      apply Rmult_le_compat_l; eauto.
    + apply IH; [eauto|]. intros b (q & ? & ?). eauto.
  - intros B other g. clear weights. simpl.
    induction l as [|[p a] l IH]; simpl.
    + now rewrite expect_zero.
    + now rewrite expect_plus, expect_scal, IH.
Qed.

(** A member of the list, each as likely as any other. *)
Definition evenly {A} (l : list A) : law A := finite (map (fun a => (/ INR (length l), a)) l).

Lemma expect_evenly {A} (l : list A) g : expect (evenly l) g = mean l g.
Proof.
  unfold evenly, mean, Rdiv. generalize (/ INR (length l)); intros weight.
  induction l as [|a l IH]; simpl in *; [|rewrite IH]; ring.
Qed.

Lemma finite_like_evenly {A} (l : list A) : (1 <= length l)%nat -> finite_like (evenly l).
Proof.
  intros some%lt_0_INR. apply finite_like_finite.
  - intros p a (? & [= <- _] & _)%in_map_iff. now apply Rlt_le, Rinv_0_lt_compat.
  - change (expect (evenly l) (fun _ => 1) = 1). rewrite expect_evenly.
    change (total l (fun _ => 1) / INR (length l) = 1). rewrite total_const. field; lra.
Qed.

Lemma draws_have_length {A} (d : law A) n : is_law d -> surely (draws n d) (fun s => length s = n).
Proof. intros L s inside. now apply (surely_draws d n (fun _ => True) L). Qed.

Section Exchange.
Context {X : Type} (d : law X).
Hypothesis F : finite_like d.

Let twice n (g : list X -> list X -> R) := expect (draws n d) (fun s => expect (draws n d) (g s)).

Lemma first_draws_first n g :
  twice (S n) g = expect d (fun x => expect d (fun y => twice n (fun s t => g (x :: s) (y :: t)))).
Proof. unfold twice; simpl. apply expect_ext; intros x. symmetry. apply F. Qed.

Lemma exchange_keeps_expectation marks : forall g,
  twice (length marks) (fun s t => g (exchanged marks s t) (exchanged marks t s))
  = twice (length marks) g.
Proof.
  induction marks as [|mark marks IH]; intros g; [reflexivity|].
  cbn [length]. rewrite !first_draws_first. destruct mark; [rewrite (expect_swap d F)|].
  all: apply expect_ext; intros x; apply expect_ext; intros y.
  all: exact (IH (fun s t => g (x :: s) (y :: t))).
Qed.

Theorem finite_like_is_measurable class : suitably_measurable d class.
Proof.
  intros marks t.
  exact (exchange_keeps_expectation marks (fun a b => indicator (means_differ class t a b))).
Qed.
End Exchange.
