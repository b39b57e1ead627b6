(** The referee: a program that judges a transcript in exact arithmetic. It needs no real numbers,
    and Coq runs it by [vm_compute]. Statements.v says what it decides. *)

From Coq Require Import Qabs Bool.
From Olive Require Export Referee.Transcripts.
Open Scope lazy_bool_scope.

(** * Arithmetic *)

(** Unlike [Qplus], this keeps a shared denominator, so that sums need no reducing. *)
Definition add (x y : Q) : Q :=
  if (Qden x =? Qden y)%positive then (Qnum x + Qnum y) # Qden x else x + y.

Fixpoint add_up (n : nat) (g : nat -> Q) : Q :=
  match n with O => 0 | S m => add (add_up m g) (g m) end.

Definition size (s : sample) : Z := fold_right (fun ce n => Zpos (fst ce) + n)%Z 0%Z (entries s).

Definition average (s : sample) (g : list step -> Q) : Q :=
  fold_right (fun ce total => add (inject_Z (Zpos (fst ce)) * g (snd ce)) total) 0 (entries s)
  / inject_Z (size s).

Definition whole (n : nat) : Q := inject_Z (Z.of_nat n).

(** Whether x ≤ b√M. The map x ↦ x|x| is increasing, and removes the root. *)
Definition below_root (M : N) (x b : Q) : bool :=
  if Qeq_bool b 0 then (Qnum x <=? 0)%Z
  else Qle_bool (x * Qabs x) (b * Qabs b * inject_Z (Z.of_N M)).

Definition is_some (o : option nat) (n : nat) : bool :=
  match o with Some m => m =? n | None => false end.
Definition is_none (o : option nat) : bool := match o with Some _ => false | None => true end.

Section Referee.
(** Each comparison of estimates may be off by [margin], in the transcript's favour. *)
Variables (t : task) (margin : Q).
Let H := task_horizon t.

(** * Thresholds *)

(** Whether x ≤ c, and whether c ≤ x. *)
Definition below (x : Q) (c : surd) : bool :=
  below_root (task_rank t) (x - rational_part c) (root_part c).
Definition above (x : Q) (c : surd) : bool :=
  below_root (task_rank t) (rational_part c - x) (- root_part c).

(** 5ε′/8, and φ + θ. *)
Definition stop_surd : surd :=
  Surd (Qred ((5 # 8) * (task_epsilon t + 2 * whole H * task_eta t)))
       (Qred ((15 # 4) * whole H * (task_theta t + task_eta t))).
Definition keep_surd : surd :=
  Surd (Qred (rational_part (task_phi t) + task_theta t)) (root_part (task_phi t)).

Let stop := stop_surd.
Let keep := keep_surd.

(** * Estimates *)

Definition table_of (f : nat) : table := nth f (task_class t) [].

Definition best_value (f : table) (e : list step) (h : nat) : Q :=
  snd (best_in (row f h (seen (step_at e h)))).

Definition gap (f : table) (h : nat) (e : list step) : Q :=
  let now := step_at e h in
  add (add (nth (taken now) (row f h (seen now)) 0) (- earned now))
      (- if S h <? H then best_value f e (S h) else 0).

Definition is_greedy (f : table) (h : nat) (e : list step) : bool :=
  taken (step_at e h) =? best_action f h (seen (step_at e h)).

(** Line 2, Equation 5 and Equation 6. *)
Definition value_estimate (first : sample) (f : table) : Q :=
  average first (fun e => best_value f e 0).
Definition own_estimate (data : sample) (h : nat) : Q :=
  average data (gap (table_of (function_of data)) h).
Definition error_estimate (more : sample) (f : table) : Q :=
  let h := level_of more in
  let K := whole (task_actions t) in
  average more (fun e => if is_greedy f h e then K * gap f h e else 0).

(** * The surviving functions *)

(** With no margin, [may_survive] and [must_survive] are the same. *)
Record candidate := { values : table; promised : Q; may_survive : bool; must_survive : bool }.

Definition enter (first : sample) (f : table) : candidate :=
  Build_candidate f (value_estimate first f) true true.

(** Line 14. *)
Definition examine (more : sample) (c : candidate) : candidate :=
  if may_survive c then
    let error := Qabs (error_estimate more (values c)) in
    Build_candidate (values c) (promised c)
      (below (error - margin) keep) (must_survive c &&& below (error + margin) keep)
  else Build_candidate (values c) (promised c) false false.

(** * The steps *)

(** Line 5. *)
Definition may_choose (class : list candidate) (f : nat) : bool :=
  match nth_error class f with
  | None => false
  | Some c =>
    let bound := promised c + margin in
    may_survive c &&&
    forallb (fun g => if must_survive g then at_most (promised g) bound else true) class
  end.

(** Lines 8 and 11. *)
Definition may_stop (data : sample) : bool := below (add_up H (own_estimate data) - margin) stop.
Definition may_go_on (data : sample) : bool :=
  negb (below (add_up H (own_estimate data) + margin) stop).
Definition may_pick (data : sample) (h : nat) : bool :=
  (h <? H) &&& above (whole H * (own_estimate data h + margin)) stop.

(** Lines 6 and 12: the actions. *)
Definition follows (s : sample) (f : nat) : bool :=
  let values := table_of f in
  let acts e h :=
    if is_some (uniform_at s) h then taken (step_at e h) <? task_actions t
    else is_greedy values h e in
  is_some (followed s) f &&& forallb (fun ce => forallb (acts (snd ce)) (seq 0 H)) (entries s).

Definition may_evaluate (class : list candidate) (data : sample) : bool :=
  is_none (uniform_at data) &&& follows data (function_of data)
  &&& may_choose class (function_of data).

Definition may_explore (data more : sample) : bool :=
  is_some (uniform_at more) (level_of more) &&& follows more (function_of data)
  &&& may_go_on data &&& may_pick data (level_of more).

(** * Whole transcripts *)

(** Whether the rounds are permitted, and the class after them. *)
Fixpoint replay (first : sample) (past : list (sample * sample)) : bool * list candidate :=
  match past with
  | [] => ((size first =? task_n_est t)%Z, map (enter first) (task_class t))
  | (data, more) :: earlier =>
    let (permitted, class) := replay first earlier in
    (permitted &&& (size data =? task_n_eval t)%Z &&& (size more =? task_n t)%Z
     &&& may_evaluate class data &&& may_explore data more,
     map (examine more) class)
  end.

Definition accepts (p : progress) (last : ending) : bool :=
  match p with
  | Starting =>
    match last with
    | Answers _ => false
    | Asks s more => (size s + more <=? task_n_est t)%Z
    | Halts => true
    end
  | Choosing first past =>
    let (permitted, class) := replay first past in
    permitted &&&
    match last with
    | Answers (Some _) => false
    | Answers None => forallb (fun c => negb (must_survive c)) class
    | Asks s more => (size s + more <=? task_n_eval t)%Z &&& may_evaluate class s
    | Halts => true
    end
  | Deciding first past data =>
    let (permitted, class) := replay first past in
    permitted &&& (size data =? task_n_eval t)%Z &&& may_evaluate class data &&&
    match last with
    | Answers f => is_some f (function_of data) &&& may_stop data
    | Asks s more => (size s + more <=? task_n t)%Z &&& may_explore data s
    | Halts => true
    end
  end.
End Referee.

Inductive verdict := Passed | TooClose | Failed.

Definition judge (tolerance : Q) (t : task) (samples : list sample) (last : ending) : verdict :=
  let p := progress_of samples in
  if accepts t 0 p last then Passed
  else if accepts t tolerance p last then TooClose
  else Failed.
