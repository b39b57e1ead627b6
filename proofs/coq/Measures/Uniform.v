(** The uniform law on [0, 1], as the signal of the fork. *)

From Coq Require Import Lra.
Set Warnings "-ambiguous-paths".  (* Coquelicot warns of its own coercions. *)
From Coquelicot Require Import Coquelicot.
From Olive Require Import Probability.Laws Examples.Statements Measures.Extension.

Definition is_uniform (d : law R) : Prop :=
  is_law d /\ forall g x, is_RInt g 0 1 x -> expect d g = x.

Lemma constant_integral (g : R -> R) a b c :
  (forall x, Rmin a b < x < Rmax a b -> c = g x) -> is_RInt g a b ((b - a) * c).
Proof. intros same. exact (is_RInt_ext _ _ _ _ _ same (is_RInt_const a b c)). Qed.

Lemma uniform_exists : exists d, is_uniform d.
Proof.
  destruct (integral_is_a_law (fun x => 0 <= x <= 1) (fun g x => is_RInt g 0 1 x))
    as (d & L & _ & agrees).
  - intros p q g h x y k z G H both ->.
    apply (is_RInt_ext (fun a => p * g a + q * h a)); [intros; now rewrite both|].
    exact (is_RInt_plus _ _ _ _ _ _ (is_RInt_scal _ _ _ p _ G) (is_RInt_scal _ _ _ q _ H)).
  - intros g x G [c range]. apply (is_RInt_ge_0 g 0 1 x Rle_0_1 G).
    intros a inside. apply range. lra.
  - replace 1 with ((1 - 0) * 1) at 2 by ring. now apply constant_integral.
  - now exists d.
Qed.

Definition clip (z : R) : R := Rmin 1 (Rmax 0 z).

Section Uniform.
  Variable d : law R.
  Hypothesis uniform : is_uniform d.

  Lemma uniform_is_signal : is_signal d clip.
  Proof.
    split; [apply uniform | split].
    - intros z. unfold clip, Rmin, Rmax. repeat destruct Rle_dec; lra.
    - apply uniform, (is_RInt_ext (fun z => z)).
      { intros z. unfold clip, Rmin, Rmax. repeat destruct Rle_dec; lra. }
      replace (1 / 2) with (1 ^ 2 / 2 - 0 ^ 2 / 2) by lra.
      apply (is_RInt_derive (fun z => z ^ 2 / 2)); intros z _.
      + auto_derive; [trivial | field].
      + apply continuous_id.
  Qed.

  (** An event that only one signal can bring about. *)
  Lemma no_atom (event : R -> Prop) z : (forall y, event y -> y = z) -> probability d event = 0.
  Proof.
    intros single. apply uniform.
    replace 0 with ((z - 0) * 0 + (1 - z) * 0) at 2 by ring.
    apply (is_RInt_Chasles (V := R_NormedModule) _ 0 z 1); apply constant_integral.
    all: intros y inside; rewrite indicator_false; [reflexivity | intros ->%single].
    all: revert inside; unfold Rmin, Rmax; destruct Rle_dec; lra.
  Qed.

  Lemma contexts_never_repeat policy x :
    let P := fork d clip in
    probability (episode P (follow P policy)) (fun e => context_at e 1 = x) = 0.
  Proof.
    set (shown := match x with Bare z | Paying z => z | _ => 0 end).
    unfold probability. cbn. destruct (policy Entrance); cbn.
    all: apply (no_atom _ shown); unfold shown; now intros y <-.
  Qed.
End Uniform.
