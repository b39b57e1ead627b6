(** The vectors of Factors.v give the errors, and keep the paper's bounds on their norms. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Common.Sums Probability.Laws Process.Episodes.
From Olive Require Import Models.Factors Models.Errors Models.MDP Models.POMDP.

(** * Sums over lists *)

Section Totals.
  Context {Key : Type}.
  Implicit Types (keys : list Key) (y z : Key -> R) (d : law Key).

  Lemma total_le keys y z : (forall k, In k keys -> y k <= z k) -> total keys y <= total keys z.
  Proof. induction keys; simpl; intros; [lra | apply Rplus_le_compat; auto]. Qed.

  Lemma total_ext keys y z : (forall k, In k keys -> y k = z k) -> total keys y = total keys z.
  Proof. induction keys; simpl; intros; [|f_equal]; auto. Qed.

  Lemma total_const keys c : total keys (fun _ => c) = INR (length keys) * c.
  Proof. induction keys; cbn [total length]; rewrite ?S_INR; simpl INR; lra. Qed.

  Lemma total_app keys more y : total (keys ++ more) y = total keys y + total more y.
  Proof. induction keys; simpl; lra. Qed.

  Lemma total_single keys y t : NoDup keys ->
    total keys (fun k => indicator (k = t) * y k) = indicator (In t keys) * y t.
  Proof.
    induction 1 as [|k rest fresh _ IH]; simpl; [rewrite indicator_false by tauto; ring|].
    rewrite IH. destruct (classic (k = t)) as [->|].
    - rewrite (indicator_false (In t rest)), !indicator_true by tauto; ring.
    - unfold indicator; repeat destruct ClassicalDescription.excluded_middle_informative;
        tauto || ring.
  Qed.

  Lemma expect_by_chances keys d y : NoDup keys -> is_law d -> surely d (fun k => In k keys) ->
    expect d y = total keys (fun k => chance d k * y k).
  Proof.
    intros distinct L inside.
    rewrite (expect_ext_surely d y (fun t => total keys (fun k => indicator (k = t) * y k)) L).
    - clear; induction keys as [|k rest IH]; simpl; [apply expect_zero|].
      now rewrite expect_plus, expect_scal_r, IH.
    - intros t ?%inside. rewrite total_single, indicator_true by assumption; ring.
  Qed.

  Lemma squared_chances keys d : NoDup keys -> is_law d -> surely d (fun k => In k keys) ->
    total keys (fun k => chance d k ^ 2) <= 1.
  Proof.
    intros distinct L inside. rewrite <- (proj2 L), (expect_by_chances keys) by assumption.
    apply total_le; intros k _. pose proof (probability_range d (eq k) L); unfold chance; nra.
  Qed.

  Lemma squared_residuals keys y : (forall k, In k keys -> -2 <= y k <= 1) ->
    total keys (fun k => y k ^ 2) <= 4 * INR (length keys).
  Proof.
    intros range; rewrite Rmult_comm, <- total_const; apply total_le; intros k ?%range; nra.
  Qed.

  Lemma factors_as_intro error keys (nu xi : Key -> R) a b :
    error = total keys (fun k => nu k * xi k) -> 0 <= a ->
    total keys (fun k => nu k ^ 2) <= a -> total keys (fun k => xi k ^ 2) <= 4 * b ->
    factors_as error (2 * sqrt (b * a)) keys nu xi.
  Proof.
    intros product ? ? ?; split; [exact product|].
    replace (2 * sqrt (b * a)) with (sqrt a * sqrt (4 * b)).
    - apply Rmult_le_compat; auto using sqrt_pos, sqrt_le_1_alt.
    - rewrite <- sqrt_mult_alt, <- (sqrt_square 2), <- sqrt_mult_alt by lra. f_equal; ring.
  Qed.

  (** A law and a mean residual for each of its outcomes. *)
  Lemma mixture_factors keys d y : NoDup keys -> lists_all keys -> is_law d ->
    (forall k, -2 <= y k <= 1) ->
    factors_as (expect d y) (2 * sqrt (INR (length keys))) keys (chance d) y.
  Proof.
    intros distinct all L range. pose proof (surely_all d _ all).
    rewrite <- (Rmult_1_r (INR _)).
    apply factors_as_intro;
      auto using expect_by_chances, Rle_0_1, squared_chances, squared_residuals.
  Qed.
End Totals.

Lemma total_seq n y : total (seq 0 n) y = sum n y.
Proof. induction n; [reflexivity|]. rewrite seq_S, total_app; simpl; lra. Qed.

Lemma total_prod {A B} (l : list A) (l' : list B) y :
  total (list_prod l l') y = total l (fun a => total l' (fun b => y (a, b))).
Proof.
  induction l as [|a l IH]; simpl; [reflexivity|]. rewrite total_app, IH; f_equal.
  clear; induction l'; simpl; lra.
Qed.

Lemma total_sum {Key} (keys : list Key) n (y : nat -> Key -> R) :
  sum n (fun a => total keys (y a)) = total keys (fun k => sum n (fun a => y a k)).
Proof.
  induction keys as [|k rest IH]; simpl; [now apply sum_zero | now rewrite Sums.sum_plus, IH].
Qed.

Lemma distinct_pairs {A B} (l : list A) (l' : list B) :
  NoDup l -> NoDup l' -> NoDup (list_prod l l').
Proof.
  intros first second; induction first as [|a l fresh _ IH]; simpl; [constructor|].
  set (later := list_prod l l') in *.
  assert (apart : forall b, ~ In (a, b) later) by now intros b []%in_prod_iff.
  clearbody later; induction second as [|b l' new _ IH']; simpl; [exact IH|].
  constructor; [|exact IH']. intros [(b' & [= ->] & ?)%in_map_iff|?%apart]%in_app_or; tauto.
Qed.

Lemma step_residual_range P f h x rx : well_formed P -> (f < functions P)%nat -> 0 <= fst rx <= 1 ->
  -2 <= step_residual P f h x (greedy P f x) rx <= 1.
Proof.
  intros W member ?. generalize (prediction_range P W f x member).
  generalize (prediction_range P W f (snd rx) member).
  unfold step_residual, prediction; destruct (_ <? _); lra.
Qed.

(** * MDPs *)

Section MDP.
Context {State : Type} (H K : nat) (m : mdp State) (F : function_class (State * nat)).
Local Notation P := (mdp_problem H K m F).
Hypotheses (laws : is_mdp m) (W : well_formed P) (pays : forall s a, unit_reward (payoff m s a)).
Variables f g : nat.
Hypotheses (f_member : (f < class_size F)%nat) (g_member : (g < class_size F)%nat).

Lemma state_error_range h s : -2 <= state_error H K m F f h s <= 1.
Proof.
  apply expect_between; [exact (next_is_law P W ((s, h), []) _)|].
  intros rx (r & ?%pays & s' & _ & <-); now apply step_residual_range.
Qed.

Theorem state_factors h states : (h < H)%nat -> NoDup states -> lists_all states ->
  factors_as (bellman_error P f (greedy P g) h) (2 * sqrt (INR (length states))) states
    (chance (state_law H K m F g h)) (state_error H K m F f h).
Proof.
  intros ? ? ?; rewrite bellman_error_of_states by assumption.
  apply (mixture_factors states (state_law H K m F g h) (state_error H K m F f h));
    auto using state_error_range.
  apply is_law_bind; [now apply is_law_roll_in | intros; apply is_law_certain].
Qed.

Theorem hidden_factor_factors h M to_factor to_state : (S h < H)%nat ->
  splits_transitions K m M to_factor to_state ->
  factors_as (bellman_error P f (greedy P g) (S h)) (2 * sqrt (INR M)) (seq 0 M)
    (factor_chance H K m F to_factor g h)
    (fun i => expect (to_state i) (state_error H K m F f (S h))).
Proof.
  intros level [rows product]. pose proof (is_law_roll_in P W g h g_member) as L.
  pose proof (fun e => product (state_at e h) _ (greedy_is_action P W g (context_at e h) g_member))
    as splits.
  rewrite <- (Rmult_1_r (INR M)). apply factors_as_intro; [|lra| |].
  - rewrite total_seq, bellman_error_of_states, expect_next_state by assumption.
    rewrite (expect_ext _ _ _ (fun e => proj2 (splits e) _)); unfold dot.
    rewrite expect_sum; apply sum_ext; intros; apply expect_scal_r.
  - rewrite total_seq, <- (proj2 L), <- (expect_ext _ _ _ (fun e => proj2 (proj1 (splits e)))).
    rewrite (expect_sum _ M (fun i e => to_factor _ _ i)); apply sum_le; intros i factor.
    assert (square : forall p, 0 <= p <= 1 -> p ^ 2 <= p) by (intros; nra).
    apply square, (expect_between _ _ _ _ L); intros e _. destruct (splits e) as [[signs <-] _].
    auto using term_le_sum.
  - rewrite <- (seq_length M 0) at 2; apply squared_residuals; intros i ?%in_seq.
    apply expect_between; [apply rows; lia | intros s _; apply state_error_range].
Qed.
End MDP.

(** * Models with hidden states *)

Section HiddenModel.
Context {State Obs : Type} (H K : nat) (m : hidden_model State Obs).
Variable F : function_class (Obs * nat).
Local Notation P := (hidden_problem H K m F).
Hypotheses (laws : is_hidden_model m) (W : well_formed P).
Variables f g h : nat.
Hypotheses (f_member : (f < class_size F)%nat) (g_member : (g < class_size F)%nat).
Hypothesis level : (h < H)%nat.

Theorem hidden_state_factors states : NoDup states -> lists_all states ->
  (forall s x a, unit_reward (hidden_payoff m s x a)) ->
  factors_as (bellman_error P f (greedy P g) h) (2 * sqrt (INR (length states))) states
    (chance (hidden_law m F g h)) (hidden_error H K m F f h).
Proof.
  intros ? ? pays; rewrite bellman_error_of_hidden_states by assumption.
  apply mixture_factors; auto using is_law_hidden_law. intros s.
  apply (expect_between (emission m s)); [apply laws | intros o _].
  apply (expect_between (hidden_step m _ _)); [exact (next_is_law P W ((s, (o, h)), []) _)|].
  intros rx (r & ?%pays & s' & _ & y & _ & <-); now apply step_residual_range.
Qed.

(** Only one action of each window counts. *)
Lemma squared_window_residuals o r o' : 0 <= r <= 1 ->
  sum K (fun a => window_residual H F f h a (o, r, o') ^ 2) <= 4.
Proof.
  intros ?. destruct (something_possible (hidden_initial m)) as [s _]; [apply laws|].
  rewrite (sum_single K _ _ (greedy_is_action P W f (s, (o, h)) f_member)); unfold window_residual.
  - rewrite indicator_true, Rmult_1_l by reflexivity.
    assert (square : forall x, -2 <= x <= 1 -> x ^ 2 <= 4) by (intros; nra).
    now apply square, (step_residual_range P f h (s, (o, h)) (r, (s, (o', S h)))).
  - intros a _ other; rewrite indicator_false by exact other; ring.
Qed.

Theorem window_factors seen rewards : NoDup seen -> lists_all seen -> NoDup rewards ->
  (forall r, In r rewards -> 0 <= r <= 1) ->
  (forall s x a, (a < K)%nat -> surely (hidden_payoff m s x a) (fun r => In r rewards)) ->
  let windows := windows seen rewards in
  factors_as (bellman_error P f (greedy P g) h) (2 * sqrt (INR (length windows) * INR K))
    (list_prod (seq 0 K) windows) (fun k => chance (window m F g h (fst k)) (snd k))
    (fun k => window_residual H F f h (fst k) (snd k)).
Proof.
  intros ? all ? range paid windows.
  assert (NoDup windows) by now repeat apply distinct_pairs.
  pose proof (is_law_window m F laws g h).
  pose proof (surely_window K m F seen rewards g h all paid).
  apply factors_as_intro; rewrite ?total_prod, ?total_seq; cbn [fst snd].
  - rewrite bellman_error_of_windows by assumption. apply sum_ext; auto using expect_by_chances.
  - apply pos_INR.
  - rewrite <- (Rmult_1_r (INR K)), <- sum_const. apply sum_le; auto using squared_chances.
  - rewrite total_sum, Rmult_comm, <- total_const; apply total_le.
    intros [[o r] o'] [[_ ?%range]%in_prod_iff _]%in_prod_iff; now apply squared_window_residuals.
Qed.
End HiddenModel.
