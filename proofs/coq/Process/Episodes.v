(** The law of an episode: what it depends on, and why the estimators are unbiased. *)

From Coq Require Import Lra Lia FunctionalExtensionality.
From Olive Require Import Common.Sums Probability.Laws Process.Algorithm.

Section Trajectories.
  Context {X : Type} (e : trajectory X) (m : move X).

  Lemma context_before h : (h <= length (snd e))%nat -> context_at (extend e m) h = context_at e h.
  Proof.
    intros early. unfold context_at, extend. cbn [fst snd].
    rewrite map_app, app_comm_cons. apply app_nth1.
    simpl. rewrite map_length. lia.
  Qed.

  Lemma action_before h : (h < length (snd e))%nat -> action_at (extend e m) h = action_at e h.
  Proof.
    intros. unfold action_at. simpl.
    now rewrite map_app, app_nth1 by now rewrite map_length.
  Qed.

  Lemma reward_before h : (h < length (snd e))%nat -> reward_at (extend e m) h = reward_at e h.
  Proof.
    intros. unfold reward_at. simpl.
    now rewrite map_app, app_nth1 by now rewrite map_length.
  Qed.

  Lemma action_last h : length (snd e) = h -> action_at (extend e m) h = action m.
  Proof.
    intros <-. unfold action_at. simpl.
    rewrite map_app, <- (map_length action); apply nth_middle.
  Qed.
End Trajectories.

(** [g] reads only the first [h] moves. *)
Definition settled {X A} (h : nat) (g : trajectory X -> A) : Prop :=
  forall e m, (h <= length (snd e))%nat -> g (extend e m) = g e.

Lemma weighted_app {A} (l m : list (R * A)) g : weighted (l ++ m) g = weighted l g + weighted m g.
Proof. induction l as [|[p a] l IH]; simpl; lra. Qed.

Section Episodes.
Variable P : problem.
Local Notation H := (horizon P).
Local Notation K := (actions P).
Local Notation N := (functions P).

Lemma play_ext b c h : (forall i x, (i < h)%nat -> b i x = c i x) -> play P b h = play P c h.
Proof.
  induction h as [|h IH]; intros same; [reflexivity|].
  cbn [play]. rewrite IH by auto.
  f_equal; extensionality e. now rewrite same by lia.
Qed.

(** The mean of [g] once action [a] has been taken after [e]. *)
Definition after (g : trajectory (contexts P) -> R) e a : R :=
  expect (next P e a) (fun rx => g (extend e (Move a (fst rx) (snd rx)))).

Lemma expect_play_S b h g :
  expect (play P b (S h)) g
  = expect (play P b h) (fun e => expect (b h (context_at e h)) (after g e)).
Proof. reflexivity. Qed.

Lemma own_residual_unbiased f h :
  expect (episode P (follow P (greedy P f))) (residual P f h) = bellman_error P f (greedy P f) h.
Proof.
  unfold bellman_error, episode. f_equal; apply play_ext.
  intros i x _. unfold switch, follow. now destruct (i <? h).
Qed.

Lemma residual_settled f h : settled (S h) (residual P f h).
Proof.
  intros e m long. unfold residual.
  now rewrite !context_before, action_before, reward_before by lia.
Qed.

Lemma expect_uniform g : expect (uniform P) g = sum K g / INR K.
Proof.
  unfold uniform, Rdiv. generalize (/ INR K). intros w.
  cbn [expect finite]. induction K as [|k IH].
  - simpl. ring.
  - rewrite seq_S, map_app, weighted_app, IH. simpl. ring.
Qed.

Hypothesis W : well_formed P.

Lemma horizon_positive : 1 <= INR H.
Proof. apply (le_INR 1), W. Qed.

Lemma actions_positive : 1 <= INR K.
Proof. apply (le_INR 1), W. Qed.

Lemma prediction_range f x : (f < N)%nat -> 0 <= prediction P f x <= 1.
Proof.
  intros.
  apply W; [|apply W]; assumption.
Qed.

(** ** Behaviours *)

Lemma is_behaviour_follow f : (f < N)%nat -> is_behaviour P (follow P (greedy P f)).
Proof. split; [apply is_law_certain | now apply surely_certain, W]. Qed.

Lemma is_behaviour_switch f g h :
  (f < N)%nat -> (g < N)%nat -> is_behaviour P (switch P (greedy P g) (greedy P f) h).
Proof.
  intros ? ? i x.
  split; [apply is_law_certain | apply surely_certain].
  destruct (i <? h); now apply W.
Qed.

Lemma is_behaviour_deviate f h : (f < N)%nat -> is_behaviour P (deviate P (greedy P f) h).
Proof.
  intros member i x. unfold deviate.
  destruct (i =? h); [|now apply (is_behaviour_follow f member i)].
  pose proof actions_positive. split; [apply is_law_finite|].
  - intros p a (? & [= <- _] & _)%in_map_iff.
    apply Rlt_le, Rinv_0_lt_compat; lra.
  - change (expect (uniform P) (fun _ => 1) = 1).
    rewrite expect_uniform, sum_const; field; lra.
  - intros a (p & (? & [= _ <-] & ?%in_seq)%in_map_iff & _). lia.
Qed.

Section Behaviour.
  Variable b : behaviour P.
  Hypothesis B : is_behaviour P b.

  Lemma is_law_play h : is_law (play P b h).
  Proof.
    induction h as [|h IH]; cbn [play].
    - apply is_law_bind; [apply W | intros; apply is_law_certain].
    - apply (is_law_bind _ _ IH). intros e.
      apply is_law_bind; [apply B|]. intros a.
      apply is_law_bind; [apply W | intros; apply is_law_certain].
  Qed.

  Lemma is_law_episode : is_law (episode P b).
  Proof. apply is_law_play. Qed.

  (** There are [h] moves, and each action is one that the behaviour can take. *)
  Lemma surely_play (allowed : nat -> contexts P -> nat -> Prop) h :
    (forall i x, surely (b i x) (allowed i x)) ->
    surely (play P b h) (fun e =>
      length (snd e) = h /\ forall i, (i < h)%nat -> allowed i (context_at e i) (action_at e i)).
  Proof using W B.
    intros obeys. induction h as [|h IH].
    - intros e (x & _ & <-). split; [reflexivity | lia].
    - intros longer (e & [long earlier]%IH & a & now_allowed%obeys & rx & _ & last).
      revert longer last. apply surely_certain. split.
      + simpl. rewrite app_length. simpl. lia.
      + intros i below. rewrite context_before by lia. destruct (Nat.eq_dec i h) as [->|].
        * now rewrite action_last.
        * rewrite action_before by lia. apply earlier. lia.
  Qed.

  Lemma expect_play_ext h g g' :
    (forall e, length (snd e) = h -> g e = g' e) -> expect (play P b h) g = expect (play P b h) g'.
  Proof.
    intros same. apply expect_ext_surely; [apply is_law_play|].
    intros e [long _]%(surely_play _ h (fun i x => proj2 (B i x))). now apply same.
  Qed.

  (** Later moves do not change the law of the earlier ones. *)
  Lemma expect_settled h g :
    (h <= H)%nat -> settled h g -> expect (episode P b) g = expect (play P b h) g.
  Proof.
    unfold episode. intros early reads.
    induction early as [|k early IH]; [reflexivity|].
    rewrite <- IH, expect_play_S; apply expect_play_ext; intros e long.
    rewrite <- (expect_const (b k (context_at e k)) (g e)) by apply B; apply expect_ext; intros a.
    rewrite <- (expect_const (next P e a) (g e)) by apply W.
    apply expect_ext. intros rx. apply reads. lia.
  Qed.

  Lemma residual_range f h :
    (f < N)%nat -> (h < H)%nat -> surely (episode P b) (fun e => -2 <= residual P f h e <= 1).
  Proof.
    intros member below e inside.
    destruct (bounded_rewards P W b B e inside) as [rewards total].
    destruct (surely_play _ H (fun i x => proj2 (B i x)) e inside) as [_ legal].
    pose proof (term_le_sum H _ h below rewards). pose proof (rewards h below).
    pose proof (bounded_values P W f (context_at e h) _ member (legal h below)).
    pose proof (prediction_range f (context_at e (S h)) member).
    unfold residual. destruct (_ <? _); lra.
  Qed.
End Behaviour.

(** ** Importance weighting (the proof of Lemma 14) *)

Section Weighting.
  Variables f g h : nat.
  Hypotheses (f_member : (f < N)%nat) (g_member : (g < N)%nat) (below : (h < H)%nat).

  Lemma importance_weighting y : settled (S h) y ->
    expect (episode P (deviate P (greedy P g) h))
           (fun e => if action_at e h =? greedy P f (context_at e h) then y e else 0)
    = expect (episode P (switch P (greedy P g) (greedy P f) h)) y / INR K.
  Proof.
    intros reads. pose proof (is_behaviour_switch f g h f_member g_member) as B.
    rewrite (expect_settled _ B (S h) y) by trivial.
    rewrite (expect_settled _ (is_behaviour_deviate g h g_member) (S h)); [|trivial|].
    2:{ intros e m long. now rewrite reads, action_before, context_before by lia. }
    (* The two behaviours agree before level h. *)
    rewrite !expect_play_S, (play_ext _ (switch P (greedy P g) (greedy P f) h)).
    2:{ intros i x early. unfold deviate, switch.
        destruct (Nat.eqb_spec i h), (Nat.ltb_spec i h); trivial; lia. }
    unfold Rdiv. rewrite <- expect_scal_r. apply (expect_play_ext _ B). intros e long.
    unfold deviate, switch. rewrite Nat.eqb_refl, Nat.ltb_irrefl, expect_certain, expect_uniform.
    (* Of the K actions at level h, only that of f counts. *)
    unfold Rdiv. f_equal. rewrite (sum_single _ _ (greedy P f (context_at e h))).
    - apply expect_ext. intros rx. rewrite action_last, context_before by lia.
      simpl. now rewrite Nat.eqb_refl.
    - now apply W.
    - intros a _ other%Nat.eqb_neq. etransitivity; [|apply (expect_zero (next P e a))].
      apply expect_ext. intros rx. rewrite action_last, context_before by lia.
      simpl. now rewrite other.
  Qed.

  Lemma weighted_residual_unbiased :
    expect (episode P (deviate P (greedy P g) h)) (weighted_residual P f h)
    = bellman_error P f (greedy P g) h.
  Proof.
    pose proof actions_positive. unfold weighted_residual, bellman_error.
    rewrite importance_weighting, expect_scal; [field; lra|].
    intros e m long. now rewrite residual_settled.
  Qed.

  Lemma match_probability :
    expect (episode P (deviate P (greedy P g) h))
           (fun e => if action_at e h =? greedy P f (context_at e h) then 1 else 0) = / INR K.
  Proof.
    rewrite importance_weighting, expect_const; [apply Rmult_1_l | | easy].
    now apply is_law_episode, is_behaviour_switch.
  Qed.
End Weighting.

(** ** Lemma 1 *)

Lemma residuals_telescope_to f e k :
  (forall h, (h < H)%nat -> action_at e h = greedy P f (context_at e h)) -> (k <= H)%nat ->
  sum k (fun h => residual P f h e)
  = prediction P f (context_at e 0) - sum k (reward_at e)
    - (if k <? H then prediction P f (context_at e k) else 0).
Proof.
  intros obeys. induction k as [|k IH]; intros within; cbn [sum].
  - rewrite (proj2 (Nat.ltb_lt 0 H)) by apply W. ring.
  - rewrite IH, (proj2 (Nat.ltb_lt k H)) by lia. unfold residual, prediction.
    rewrite obeys by lia. ring.
Qed.

(** When f's own policy acts, its residuals sum to its first prediction less the rewards. *)
Lemma residuals_telescope f : (f < N)%nat ->
  surely (episode P (follow P (greedy P f))) (fun e =>
    sum H (fun h => residual P f h e) = prediction P f (context_at e 0) - sum H (reward_at e)).
Proof.
  intros member. pose proof (is_behaviour_follow f member) as B.
  intros e [_ obeys]%(surely_play _ B (fun _ x a => a = greedy P f x)).
  - rewrite residuals_telescope_to, Nat.ltb_irrefl by trivial. ring.
  - intros i x. now apply surely_certain.
Qed.

Theorem policy_loss f : (f < N)%nat ->
  predicted_value P f - value P (greedy P f) = sum H (bellman_error P f (greedy P f)).
Proof.
  intros member. pose proof (is_behaviour_follow f member) as B.
  rewrite <- (sum_ext _ _ _ (fun h _ => own_residual_unbiased f h)), <- expect_sum.
  replace (predicted_value P f)
    with (expect (episode P (follow P (greedy P f))) (fun e => prediction P f (context_at e 0))).
  2:{ rewrite (expect_settled _ B 0); [reflexivity | lia | easy]. }
  unfold value. rewrite <- expect_minus. apply expect_ext_surely; [now apply is_law_episode|].
  intros e occurs. symmetry. now apply residuals_telescope.
Qed.

End Episodes.
