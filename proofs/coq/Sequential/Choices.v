(** A permitted and prompt rule: look after every episode, and end a stream when it is due. *)

From Coq Require Import Lra Lia Classical ClassicalDescription.
From Olive Require Import Probability.Laws Guarantees.Choices Sequential.Runs.

Section Choices.
Context {P : setting}.

Definition top (k : knowledge) : list nat -> nat :=
  fix top all := match all with
  | [] => O
  | [f] => f
  | f :: rest => if Rle_dec (upper k (top rest)) (upper k f) then f else top rest
  end.

Lemma top_is_highest k all g : In g all -> In (top k all) all /\ upper k g <= upper k (top k all).
Proof.
  revert g. induction all as [|f [|next rest] IH]; intros g inside; [easy | |].
  { destruct inside as [<- | []]. simpl. auto using Rle_refl. }
  change (top k (f :: next :: rest))
    with (if Rle_dec (upper k (top k (next :: rest))) (upper k f) then f else top k (next :: rest)).
  destruct (IH next (in_eq _ _)) as [? _].
  destruct Rle_dec; (split; [auto using in_eq, in_cons|]); destruct inside as [<- | [_ ?]%IH]; lra.
Qed.

Lemma top_contends k : 0 <= epsilon P -> ~ loss_bound k <= epsilon P ->
  contender P k (top k (survivors k)).
Proof.
  intros nonneg large. apply NNPP. intros idle. apply large, loss_bound_le. split; [trivial|].
  intros g [? ?]%(top_is_highest k). apply Rnot_lt_le. intros ?. apply idle. split; [trivial | lra].
Qed.

Definition when_due (t : stream P) (k : knowledge) : sequel :=
  if Rle_dec (loss_bound k) (epsilon P) then Stop else
  match task t with
  | Evaluating f =>
    let shown h := shows_error t h (least P) in
    if excluded_middle_informative (exists h, shown h)
    then Begin (Cutting (Cut f (last_below (horizon P) shown) (least P))) else GiveUp
  | _ => Begin (Evaluating (top k (survivors k)))
  end.

Definition decide (s : state P) (e : trajectory (contexts P)) : decision :=
  let t := add e (current s) in
  let lower := mean_return t - return_radius t in let k := look t lower (known s) in
  Look lower (if excluded_middle_informative (due t lower k (cuts s))
              then when_due t k else Continue).

Lemma decide_is_permitted s e : 0 <= epsilon P -> permitted s e (decide s e).
Proof.
  intros nonneg. split; [apply Rle_refl|].
  destruct excluded_middle_informative as [over|]; [|trivial].
  unfold when_due, due in *. destruct Rle_dec as [|large]; [trivial|].
  pose proof (top_contends _ nonneg large). destruct (task (add e _)) eqn:job.
  - unfold may_begin. now rewrite job.
  - destruct excluded_middle_informative as [some|]; [|trivial].
    unfold may_begin. rewrite job. split; [reflexivity|].
    refine (proj2 (last_below_picks _ _ _) some _ eq_refl). now intros h [].
  - unfold may_begin. rewrite job. split; [|trivial]. intros f [?%over _].
    eapply Rle_trans; [apply Rlt_le; eassumption | apply Rmin_r].
Qed.

Lemma decide_is_prompt first s e : prompt first s e (decide s e).
Proof.
  split; [eapply Rle_trans; [|apply Rmax_l]; lra|].
  destruct excluded_middle_informative as [over|]; [|trivial].
  unfold when_due, due in *. destruct Rle_dec; [trivial|].
  destruct (task (add e _)) eqn:job.
  1, 3: split; [easy | apply top_is_highest].
  destruct excluded_middle_informative; [trivial|]. split; eauto using Rnot_le_lt.
Qed.
End Choices.

Theorem some_rule_is_prompt : sequential_rule_exists_statement.
Proof.
  intros P first nonneg. exists (fun past e => certain (decide (state_after past) e)).
  split; intros past e; (split; [apply is_law_certain | apply surely_certain]).
  - now apply decide_is_permitted.
  - apply decide_is_prompt.
Qed.
