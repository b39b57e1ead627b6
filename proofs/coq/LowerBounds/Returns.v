(** Bellman backups give a policy the value that Equation 1 defines: its mean total reward. *)

From Coq Require Import Lra Lia.
From Olive Require Import LowerBounds.Statements.
From Olive Require Import Common.Sums Probability.Laws Process.Episodes Models.Errors.

Section Returns.
  Variables (H K : nat) (m : mdp state) (F : function_class (state * nat)) (pi : policy).
  Hypothesis laws : is_mdp m.
  Local Notation P := (mdp_problem H K m F).
  Local Notation played := (play P (follow P (fun x => pi (fst x)))).

  Lemma is_law_played h : is_law (played h).
  Proof.
    induction h as [| h IH]; cbn [play].
    - repeat (apply is_law_bind; [| intros]); apply is_law_certain || apply laws.
    - apply is_law_bind; [exact IH | intros e].
      repeat (apply is_law_bind; [| intros]); apply is_law_certain || apply laws.
  Qed.

  Lemma played_length h : surely (played h) (fun e => length (snd e) = h).
  Proof.
    induction h as [| h IH].
    - now intros e (x & _ & <-).
    - intros e' (e & long%IH & a & _ & rx & _ & <-). simpl in *. rewrite app_length. simpl; lia.
  Qed.

  (** The rewards of the first [h] moves, and the backups' value of the [left] after them. *)
  Let forecast h left (e : trajectory (state * nat)) : R :=
    sum h (reward_at e) + policy_v m pi left (fst (context_at e h)).

  Lemma forecast_extended h left e mv : length (snd e) = h ->
    forecast (S h) left (extend e mv)
    = sum h (reward_at e) + reward mv + policy_v m pi left (fst (reached mv)).
  Proof.
    intros long. unfold forecast. cbn [sum]. rewrite context_last, reward_last by assumption.
    do 2 f_equal. apply sum_ext. intros i early. apply reward_before. lia.
  Qed.

  Lemma forecast_is_kept h left :
    expect (played (S h)) (forecast (S h) left) = expect (played h) (forecast h (S left)).
  Proof.
    cbn [play]. rewrite expect_bind. apply expect_ext_surely; [apply is_law_played |].
    intros e long%played_length. set (s := fst (context_at e h)).
    destruct (proj2 laws s (pi s)) as [moves pays].
    transitivity (expect (payoff m s (pi s)) (fun r => expect (transition m s (pi s)) (fun s' =>
      sum h (reward_at e) + r + policy_v m pi left s'))).
    - simpl in long |- *. rewrite long. apply expect_ext; intros r. apply expect_ext; intros s'.
      now apply forecast_extended.
    - erewrite expect_ext by (intros r; now rewrite expect_plus, expect_const).
      rewrite !expect_plus, !expect_const by assumption. apply Rplus_assoc.
  Qed.

  Lemma mean_forecast h : forall left,
    expect (played h) (forecast h left) = expect (initial m) (policy_v m pi (h + left)).
  Proof.
    induction h as [| h IH]; intros left.
    - apply (expect_ext (initial m)). intros s. apply Rplus_0_l.
    - now rewrite forecast_is_kept, IH, Nat.add_succ_r.
  Qed.
End Returns.

Theorem backups_give_the_mean_return : backups_give_the_value_statement.
Proof.
  intros H K m F pi laws. pose proof (mean_forecast H K m F pi laws H O) as whole.
  rewrite Nat.add_0_r in whole. rewrite <- whole.
  apply expect_ext. intros e. apply Rplus_0_r.
Qed.
