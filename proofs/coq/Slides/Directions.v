(** At most d vectors of R^d can each leave the span of those before: Gaussian elimination. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums.

(** Pairs (w, x), the latest first. Each w is orthogonal to every earlier x, but not to its own. *)
Fixpoint triangular (d : nat) (pairs : list (vector * vector)) : Prop :=
  match pairs with
  | [] => True
  | (w, x) :: earlier =>
    dot d w x <> 0 /\ (forall y, In y (map snd earlier) -> dot d w y = 0) /\ triangular d earlier
  end.

Lemma dot_without_last d w x : w d = 0 -> dot (S d) w x = dot d w x.
Proof. unfold dot; simpl. intros ->. ring. Qed.

(** Clear coordinate [d] of [w] with a multiple of [pivot]. *)
Definition cleared (d : nat) (pivot w : vector) : vector := fun i => w i - w d / pivot d * pivot i.

Lemma dot_cleared d pivot w x :
  pivot d <> 0 -> dot (S d) pivot x = 0 -> dot d (cleared d pivot w) x = dot (S d) w x.
Proof.
  intros nonzero orthogonal. rewrite <- dot_without_last by (unfold cleared; now field).
  transitivity (dot (S d) w x - w d / pivot d * dot (S d) pivot x); [|rewrite orthogonal; ring].
  unfold dot, cleared. rewrite <- sum_scale, <- sum_minus.
  apply sum_ext; intros. ring.
Qed.

Lemma clear_all d pivot pairs :
  pivot d <> 0 -> (forall y, In y (map snd pairs) -> dot (S d) pivot y = 0) ->
  triangular (S d) pairs -> triangular d (map (fun p => (cleared d pivot (fst p), snd p)) pairs).
Proof.
  intros nonzero. induction pairs as [|[w x] earlier IH]; [easy|].
  simpl. rewrite map_map.
  intros orthogonal (own & others & rest). repeat split.
  - rewrite dot_cleared; auto.
  - intros y inside. rewrite dot_cleared; auto.
  - auto.
Qed.

(** Giving up one coordinate costs at most one pair. *)
Lemma drop_coordinate d pairs : triangular (S d) pairs ->
  exists fewer, triangular d fewer /\ (length pairs <= S (length fewer))%nat /\
                incl (map snd fewer) (map snd pairs).
Proof.
  induction pairs as [|[w x] earlier IH].
  - exists []. simpl. auto using incl_refl.
  - intros (own & others & rest). destruct (Req_dec (w d) 0) as [zero | nonzero].
    + destruct (IH rest) as (fewer & ? & ? & among). exists ((w, x) :: fewer).
      simpl. repeat split; auto using incl_cons, in_eq, incl_tl with arith.
      * now rewrite <- dot_without_last.
      * intros y inside. rewrite <- dot_without_last; auto.
    + eexists. split; [now apply (clear_all d w earlier)|].
      rewrite map_length, map_map. split; [reflexivity | apply incl_tl, incl_refl].
Qed.

Theorem triangular_is_short d : forall pairs, triangular d pairs -> (length pairs <= d)%nat.
Proof.
  induction d as [|d IH].
  - intros [|[w x] earlier]; [reflexivity|]. now intros [[] _].
  - intros pairs (fewer & ?%IH & ? & _)%drop_coordinate. lia.
Qed.
