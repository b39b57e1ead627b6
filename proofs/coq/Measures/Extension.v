(** Every integral extends to a law: the Hahn-Banach theorem, by Zorn's lemma. An integral is given
    by its graph: [G g x] says that g has the integral x. *)

From Coq Require Import Lra Classical ClassicalDescription.
From mathcomp.classical Require classical_sets.
From Olive Require Import Probability.Basics.

Section Extension.
Context {A : Type} (support : A -> Prop) (base : (A -> R) -> R -> Prop).

Definition bounded_nonneg (g : A -> R) := exists c, forall a, support a -> 0 <= g a <= c.

Definition is_linear (G : (A -> R) -> R -> Prop) := forall p q g h x y k z,
  G g x -> G h y -> (forall a, k a = p * g a + q * h a) -> z = p * x + q * y -> G k z.
Definition is_positive (G : (A -> R) -> R -> Prop) := forall g x,
  G g x -> bounded_nonneg g -> 0 <= x.

Hypotheses (base_linear : is_linear base) (base_positive : is_positive base).
Hypothesis total : base (fun _ => 1) 1.

Record extension := Extension {
  graph :> (A -> R) -> R -> Prop;
  combine : is_linear graph;
  nonneg : is_positive graph;
  has_base : forall g x, base g x -> graph g x
}.

Definition within (G G' : extension) : Prop := forall g x, G g x -> G' g x.

Lemma bounded_nonneg_scale p g h :
  0 < p -> bounded_nonneg g -> (forall a, h a = p * g a) -> bounded_nonneg h.
Proof.
  intros positive [c range] scaled. exists (p * c).
  intros a inside%range. rewrite scaled. nra.
Qed.

(** * One more function *)

Section OneMore.
  Variables (G : extension) (f : A -> R).

  Lemma graph_affine p q g x k z :
    G g x -> (forall a, k a = p * g a + q) -> z = p * x + q -> G k z.
  Proof.
    intros known same ->. apply (combine G p q _ _ _ _ _ _ known (has_base G _ _ total)).
    - intros a. rewrite same. ring.
    - ring.
  Qed.

  Lemma graph_is_function g x y : G g x -> G g y -> x = y.
  Proof.
    assert (below : forall u v, G g u -> G g v -> 0 <= u - v).
    { intros u v U V. apply (nonneg G (fun _ => 0)); [|exists 0; intros; lra].
      apply (combine G 1 (-1) _ _ _ _ _ _ U V); intros; ring. }
    intros X Y. generalize (below _ _ X Y) (below _ _ Y X). lra.
  Qed.

  (** The integrals of the functions that lie a bounded way below f, and above it. *)
  Let lower x := exists g, G g x /\ bounded_nonneg (fun a => f a - g a).
  Let upper y := exists h, G h y /\ bounded_nonneg (fun a => h a - f a).

  Lemma lower_le_upper x y : lower x -> upper y -> x <= y.
  Proof.
    intros (g & X & b & under) (h & Y & c & over). enough (0 <= y - x) by lra.
    apply (nonneg G (fun a => h a - g a)).
    - apply (combine G 1 (-1) _ _ _ _ _ _ Y X); intros; ring.
    - exists (b + c). intros a inside. generalize (under a inside) (over a inside). lra.
  Qed.

  Lemma lower_gives_upper x : lower x -> exists y, upper y.
  Proof.
    intros (g & X & c & range). exists (x + c), (fun a => g a + c). split.
    - apply (graph_affine 1 c _ _ _ _ X); intros; ring.
    - exists c. intros a inside%range. lra.
  Qed.

  Lemma upper_gives_lower y : upper y -> exists x, lower x.
  Proof.
    intros (h & Y & c & range). exists (y - c), (fun a => h a - c). split.
    - apply (graph_affine 1 (- c) _ _ _ _ Y); intros; ring.
    - exists c. intros a inside%range. lra.
  Qed.

  Definition separates (v : R) : Prop :=
    (forall x, lower x -> x <= v) /\ (forall y, upper y -> v <= y).

  Lemma some_value_separates : exists v, separates v.
  Proof.
    destruct (classic (exists x, lower x)) as [[x X] | none].
    - destruct (lower_gives_upper x X) as [y Y].
      destruct (completeness lower) as (v & above & least).
      + exists y. intros other ?. now apply lower_le_upper.
      + now exists x.
      + exists v. split; [exact above|].
        intros high ?. apply least. intros low ?. now apply lower_le_upper.
    - exists 0. split; intros x ?; elim none; eauto using upper_gives_lower.
  Qed.

  (** The graph in which f has the integral v. *)
  Definition adjoin (v : R) (h : A -> R) (z : R) : Prop :=
    exists g x c, G g x /\ (forall a, h a = g a + c * f a) /\ z = x + c * v.

  Lemma adjoin_keeps v g x : G g x -> adjoin v g x.
  Proof. intros known. exists g, x, 0. repeat split; trivial; intros; ring. Qed.

  Lemma adjoin_linear v : is_linear (adjoin v).
  Proof.
    intros p q ? ? ? ? k z (g & x & b & X & first & ->) (h & y & c & Y & second & ->) both ->.
    exists (fun a => p * g a + q * h a), (p * x + q * y), (p * b + q * c). repeat split.
    - now apply (combine G p q _ _ _ _ _ _ X Y).
    - intros a. rewrite both, first, second. ring.
    - ring.
  Qed.

  Lemma adjoin_positive v : separates v -> is_positive (adjoin v).
  Proof.
    intros [above below] h z (g & x & c & X & same & ->) range.
    destruct (Req_dec c 0) as [-> | nonzero].
    { enough (0 <= x) by lra. apply (nonneg G g _ X), (bounded_nonneg_scale 1 h); [lra | easy |].
      intros a. rewrite same. ring. }
    assert (root : G (fun a => - g a / c) (- x / c)).
    { apply (graph_affine (- / c) 0 _ _ _ _ X); intros; now field. }
    replace (x + c * v) with (c * (v - - x / c)) by now field.
    destruct (Rlt_dec 0 c).
    - enough (- x / c <= v) by nra. apply above. eexists. split; [exact root|].
      apply (bounded_nonneg_scale (/ c) h); [now apply Rinv_0_lt_compat | easy |].
      intros a. rewrite same. now field.
    - enough (v <= - x / c) by nra. apply below. eexists. split; [exact root|].
      apply (bounded_nonneg_scale (/ - c) h); [apply Rinv_0_lt_compat; lra | easy |].
      intros a. rewrite same. now field.
  Qed.

  Lemma one_more : exists G' : extension, within G G' /\ exists v, G' f v.
  Proof.
    destruct some_value_separates as [v positive%adjoin_positive].
    exists (Extension (adjoin v) (adjoin_linear v) positive
                      (fun g x known => adjoin_keeps v g x (has_base G g x known))).
    split; [exact (adjoin_keeps v)|].
    exists v, (fun _ => 0), 0, 1. repeat split; [|intros; ring ..].
    apply (graph_affine 0 0 _ _ _ _ (has_base G _ _ total)); intros; ring.
  Qed.
End OneMore.

(** * All functions *)

Let least : extension := Extension base base_linear base_positive (fun _ _ known => known).

Lemma chain_is_bounded (chain : extension -> Prop) :
  (forall G G', chain G -> chain G' -> within G G' \/ within G' G) ->
  exists top, forall G, chain G -> within G top.
Proof.
  intros ordered. destruct (classic (exists G, chain G)) as [[first ?] | none].
  2:{ exists least. intros G ?. elim none. eauto. }
  unshelve eexists (Extension (fun g x => exists G, chain G /\ G g x) _ _ _); cbn.
  - intros p q g h x y k z (G & inside & X) (G' & inside' & Y) ? ?.
    destruct (ordered G G' inside inside') as [more | more].
    + exists G'. split; [exact inside'|]. apply (combine _ p q g h x y); auto.
    + exists G. split; [exact inside|]. apply (combine _ p q g h x y); auto.
  - intros g x (G & _ & X). now apply (nonneg G).
  - eauto using has_base.
  - intros G inside g x X. now exists G.
Qed.

Lemma total_extension : exists G : extension, forall f, exists v, G f v.
Proof.
  destruct (@classical_sets.ZL_preorder extension least within) as [G maximal].
  - unfold within. auto.
  - unfold within. auto.
  - exact chain_is_bounded.
  - exists G. intros f. destruct (one_more G f) as (G' & more & v & V).
    exists v. exact (maximal G' more _ _ V).
Qed.

Theorem integral_is_a_law :
  exists d : law A, is_law d /\ possible d = support /\ forall g x, base g x -> expect d g = x.
Proof.
  destruct total_extension as [G defined].
  assert (E : forall f, {v | G f v}).
  { intros f. apply constructive_definite_description. destruct (defined f) as [v V].
    exists v. split; [exact V|]. intros other. now apply graph_is_function. }
  assert (value : forall g x, G g x -> proj1_sig (E g) = x).
  { intros g x. apply graph_is_function, proj2_sig. }
  unshelve eexists (Law (fun g => proj1_sig (E g)) support _).
  - intros p q g h. apply value.
    now apply (combine G p q _ _ _ _ _ _ (proj2_sig (E g)) (proj2_sig (E h))).
  - repeat split; simpl; auto using has_base.
    intros g c range. apply (nonneg G g _ (proj2_sig (E g))). now exists c.
Qed.
End Extension.
