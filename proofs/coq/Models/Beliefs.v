(** The process that a model with finitely many hidden states induces on its observations: each move
    is drawn from a state drawn from the belief, which Bayes's rule keeps up to date. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Probability.Laws Process.Episodes.
From Olive Require Import Models.Definitions Models.Errors Models.POMDP Models.Bayes.

Section Beliefs.
Context {State Obs : Type} (H K : nat) (m : hidden_model State Obs).
Variables (F : function_class (Obs * nat)) (states : list State).
Variables (obs_reference : law Obs) (obs_density : State -> Obs -> R).
Variable reward_reference : Obs * nat -> nat -> law R.
Variable reward_density : Obs * nat -> nat -> State -> R -> R.
Local Notation P := (hidden_problem H K m F).
Hypotheses (laws : is_hidden_model m) (W : well_formed P) (all : lists_all states).
Hypothesis emits : density_of (emission m) obs_reference obs_density.
Hypothesis pays : forall x a,
  density_of (fun s => hidden_payoff m s x a) (reward_reference x a) (reward_density x a).

(** * The process *)

Definition given_observation := posterior states (emission m) obs_density.
Definition given_reward x a :=
  posterior states (fun s => hidden_payoff m s x a) (reward_density x a).
Definition moved x a (prior : law State) (r : R) : law State :=
  bind (given_reward x a prior r) (fun s => hidden_transition m s x a).

Fixpoint belief (e : trajectory (Obs * nat)) (h : nat) : law State :=
  given_observation
    (match h with
     | O => hidden_initial m
     | S k => moved (context_at e k) (action_at e k) (belief e k) (reward_at e k)
     end) (fst (context_at e h)).

Definition first_context : law (Obs * nat) :=
  bind (hidden_initial m) (fun s => bind (emission m s) (fun o => certain (o, O))).
Definition next_context (e : trajectory (Obs * nat)) (a : nat) : law (R * (Obs * nat)) :=
  let h := length (snd e) in
  bind (belief e h) (fun s => bind (hidden_step m (s, context_at e h) a) (fun ry =>
  certain (fst ry, snd (snd ry)))).
Local Notation Q := (problem_of H K first_context next_context F).

Lemma is_law_moved x a prior r : is_law prior -> is_law (moved x a prior r).
Proof. intros; apply is_law_bind; [eapply is_law_posterior; eauto | intros; apply laws]. Qed.

Lemma is_law_belief e h : is_law (belief e h).
Proof.
  induction h; cbn [belief]; eapply is_law_posterior; eauto using is_law_moved. apply laws.
Qed.

Lemma belief_before e mv h : (h <= length (snd e))%nat -> belief (extend e mv) h = belief e h.
Proof.
  induction h as [|h IH]; intros early; cbn [belief];
    rewrite !context_before by lia; [reflexivity|].
  now rewrite action_before, reward_before, IH by lia.
Qed.

Lemma belief_last e a r x h : length (snd e) = h ->
  belief (extend e (Move a r x)) (S h)
  = given_observation (moved (context_at e h) a (belief e h) r) (fst x).
Proof.
  intros long; cbn [belief].
  now rewrite context_last, context_before, action_last, reward_last, belief_before by lia.
Qed.

(** * It has the law of what is observed *)

Lemma observed_extend (e : trajectory (State * (Obs * nat))) a r y :
  observed (extend e (Move a r y)) = extend (observed e) (Move a r (snd y)).
Proof. unfold observed, extend; simpl; now rewrite map_app. Qed.

(** The mean of [g] over a reward, the next state and its observation. *)
Definition over_move (prior : law State) x a (g : R -> State -> Obs -> R) : R :=
  expect prior (fun s => expect (hidden_payoff m s x a) (fun r =>
  expect (hidden_transition m s x a) (fun s' => expect (emission m s') (g r s')))).

Lemma bayes_over_move prior x a g : is_law prior ->
  over_move prior x a g
  = over_move prior x a (fun r _ o =>
      expect (given_observation (moved x a prior r) o) (fun s' => g r s' o)).
Proof.
  intros L; unfold over_move.
  etransitivity; [apply (bayes states all _ _ _ (pays x a) prior _ L)|].
  etransitivity; [|symmetry; apply (bayes states all _ _ _ (pays x a) prior _ L)].
  apply expect_ext; intros s; apply expect_ext; intros r.
  exact (bayes states all _ _ _ emits (moved x a prior r) (g r) (is_law_moved x a prior r L)).
Qed.

Lemma is_law_first_context : is_law first_context.
Proof. repeat (apply is_law_bind; [apply laws | intros ?]). apply is_law_certain. Qed.

Lemma is_law_next_context e a : is_law (next_context e a).
Proof.
  apply is_law_bind; [apply is_law_belief | intros s].
  apply is_law_bind; [|intros; apply is_law_certain].
  exact (next_is_law P W ((s, context_at e (length (snd e))), []) a).
Qed.

Section Behaviour.
  Variable b : behaviour Q.
  Hypothesis B : is_behaviour Q b.
  Let blind : behaviour P := fun h y => b h (snd y).

  Lemma is_behaviour_blind : is_behaviour P blind.
  Proof. intros h y; apply B. Qed.

  Lemma induced_play h :
    is_law (play Q b h) /\ surely (play Q b h) (fun e => length (snd e) = h).
  Proof.
    split.
    - induction h; cbn [play]; repeat (apply is_law_bind; [|intros ?]; [
        first [assumption | apply B | apply is_law_first_context | apply is_law_next_context]|]);
        apply is_law_certain.
    - intros e inside; apply (surely_invariant Q (fun _ _ => True) b h B); easy.
  Qed.

  (** The belief is the law of the hidden state, given what has been observed. *)
  Lemma belief_is_conditional h : forall g,
    expect (play P blind h) (fun e => g (observed e) (fst (context_at e h)))
    = expect (play Q b h) (fun e => expect (belief e h) (g e)).
  Proof.
    induction h as [|h IH]; intros g.
    { exact (bayes states all _ _ _ emits _ (fun s o => g (o, O, []) s) (proj1 laws)). }
    set (onward (e : trajectory (Obs * nat)) a r s' o :=
      g (extend e (Move a r (o, S (snd (context_at e h))))) s').
    set (from_state e s := expect (b h (context_at e h)) (fun a =>
      over_move (certain s) (context_at e h) a (onward e a))).
    rewrite !expect_play_S.
    transitivity
      (expect (play P blind h) (fun e => from_state (observed e) (fst (context_at e h)))).
    - apply (expect_play_ext P W _ is_behaviour_blind); intros e long.
      unfold from_state, onward, after; simpl in *; rewrite context_observed, long.
      do 4 (apply expect_ext; intros ?). now rewrite observed_extend, context_last.
    - rewrite IH; apply expect_ext_surely; [apply induced_play|]. intros e long%induced_play.
      unfold from_state; rewrite (expect_swap states all). apply expect_ext; intros a.
      etransitivity; [apply (bayes_over_move (belief e h)), is_law_belief|].
      unfold after, over_move; cbn -[belief context_at extend] in *; rewrite long.
      do 4 (apply expect_ext; intros ?). now rewrite belief_last.
  Qed.

  (** Whatever it can show, with any state that it can believe in, the model can do. *)
  Lemma belief_is_possible h : surely (play Q b h) (fun e => surely (belief e h) (fun s =>
    exists full, possible (play P blind h) full /\
                 observed full = e /\ fst (context_at full h) = s)).
  Proof.
    induction h as [|h IH].
    - intros e (x & first & built) s' believed. destruct first as (s & ? & o & ? & shown).
      hnf in built, shown; subst.
      apply (posterior_explains states all _ _ _ emits _ _ s) in believed as [? ?]; [|now split].
      exists (s', (o, O), []); repeat split. exists (s', (o, O)); split; [|reflexivity].
      exists s'; split; [assumption | now exists o].
    - intros e' (e & inside & a & acts & rx & (s & held & ry & moves & seen) & built).
      pose proof (proj2 (induced_play h) e inside) as long. simpl in long, held, moves.
      rewrite long in held, moves. destruct moves as (r & ? & s1 & ? & y & (o & ? & shown) & paid).
      hnf in built, seen, shown, paid; subst e' rx ry y.
      cbn [fst snd]; rewrite belief_last by assumption. intros s2 believed.
      (* Trace the state that is believed back to one that was believed before the move. *)
      apply (posterior_explains states all _ _ _ emits _ _ s1) in believed as [(s0 & before & ?) ?].
      2:{ split; [exists s; split; [now right|]|]; assumption. }
      apply (posterior_explains states all _ _ _ (pays _ _) _ _ s) in before as [before ?];
        [|now split].
      destruct (IH e inside s0 before) as (full & ? & <- & <-).
      simpl in long; rewrite map_length in long. simpl in *; rewrite context_observed in *.
      exists (extend full (Move a r (s2, (o, S (snd (snd (context_at full h))))))).
      rewrite observed_extend, context_last by assumption; repeat split.
      exists full; split; [assumption|]. exists a; split; [assumption|].
      eexists (r, _); split; [|reflexivity]. rewrite long; eauto 12.
  Qed.
End Behaviour.

Theorem beliefs_induce : induces H K m F first_context next_context.
Proof.
  intros b B g. etransitivity; [|symmetry; apply (belief_is_conditional b B H (fun e _ => g e))].
  apply expect_ext; intros e; symmetry; apply expect_const, is_law_belief.
Qed.

Theorem beliefs_well_formed : well_formed Q.
Proof.
  destruct (something_possible (hidden_initial m)) as [some _]; [apply laws|]. split.
  - apply W.
  - apply W.
  - exact is_law_first_context.
  - exact is_law_next_context.
  - intros b B e inside. destruct (something_possible _ (is_law_belief e H)) as [s believed].
    destruct (belief_is_possible b B H e inside s believed) as (full & occurs & <- & _).
    destruct (bounded_rewards P W _ (is_behaviour_blind b B) full occurs) as [signs total].
    simpl in *; split.
    + intros h; rewrite reward_observed; apply signs.
    + now rewrite (sum_ext _ _ _ (fun h _ => reward_observed full h)).
  - intros f x; apply (bounded_values P W f (some, x)).
  - intros f x; apply (greedy_is_action P W f (some, x)).
  - intros f x; apply (greedy_is_best P W f (some, x)).
Qed.
End Beliefs.
