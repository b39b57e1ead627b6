(** The fork: a problem whose contexts carry a signal, which may have any law.

    From the entrance, action 0 leads to a bare room and action 1 to a room that pays. Either shows
    a fresh signal z, and the second then pays [payoff z], which is 1/2 on average. Function 1 is
    the optimal one. Function 0 believes that the bare room pays 1, and so goes there. *)

From Olive Require Export Process.Definitions.

Inductive room (Z : Type) := Entrance | Bare (z : Z) | Paying (z : Z) | Exit.
Arguments Entrance {Z}. Arguments Bare {Z}. Arguments Paying {Z}. Arguments Exit {Z}.

Definition is_signal {Z} (signal : law Z) (payoff : Z -> R) : Prop :=
  is_law signal /\ (forall z, 0 <= payoff z <= 1) /\ expect signal payoff = 1 / 2.

Definition fork {Z} (signal : law Z) (payoff : Z -> R) : problem := {|
  contexts := room Z; horizon := 2; actions := 2; functions := 2;
  start := certain Entrance;
  next e a :=
    match context_at e (length (snd e)) with
    | Entrance => bind signal (fun z => certain (0, if a =? 0 then Bare z else Paying z))
    | Paying z => certain (payoff z, Exit)
    | _ => certain (0, Exit)
    end;
  qvalue f x a :=
    let bare := if f =? 0 then 1 else 0 in
    match x with
    | Entrance => if a =? 0 then bare else 1 / 2
    | Bare _ => bare
    | Paying z => payoff z
    | Exit => 0
    end;
  greedy f _ := if f =? 0 then 0%nat else 1%nat
|}.

(** The signal is a fair coin, and heads pays 1. *)
Definition coin_fork : problem :=
  fork (finite [(1 / 2, false); (1 / 2, true)]) (fun heads => if heads then 1 else 0).
