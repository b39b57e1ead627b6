(** Lemma 20, by symmetrization. A mean far from its expectation is likely to be far from that of a
    second sample. Exchanging draws between the two gives random signs, and then a cover will do. *)

From Coq Require Import Lra Lia Classical ClassicalDescription.
From Olive Require Import Infinite.Dimensions Infinite.FiniteLaws Infinite.Signs Infinite.Patterns.
From Olive Require Import Probability.Hoeffding Probability.Laws Common.Totals Common.Inequalities.
From Olive Require Import Common.Rounding.

Lemma chances_are_bounded {A B} (d : law A) (other : law B) (event : A -> B -> Prop) :
  is_law other -> bounded_on d (fun a => probability other (event a)).
Proof. intros L. apply (bounded_range _ _ 0 1). intros a _. now apply probability_range. Qed.

(** A grid covers any class with values in [0, b]. So a covering number is a bounded function. *)
Lemma grid_is_near {X} (sample : list X) alpha steps : 0 < alpha ->
  exists grid, length grid = (steps ^ length sample)%nat /\
  forall u, (forall x, In x sample -> 0 <= u x < INR steps * alpha) ->
  exists c, In c grid /\ forall x, In x sample -> Rabs (u x - c x) <= alpha.
Proof.
  intros positive. induction sample as [|x sample (grid & count & near)].
  { exists [fun _ => 0]. split; [reflexivity|].
    intros u _. eexists. split; [now left | easy]. }
  exists (map (fun p => patched (snd p) x (INR (fst p) * alpha)) (list_prod (seq 0 steps) grid)).
  split; [now rewrite map_length, prod_length, seq_length, count|]. intros u range.
  destruct (near u) as (c & ? & close); [auto using in_cons|].
  destruct (range x (in_eq _ _)) as [nonneg small].
  destruct (most_steps alpha (u x) positive nonneg) as (j & below & most).
  assert (above : u x < INR (S j) * alpha) by (apply Rnot_le_lt; intros ?%most; lia).
  assert (j < steps)%nat by (apply INR_lt; nra). rewrite S_INR in above.
  exists (patched c x (INR j * alpha)). split.
  - apply in_map_iff. exists (j, c). split; [reflexivity|].
    apply in_prod; [apply in_seq; lia | easy].
  - intros z inside. unfold patched. destruct excluded_middle_informative as [-> | ?]; [lra_abs|].
    destruct inside; [congruence | auto].
Qed.

Lemma covering_number_is_bounded {X} (d : law X) class b alpha n size :
  is_law d -> in_range d class b -> 0 < alpha -> (1 <= n)%nat ->
  surely (draws n d) (fun sample => is_covering_number class sample alpha (size sample)) ->
  bounded_on (draws n d) size.
Proof.
  intros L range positive some%lt_0_INR least. destruct (unbounded (b / alpha)) as [steps fine].
  assert (b = b / alpha * alpha) by (field; lra).
  apply (bounded_range _ _ 0 (INR (steps ^ n))). intros sample inside.
  destruct (least sample inside) as [(cover & ? & _) minimal].
  split; [pose proof (pos_INR (length cover)); lra | apply minimal].
  pose proof (draws_have_length d n L sample inside) as long. cbv beta in long. subst n.
  destruct (grid_is_near sample alpha steps positive) as (grid & <- & near).
  exists grid. split; [apply Rle_refl|].
  intros u member. destruct (near u) as (c & ? & close).
  - apply Forall_forall, (surely_draws d (length sample) _ L), inside.
    intros x ?%(range u member). nra.
  - exists c. split; [assumption|]. apply quotient_le; [exact some|].
    rewrite Rmult_comm, <- total_const. now apply total_le.
Qed.

Section Pollard.
Context {X : Type} (d : law X) (class : (X -> R) -> Prop).
Variables (b alpha : R) (n : nat).
Hypotheses (L : is_law d) (range : in_range d class b).
Hypotheses (wide : 0 < b) (positive : 0 < alpha) (some : (1 <= n)%nat).

Local Notation samples := (draws n d).
Local Notation misses := (fun sample => ~ means_within d class alpha sample).
Local Notation large := (large_with_signs class (2 * (alpha / 8))).

Let LS := is_law_draws d n L.

Lemma second_sample_is_close u : class u -> 6 <= INR n * alpha ^ 2 / b ^ 2 ->
  1 / 2 <= probability samples (fun s => ~ alpha / 2 < Rabs (mean s u - expect d u)).
Proof.
  intros member many. rewrite probability_not by exact LS.
  pose proof (hoeffding X d u 0 b (alpha / 2) n L some wide ltac:(lra) (range u member)) as tail.
  replace (2 * INR n * _ / _) with (INR n * alpha ^ 2 / b ^ 2 / 2) in tail by (field; lra).
  set (z := _ / b ^ 2 / 2) in tail. assert (3 <= z) by (unfold z; lra).
  enough (exp (- z) <= / 4) by lra. rewrite exp_Ropp. pose proof (exp_ineq1_le z).
  apply Rinv_le_contravar; lra.
Qed.

Lemma against_second_sample : 6 <= INR n * alpha ^ 2 / b ^ 2 ->
  probability samples misses * (1 / 2) <= chance_of_two d n (means_differ class (alpha / 2)).
Proof.
  intros many. unfold probability at 1. rewrite <- expect_scal_r.
  pose proof (chances_are_bounded samples samples (means_differ class (alpha / 2)) LS).
  apply (expect_le _ _ _ LS); [|boundedness]. intros first.
  destruct (classic (misses first)) as [far | ?].
  - rewrite indicator_true, Rmult_1_l by assumption.
    apply not_all_ex_not in far as (u & (member & far%Rnot_le_lt)%imply_to_and).
    apply (Rle_trans _ _ _ (second_sample_is_close u member many)), (probability_le _ _ _ LS).
    intros second close%Rnot_lt_le. exists u. split; [assumption | lra_abs].
  - rewrite indicator_false, Rmult_0_l by assumption. now apply probability_range.
Qed.

Lemma one_sample_is_large marks first second :
  length marks = n -> length first = n -> length second = n ->
  means_differ class (alpha / 2) (exchanged marks first second) (exchanged marks second first) ->
  large marks first \/ large marks second.
Proof.
  intros count long as_long (u & member & apart). pose proof (lt_0_INR n some) as size.
  destruct (exchanged_difference u marks first second) as [one difference]; try congruence.
  destruct (exchanged_difference u marks second first) as [other _]; try congruence.
  assert (scaled : signed marks first u - signed marks second u = INR n *
            (mean (exchanged marks first second) u - mean (exchanged marks second first) u)).
  { rewrite <- difference. unfold mean, total.
    rewrite one, other, count. field; lra. }
  assert (far : INR n * (alpha / 2) < Rabs (signed marks first u - signed marks second u))
    by (rewrite scaled, Rabs_mult, (Rabs_pos_eq (INR n)); nra).
  destruct (Rlt_le_dec (INR n * (2 * (alpha / 8))) (Rabs (signed marks first u))); [left | right].
  all: exists u; split; [assumption|]; rewrite ?long, ?as_long; lra_abs.
Qed.

Lemma with_any_signs marks : suitably_measurable d class -> length marks = n ->
  chance_of_two d n (means_differ class (alpha / 2)) <= 2 * probability samples (large marks).
Proof.
  intros measurable count. specialize (measurable marks (alpha / 2)). rewrite count in measurable.
  rewrite <- measurable. set (p := probability samples (large marks)).
  apply Rle_trans with (expect samples (fun first => indicator (large marks first) + p)).
  - apply (expect_le_surely _ _ _ LS).
    2:{ apply bounded_minus; [boundedness | now apply chances_are_bounded]. }
    intros first long%(draws_have_length d n L).
    apply Rle_trans
      with (probability samples (fun second => large marks first \/ large marks second)).
    + apply (probability_le_surely _ _ _ LS). intros second ?%(draws_have_length d n L).
      now apply one_sample_is_large.
    + eapply Rle_trans; [now apply probability_or|].
      unfold probability at 1. rewrite (expect_const _ _ LS). apply Rle_refl.
  - rewrite expect_plus, (expect_const _ _ LS). unfold p, probability. lra.
Qed.

Variable size : list X -> R.
Hypothesis size_is_bounded : bounded_on samples size.
Hypothesis covers : surely samples (fun sample => covered class sample (alpha / 8) (size sample)).

Local Notation tail := (exp (- (INR n * alpha ^ 2 / (128 * b ^ 2)))).

Lemma with_random_signs :
  expect (draws n coin) (fun marks => probability samples (large marks))
  <= expect samples size * (2 * tail).
Proof.
  unfold probability. rewrite (expect_swap _ (finite_like_coins n)), <- expect_scal_r.
  apply (expect_le_surely _ _ _ LS).
  2:{ apply bounded_minus; [boundedness|].
      apply (chances_are_bounded _ _ (fun sample marks => large marks sample)), finite_like_coins. }
  intros sample inside. pose proof (draws_have_length d n L sample inside) as long.
  replace (INR n * _ / _) with (INR n * (alpha / 8) ^ 2 / (2 * b ^ 2)) by (field; lra).
  rewrite <- long. apply (signs_on_a_cover b wide); [now rewrite long | lra | now apply covers|].
  intros u x member. revert x.
  apply Forall_forall, (surely_draws d n _ L (range u member) _ inside).
Qed.

(** With few draws the bound is at least 1, unless the class is empty. *)
Lemma with_few_draws : INR n * alpha ^ 2 / b ^ 2 < 6 ->
  probability samples misses <= 8 * expect samples size * tail.
Proof.
  intros few. pose proof (exp_ineq1_le (- (INR n * alpha ^ 2 / (128 * b ^ 2)))) as tangent.
  replace (INR n * _ / (128 * _)) with (INR n * alpha ^ 2 / b ^ 2 / 128) in * by (field; lra).
  enough (probability samples misses <= expect samples size)
    by (pose proof (probability_range samples misses LS); nra).
  apply (expect_le_surely _ _ _ LS); [|boundedness]. intros sample (cover & small & near)%covers.
  eapply Rle_trans, small. destruct cover as [|c cover].
  - rewrite indicator_false; [apply Rle_refl|]. intros []. now intros u (? & [] & _)%near.
  - eapply Rle_trans; [apply indicator_range | apply (le_INR 1); simpl; lia].
Qed.

Theorem pollard_bound : suitably_measurable d class ->
  probability samples misses <= 8 * expect samples size * tail.
Proof.
  intros measurable.
  destruct (Rlt_le_dec (INR n * alpha ^ 2 / b ^ 2) 6) as [few | many]; [now apply with_few_draws|].
  pose proof (against_second_sample many). pose proof with_random_signs.
  pose proof (finite_like_coins n) as coins.
  enough (chance_of_two d n (means_differ class (alpha / 2))
          <= 2 * expect (draws n coin) (fun marks => probability samples (large marks))) by lra.
  rewrite <- (expect_const (draws n coin) (chance_of_two _ _ _)), <- expect_scal by apply coins.
  apply (expect_monotone _ coins). intros marks inside. apply with_any_signs; [assumption|].
  apply (draws_have_length coin); [apply finite_like_evenly; simpl; lia | exact inside].
Qed.

End Pollard.
