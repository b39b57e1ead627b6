(** Bounds on the Kullback-Leibler divergence: a coin's, the chain rule, and Pinsker's inequality.

    They use Donsker and Varadhan's variational form, which needs neither densities nor sums. *)

From Coq Require Import Lra Lia.
From Olive Require Import LowerBounds.Definitions Common.Inequalities Probability.Hoeffding.
From Olive Require Import Probability.Laws.

(** * Finite laws *)

(** All that we need of a law with finitely many outcomes: it orders unbounded functions too. *)
Definition finitary {A} (d : law A) : Prop :=
  is_law d /\ forall g h, (forall a, g a <= h a) -> expect d g <= expect d h.

Lemma finitary_certain {A} (a : A) : finitary (certain a).
Proof. split; [apply is_law_certain | intros g h below; apply below]. Qed.

Lemma finitary_bind {A B} (d : law A) (k : A -> law B) :
  finitary d -> (forall a, finitary (k a)) -> finitary (bind d k).
Proof.
  intros [L rises] each. split; [apply is_law_bind; [assumption | apply each] |].
  intros g h below. apply rises; intros a. now apply each.
Qed.

Lemma finitary_finite {A} (l : list (R * A)) :
  (forall p a, In (p, a) l -> 0 <= p) -> weighted l (fun _ => 1) = 1 -> finitary (finite l).
Proof.
  intros signs total. split; [now apply is_law_finite | clear total].
  intros g h below. simpl. induction l as [| [p a] l IH]; simpl; [lra |].
  apply Rplus_le_compat; [apply Rmult_le_compat_l | apply IH]; eauto using in_eq, in_cons.
Qed.

Lemma finitary_coin {A} p (x y : A) : 0 <= p <= 1 -> finitary (coin p x y).
Proof.
  intros range. apply finitary_finite; [| simpl; ring].
  intros q a [[= <- _] | [[= <- _] | []]]; lra.
Qed.

Lemma expect_coin {A} p (x y : A) g : expect (coin p x y) g = p * g x + (1 - p) * g y.
Proof. simpl; ring. Qed.

Lemma surely_coin {A} p (x y : A) (P : A -> Prop) : P x -> P y -> surely (coin p x y) P.
Proof. now intros ? ? a (q & [[= _ <-] | [[= _ <-] | []]] & _). Qed.

(** * Divergence *)

(** The divergence of [d] from [d'] is at most [c]: E g - ln E' exp g ≤ c, for every g. Allowing
    any [u] above exp g makes the chain rule hold with no side condition. *)
Definition diverges_at_most {A} (d d' : law A) (c : R) : Prop :=
  forall g u, (forall a, exp (g a) <= u a) -> exp (expect d g - c) <= expect d' u.

Lemma diverges_weaken {A} (d d' : law A) c c' :
  diverges_at_most d d' c -> c <= c' -> diverges_at_most d d' c'.
Proof. intros close ? g u above. eapply Rle_trans, close, above. apply exp_le; lra. Qed.

(** Jensen's inequality. *)
Lemma diverges_same {A} (d : law A) c : finitary d -> 0 <= c -> diverges_at_most d d c.
Proof.
  intros [L rises]. apply diverges_weaken. intros g u above. set (centre := expect d g).
  apply Rle_trans with (expect d (fun a => exp centre * (1 + (g a - centre)))).
  - rewrite expect_scal, expect_plus, expect_minus, !(expect_const d _ L), Rminus_0_r.
    unfold centre; lra.
  - apply rises; intros a. eapply Rle_trans, above.
    replace (g a) with (centre + (g a - centre)) at 2 by ring. rewrite exp_plus.
    apply Rmult_le_compat_l; [apply Rlt_le, exp_pos | apply exp_ineq1_le].
Qed.

(** The chain rule. *)
Lemma diverges_bind {A B} (d d' : law A) (k k' : A -> law B) c later :
  diverges_at_most d d' c -> (forall a, diverges_at_most (k a) (k' a) (later a)) ->
  diverges_at_most (bind d k) (bind d' k') (c + expect d later).
Proof.
  intros first second g u above. rewrite !expect_bind.
  eapply Rle_trans, (first (fun a => expect (k a) g - later a)); [| intros; now apply second].
  rewrite expect_minus. apply exp_le; lra.
Qed.

Lemma diverges_bind_const {A B} (d d' : law A) (k k' : A -> law B) c c' : is_law d ->
  diverges_at_most d d' c -> (forall a, diverges_at_most (k a) (k' a) c') ->
  diverges_at_most (bind d k) (bind d' k') (c + c').
Proof. intros L ? ?. rewrite <- (expect_const d c' L). now apply diverges_bind. Qed.

(** A fair coin against one with bias τ: the divergence -ln(1 - 4τ²)/2 is at most 4τ². *)
Lemma coin_diverges {A} (x y : A) tau : tau ^ 2 <= 1 / 8 ->
  diverges_at_most (coin (1 / 2) x y) (coin (1 / 2 + tau) x y) (4 * tau ^ 2).
Proof.
  intros small g u above. rewrite !expect_coin. assert (-1 / 2 < tau < 1 / 2) by nra.
  pose proof (above x). pose proof (above y).
  pose proof (exp_pos (g x)). pose proof (exp_pos (g y)).
  set (p := (1 / 2 + tau) * exp (g x)). set (q := (1 / 2 - tau) * exp (g y)).
  apply Rle_trans with (p + q); [| unfold p, q; nra].
  set (bound := exp (_ - _)). apply Rsqr_incr_0_var; [unfold Rsqr | unfold p, q; nra].
  apply Rle_trans with (4 * (p * q)); [| pose proof (pow2_ge_0 (p - q)); lra].
  replace (4 * (p * q)) with ((1 - 4 * tau ^ 2) * exp (8 * tau ^ 2) * (bound * bound)).
  - assert (1 <= (1 - 4 * tau ^ 2) * exp (8 * tau ^ 2)); [| nra].
    pose proof (exp_ineq1_le (8 * tau ^ 2)). pose proof (pow2_ge_0 tau).
    set (square := tau ^ 2) in *. nra.
  - transitivity ((1 - 4 * tau ^ 2) * (exp (g x) * exp (g y))); [| unfold p, q; field].
    unfold bound. rewrite Rmult_assoc, <- !exp_plus. do 2 f_equal. field.
Qed.

Lemma coin_diverges_if {A} (x y : A) tau (biased : Prop) : tau ^ 2 <= 1 / 8 ->
  diverges_at_most (coin (1 / 2) x y) (coin (1 / 2 + tau * indicator biased) x y)
                   (4 * tau ^ 2 * indicator biased).
Proof.
  intros small. pose proof (indicator_range biased). pose proof (pow2_ge_0 tau).
  assert (indicator biased ^ 2 <= indicator biased) by nra.
  eapply diverges_weaken; [apply coin_diverges |]; rewrite Rpow_mult_distr; nra.
Qed.

(** Pinsker's bound √(c/2), in the form of its tangent at c = 1/18, so that it can be averaged. *)
Lemma pinsker_tangent {A} (d d' : law A) c (event : A -> Prop) :
  is_law d -> is_law d' -> diverges_at_most d d' c ->
  probability d' event <= probability d event + 1 / 12 + 3 / 2 * c.
Proof.
  intros L L' close. set (q := probability d' event). set (y a := indicator (event a) - q).
  assert (moment : expect d' (fun a => exp (- (2 / 3) * y a))
                   <= exp ((- (2 / 3)) ^ 2 * ((1 - q) - - q) ^ 2 / 8)).
  { apply hoeffding_lemma; [lra | assumption | |]; unfold y.
    - intros a _. pose proof (indicator_range (event a)). lra.
    - rewrite expect_minus, (expect_const d' q L'). apply Rminus_diag_eq, eq_refl. }
  pose proof (Rle_trans _ _ _ (close _ _ (fun a => Rle_refl _)) moment) as compared.
  apply Rnot_lt_le; intros far. apply (Rle_not_lt _ _ compared), exp_increasing.
  unfold y. rewrite expect_scal, expect_minus, (expect_const d q L).
  fold (probability d event). lra.
Qed.
