(** Bolzano and Weierstrass's theorem for finitely many vectors. It is stated with filters, since
    picking a subsequence would need the axiom of choice. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Common.Sums.

(** [u], but for [a] in place [n]. *)
Definition set_at {A} (u : nat -> A) (n : nat) (a : A) : nat -> A :=
  fun i => if i =? n then a else u i.

Lemma set_at_same {A} (u : nat -> A) n a : set_at u n a n = a.
Proof. unfold set_at; now rewrite Nat.eqb_refl. Qed.

Lemma set_at_below {A} (u : nat -> A) n a i : (i < n)%nat -> set_at u n a i = u i.
Proof. unfold set_at; destruct (Nat.eqb_spec i n); [lia | reflexivity]. Qed.

Lemma set_at_all {A} (Q : nat -> A -> Prop) u n a :
  (forall i, (i < n)%nat -> Q i (u i)) -> Q n a -> forall i, (i < S n)%nat -> Q i (set_at u n a i).
Proof.
  intros earlier last i inside; unfold set_at.
  destruct (Nat.eqb_spec i n) as [->|]; [exact last | apply earlier; lia].
Qed.

Lemma finite_choice {A} (default : A) (Q : nat -> A -> Prop) n :
  (forall i, (i < n)%nat -> exists a, Q i a) -> exists u, forall i, (i < n)%nat -> Q i (u i).
Proof.
  induction n as [|n IH]; intros each.
  - exists (fun _ => default); lia.
  - destruct IH as [u earlier]; [auto|]. destruct (each n) as [a last]; [lia|].
    exists (set_at u n a); now apply set_at_all.
Qed.

Section Filters.
Context {T : Type}.
Implicit Types (F G : (T -> Prop) -> Prop) (P Q : T -> Prop) (c : T -> R).

(** [F P] says that [P] holds eventually. *)
Record proper F : Prop := {
  eventually_true : F (fun _ => True);
  eventually_both : forall P Q Z : T -> Prop, F P -> F Q -> (forall t, P t -> Q t -> Z t) -> F Z;
  eventually_somewhere : forall P, F P -> exists t, P t
}.

Definition refines G F : Prop := proper G /\ forall P, F P -> G P.
Definition tends F c (l : R) : Prop := forall e, 0 < e -> F (fun t => Rabs (c t - l) < e).
Definition tends_to_vector F n (u : T -> vector) (l : vector) : Prop :=
  forall i, (i < n)%nat -> tends F (fun t => u t i) (l i).

Lemma eventually_mono F P Q : proper F -> F P -> (forall t, P t -> Q t) -> F Q.
Proof. intros filter holds weaker; apply (eventually_both F filter P P); auto. Qed.

(** Sets that shrink with e > 0, and are never empty, give a filter. *)
Lemma proper_shrinking (near : R -> T -> Prop) :
  (forall e, 0 < e -> exists t, near e t) -> (forall e e' t, e <= e' -> near e t -> near e' t) ->
  proper (fun P => exists e, 0 < e /\ forall t, near e t -> P t).
Proof.
  intros inhabited shrinks; split.
  - exists 1; split; [lra | trivial].
  - intros P Q Z (e & ? & first) (e' & ? & second) both. exists (Rmin e e').
    split; [now apply Rmin_pos | eauto 7 using Rmin_l, Rmin_r].
  - intros P (e & [t ?]%inhabited & holds); eauto.
Qed.

Section Limits.
  Variable F : (T -> Prop) -> Prop.
  Hypothesis filter : proper F.

  Lemma tends_const l : tends F (fun _ => l) l.
  Proof.
    intros e positive; apply (eventually_mono F _ _ filter (eventually_true F filter)).
    intros; split_Rabs; lra.
  Qed.

  Lemma tends_plus c d k l : tends F c k -> tends F d l -> tends F (fun t => c t + d t) (k + l).
  Proof.
    intros first second e positive. assert (half : 0 < e / 2) by lra.
    apply (eventually_both F filter _ _ _ (first _ half) (second _ half)).
    intros; split_Rabs; lra.
  Qed.

  Lemma tends_mult c d k l : tends F c k -> tends F d l -> tends F (fun t => c t * d t) (k * l).
  Proof.
    intros first second e positive. pose proof (Rabs_pos k). pose proof (Rabs_pos l).
    set (small := Rmin 1 (e / (Rabs k + Rabs l + 1))).
    assert (is_positive : 0 < small) by (apply Rmin_pos, Rdiv_lt_0_compat; lra).
    assert (small <= 1) by apply Rmin_l.
    assert (small * (Rabs k + Rabs l + 1) <= e).
    { replace e with (e / (Rabs k + Rabs l + 1) * (Rabs k + Rabs l + 1)) by (field; lra).
      apply Rmult_le_compat_r; [lra | apply Rmin_r]. }
    apply (eventually_both F filter _ _ _ (first _ is_positive) (second _ is_positive)).
    intros t ? ?. replace (c t * d t - k * l) with ((c t - k) * (d t - l + l) + k * (d t - l))
      by ring.
    eapply Rle_lt_trans; [apply Rabs_triang|]. rewrite !Rabs_mult.
    pose proof (Rabs_triang (d t - l) l). pose proof (Rabs_pos (c t - k)).
    assert (Rabs (c t - k) * Rabs (d t - l + l) <= Rabs (c t - k) * (1 + Rabs l))
      by (apply Rmult_le_compat_l; lra).
    nra.
  Qed.

  Lemma tends_dot n u v k l : tends_to_vector F n u k -> tends_to_vector F n v l ->
    tends F (fun t => dot n (u t) (v t)) (dot n k l).
  Proof.
    unfold tends_to_vector, dot; induction n as [|n IH]; intros first second; cbn [sum].
    - apply tends_const.
    - apply tends_plus; [apply IH | apply tends_mult]; auto.
  Qed.

  Lemma limit_at_most c l b :
    tends F c l -> (forall e, 0 < e -> F (fun t => c t <= b + e)) -> l <= b.
  Proof.
    intros limit bounded; apply Rnot_lt_le; intros above. assert (half : 0 < (l - b) / 2) by lra.
    destruct (eventually_somewhere F filter (fun _ => False)) as [_ []].
    apply (eventually_both F filter _ _ _ (limit _ half) (bounded _ half)).
    intros; split_Rabs; lra.
  Qed.

  Lemma limit_of_constant c l b : tends F c l -> F (fun t => c t = b) -> l = b.
  Proof.
    intros limit constant; apply NNPP; intros other.
    assert (gap : 0 < Rabs (b - l)) by (apply Rabs_pos_lt; lra).
    destruct (eventually_somewhere F filter (fun _ => False)) as [_ []].
    apply (eventually_both F filter _ _ _ (limit _ gap) constant). intros t ? <-; lra.
  Qed.

  (** The upper limit of a bounded function is a point at which it clusters. *)
  Lemma cluster_point c b : F (fun t => Rabs (c t) <= b) ->
    exists l, forall e P, 0 < e -> F P -> exists t, P t /\ Rabs (c t - l) < e.
  Proof.
    intros bounded. set (often x := forall P, F P -> exists t, P t /\ x <= c t).
    destruct (completeness often) as (l & upper & least).
    { exists b; intros x (t & ? & ?)%(fun o : often x => o _ bounded); split_Rabs; lra. }
    { exists (- b); intros P holds. apply (eventually_somewhere F filter).
      apply (eventually_both F filter _ _ _ holds bounded); split; [trivial | split_Rabs; lra]. }
    exists l; intros e P positive holds. apply NNPP; intros never.
    (* Otherwise whatever is often reached is at most l - e, or else l + e is often reached. *)
    enough (l <= l - e) by lra. apply least; intros x reached. apply Rnot_lt_le; intros near.
    enough (l + e <= l) by lra. apply upper; intros Q also.
    destruct (reached (fun t => P t /\ Q t)) as (t & [] & ?).
    { apply (eventually_both F filter P Q); auto. }
    exists t; split; [assumption|]. apply Rnot_lt_le; intros ?.
    apply never; exists t; split; [assumption | split_Rabs; lra].
  Qed.

  Lemma bounded_has_limit c b : F (fun t => Rabs (c t) <= b) ->
    exists G l, refines G F /\ tends G c l.
  Proof.
    intros [l clusters]%cluster_point.
    exists (fun Q => exists e, 0 < e /\ F (fun t => Rabs (c t - l) < e -> Q t)), l.
    assert (always : forall P, (forall t, P t) -> F P).
    { intros P holds; apply (eventually_mono F _ _ filter (eventually_true F filter)); auto. }
    repeat split.
    - exists 1; split; [lra | auto].
    - intros P Q Z (e & ? & first) (e' & ? & second) both. exists (Rmin e e').
      split; [now apply Rmin_pos|]. apply (eventually_both F filter _ _ _ first second).
      intros t ? ? []%Rmin_Rgt_l; auto.
    - intros P (e & positive & holds). destruct (clusters _ _ positive holds) as (t & ? & ?); eauto.
    - intros P holds; exists 1; split; [lra|]. apply (eventually_mono F _ _ filter holds); auto.
    - intros e positive; exists e; auto.
  Qed.
End Limits.

(** If each of [n] limits exists along a refinement, all exist along one. *)
Lemma common_refinement {L} (default : L) (limit : ((T -> Prop) -> Prop) -> nat -> L -> Prop) F n :
  proper F -> (forall G G' i l, refines G' G -> limit G i l -> limit G' i l) ->
  (forall G i, refines G F -> (i < n)%nat -> exists G' l, refines G' G /\ limit G' i l) ->
  exists G l, refines G F /\ forall i, (i < n)%nat -> limit G i (l i).
Proof.
  intros filter stays; induction n as [|n IH]; intros each.
  - exists F, (fun _ => default); split; [now split | lia].
  - destruct IH as (G & l & finer & earlier); [auto|].
    destruct (each G n finer) as (G' & last & finest & ?); [lia|].
    exists G', (set_at l n last); split.
    + split; [apply finest | intros; now apply finest, finer].
    + apply set_at_all; eauto.
Qed.

Lemma tends_to_vector_refines F G n u l :
  refines G F -> tends_to_vector F n u l -> tends_to_vector G n u l.
Proof. intros finer limit i inside e positive; now apply finer, limit. Qed.

Lemma bounded_vector_has_limit F n u b : proper F -> F (fun t => dot n (u t) (u t) <= b) ->
  exists G l, refines G F /\ tends_to_vector G n u l.
Proof.
  intros filter bounded.
  apply (common_refinement 0 (fun G i => tends G (fun t => u t i)) F n filter).
  - intros G G' i l finer limit e positive; now apply finer, limit.
  - intros G i [filter' finer] inside. apply (bounded_has_limit G filter' _ (1 + b)), finer.
    apply (eventually_mono F _ _ filter bounded); intros t short.
    assert (u t i * u t i <= dot n (u t) (u t)).
    { apply (term_le_sum n (fun i => u t i * u t i)); [assumption | intros; nra]. }
    split_Rabs; nra.
Qed.

Theorem bounded_vectors_have_limits F N n (u : T -> nat -> vector) b : proper F ->
  (forall g, (g < N)%nat -> F (fun t => dot n (u t g) (u t g) <= b)) ->
  exists G l, refines G F /\ forall g, (g < N)%nat -> tends_to_vector G n (fun t => u t g) (l g).
Proof.
  intros filter bounded.
  apply (common_refinement (fun _ => 0) (fun G g => tends_to_vector G n (fun t => u t g))
                           F N filter).
  - intros G G' g l; apply tends_to_vector_refines.
  - intros G g [filter' finer] inside. apply (bounded_vector_has_limit G n _ b); auto.
Qed.
End Filters.
