(** The histories that the program can have, and the statistics that its streams draw. *)

From Coq Require Import Lra Lia.
From Olive Require Import Common.Sums Probability.Laws Process.Episodes Guarantees.Deviations.
From Olive Require Export Sequential.Statements.

Section Runs.
Context {P : setting}.
Local Notation H := (horizon P).
Local Notation N := (functions P).
Local Notation episodes := (trajectory (contexts P)).

(** [Q] holds at every step of a history. *)
Fixpoint stepwise (Q : history P -> episodes -> decision -> Prop) (past : history P) : Prop :=
  match past with [] => True | (e, d) :: earlier => stepwise Q earlier /\ Q earlier e d end.

Lemma stepwise_earlier Q later past : stepwise Q (later ++ past) -> stepwise Q past.
Proof. induction later as [|[e d] later IH]; simpl; tauto. Qed.

Definition is_run : history P -> Prop := stepwise (fun past e d =>
  ended past = false /\ possible (source P (task (current (state_after past)))) e /\
  permitted (state_after past) e d).

Definition in_range (job : purpose) : Prop :=
  match job with
  | Starting => True
  | Evaluating f => (f < N)%nat
  | Cutting c => (cut_function c < N)%nat /\ (cut_level c < H)%nat
  end.

(** The stream's sample comes from its source. *)
Definition is_drawn (t : stream P) : Prop :=
  in_range (task t) /\ Forall (possible (source P (task t))) (sample t).

Lemma add_is_drawn t e : is_drawn t -> possible (source P (task t)) e -> is_drawn (add e t).
Proof. intros [] ?. split; [trivial | apply Forall_app; auto]. Qed.

Lemma add_is_nonempty (t : stream P) e : sample (add e t) <> [].
Proof. apply not_eq_sym, app_cons_not_nil. Qed.

Lemma add_length (t : stream P) e : length (sample (add e t)) = S (length (sample t)).
Proof. apply last_length. Qed.

Lemma known_after_look (s : state P) e lower next :
  known (step s e (Look lower next)) = look (add e (current s)) lower (known s).
Proof. now destruct next. Qed.

Lemma look_revives_none (t : stream P) lower k f :
  In f (survivors (look t lower k)) -> In f (survivors k).
Proof. unfold look. destruct (task t); trivial. now intros [? _]%filter_In. Qed.

Lemma survivors_in_range (past : history P) f :
  In f (survivors (known (state_after past))) -> (f < N)%nat.
Proof.
  induction past as [|[e [|lower next]] past IH]; cbn [state_after].
  - now intros ?%in_seq.
  - exact IH.
  - rewrite known_after_look. eauto using look_revives_none.
Qed.

Lemma sample_is_recent (past : history P) :
  (length (sample (current (state_after past))) <= length past)%nat.
Proof. induction past as [|[e [|lower []]] past IH]; simpl; rewrite ?last_length; lia. Qed.

Lemma run_is_drawn past : is_run past -> is_drawn (current (state_after past)).
Proof.
  induction past as [|[e d] past IH]; [split; constructor|].
  intros (drawn%IH & _ & occurs & allowed).
  pose proof (add_is_drawn _ e drawn occurs).
  destruct d as [|lower [|next| |]]; trivial. split; [|constructor].
  destruct allowed as [_ allowed], drawn as [range _]. unfold may_begin in allowed.
  cbn [task add] in allowed. cbn [state_after step current task].
  destruct (task _), next; try easy; unfold contender, shows_error in allowed.
  - apply (survivors_in_range past). eapply look_revives_none, allowed.
  - destruct allowed as (<- & ? & _). now split.
  - apply (survivors_in_range past). eapply look_revives_none, allowed.
Qed.

(** A bound on the loss is below a number just if each survivor's is. *)
Lemma loss_bound_le k r :
  loss_bound k <= r <-> 0 <= r /\ forall f, In f (survivors k) -> upper k f - floor k <= r.
Proof.
  unfold loss_bound. induction (survivors k) as [|g rest IH]; simpl; [tauto|]. split.
  - intros below. destruct IH as [[? others] _]; [eapply Rle_trans; [apply Rmax_r | exact below]|].
    split; [trivial|]. intros f [<- | ?]; [eapply Rle_trans; [apply Rmax_l | exact below] | auto].
  - intros [? each]. apply Rmax_lub; [auto | apply IH; auto].
Qed.

Hypothesis W : well_formed P.

Lemma is_law_source job : in_range job -> is_law (source P job).
Proof.
  destruct job; cbn [source in_range]; intros range.
  - apply is_law_bind; [apply W | intros; apply is_law_certain].
  - now apply is_law_episode, is_behaviour_follow.
  - now apply is_law_episode, is_behaviour_deviate.
Qed.

(** * The program *)

Section Program.
  Variable ru : decision_rule P.
  Hypothesis lawful : obeys permitted ru.

  Lemma is_law_resume fuel : forall past, is_run past -> is_law (resume ru fuel past).
  Proof.
    induction fuel as [|fuel IH]; intros past run; cbn [resume]; [apply is_law_certain|].
    destruct (ended past) eqn:going; [apply is_law_certain|].
    apply is_law_bind_surely; [now apply is_law_source, run_is_drawn|]. intros e occurs.
    apply is_law_bind_surely; [apply lawful|]. intros d allowed%lawful. now apply IH.
  Qed.

  Lemma surely_resume allowed fuel : obeys allowed ru -> forall past,
    let obeyed := stepwise (fun past => allowed (state_after past)) in
    is_run past -> obeyed past ->
    surely (resume ru fuel past) (fun all =>
      is_run all /\ obeyed all /\ (ended all = true \/ length all = fuel + length past)%nat).
  Proof.
    intros obedient. induction fuel as [|fuel IH]; intros past obeyed run so_far; cbn [resume].
    { apply surely_certain. auto. }
    destruct (ended past) eqn:going; [apply surely_certain; auto|].
    intros all (e & occurs & d & chosen & rest). rewrite Nat.add_succ_comm.
    apply (IH ((e, d) :: past)); [| |exact rest].
    - now apply lawful in chosen.
    - now apply obedient in chosen.
  Qed.
End Program.

(** * The statistics *)

(** Each statistic is within its reach of its expectation. *)
Definition within_reach (d : law episodes) (all : estimates P) : Prop :=
  (1 <= many all)%nat /\ 0 < reach all /\
  forall i, (i < many all)%nat ->
    surely d (fun e => Rabs (statistic all i e - expect d (statistic all i)) <= reach all).

Lemma reach_of_range {A} (d : law A) g lo hi b : is_law d -> hi - lo <= b ->
  surely d (fun a => lo <= g a <= hi) -> surely d (fun a => Rabs (g a - expect d g) <= b).
Proof.
  intros L wide range. pose proof (expect_between d g lo hi L range). intros a ?%range. lra_abs.
Qed.

Lemma total_reward_range f : (f < N)%nat ->
  surely (episode P (follow P (greedy P f))) (fun e => 0 <= total_reward e <= 1).
Proof.
  intros member e [each ?]%(bounded_rewards P W _ (is_behaviour_follow P W f member)).
  split; [now apply sum_nonneg | trivial].
Qed.

Lemma estimated_within_reach job :
  (1 <= N)%nat -> in_range job -> within_reach (source P job) (estimated P job).
Proof.
  intros some range. pose proof (is_law_source job range) as L. pose proof (actions_positive P W).
  destruct job as [|f|c]; (split; [|split]); cbn [estimated many reach statistic];
    unfold residual_reach; try lra; try apply W; trivial; intros i member.
  - apply (reach_of_range _ _ 0 1 _ L); [lra|]. intros e _. now apply prediction_range.
  - apply (reach_of_range _ _ (-2) 1 _ L); [lra|].
    apply residual_range; auto using is_behaviour_follow.
  - destruct range. cbn [source]. rewrite weighted_residual_unbiased by trivial.
    now apply weighted_residual_range.
Qed.
End Runs.
