(** MDPs: Facts 1 and 2, and the ranks of Propositions 2 and 3. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Probability.Laws Process.Episodes.
From Olive Require Import Models.Factors Models.Rank Models.Errors.

Lemma maximum_attained n q k :
  (k <= n)%nat -> (forall a, (a <= n)%nat -> q a <= q k) -> maximum n q = q k.
Proof.
  intros inside best; apply Rle_antisym.
  - clear inside; induction n; simpl; [|apply Rmax_lub]; auto.
  - clear best; induction inside; simpl.
    + destruct k; [apply Rle_refl | apply Rmax_r].
    + eapply Rle_trans; [eassumption | apply Rmax_l].
Qed.

Section MDP.
Context {State : Type} (H K : nat) (m : mdp State) (F : function_class (State * nat)).
Local Notation P := (mdp_problem H K m F).
Local Notation N := (class_size F).
Local Notation state_error := (state_error H K m F).
Hypotheses (laws : is_mdp m) (W : well_formed P).

(** After [h] moves the context is a state and the level [h], and the next move starts from it. *)
Lemma surely_at_level b h : is_behaviour P b ->
  surely (play P b h) (fun e => length (snd e) = h /\ snd (context_at e h) = h).
Proof.
  intros B; apply (surely_invariant P (fun k e => snd (context_at e k) = k) b h B).
  - now intros x (s & _ & <-).
  - intros k e a long level _ rx (r & _ & s & _ & <-).
    rewrite context_last by assumption; simpl; f_equal. simpl in long; now rewrite long.
Qed.

Lemma expect_at_level b h y z : is_behaviour P b ->
  (forall e s, length (snd e) = h -> context_at e h = (s, h) -> y e = z s) ->
  expect (play P b h) y = expect (play P b h) (fun e => z (state_at e h)).
Proof.
  intros B same; apply expect_ext_surely; [now apply is_law_play|].
  intros e [long level]%(surely_at_level b h B). apply same; [assumption|].
  rewrite <- level at 3; apply surjective_pairing.
Qed.

Lemma next_from_state e h s a :
  length (snd e) = h -> context_at e h = (s, h) -> next P e a = mdp_step m (s, h) a.
Proof. intros <- here; simpl in *; unfold markov; now rewrite here. Qed.

(** ** Propositions 2 and 3 *)

Lemma bellman_error_of_states f g h : (f < N)%nat -> (g < N)%nat -> (h < H)%nat ->
  bellman_error P f (greedy P g) h
  = expect (roll_in P g h) (fun e => state_error f h (state_at e h)).
Proof.
  intros ? ? ?; rewrite bellman_error_after by assumption.
  apply expect_at_level; [now apply is_behaviour_follow|]. intros e s long here.
  unfold error_after; rewrite (next_from_state e h s) by assumption.
  simpl in *; now rewrite here.
Qed.

Theorem tabular_rank (states : list State) :
  lists_all states -> bellman_rank_at_most P (length states).
Proof.
  intros all h level. eapply rank_ext; [intros g f ? ?; now apply bellman_error_of_states|].
  apply (rank_mean _ _ (fun s => In s states) _ (fun g => roll_in P g h) (fun _ e => state_at e h)
                   (fun s f => state_error f h s)); [|apply rank_listed].
  intros g row; split; [now apply is_law_roll_in | intros e _; apply all].
Qed.

Lemma expect_next_state g h y : (g < N)%nat ->
  expect (roll_in P g (S h)) (fun e => y (state_at e (S h)))
  = expect (roll_in P g h) (fun e =>
      expect (transition m (state_at e h) (greedy P g (context_at e h))) y).
Proof.
  intros member; apply (expect_roll_in_S P W); [assumption|]. intros e long.
  unfold after, state_at. erewrite expect_ext by (intros; now rewrite context_last).
  simpl in *; rewrite long. apply expect_const, laws.
Qed.

(** Neither factor need be stochastic: it is enough that the transitions have rank [M]. *)
Theorem low_rank_transitions_rank M : (1 <= M)%nat ->
  rank_at_most M (fun sa => (snd sa < K)%nat) (fun _ => True)
    (fun sa => expect (transition m (fst sa) (snd sa))) ->
  bellman_rank_at_most P M.
Proof.
  intros positive (u & v & product) [|h] level; [now apply first_level_rank|].
  eapply rank_ext.
  { intros g f ? ?; rewrite bellman_error_of_states by assumption.
    now apply (expect_next_state g h (state_error f (S h))). }
  apply (rank_mean _ _ (fun sa => (snd sa < K)%nat) _ (fun g => roll_in P g h)
           (fun g e => (state_at e h, greedy P g (context_at e h)))
           (fun sa f => expect (transition m (fst sa) (snd sa)) (state_error f (S h)))).
  - intros g row; split; [now apply is_law_roll_in | intros e _; now apply (greedy_is_action P W)].
  - exists u, (fun f => v (state_error f (S h))); auto.
Qed.

Theorem hidden_factors_rank M : has_hidden_factors K m M -> bellman_rank_at_most P M.
Proof.
  intros (to_factor & to_state & _ & product); apply low_rank_transitions_rank.
  - destruct (something_possible (initial m)) as [s _]; [apply laws|].
    destruct (product s O) as [[_ total] _]; [apply W|]. destruct M; [simpl in total; lra | lia].
  - exists (fun sa => to_factor (fst sa) (snd sa)), (fun y i => expect (to_state i) y).
    intros sa y ? _; now apply product.
Qed.

(** ** Facts 1 and 2 *)

Variable best : nat.
Hypothesis optimal : is_optimal_q H K m F best.

Let member : (best < functions P)%nat := proj1 optimal.

Lemma optimal_prediction s h : (h < H)%nat -> prediction P best (s, h) = optimal_v K m (H - h) s.
Proof.
  intros level. replace (H - h)%nat with (S (H - S h)) by lia. cbn [optimal_v].
  pose proof (greedy_is_action P W best (s, h) member) as legal.
  pose proof (fun a => greedy_is_best P W best (s, h) a member) as largest.
  unfold prediction; simpl in *; fold (optimal_q H K m h).
  rewrite (maximum_attained _ _ (class_policy F best (s, h))); [now apply optimal | lia |].
  intros a ?; rewrite <- !(proj2 optimal) by lia; apply largest; lia.
Qed.

Lemma optimal_step_residual s h a : (h < H)%nat -> (a < K)%nat ->
  expect (mdp_step m (s, h) a) (step_residual P best h (s, h) a) = 0.
Proof.
  intros level legal. destruct (proj2 laws s a) as [moves pays].
  transitivity (expect (payoff m s a) (fun r => expect (transition m s a) (fun s' =>
    optimal_q H K m h s a - r - optimal_v K m (H - S h) s'))).
  - apply (expect_ext (payoff m s a)); intros r; apply (expect_ext (transition m s a)); intros s'.
    unfold step_residual; cbn [expect certain fst snd]. f_equal; [f_equal; now apply optimal|].
    change (horizon P) with H. destruct (Nat.ltb_spec (S h) H); [now apply optimal_prediction|].
    now replace (H - S h)%nat with O by lia.
  - erewrite expect_ext by (intros r; now rewrite expect_minus, expect_const).
    rewrite !expect_minus, !expect_const by assumption. unfold optimal_q, backup; ring.
Qed.

Lemma optimal_residual b h : is_behaviour P b -> (h < H)%nat ->
  expect (episode P b) (residual P best h) = 0.
Proof.
  intros B level; rewrite expect_residual by assumption.
  rewrite (expect_at_level b h _ (fun _ => 0) B); [apply expect_zero|]. intros e s long here.
  rewrite <- (expect_zero (b h (context_at e h))); apply expect_ext_surely; [apply B|].
  intros a legal%B. rewrite (next_from_state e h s) by assumption.
  simpl in here |- *; rewrite here. now apply optimal_step_residual.
Qed.

Theorem optimal_is_valid : valid P 0 best.
Proof.
  split; [exact member|]. intros g h ? ?; unfold bellman_error.
  rewrite optimal_residual, Rabs_R0 by auto using is_behaviour_switch; lra.
Qed.

Lemma optimal_predicted_value : predicted_value P best = expect (initial m) (optimal_v K m H).
Proof.
  apply (expect_ext (initial m)); intros s; cbn [expect certain].
  rewrite optimal_prediction, Nat.sub_0_r by apply W; reflexivity.
Qed.

Theorem optimal_policy_value : value P (greedy P best) = expect (initial m) (optimal_v K m H).
Proof.
  pose proof (policy_loss P W best member) as loss. rewrite sum_zero in loss.
  - rewrite <- optimal_predicted_value; lra.
  - intros h ?; apply optimal_residual; auto using is_behaviour_switch.
Qed.

(** How much Q* prefers its own action to the one that was taken. *)
Let regret h (e : trajectory (contexts P)) : R :=
  prediction P best (context_at e h) - qvalue P best (context_at e h) (action_at e h).

Lemma return_telescopes (e : trajectory (contexts P)) : sum H (reward_at e)
  = prediction P best (context_at e 0) - sum H (fun h => residual P best h e)
    - sum H (fun h => regret h e).
Proof.
  assert (partial : forall k, (k <= H)%nat -> sum k (reward_at e)
    = prediction P best (context_at e 0) - sum k (fun h => residual P best h e)
      - sum k (fun h => regret h e) - (if k <? H then prediction P best (context_at e k) else 0)).
  { induction k as [|k IH]; intros within; cbn [sum].
    - rewrite (proj2 (Nat.ltb_lt 0 H)) by apply W; ring.
    - rewrite IH, (proj2 (Nat.ltb_lt k H)) by lia. unfold residual, regret.
      change (horizon P) with H; ring. }
  rewrite partial, Nat.ltb_irrefl by lia; ring.
Qed.

Theorem no_behaviour_is_better b : is_behaviour P b ->
  expect (episode P b) (fun e => sum H (reward_at e)) <= expect (initial m) (optimal_v K m H).
Proof.
  intros B. rewrite (expect_ext _ _ _ return_telescopes), !expect_minus, !expect_sum.
  rewrite sum_zero by (intros; now apply optimal_residual).
  rewrite <- optimal_predicted_value, (expect_settled P W b B 0) by (lia || easy).
  change (expect (play P b 0) _) with (predicted_value P best).
  enough (0 <= sum H (fun h => expect (episode P b) (regret h))) by lra.
  apply sum_nonneg; intros h level. apply (expect_between _ _ 0 1); [now apply is_law_episode|].
  intros e [_ legal]%(surely_play P W b B _ H (fun i x => proj2 (B i x))); unfold regret.
  pose proof (greedy_is_best P W best (context_at e h) _ member (legal h level)).
  pose proof (bounded_values P W best (context_at e h) _ member (legal h level)).
  pose proof (prediction_range P W best (context_at e h) member). unfold prediction in *; lra.
Qed.
End MDP.
