(** The lemmas of Sauer and Natarajan: a class of small dimension has few patterns.

    Add one point x. Each old pattern goes on with its least label at x. It also goes on with b > a
    only if it is a pattern of the members that can take both a and b there, and those have a
    smaller dimension on the old points. *)

From Coq Require Import Lra Lia Classical ClassicalDescription.
From Olive Require Import Infinite.Dimensions Infinite.Counting Common.Euler.
From Olive Require Import Common.Inequalities Common.Sums.

(** K(K - 1)/2. *)
Definition label_pairs (K : nat) : R := sum K INR.

Lemma label_pairs_range K : 0 <= label_pairs K <= INR K ^ 2 / 2.
Proof.
  unfold label_pairs. induction K as [|K IH]; [simpl; lra|].
  pose proof (pos_INR K).
  cbn [sum]. rewrite S_INR. lra.
Qed.

(** What follows in the patterns that start with a 1, or in the others. *)
Definition tails (one : bool) (all : list (list nat)) : list (list nat) :=
  map (@tl nat) (filter (fun p => Bool.eqb one (hd O p =? 1)) all).

Lemma tails_length all : length all = (length (tails true all) + length (tails false all))%nat.
Proof.
  unfold tails. induction all as [|p all IH]; [reflexivity|].
  cbn [filter]. destruct (hd O p =? 1); simpl in *; lia.
Qed.

Lemma in_tails y p all : In (y :: p) all -> In p (tails (y =? 1) all).
Proof. intros ?. apply (in_map (@tl nat) _ (y :: p)), filter_In. auto using Bool.eqb_reflx. Qed.

Section Patterns.
Context {X : Type}.
Implicit Types (class : (X -> nat) -> Prop) (xs : list X).

(** [g], but with the value [y] at [x]. *)
Definition patched {Y} (g : X -> Y) (x : X) (y : Y) : X -> Y :=
  fun z => if excluded_middle_informative (z = x) then y else g z.

Lemma patched_here {Y} (g : X -> Y) x y : patched g x y x = y.
Proof. unfold patched. now destruct excluded_middle_informative. Qed.

Lemma patched_elsewhere {Y} (g : X -> Y) x y xs z : ~ In x xs -> In z xs -> patched g x y z = g z.
Proof. unfold patched. destruct excluded_middle_informative; congruence. Qed.

(** The members with the label b at x whose pattern on [xs] also occurs with the label a. *)
Definition twinned class x xs (a b : nat) (f : X -> nat) : Prop :=
  class f /\ f x = b /\ exists twin, class twin /\ twin x = a /\ map twin xs = map f xs.

Lemma twins_shatter_more class x xs a b ys : a <> b -> incl ys xs ->
  natarajan_shatters (twinned class x xs a b) ys -> natarajan_shatters class (x :: ys).
Proof.
  intros different among (distinct & h1 & h2 & apart & mixed).
  assert (new : ~ In x ys).
  { destruct (mixed (fun _ => true)) as (f & (_ & ? & twin & _ & ? & same) & _).
    intros inside%among. apply (ext_in_map same) in inside. congruence. }
  split; [now constructor|]. exists (patched h1 x a), (patched h2 x b). split.
  - intros z [<- | ?]; [now rewrite !patched_here | rewrite !(patched_elsewhere _ x _ ys); auto].
  - intros B. destruct (mixed B) as (f & (? & ? & twin & ? & ? & same) & agrees).
    exists (if B x then twin else f). split; [now destruct (B x)|]. intros z [<- | inside].
    + rewrite !patched_here. now destruct (B x).
    + rewrite !(patched_elsewhere _ x _ ys), <- agrees by assumption.
      destruct (B x); [apply (ext_in_map same); auto | reflexivity].
Qed.

Lemma patterns_with_one_more class K x xs old twins : has_labels class K ->
  at_most (patterns class xs) old ->
  (forall a b, (a < b)%nat -> at_most (patterns (twinned class x xs a b) xs) twins) ->
  at_most (patterns class (x :: xs)) (old + label_pairs K * twins).
Proof.
  intros labels few_old few_twins.
  set (least p q := exists f, class f /\ p = map f xs /\ q = f x :: p /\
                              forall g, class g -> map g xs = p -> (f x <= g x)%nat).
  set (later b a q := exists p, patterns (twinned class x xs a b) xs p /\ q = b :: p).
  apply (at_most_weaken _ (fun q => (exists p, least p q) \/
           exists b, (b < K)%nat /\ exists a, (a < b)%nat /\ later b a q) _
           (old + sum K (fun b => sum b (fun _ => twins)))); [apply at_most_or|..].
  - apply (at_most_keys _ _ least _ few_old).
    + intros p q q' (f & ? & ? & -> & ?) (g & ? & ? & -> & ?). f_equal. apply Nat.le_antisymm; auto.
    + intros q (p & holds). exists p.
      split; [|exact holds]. destruct holds as (f & ? & ? & _).
      now exists f.
  - apply at_most_union; intros b _. apply at_most_union; intros a below.
    apply (at_most_keys _ _ (fun p q => q = b :: p) _ (few_twins a b below));
      [congruence | trivial].
  - intros q (f & member & ->).
    destruct (classic (exists g, class g /\ map g xs = map f xs /\ (g x < f x)%nat))
      as [(g & ? & ? & ?) | none].
    + right. exists (f x). split; [auto|].
      exists (g x). split; [assumption|].
      exists (map f xs). split; [|reflexivity].
      exists f. unfold twinned. eauto 8.
    + left. exists (map f xs), f. repeat split; trivial.
      intros g ? ?. apply Nat.nlt_ge. eauto 6.
  - unfold label_pairs. rewrite <- sum_scale_r. apply Rplus_le_compat_l, sum_le; intros.
    apply Req_le, sum_const.
Qed.

(** Any bound that obeys Pascal's rule will do. *)
Theorem few_patterns K (bound : nat -> R -> R) :
  (forall n d, 0 <= bound n d) -> (forall d, 0 <= d -> 1 <= bound O d) ->
  (forall n d, 0 <= d -> bound n d + label_pairs K * bound n (d - 1) <= bound (S n) d) ->
  forall xs class d, has_labels class K ->
  (forall ys, incl ys xs -> natarajan_shatters class ys -> INR (length ys) <= d) ->
  at_most (patterns class xs) (bound (length xs) d).
Proof.
  intros nonneg base pascal xs.
  induction xs as [|x xs IH]; intros class d labels small;
    (destruct (classic (exists f, class f)) as [[f member] | none];
     [|apply at_most_none; [apply nonneg | intros p (f & ? & _); eauto]]);
    assert (0 <= d) by (apply (small []); [easy|]; split; [constructor|];
                        exists f, f; split; [easy | now exists f]).
  - exists [[]]. split; [now apply base|].
    intros p (g & _ & ->). now left.
  - eapply at_most_weaken;
      [apply (patterns_with_one_more class K x xs) | trivial | now apply pascal].
    + exact labels.
    + apply IH; auto using incl_tl.
    + intros a b ?. apply IH; [intros g z []; auto|]. intros ys among shattered.
      enough (INR (S (length ys)) <= d) by (rewrite S_INR in *; lra).
      apply (small (x :: ys)); [auto using incl_cons, in_eq, incl_tl|].
      apply (twins_shatter_more class x xs a b); trivial. lia.
Qed.

(** The form that needs no binomial coefficient. Each u ≥ 1 gives a bound. *)
Theorem patterns_by_weight class K d xs u :
  has_labels class K -> natarajan_at_most class d -> 1 <= u ->
  at_most (patterns class xs) (exp (INR (length xs) * (label_pairs K / u) + d * ln u)).
Proof.
  intros labels small weight.
  apply (few_patterns K (fun n d => exp (INR n * (label_pairs K / u) + d * ln u))); auto.
  - intros. apply Rlt_le, exp_pos.
  - intros k ?. rewrite <- exp_0.
    pose proof (ln_le 1 u Rlt_0_1 weight) as log. rewrite ln_1 in log.
    apply exp_le. simpl. nra.
  - intros n k _. set (step := label_pairs K / u). set (z := INR n * step + k * ln u).
    replace (INR n * step + (k - 1) * ln u) with (z + - ln u) by (unfold z; ring).
    replace (INR (S n) * step + k * ln u) with (z + step) by (rewrite S_INR; unfold z; ring).
    rewrite !(exp_plus z), exp_Ropp, exp_ln by lra.
    pose proof (Rmult_le_compat_l _ _ _ (Rlt_le _ _ (exp_pos z)) (exp_ineq1_le step)) as tangent.
    unfold step at 1 in tangent. lra.
Qed.

(** Lemma 18. *)
Theorem natarajan_lemma class K d xs :
  has_labels class K -> natarajan_at_most class d -> 1 <= d <= INR (length xs) ->
  at_most (patterns class xs) (Rpower (INR (length xs) * exp 1 * (INR K + 1) ^ 2 / (2 * d)) d).
Proof.
  intros labels small range. set (n := INR (length xs)) in *.
  destruct K as [|K].
  { apply at_most_none; [apply Rlt_le, exp_pos|]. intros p (f & member & _).
    destruct xs as [|x ?]; [unfold n in range; simpl in range; lra|].
    specialize (labels f x member). lia. }
  pose proof (label_pairs_range (S K)) as pairs. pose proof (le_INR 1 (S K) ltac:(lia)) as some.
  change (INR 1) with 1 in some. set (u := n * (INR (S K) + 1) ^ 2 / (2 * d)).
  assert (2 <= (INR (S K) + 1) ^ 2) by nra.
  assert (weight : 1 <= u) by (apply le_quotient; nra).
  eapply at_most_weaken; [apply (patterns_by_weight class (S K) d xs u); assumption | trivial|].
  replace (n * exp 1 * _ / _) with (exp 1 * u) by (unfold u; field; lra).
  apply exp_le. rewrite ln_mult, ln_exp by (apply exp_pos || lra). fold n.
  enough (n * (label_pairs (S K) / u) <= d) by lra.
  replace (n * _) with (2 * d * label_pairs (S K) / (INR (S K) + 1) ^ 2) by (unfold u; field; lra).
  apply quotient_le; nra.
Qed.

(** With two labels, Natarajan's dimension is the VC dimension. *)
Lemma vc_bounds_natarajan class d :
  has_labels class 2 -> vc_at_most class d -> natarajan_at_most class d.
Proof.
  intros labels small xs (distinct & h1 & h2 & apart & mixed). apply small. split; [assumption|].
  destruct (mixed (fun _ => true)) as (f1 & member1 & is_h1).
  destruct (mixed (fun _ => false)) as (f2 & member2 & is_h2).
  intros B. destruct (mixed (fun x => h1 x =? if B x then 1 else 0)%nat) as (f & member & agrees).
  exists f. split; [assumption|].
  intros x inside. rewrite agrees by assumption.
  pose proof (labels f1 x member1). pose proof (labels f2 x member2).
  specialize (apart x inside). specialize (is_h1 x inside). specialize (is_h2 x inside).
  simpl in is_h1, is_h2. destruct (Nat.eqb_spec (h1 x) (if B x then 1 else 0)), (B x); lia.
Qed.

(** Lemma 17. *)
Theorem sauer_lemma class (d : nat) xs : has_labels class 2 -> vc_at_most class (INR d) ->
  at_most (patterns class xs) ((INR (length xs) + 1) ^ d).
Proof.
  intros labels small%(vc_bounds_natarajan _ _ labels).
  set (bound n k := if Rle_dec 0 k then Rpower (INR n + 1) k else 0).
  assert (positive : forall n, 0 < INR n + 1) by (intros n; pose proof (pos_INR n); lra).
  replace (_ ^ d) with (bound (length xs) (INR d))
    by (unfold bound; destruct Rle_dec as [|[]]; auto using Rpower_pow, pos_INR).
  apply (few_patterns 2 bound); auto; unfold bound.
  - intros n k. destruct Rle_dec; [apply Rlt_le, exp_pos | lra].
  - intros k ?. destruct Rle_dec; [|lra]. unfold Rpower; simpl.
    rewrite Rplus_0_l, ln_1, Rmult_0_r, exp_0. lra.
  - intros n k ?. specialize (positive n). replace (label_pairs 2) with 1 by (cbn; ring).
    rewrite S_INR. destruct (Rle_dec 0 k); [|lra]. destruct Rle_dec.
    + replace k with (k - 1 + 1) at 1 3 by ring. rewrite !Rpower_plus, !Rpower_1 by lra.
      assert (Rpower (INR n + 1) (k - 1) <= Rpower (INR n + 1 + 1) (k - 1))
        by (apply Rle_Rpower_l; lra).
      nra.
    + rewrite Rmult_0_r, Rplus_0_r. apply Rle_Rpower_l; lra.
Qed.

(** Shattered points have all 2^m patterns. *)
Lemma all_subsets_are_many xs : NoDup xs -> forall all,
  (forall B : X -> bool, In (map (fun x => if B x then 1 else 0)%nat xs) all) ->
  (2 ^ length xs <= length all)%nat.
Proof.
  induction 1 as [|x xs new _ IH]; intros all listed.
  - specialize (listed (fun _ => true)). destruct all; [easy | simpl; lia].
  - assert (half : forall b, (2 ^ length xs <= length (tails b all))%nat).
    { intros b. apply IH; intros B. pose proof (in_tails _ _ _ (listed (patched B x b))) as inside.
      rewrite patched_here in inside.
      rewrite (map_ext_in _ (fun z => if patched B x b z then 1 else 0)%nat); [now destruct b|].
      intros z ?. now rewrite (patched_elsewhere _ x _ xs). }
    pose proof (half true). pose proof (half false).
    rewrite (tails_length all). simpl. lia.
Qed.

Lemma shattered_has_many class xs n :
  shatters class xs -> at_most (patterns class xs) n -> 2 ^ length xs <= n.
Proof.
  intros [distinct mixed] (all & few & listed). eapply Rle_trans, few.
  change 2 with (INR 2). rewrite <- pow_INR. apply le_INR, all_subsets_are_many; [assumption|].
  intros B. destruct (mixed B) as (f & member & agrees).
  apply listed. exists f.
  split; [assumption | symmetry; now apply map_ext_in].
Qed.

End Patterns.
