(** The sequential algorithm as a probabilistic program (docs/schedules.md).

    Each step draws one episode. A rule then decides whether to look at the sample, and whether to
    end its stream. So a batch is some steps without a look, and [fuel] counts episodes. *)

From Olive Require Export Process.Algorithm Sequential.Constants.

(** * The radius *)

Definition sample_variance {A} (sample : list A) (g : A -> R) : R :=
  mean sample (fun a => g a ^ 2) - mean sample g ^ 2.

(** Where the package's radius is infinite, this one is [reach], which decides nothing either. *)
Definition radius_after (n : nat) (variance reach risk : R) : R :=
  let l := rate (INR n) risk in
  if Rlt_dec (stretch l) 1 then radius variance reach l else reach.

Definition sample_radius {A} (sample : list A) (g : A -> R) (reach risk : R) : R :=
  radius_after (length sample) (sample_variance sample g) reach risk.

(** * Streams *)

(** A problem, and all that the algorithm is told. There is no rank. *)
Record setting := { process :> problem; epsilon : R; delta : R; patience : R }.

(** An evaluation found that a function's error at some level is at least κ, the [cut_error]. *)
Record cut := Cut { cut_function : nat; cut_level : nat; cut_error : R }.
Inductive purpose := Starting | Evaluating (f : nat) | Cutting (c : cut).

Section Algorithm.
Context {P : setting}.
Local Notation H := (horizon P).
Local Notation N := (functions P).
Local Notation episodes := (trajectory (contexts P)).

(** The first stream keeps only first contexts. *)
Definition source (task : purpose) : law episodes :=
  match task with
  | Starting => bind (start P) (fun x => certain (x, []))
  | Evaluating f => episode P (follow P (greedy P f))
  | Cutting c => episode P (deviate P (greedy P (cut_function c)) (cut_level c))
  end.

(** What a stream estimates: [many] means, of statistics that are within [reach] of them. *)
Record estimates := Estimates { many : nat; reach : R; statistic : nat -> episodes -> R }.
Definition estimated (task : purpose) : estimates :=
  match task with
  | Starting => Estimates N 1 (fun f e => prediction P f (fst e))
  | Evaluating f => Estimates H (residual_reach 1) (residual P f)
  | Cutting c => Estimates N (residual_reach (INR (actions P)))
                           (fun f => weighted_residual P f (cut_level c))
  end.
Definition total_reward (e : episodes) : R := sum H (reward_at e).

(** [seen] is the size of the sample at the last look. *)
Record stream := Stream { number : nat; task : purpose; sample : list episodes; seen : nat }.
Definition add (e : episodes) (t : stream) := Stream (number t) (task t) (sample t ++ [e]) (seen t).

Definition risk (t : stream) (many : nat) : R :=
  log_risk (stream_share (delta P) (INR (number t))) (ln (INR many)).
Definition estimate (t : stream) (i : nat) : R :=
  mean (sample t) (statistic (estimated (task t)) i).
Definition radius_among (many : nat) (t : stream) (i : nat) : R :=
  let all := estimated (task t) in
  sample_radius (sample t) (statistic all i) (reach all) (risk t many).

(** A narrow radius holds for one estimate, named in advance. The wide ones hold all together. *)
Definition narrow (t : stream) : nat -> R := radius_among 1 t.
Definition wide (t : stream) : nat -> R := radius_among (many (estimated (task t))) t.
Definition mean_return (t : stream) : R := mean (sample t) total_reward.
Definition return_radius (t : stream) : R := sample_radius (sample t) total_reward 1 (risk t 1).

(** * What a look learns *)

(** [upper] bounds a function's predicted value. [floor] is the largest lower bound on a return so
    far, and a [champion] is a function whose policy has it. *)
Record knowledge := Knowledge {
  survivors : list nat; upper : nat -> R; floor : R; champion : nat -> Prop
}.

Definition loss_bound (k : knowledge) : R :=
  fold_right Rmax 0 (map (fun f => upper k f - floor k) (survivors k)).
Definition contender (k : knowledge) (f : nat) : Prop :=
  In f (survivors k) /\ epsilon P < upper k f - floor k.

(** In an evaluation, [lower] is a lower bound on the return. Other streams ignore it. *)
Definition look (t : stream) (lower : R) (k : knowledge) : knowledge :=
  match task t with
  | Starting =>
    Knowledge (survivors k) (fun f => Rmin 1 (estimate t f + narrow t f)) (floor k) (champion k)
  | Evaluating f =>
    Knowledge (survivors k) (upper k) (Rmax (floor k) lower)
      (fun g => champion k g /\ lower <= floor k \/ g = f /\ floor k <= lower)
  | Cutting _ =>
    let kept f := if Rle_dec (Rabs (estimate t f)) (narrow t f) then true else false in
    Knowledge (filter kept (survivors k)) (upper k) (floor k) (champion k)
  end.

(** * Steps *)

(** [Stop] returns a champion. [GiveUp] ends the run with no more than the bound on its loss. *)
Inductive sequel := Continue | Begin (next : purpose) | Stop | GiveUp.
Inductive decision := Wait | Look (lower : R) (after : sequel).

(** [cuts] are those that were followed by another evaluation, the latest at the head. *)
Record state := State { current : stream; known : knowledge; cuts : list cut }.

Definition step (s : state) (e : episodes) (d : decision) : state :=
  let t := add e (current s) in
  match d with
  | Wait => State t (known s) (cuts s)
  | Look lower (Begin next) =>
    State (Stream (S (number t)) next [] 0) (look t lower (known s))
          (match task t with Cutting c => c :: cuts s | _ => cuts s end)
  | Look lower _ =>
    State (Stream (number t) (task t) (sample t) (length (sample t)))
          (look t lower (known s)) (cuts s)
  end.

(** A history is the episodes so far, each with the decision after it, the latest at the head. *)
Definition history := list (episodes * decision).

Fixpoint state_after (past : history) : state :=
  match past with
  | [] => State (Stream 0 Starting [] 0)
                (Knowledge (seq 0 N) (fun _ => 1) 0 (fun f => f < N)%nat) []
  | (e, d) :: earlier => step (state_after earlier) e d
  end.
Definition stopped (past : history) : bool :=
  match past with (_, Look _ Stop) :: _ => true | _ => false end.
Definition ended (past : history) : bool :=
  match past with (_, Look _ (Stop | GiveUp)) :: _ => true | _ => false end.

(** * The decisions that are permitted *)

Definition least : R := least_error (epsilon P) (INR H).
Definition cuts_at (h : nat) (all : list cut) : nat :=
  length (filter (fun c => cut_level c =? h) all).
Definition width (c : cut) (earlier : list cut) : R :=
  cut_width (cut_error c) (INR (S (cuts_at (cut_level c) earlier))) (patience P).

(** The evaluation shows an error of κ at level h. *)
Definition shows_error (t : stream) (h : nat) (kappa : R) : Prop :=
  (h < H)%nat /\ least <= kappa <= estimate t h - wide t h.

(** The cut shows that every contender's error is within γ. *)
Definition confines (t : stream) (k : knowledge) (gamma : R) : Prop :=
  forall f, contender k f -> Rabs (estimate t f) + wide t f <= gamma.

Definition may_begin (t : stream) (k : knowledge) (earlier : list cut) (next : purpose) : Prop :=
  match task t, next with
  | Starting, Evaluating f => contender k f
  | Evaluating f, Cutting c => cut_function c = f /\ shows_error t (cut_level c) (cut_error c)
  | Cutting c, Evaluating f => confines t k (width c earlier) /\ contender k f
  | _, _ => False
  end.

Definition permitted (s : state) (e : episodes) (d : decision) : Prop :=
  match d with
  | Wait => True
  | Look lower after =>
    let t := add e (current s) in let k := look t lower (known s) in
    lower <= mean_return t - return_radius t /\
    match after with
    | Continue | GiveUp => True
    | Begin next => may_begin t k (cuts s) next
    | Stop => loss_bound k <= epsilon P
    end
  end.

(** * Prompt decisions. Only the bound on the episodes asks for them. *)

Definition values_are_sharp (t : stream) : Prop :=
  forall f, (f < N)%nat -> wide t f <= epsilon P / 8.
Definition evaluation_is_sharp (t : stream) (lower : R) : Prop :=
  mean_return t - lower <= epsilon P / 8 /\ forall h, (h < H)%nat -> wide t h <= least / 2.

(** The stream must end at this look. *)
Definition due (t : stream) (lower : R) (k : knowledge) (earlier : list cut) : Prop :=
  match task t with
  | Starting => values_are_sharp t
  | Evaluating _ => evaluation_is_sharp t lower
  | Cutting c => forall f, In f (survivors k) ->
                 Rabs (estimate t f) + wide t f < Rmin (cut_error c) (width c earlier)
  end.

(** An evaluation is due, and can neither stop nor name a level. *)
Definition inconsistent (t : stream) (lower : R) (k : knowledge) : Prop :=
  (exists f, task t = Evaluating f) /\ evaluation_is_sharp t lower /\
  epsilon P < loss_bound k /\ ~ exists h, shows_error t h least.

(** The sample at most doubles between looks, but for [first] episodes. The return's radius may
    take its variance to be as large as 1. The choice of a function is optimistic. *)
Definition prompt (first : nat) (s : state) (e : episodes) (d : decision) : Prop :=
  let t := add e (current s) in
  match d with
  | Wait => (length (sample t) <= 2 * seen t + first)%nat
  | Look lower after =>
    let k := look t lower (known s) in
    mean_return t - lower
      <= Rmax (return_radius t) (radius_after (length (sample t)) 1 1 (risk t 1)) /\
    match after with
    | Continue => ~ due t lower k (cuts s)
    | Begin (Evaluating f) =>
      (task t = Starting -> values_are_sharp t) /\
      forall g, In g (survivors k) -> upper k g <= upper k f
    | GiveUp => inconsistent t lower k
    | _ => True
    end
  end.

(** * The program *)

(** A rule sees the whole history and the new episode, and may be random. *)
Definition decision_rule := history -> episodes -> law decision.
Definition obeys (allowed : state -> episodes -> decision -> Prop) (ru : decision_rule) : Prop :=
  forall past e, is_law (ru past e) /\ surely (ru past e) (allowed (state_after past) e).

Fixpoint resume (ru : decision_rule) (fuel : nat) (past : history) : law history :=
  match fuel with
  | O => certain past
  | S fuel =>
    if ended past then certain past else
    bind (source (task (current (state_after past)))) (fun e =>
    bind (ru past e) (fun d =>
    resume ru fuel ((e, d) :: past)))
  end.

(** The history of a run that is cut off after [fuel] episodes, unless it has ended. *)
Definition sequential (ru : decision_rule) (fuel : nat) : law history := resume ru fuel [].

End Algorithm.

Arguments history : clear implicits. Arguments decision_rule : clear implicits.
Arguments stream : clear implicits. Arguments state : clear implicits.
Arguments estimates : clear implicits. Arguments source : clear implicits.
Arguments estimated : clear implicits. Arguments contender : clear implicits.
Arguments least : clear implicits. Arguments width : clear implicits.
