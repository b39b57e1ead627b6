(** Each test of the referee decides its line of the algorithm, and so [accepts] decides
    [permitted]. One argument covers both the exact referee and the lenient one. *)

From Coq Require Import Qabs Lra Lia Bool.
From Olive Require Import Referee.Referee Referee.Arithmetic Referee.Meaning Referee.Estimates.

Section Decisions.
Variables (t : task) (world : process) (margin : Q) (th : thresholds).
Hypothesis near : nearby t th (Q2R margin).
Local Notation P := (problem_of t world).
Local Notation H := (task_horizon t).
Local Notation N := (length (task_class t)).
Local Notation rounds_of := (rounds_of t world).
Local Notation batch_of := (batch_of t world).

(** The test passes if [fact] holds. With no margin, it passes only then. *)
Definition decides (test : bool) (fact : Prop) : Prop :=
  (fact -> test = true) /\ (Q2R margin = 0 -> test = true -> fact).

Lemma decides_exactly test fact : (test = true <-> fact) -> decides test fact.
Proof. unfold decides. tauto. Qed.

Lemma decides_iff test fact other : decides test fact -> (fact <-> other) -> decides test other.
Proof. unfold decides. tauto. Qed.

Lemma decides_and (a b : bool) p q :
  decides a p -> (p -> decides b q) -> decides (if a then b else false) (p /\ q).
Proof. unfold decides. destruct a; intuition discriminate. Qed.

Lemma near_bounds :
  - Q2R margin <= stop_at th - real_of t (stop_surd t) <= Q2R margin /\
  - Q2R margin <= keep_at th - real_of t (keep_surd t) <= Q2R margin.
Proof. rewrite stop_surd_real, keep_surd_real. destruct near. split_Rabs; lra. Qed.

(** * Lines 8 and 11 *)

Lemma may_stop_decides data :
  decides (may_stop t margin data) (stops P th (batch_of data) (function_of data)).
Proof.
  unfold decides, may_stop, stops. rewrite below_real, Q2R_minus, (own_estimates_real t world).
  pose proof near_bounds. cbn [horizon problem_of]. lra.
Qed.

Lemma may_go_on_decides data :
  decides (may_go_on t margin data) (~ stops P th (batch_of data) (function_of data)).
Proof.
  unfold decides, may_go_on, stops. rewrite negb_true_iff, <- not_true_iff_false.
  rewrite below_real, Q2R_plus, (own_estimates_real t world).
  pose proof near_bounds. cbn [horizon problem_of]. lra.
Qed.

Lemma may_pick_decides data h :
  decides (may_pick t margin data h) (suspect P th (batch_of data) (function_of data) h).
Proof.
  apply decides_and; [apply decides_exactly, Nat.ltb_lt|].
  cbn [horizon problem_of]. intros inside. unfold decides.
  rewrite above_real, Q2R_mult, Q2R_plus, Q2R_whole, (own_estimate_real t world) by trivial.
  assert (some_level : 1 <= INR H) by (apply (le_INR 1); lia).
  destruct near_bounds as [bounds _].
  replace (stop_at th) with (INR H * (stop_at th / INR H)) in bounds by (field; lra).
  split; intros; nra.
Qed.

(** * Lines 14 and 5 *)

Definition candidate_after first (past : list (sample * sample)) (f : table) : candidate :=
  fold_right (fun r => examine t margin (snd r)) (enter first f) past.

Definition class_after first past : list candidate :=
  map (candidate_after first past) (task_class t).

Lemma replay_class first past : snd (replay t margin first past) = class_after first past.
Proof.
  induction past as [|[data more] past IH]; trivial.
  cbn [replay]. destruct (replay t margin first past) as [ok class]. cbn [snd] in *.
  rewrite IH. apply map_map.
Qed.

Lemma candidate_keeps first past f : let c := candidate_after first past f in
  values c = f /\ promised c = value_estimate first f.
Proof.
  induction past as [|r past IH]; [easy|].
  cbn [candidate_after fold_right]. unfold examine at 1 3.
  now destruct (may_survive _).
Qed.

Lemma survives_cons r past f : survives P th (r :: past) f <->
  survives P th past f /\ Rabs (weighted_error P (exploration r) f (level r)) <= keep_at th.
Proof. unfold survives. rewrite <- !Forall_forall, Forall_cons_iff. tauto. Qed.

Section Survivors.
Variables (first : sample) (past : list (sample * sample)).
Hypothesis so_far : run P th (contexts_of t world first) (rounds_of past).

Lemma survival f : (f < N)%nat ->
  let c := candidate_after first past (table_of t f) in
  let alive := survives P th (rounds_of past) f in
  (must_survive c = true -> alive) /\ (alive -> may_survive c = true) /\
  (Q2R margin = 0 -> may_survive c = true -> must_survive c = true).
Proof.
  intros listed. induction past as [|r earlier IH]; [now repeat split|].
  destruct so_far as (before & _ & _ & inside & _). specialize (IH before).
  cbn zeta in *. cbn [Meaning.rounds_of map]. rewrite survives_cons.
  change (candidate_after first (r :: earlier) ?f)
    with (examine t margin (snd r) (candidate_after first earlier f)).
  unfold examine. rewrite (proj1 (candidate_keeps _ _ _)). fold (rounds_of earlier).
  destruct (may_survive (candidate_after _ _ _)); cbn [may_survive must_survive].
  - rewrite <- andb_lazy_alt, andb_true_iff, !below_real, Q2R_plus, Q2R_minus, Q2R_abs.
    rewrite (error_estimate_real t world) by exact inside.
    pose proof near_bounds. cbn [round_of exploration level]. intuition lra.
  - intuition discriminate.
Qed.

Lemma forall_class (test : candidate -> bool) :
  forallb test (class_after first past) = true <->
  forall f, (f < N)%nat -> test (candidate_after first past (table_of t f)) = true.
Proof.
  unfold class_after. rewrite forallb_forall, <- Forall_forall, Forall_map, Forall_nth.
  split; intros all f; [apply all|].
  intros default listed. rewrite (nth_indep _ default [] listed). now apply all.
Qed.

Lemma none_left_decides :
  decides (forallb (fun c => negb (must_survive c)) (class_after first past))
          (forall f, ~ survives P th (rounds_of past) f).
Proof.
  unfold decides. rewrite forall_class. split.
  - intros none f listed. apply negb_true_iff, not_true_iff_false.
    pose proof (survival f listed). specialize (none f). cbn zeta in *. tauto.
  - intros exact none f alive. pose proof (survival f (proj1 alive)).
    specialize (none f (proj1 alive)). rewrite negb_true_iff, <- not_true_iff_false in none.
    cbn zeta in *. tauto.
Qed.

Lemma may_choose_decides f :
  decides (may_choose margin (class_after first past) f)
          (optimistic P th (contexts_of t world first) (rounds_of past) f).
Proof.
  unfold may_choose. unfold class_after at 1. rewrite nth_error_map.
  destruct (Nat.lt_ge_cases f N) as [listed|unlisted].
  2: { rewrite (proj2 (nth_error_None _ _) unlisted). split; [|easy].
       intros [[listed _] _]. simpl in listed. lia. }
  rewrite (nth_error_nth' (task_class t) [] listed). cbn [option_map]. fold (table_of t f).
  apply decides_and.
  { pose proof (survival f listed). unfold decides. cbn zeta in *. tauto. }
  assert (promise : forall g, Q2R (promised (candidate_after first past (table_of t g)))
                              = estimated_value P (contexts_of t world first) g).
  { intros g. rewrite (proj2 (candidate_keeps _ _ _)). apply value_estimate_real. }
  intros _. unfold decides. rewrite forall_class. split.
  - intros best g inside. destruct (survival g inside) as [alive _].
    destruct (must_survive _); trivial.
    rewrite at_most_real, Q2R_plus, !promise.
    specialize (best g (alive eq_refl)). pose proof near_bounds. lra.
  - intros exact best g alive. specialize (best g (proj1 alive)).
    destruct (survival g (proj1 alive)) as (_ & may & must).
    rewrite (must exact (may alive)), at_most_real, Q2R_plus, !promise in best. lra.
Qed.

Lemma may_evaluate_decides data :
  decides (may_evaluate t margin (class_after first past) data)
          (begins_round t world th first past data).
Proof.
  apply decides_and; [|intros _; apply may_choose_decides].
  apply decides_and; [apply decides_exactly, is_none_iff|].
  intros <-. apply decides_exactly, follows_real.
Qed.
End Survivors.

Lemma may_explore_decides data more :
  decides (may_explore t margin data more) (continues_round t world th data more).
Proof.
  eapply decides_iff; [|apply and_assoc].
  apply decides_and; [|intros _; apply may_pick_decides].
  apply decides_and; [|intros _; apply may_go_on_decides].
  apply decides_and; [apply decides_exactly, is_some_iff|].
  intros <-. apply decides_exactly, follows_real.
Qed.

(** * Whole transcripts *)

Lemma whole_decides s n : decides (size s =? n)%Z (size_of t world s = n).
Proof. rewrite (size_real t world). apply decides_exactly, Z.eqb_eq. Qed.

Lemma begun_decides s more n : decides (size s + more <=? n)%Z (size_of t world s + more <= n)%Z.
Proof. rewrite (size_real t world). apply decides_exactly, Z.leb_le. Qed.

Lemma replay_decides first past :
  decides (fst (replay t margin first past)) (is_run t world th first past).
Proof.
  induction past as [|[data more] past IH].
  { eapply decides_iff; [apply whole_decides|]. unfold is_run; simpl. intuition. }
  cbn [replay]. rewrite (surjective_pairing (replay _ _ _ _)), replay_class. cbn [fst].
  eapply decides_iff.
  - apply decides_and; [|intros _; apply may_explore_decides].
    apply decides_and.
    + apply decides_and; [|intros _; apply whole_decides].
      apply decides_and; [exact IH | intros _; apply whole_decides].
    + intros [[so_far _] _]. apply may_evaluate_decides, so_far.
  - unfold is_run, begins_round, continues_round. rewrite Forall_cons_iff.
    unfold well_collected at 2, Meaning.rounds_of.
    cbn [map run round_of chosen evaluation level fst snd]. tauto.
Qed.

Theorem accepts_decides p last : decides (accepts t margin p last) (permitted t world th p last).
Proof.
  destruct p as [|first past|first past data]; cbn [accepts permitted].
  - destruct last; [easy | apply begun_decides | easy].
  - rewrite (surjective_pairing (replay _ _ _ _)), replay_class.
    apply decides_and; [apply replay_decides|]. intros (_ & _ & so_far).
    destruct last as [[f|]|s more|]; [easy | now apply none_left_decides | | easy].
    apply decides_and; [apply begun_decides|]. intros _. now apply may_evaluate_decides.
  - rewrite (surjective_pairing (replay _ _ _ _)), replay_class.
    eapply decides_iff; [|etransitivity; apply and_assoc].
    apply decides_and.
    + apply decides_and.
      * apply decides_and; [apply replay_decides | intros _; apply whole_decides].
      * intros [so_far _]. apply may_evaluate_decides, so_far.
    + intros _. destruct last as [f|s more|]; [| |easy].
      * apply decides_and; [apply decides_exactly, is_some_iff | intros _; apply may_stop_decides].
      * apply decides_and; [apply begun_decides | intros _; apply may_explore_decides].
Qed.

End Decisions.
