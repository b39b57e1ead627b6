(** The ranks of the two linear models. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws.
From Olive Require Import Slides.Linear Slides.Values.

Lemma expect_dot {A} (law : law A) d (u : A -> vector) w :
  expect law (fun a => dot d (u a) w) = dot d (fun i => expect law (fun a => u a i)) w.
Proof. unfold dot. rewrite expect_sum. apply sum_ext; intros. apply expect_scal_r. Qed.

(** A sum need only run over the terms that are not zero. *)
Lemma sum_over_support D support : NoDup support -> (forall i, In i support -> (i < D)%nat) ->
  forall g, (forall i, ~ In i support -> g i = 0) ->
  sum D g = sum (length support) (fun j => g (nth j support O)).
Proof.
  induction 1 as [|k rest new _ IH]; intros within g idle; [now apply sum_zero; auto|].
  set (others i := if Nat.eq_dec i k then 0 else g i).
  transitivity (sum D (fun i => g i - others i) + sum D others); [rewrite sum_minus; ring|].
  cbn [length]. rewrite sum_shift.
  cbn [nth]. f_equal.
  - rewrite (sum_single _ _ k); auto using in_eq; unfold others; intros;
      destruct Nat.eq_dec; try ring; contradiction.
  - rewrite IH; auto using in_cons; unfold others.
    + apply sum_ext; intros j ?%(nth_In _ O). destruct Nat.eq_dec; congruence.
    + intros i outside. destruct Nat.eq_dec; [reflexivity|].
      apply idle. intros []; auto.
Qed.

Section Ranks.
Variables (m : environment) (features : nat -> states m -> nat -> vector)
  (class : hypothesis m -> Prop).
Hypothesis legal : forall g, class g -> is_policy m (act g).
Local Notation H := (stages m).

Theorem completeness_factors d weights backed_up :
  complete m features class d weights backed_up ->
  factors_as m class (q_error m) d (mean_features m features)
             (fun h g i => weights h g i - backed_up h g i).
Proof.
  intros linear f g h roll_in member below. unfold mean_features. rewrite <- expect_dot.
  apply expect_ext; intros s.
  destruct (linear g h s (act f h s) member below (legal f roll_in h s)) as [-> ->].
  unfold dot. rewrite <- sum_minus.
  apply sum_ext; intros. ring.
Qed.

(** g's mean residual at a state, when g acts there. No roll-in has a bearing on it. *)
Definition own_residual (h : nat) (g : hypothesis m) (s : states m) : R :=
  q_of g h s (act g h s) - backup m g h s (act g h s).

Lemma own_residual_is_bounded g h : is_environment m -> is_bounded m g -> (h < H)%nat ->
  exists c, forall s, Rabs (own_residual h g s) <= c.
Proof.
  intros W [b small] below. destruct (backup_is_bounded m W g h) as [c later].
  - exists b; intros s. unfold state_value. destruct (Nat.ltb_spec (S h) H); [auto|].
    rewrite Rabs_R0. apply (Rle_trans _ _ _ (Rabs_pos _) (small h s below)).
  - exists (b + c); intros s. specialize (small h s below). specialize (later s (act g h s)).
    unfold own_residual. lra_abs.
Qed.

Variables (D : nat) (active : list nat) (measures : nat -> nat -> (states m -> R) -> R).
Hypothesis sparse : is_sparse_linear m features D active measures.

(** The next state's law passes through the mean of the active features. *)
Lemma through_active_features f h u c :
  class f -> (S h < H)%nat -> (forall s, Rabs (u s) <= c) ->
  expect (occupancy m (act f) (S h)) u =
  dot (length active) (fun j => mean_features m features h f (nth j active O))
                      (fun j => measures h (nth j active O) u).
Proof.
  intros member below small. destruct sparse as [distinct within idle moves].
  transitivity (dot D (mean_features m features h f) (fun i => measures h i u)).
  - unfold mean_features. rewrite <- expect_dot.
    cbn [occupancy]. rewrite expect_bind.
    apply expect_ext; intros s. apply (moves h s _ u c); trivial. now apply legal.
  - apply (sum_over_support D active distinct within). intros i outside.
    rewrite idle by assumption. ring.
Qed.

(** At stage 0 all roll-ins agree, and one coordinate is enough. *)
Definition sparse_roll_in (h : nat) (f : hypothesis m) : vector :=
  fun j => match h with
           | O => if j =? 0 then 1 else 0
           | S before => mean_features m features before f (nth j active O)
           end.
Definition sparse_residual (h : nat) (g : hypothesis m) : vector :=
  fun j => match h with
           | O => expect (initial m) (own_residual 0 g)
           | S before => measures before (nth j active O) (own_residual h g)
           end.

Theorem sparsity_factors :
  is_environment m -> (forall g, class g -> is_bounded m g) -> (1 <= length active)%nat ->
  factors_as m class (v_error m) (length active) sparse_roll_in sparse_residual.
Proof.
  intros W bounded some f g [|h] roll_in member below.
  - unfold dot. rewrite (sum_single _ _ O some).
    + symmetry. apply Rmult_1_l.
    + intros [|j] _ other; [easy | apply Rmult_0_l].
  - destruct (own_residual_is_bounded g (S h)) as [c small]; auto.
    exact (through_active_features f h _ c roll_in below small).
Qed.

End Ranks.
