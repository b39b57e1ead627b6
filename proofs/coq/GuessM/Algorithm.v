(** Algorithm 2, as a probabilistic program. Line numbers are the paper's. Calls count from 1. *)

From Olive Require Export Guarantees.Statements GuessM.Constants.

Section GuessM.
Variables (P : problem) (eps delta : R).

(** The ζ that goes with each guess: a constant in Algorithm 2, and 2√M' in its footnote 9. *)
Variable zeta : nat -> R.

(** The rule that makes the free choices of each call. *)
Variable ru : nat -> rule P.

(** Lines 2-4. *)
Definition guess (i : nat) : nat := 2 ^ i.
Definition share (i : nat) : R := delta_share delta (INR i).
Definition call_sizes (i : nat) : sizes := rounded_sizes P (guess i) eps (zeta (guess i)) (share i).
Definition cut_off (i : nat) : nat :=
  round_down (round_limit (INR (horizon P)) (INR (guess i)) eps (zeta (guess i))).
Definition call (i : nat) : law (outcome P) :=
  olive P (algorithm_1 P (guess i) eps) (call_sizes i) (ru i) (cut_off i).

Inductive answer :=
| Answer (f i : nat) (past : list (round P))   (* call i returns π_f after these rounds *)
| NoAnswer.                                    (* a call is stuck, or [fuel] calls are not enough *)

(** Lines 1-7 from call [i] on, watched for [fuel] calls. The paper does not say what follows an
    emptied class; here, as in the package, GuessM gives up. *)
Fixpoint calls (fuel i : nat) : law answer :=
  match fuel with
  | O => certain NoAnswer
  | S fuel => bind (call i) (fun result =>
      match result with
      | Returns f past => certain (Answer f i past)
      | Unfinished => calls fuel (S i)
      | Stuck => certain NoAnswer
      end)
  end.

Definition guess_m (fuel : nat) : law answer := calls fuel 1.

(** The episodes of a call that is cut off, and all those on the way to [Answer f i past]. *)
Definition cut_off_episodes (i : nat) : nat :=
  let n := call_sizes i in est_size n + cut_off i * (eval_size n + learn_size n).
Definition all_episodes (i : nat) (past : list (round P)) : R :=
  sum (i - 1) (fun j => INR (cut_off_episodes (S j))) + INR (episodes_used P (call_sizes i) past).

End GuessM.

Arguments Answer {P}. Arguments NoAnswer {P}.
