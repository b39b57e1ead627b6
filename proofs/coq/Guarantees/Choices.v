(** A lawful rule: always take the last allowed choice. *)

From Coq Require Import Lia ClassicalDescription.
From Olive Require Import Probability.Laws Guarantees.Statements.

Fixpoint last_below (n : nat) (allowed : nat -> Prop) : nat :=
  match n with
  | O => O
  | S m => if excluded_middle_informative (allowed m) then m else last_below m allowed
  end.

Lemma last_below_picks n (allowed : nat -> Prop) :
  (forall i, allowed i -> (i < n)%nat) -> picks (certain (last_below n allowed)) allowed.
Proof.
  intros bounded. split; [apply is_law_certain|].
  intros [i holds]. apply surely_certain. specialize (bounded i holds).
  induction n as [|n IH]; [lia|]. simpl. destruct excluded_middle_informative; [assumption|].
  destruct (Nat.eq_dec i n) as [->|]; [contradiction | apply IH; lia].
Qed.

Definition last_choices (P : problem) (th : thresholds) : rule P := {|
  pick_function first past := certain (last_below (functions P) (optimistic P th first past));
  pick_level _ _ f data := certain (last_below (horizon P) (suspect P th data f))
|}.

Lemma last_choices_are_lawful P th : lawful P th (last_choices P th).
Proof.
  split; intros; apply last_below_picks.
  - intros f highest. apply highest.
  - intros h wrong. apply wrong.
Qed.
