(** The referee's estimates, thresholds and sizes are those of Process/Algorithm.v. *)

From Coq Require Import Qabs Lra Lia.
From Olive Require Import Referee.Referee Referee.Arithmetic Referee.Meaning Common.Sums.

Lemma nth_map_seq {A} (g : nat -> A) n h default :
  (h < n)%nat -> nth h (map g (seq 0 n)) default = g h.
Proof.
  intros inside. rewrite (nth_indep _ default (g O)) by now rewrite map_length, seq_length.
  now rewrite map_nth, seq_nth.
Qed.

Lemma mean_map {A B} (j : A -> B) l g : mean (map j l) g = mean l (fun a => g (j a)).
Proof.
  unfold mean. rewrite map_length. f_equal.
  induction l; simpl; congruence.
Qed.

Section Estimates.
Variables (t : task) (world : process).
Local Notation P := (problem_of t world).
Local Notation H := (task_horizon t).
Local Notation batch_of := (batch_of t world).

(** * Counted episodes *)

Lemma size_real s : size s = size_of t world s.
Proof.
  unfold size, size_of, Meaning.batch_of. induction (entries s) as [|ce rest IH]; trivial.
  cbn [flat_map fold_right]. rewrite app_length, repeat_length, IH.
  now rewrite Nat2Z.inj_add, positive_nat_Z.
Qed.

Lemma average_real s g (G : trajectory place -> R) :
  (forall e, Q2R (g e) = G (trajectory_of t e)) -> Q2R (average s g) = mean (batch_of s) G.
Proof.
  intros same. unfold average, mean.
  rewrite Q2R_quotient, Q2R_integer, size_real, INR_IZR_INZ. f_equal.
  unfold Meaning.batch_of. induction (entries s) as [|[count e] rest IH]; [apply Q2R_zero|].
  cbn [flat_map fold_right fst snd].
  rewrite fold_right_app, Q2R_add, Q2R_mult, (Q2R_integer (Zpos count)), same, IH.
  rewrite <- positive_nat_Z, <- INR_IZR_INZ.
  induction (Pos.to_nat count) as [|k IHk]; [simpl; ring|].
  rewrite S_INR. cbn [repeat fold_right]. rewrite <- IHk. ring.
Qed.

Lemma Forall_batch s (holds : trajectory place -> Prop) :
  Forall holds (batch_of s) <-> forall ce, In ce (entries s) -> holds (trajectory_of t (snd ce)).
Proof.
  unfold Meaning.batch_of. rewrite Forall_flat_map, Forall_forall.
  split; intros all ce listed; specialize (all ce listed).
  - destruct (Pos2Nat.is_succ (fst ce)) as [k count]. rewrite count in all. now inversion all.
  - apply Forall_forall. now intros e ->%repeat_spec.
Qed.

(** * One episode *)

Lemma context_real e h : (h < H)%nat -> context_at (trajectory_of t e) h = (h, seen (step_at e h)).
Proof.
  intros inside. destruct h as [|h]; trivial.
  unfold context_at; simpl. rewrite map_map, nth_map_seq; trivial. lia.
Qed.

Lemma action_real e h : (h < H)%nat -> action_at (trajectory_of t e) h = taken (step_at e h).
Proof. intros inside. unfold action_at; simpl. now rewrite map_map, nth_map_seq. Qed.

Lemma reward_real e h :
  (h < H)%nat -> reward_at (trajectory_of t e) h = Q2R (earned (step_at e h)).
Proof. intros inside. unfold reward_at; simpl. now rewrite map_map, nth_map_seq. Qed.

Lemma best_value_real f e h :
  Q2R (best_value (table_of t f) e h) = prediction P f (h, seen (step_at e h)).
Proof. unfold best_value. now rewrite best_in_value. Qed.

Lemma gap_real f h e : (h < H)%nat ->
  Q2R (gap t (table_of t f) h e) = residual P f h (trajectory_of t e).
Proof.
  intros inside. unfold gap, residual. cbn [contexts horizon problem_of].
  rewrite !Q2R_add, !Q2R_opp, context_real, action_real, reward_real by trivial.
  destruct (Nat.ltb_spec (S h) H).
  - now rewrite best_value_real, context_real.
  - now rewrite Q2R_zero.
Qed.

Lemma is_greedy_real f h e : (h < H)%nat -> let e' := trajectory_of t e in
  is_greedy (table_of t f) h e = (action_at e' h =? greedy P f (context_at e' h))%nat.
Proof. intros inside e'. unfold e'. now rewrite action_real, context_real. Qed.

(** * The three estimates *)

Lemma value_estimate_real first f :
  Q2R (value_estimate first (table_of t f)) = estimated_value P (contexts_of t world first) f.
Proof.
  unfold estimated_value, contexts_of. rewrite mean_map.
  apply average_real. intros e. apply best_value_real.
Qed.

Lemma own_estimate_real data h : (h < H)%nat ->
  Q2R (own_estimate t data h) = own_error P (batch_of data) (function_of data) h.
Proof. intros inside. apply average_real. intros e. now apply gap_real. Qed.

Lemma own_estimates_real data :
  Q2R (add_up H (own_estimate t data)) = sum H (own_error P (batch_of data) (function_of data)).
Proof. rewrite Q2R_add_up. apply sum_ext, own_estimate_real. Qed.

Lemma error_estimate_real more f : (level_of more < H)%nat ->
  Q2R (error_estimate t more (table_of t f)) = weighted_error P (batch_of more) f (level_of more).
Proof.
  intros inside. apply average_real. intros e.
  unfold weighted_residual. rewrite is_greedy_real by trivial. cbn [contexts problem_of].
  destruct (_ =? _)%nat; [|apply Q2R_zero].
  now rewrite Q2R_mult, Q2R_whole, gap_real.
Qed.

(** * Thresholds *)

Lemma below_real x c : below t x c = true <-> Q2R x <= real_of t c.
Proof. unfold below, real_of, rank_of. rewrite below_root_real, Q2R_minus. lra. Qed.

Lemma above_real x c : above t x c = true <-> real_of t c <= Q2R x.
Proof. unfold above, real_of, rank_of. rewrite below_root_real, Q2R_minus, Q2R_opp. lra. Qed.

Lemma stop_surd_real : real_of t (stop_surd t) = stop_at (thresholds_of t).
Proof.
  unfold real_of, stop_surd. cbn [rational_part root_part thresholds_of stop_at].
  rewrite !Q2R_reduced, !Q2R_mult, !Q2R_plus, !Q2R_mult, Q2R_whole.
  unfold stop_threshold, robust_epsilon.
  replace (Q2R (5 # 8)) with (5 / 8) by reflexivity.
  replace (Q2R (15 # 4)) with (15 / 4) by reflexivity.
  replace (Q2R 2) with 2 by (symmetry; apply (Q2R_integer 2)). lra.
Qed.

Lemma keep_surd_real : real_of t (keep_surd t) = keep_at (thresholds_of t).
Proof.
  unfold keep_surd. cbn [thresholds_of keep_at]. unfold real_of. cbn [rational_part root_part].
  rewrite Q2R_reduced, Q2R_plus. ring.
Qed.

(** * Actions *)

Lemma is_some_iff o n : is_some o n = true <-> o = Some n.
Proof.
  destruct o as [m|]; simpl; [|easy].
  rewrite Nat.eqb_eq. split; congruence.
Qed.

Lemma is_none_iff o : is_none o = true <-> o = None.
Proof. now destruct o. Qed.

Lemma follows_real s f : follows t s f = true <->
  followed s = Some f /\ Forall (acts_as t world f (uniform_at s)) (batch_of s).
Proof.
  unfold follows. rewrite <- Bool.andb_lazy_alt, Bool.andb_true_iff, is_some_iff.
  rewrite Forall_batch, forallb_forall. apply and_iff_compat_l.
  enough (one : forall e h, (h < H)%nat -> let e' := trajectory_of t e in
    (if is_some (uniform_at s) h then taken (step_at e h) <? task_actions t
     else is_greedy (table_of t f) h e)%nat = true <->
    (uniform_at s = Some h -> (action_at e' h < actions P)%nat) /\
    (uniform_at s <> Some h -> action_at e' h = greedy P f (context_at e' h))).
  - split; intros all ce listed; specialize (all ce listed); rewrite forallb_forall in *.
    + intros h inside. apply one, all, in_seq; lia.
    + intros h [_ inside]%in_seq. now apply one, all.
  - intros e h inside e'. rewrite <- is_some_iff. destruct (is_some (uniform_at s) h).
    + unfold e'. rewrite Nat.ltb_lt, action_real by trivial. simpl. tauto.
    + rewrite is_greedy_real, Nat.eqb_eq by trivial. fold e'. intuition discriminate.
Qed.

End Estimates.
