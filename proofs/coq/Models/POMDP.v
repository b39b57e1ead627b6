(** Models with hidden states and reactive functions: the ranks of Propositions 4, 8 and 9. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Probability.Laws Process.Episodes.
From Olive Require Import Models.Factors Models.Rank Models.Errors.

Lemma is_hidden_model_pomdp {State Obs} (m : mdp State) (emit : State -> law Obs) :
  is_mdp m -> (forall s, is_law (emit s)) -> is_hidden_model (pomdp m emit).
Proof.
  intros [first later] emits; split; [exact first | split; [exact emits | intros; apply later]].
Qed.

Lemma windows_length {Obs} (seen : list Obs) rewards :
  length (windows seen rewards) = (length seen ^ 2 * length rewards)%nat.
Proof. unfold windows; rewrite !prod_length; simpl; ring. Qed.

Section Observed.
  Context {State Obs : Type} (e : trajectory (State * (Obs * nat))) (h : nat).

  Lemma context_observed : context_at (observed e) h = snd (context_at e h).
  Proof. unfold context_at; rewrite <- (map_nth snd); simpl; now rewrite !map_map. Qed.

  Lemma action_observed : action_at (observed e) h = action_at e h.
  Proof. unfold action_at; simpl; now rewrite map_map. Qed.

  Lemma reward_observed : reward_at (observed e) h = reward_at e h.
  Proof. unfold reward_at; simpl; now rewrite map_map. Qed.
End Observed.

Section HiddenModel.
Context {State Obs : Type} (H K : nat) (m : hidden_model State Obs).
Variable F : function_class (Obs * nat).
Local Notation P := (hidden_problem H K m F).
Local Notation N := (class_size F).
Local Notation hidden_law := (hidden_law m F).
Local Notation hidden_error := (hidden_error H K m F).
Local Notation window := (window m F).
Local Notation window_residual := (window_residual H F).
Hypotheses (laws : is_hidden_model m) (W : well_formed P).

Lemma reactive_sizes Q : reactive_problem H K m F Q -> functions Q = N /\ horizon Q = H.
Proof. now intros []. Qed.

Lemma reactive_errors Q f g h : reactive_problem H K m F Q -> (f < N)%nat -> (g < N)%nat ->
  bellman_error Q f (greedy Q g) h = bellman_error P f (greedy P g) h.
Proof.
  intros [|first later same] ? ?; [reflexivity|].
  unfold bellman_error; rewrite same.
  - apply expect_ext; intros e; unfold residual, prediction; simpl.
    now rewrite !context_observed, action_observed, reward_observed.
  - intros i x; split; [apply is_law_certain|].
    destruct (something_possible (hidden_initial m)) as [s _]; [apply laws|].
    now apply (is_behaviour_switch P W f g h) with (x := (s, x)).
Qed.

Theorem reactive_factorizes Q M zeta :
  reactive_problem H K m F Q -> factorizes P M zeta 0 -> factorizes Q M zeta 0.
Proof.
  intros reactive (nu & xi & factors); exists nu, xi.
  destruct (reactive_sizes Q reactive) as [-> ->]. intros f g h ? ? ?.
  rewrite (reactive_errors Q) by assumption; auto.
Qed.

Lemma is_law_hidden_law g h : is_law (hidden_law g h).
Proof.
  induction h; cbn [Factors.hidden_law]; repeat (apply is_law_bind; intros); trivial; apply laws.
Qed.

Lemma expect_context g h : (g < N)%nat -> forall y,
  expect (roll_in P g h) (fun e => y (context_at e h))
  = expect (hidden_law g h) (fun s => expect (emit_at m h s) y).
Proof.
  intros member; induction h as [|h IH]; intros y; [reflexivity|].
  set (later x := expect (hidden_step m x (greedy P g x)) (fun rx => y (snd rx))).
  rewrite (expect_roll_in_S P W g h _ (fun e => later (context_at e h)) member).
  - rewrite IH. apply (expect_ext (hidden_law g h)); intros s.
    apply (expect_ext (emission m s)); intros o. unfold later; simpl. apply expect_const, laws.
  - intros e long; unfold after. erewrite expect_ext by (intros; now rewrite context_last).
    now rewrite <- long.
Qed.

Lemma bellman_error_of_hidden_states f g h : (f < N)%nat -> (g < N)%nat -> (h < H)%nat ->
  bellman_error P f (greedy P g) h = expect (hidden_law g h) (hidden_error f h).
Proof.
  intros ? ? ?; unfold Factors.hidden_error.
  rewrite bellman_error_after, <- expect_context by assumption.
  apply (expect_play_ext P W); [now apply is_behaviour_follow | now intros e <-].
Qed.

Theorem hidden_states_rank (states : list State) :
  lists_all states -> bellman_rank_at_most P (length states).
Proof.
  intros all h level. eapply rank_ext; [intros g f ? ?; now apply bellman_error_of_hidden_states|].
  apply (rank_mean _ _ (fun s => In s states) _ (fun g => hidden_law g h) (fun _ s => s)
                   (fun s f => hidden_error f h s)); [|apply rank_listed].
  intros g _; split; [apply is_law_hidden_law | intros s _; apply all].
Qed.

(** ** Proposition 8 *)

Lemma is_law_window g h a : is_law (window g h a).
Proof.
  apply is_law_bind; [apply is_law_hidden_law | intros s].
  repeat (apply is_law_bind; [apply laws | intros ?]). apply is_law_certain.
Qed.

Lemma bellman_error_of_windows f g h : (f < N)%nat -> (g < N)%nat -> (h < H)%nat ->
  bellman_error P f (greedy P g) h
  = sum K (fun a => expect (window g h a) (window_residual f h a)).
Proof.
  intros member ? ?; rewrite bellman_error_of_hidden_states by assumption.
  unfold Factors.hidden_error; cbn [Factors.window emit_at expect bind certain].
  rewrite <- expect_sum; apply expect_ext; intros s.
  rewrite <- expect_sum; apply expect_ext; intros o.
  rewrite (sum_single K _ _ (greedy_is_action P W f (s, (o, h)) member)).
  - unfold Factors.window_residual; rewrite indicator_true by reflexivity.
    unfold emitted_error; cbn [hidden_step emit_at expect bind certain].
    do 3 (apply expect_ext; intros ?). symmetry; apply Rmult_1_l.
  - intros a _ other; unfold Factors.window_residual; rewrite indicator_false by exact other.
    do 3 (etransitivity; [apply expect_ext; intros ? | apply expect_zero]). apply Rmult_0_l.
Qed.

Lemma surely_window seen rewards g h : lists_all seen ->
  (forall s x a, (a < K)%nat -> surely (hidden_payoff m s x a) (fun r => In r rewards)) ->
  forall a, (a < K)%nat -> surely (window g h a) (fun w => In w (windows seen rewards)).
Proof.
  intros all paid a legal w (s & _ & o & _ & r & ?%(paid _ _ _ legal) & s' & _ & o' & _ & <-).
  repeat apply in_prod; trivial.
Qed.

Theorem few_observations_rank (seen : list Obs) (rewards : list R) : lists_all seen ->
  (forall s x a, (a < K)%nat -> surely (hidden_payoff m s x a) (fun r => In r rewards)) ->
  bellman_rank_at_most P (length seen ^ 2 * length rewards * K).
Proof.
  intros all paid h level. eapply rank_ext; [intros g f ? ?; now apply bellman_error_of_windows|].
  rewrite <- windows_length.
  apply (rank_sum _ _ K _ (fun a g f => expect (window g h a) (window_residual f h a))).
  intros a legal.
  apply (rank_mean _ _ (fun w => In w (windows seen rewards)) _ (fun g => window g h a)
                   (fun _ w => w) (fun w f => window_residual f h a w)); [|apply rank_listed].
  intros g _; split; [apply is_law_window | now apply surely_window].
Qed.
End HiddenModel.

(** Proposition 8's ζ, and the smaller one that holds. *)
Lemma few_observations_zeta (O C K : nat) : (1 <= K)%nat ->
  2 * sqrt (INR (O ^ 2 * C * K)) = 2 * INR O * sqrt (INR K * INR C) /\
  2 * INR O * sqrt (INR K * INR C) <= 2 * INR O * INR K * sqrt (INR C).
Proof.
  intros some%(le_INR 1); simpl in some. pose proof (pos_INR O). pose proof (pos_INR C). split.
  - rewrite !mult_INR, pow_INR, !Rmult_assoc, (Rmult_comm (INR C)), sqrt_mult, sqrt_pow2; nra.
  - rewrite sqrt_mult, (Rmult_assoc _ (INR K)) by lra.
    apply Rmult_le_compat_l, Rmult_le_compat_r; [lra | apply sqrt_pos |].
    pose proof (sqrt_sqrt (INR K)). pose proof (sqrt_pos (INR K)). nra.
Qed.
