(** Bellman errors as means over one step, and the default ζ for any errors of low rank. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Common.Sums Probability.Laws Process.Episodes.
From Olive Require Import Models.Factors Models.Rank Models.Limits Models.John.

Lemma context_last {X} (e : trajectory X) m h :
  length (snd e) = h -> context_at (extend e m) (S h) = reached m.
Proof.
  intros <-; unfold context_at; simpl. rewrite map_app, <- (map_length reached); apply nth_middle.
Qed.

Lemma reward_last {X} (e : trajectory X) m h :
  length (snd e) = h -> reward_at (extend e m) h = reward m.
Proof.
  intros <-; unfold reward_at; simpl. rewrite map_app, <- (map_length reward); apply nth_middle.
Qed.

Lemma something_possible {A} (d : law A) : is_law d -> exists a, possible d a.
Proof.
  intros L; apply NNPP; intros none.
  enough (0 <= expect d (fun _ => 1) <= 0) by (destruct L; lra).
  apply (expect_between _ _ _ _ L); intros a ?; exfalso; eauto.
Qed.

Lemma expect_categorical n p g : expect (categorical n p) g = sum n (fun i => p i * g i).
Proof.
  unfold categorical; cbn [expect finite]. revert p g.
  enough (shifted : forall k p g,
    weighted (map (fun i => (p i, i)) (seq k n)) g = sum n (fun i => p (k + i)%nat * g (k + i)%nat))
    by apply shifted.
  induction n as [|n IH]; intros k p g; [reflexivity|].
  rewrite sum_shift, Nat.add_0_r; simpl weighted; rewrite IH; f_equal.
  apply sum_ext; intros; now rewrite Nat.add_succ_r.
Qed.

Lemma possible_categorical n p i : possible (categorical n p) i <-> (i < n)%nat /\ 0 < p i.
Proof.
  split.
  - intros (w & (j & [= <- <-] & ?%in_seq)%in_map_iff & ?); split; [lia | assumption].
  - intros [? ?]; exists (p i); split; [|assumption].
    apply in_map_iff; exists i; split; [reflexivity | apply in_seq; lia].
Qed.

Lemma is_law_categorical n p : stochastic n p -> is_law (categorical n p).
Proof.
  intros [signs total]; apply is_law_finite.
  - intros w i (j & [= <- <-] & ?%in_seq)%in_map_iff; apply signs; lia.
  - change (expect (categorical n p) (fun _ => 1) = 1).
    rewrite expect_categorical, <- total at 1; apply sum_ext; intros; ring.
Qed.

(** The mean residual after a trajectory, when f acts. *)
Definition error_after (P : problem) f h (e : trajectory (contexts P)) : R :=
  let x := context_at e h in
  expect (next P e (greedy P f x)) (step_residual P f h x (greedy P f x)).

Section Errors.
Variable P : problem.
Hypothesis W : well_formed P.
Local Notation H := (horizon P).
Local Notation N := (functions P).

(** What holds at the start, and is kept by every move, holds surely. *)
Lemma surely_invariant (holds : nat -> trajectory (contexts P) -> Prop) b h : is_behaviour P b ->
  surely (start P) (fun x => holds O (x, [])) ->
  (forall k e a, length (snd e) = k -> holds k e -> (a < actions P)%nat ->
     surely (next P e a) (fun rx => holds (S k) (extend e (Move a (fst rx) (snd rx))))) ->
  surely (play P b h) (fun e => length (snd e) = h /\ holds h e).
Proof.
  intros B first kept; induction h as [|h IH].
  - intros e (x & ?%first & <-); now split.
  - intros e' (e & [long ?]%IH & a & ?%B & rx & ? & <-); split; [|now apply kept].
    simpl; rewrite app_length; simpl; lia.
Qed.

Lemma is_law_roll_in g h : (g < N)%nat -> is_law (roll_in P g h).
Proof. intros; now apply is_law_play, is_behaviour_follow. Qed.

Lemma expect_roll_in_S g h y z : (g < N)%nat ->
  (forall e, length (snd e) = h -> after P y e (greedy P g (context_at e h)) = z e) ->
  expect (roll_in P g (S h)) y = expect (roll_in P g h) z.
Proof.
  intros member same; unfold roll_in; rewrite expect_play_S.
  apply (expect_play_ext P W); [now apply is_behaviour_follow | exact same].
Qed.

Lemma expect_residual b f h : is_behaviour P b -> (h < H)%nat ->
  expect (episode P b) (residual P f h)
  = expect (play P b h) (fun e => expect (b h (context_at e h)) (fun a =>
      expect (next P e a) (step_residual P f h (context_at e h) a))).
Proof.
  intros B level.
  rewrite (expect_settled P W b B (S h)), expect_play_S by auto using residual_settled.
  apply (expect_play_ext P W b B); intros e long. apply expect_ext; intros a.
  apply expect_ext; intros rx; unfold residual.
  now rewrite context_before, context_last, action_last, reward_last by lia.
Qed.

Lemma bellman_error_after f g h : (f < N)%nat -> (g < N)%nat -> (h < H)%nat ->
  bellman_error P f (greedy P g) h = expect (roll_in P g h) (error_after P f h).
Proof.
  intros ? ? ?; unfold bellman_error. rewrite expect_residual by auto using is_behaviour_switch.
  rewrite (play_ext P _ (follow P (greedy P g))).
  - apply expect_ext; intros e; unfold switch; now rewrite Nat.ltb_irrefl.
  - intros i x early%Nat.ltb_lt; unfold switch; now rewrite early.
Qed.

(** No policy has acted before the first level, so all its rows are equal. *)
Lemma first_level_rank M : (1 <= M)%nat -> level_rank_at_most P M 0.
Proof.
  intros positive; apply (rank_le _ _ 1 _ _ positive).
  apply rank_ext with (fun _ f => 1 * expect (roll_in P O O) (error_after P f O));
    [|apply rank_one].
  intros g f ? ?; rewrite Rmult_1_l; apply (bellman_error_after f g O); trivial; apply W.
Qed.

Lemma bellman_error_range f g h : (f < N)%nat -> (g < N)%nat -> (h < H)%nat ->
  -2 <= bellman_error P f (greedy P g) h <= 1.
Proof.
  intros ? ? ?. apply expect_between;
    auto using is_law_episode, residual_range, is_behaviour_switch.
Qed.
End Errors.

Theorem bounded_matrix_factors J M N (columns : J -> Prop) A b :
  rank_at_most M (below N) columns A ->
  (forall g f, (g < N)%nat -> columns f -> Rabs (A g f) <= b) ->
  exists nu : nat -> vector, forall f, columns f -> exists xi, forall g, (g < N)%nat ->
    A g f = dot M (nu g) xi /\ norm M (nu g) * norm M xi <= b * sqrt (INR M).
Proof.
  intros (u & v & product) bounded.
  destruct (short_factors M N columns u v b) as (nu & short_rows & short_columns).
  { intros; rewrite <- product; auto. }
  exists nu; intros f column. destruct (short_columns f column) as (xi & short & same).
  exists xi; intros g row; split; [rewrite same; auto|].
  rewrite Rmult_comm; apply Rmult_le_compat; try apply norm_nonneg.
  - rewrite <- (sqrt_pow2 b); [now apply sqrt_le_1_alt|].
    eapply Rle_trans; [apply Rabs_pos | eauto].
  - now apply sqrt_le_1_alt, short_rows.
Qed.

Theorem low_rank_factorizes P M :
  well_formed P -> bellman_rank_at_most P M -> factorizes P M (2 * sqrt (INR M)) 0.
Proof.
  intros W low. set (zero (_ _ : nat) := 0).
  destruct (finite_choice (zero, zero) (fun h p => forall f g,
    (f < functions P)%nat -> (g < functions P)%nat ->
    bellman_error P f (greedy P g) h = dot M (fst p g) (snd p f) /\
    norm M (fst p g) * norm M (snd p f) <= 2 * sqrt (INR M)) (horizon P)) as [p factors].
  - intros h level. destruct (bounded_matrix_factors _ _ _ _ _ 2 (low h level)) as [nu each].
    { intros g f row column. pose proof (bellman_error_range P W f g h column row level).
      split_Rabs; lra. }
    destruct (finite_choice (zero O) _ _ each) as [xi all]. exists (nu, xi); simpl; auto.
  - exists (fun h => fst (p h)), (fun h => snd (p h)); intros f g h ? ? ?.
    destruct (factors h) with f g as [-> short]; trivial. split; [split_Rabs; lra | exact short].
Qed.

Lemma factorizes_has_rank P M zeta : factorizes P M zeta 0 -> bellman_rank_at_most P M.
Proof.
  intros (nu & xi & factors) h level; exists (nu h), (xi h); intros g f row column.
  destruct (factors f g h column row level) as [exact _]; split_Rabs; lra.
Qed.

Lemma factorizes_larger_zeta P M zeta zeta' eta :
  zeta <= zeta' -> factorizes P M zeta eta -> factorizes P M zeta' eta.
Proof.
  intros larger (nu & xi & factors); exists nu, xi; intros f g h ? ? ?.
  destruct (factors f g h); trivial; split; lra.
Qed.
