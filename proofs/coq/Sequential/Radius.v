(** The radius holds after every number of draws at once. A mixture of exponential tests starts
    below 1, does not grow in expectation, and is large wherever the radius fails. *)

From Coq Require Import Lra Lia Classical.
From Olive Require Import Common.Sums Common.Inequalities Probability.Laws.
From Olive Require Import Sequential.Tilts Sequential.Means Sequential.Statements.

Section Supermartingales.
  Context {A : Type} (d : law A).
  Hypothesis L : is_law d.

  (** A nonnegative function of the sample, which one more draw does not raise on average. *)
  Definition supermartingale (m : list A -> R) : Prop := forall s,
    0 <= m s /\ bounded_on d (fun a => m (s ++ [a])) /\ expect d (fun a => m (s ++ [a])) <= m s.

  Lemma supermartingale_const c : 0 <= c -> supermartingale (fun _ => c).
  Proof. intros nonneg s. rewrite expect_const by trivial. auto using bounded_const, Rle_refl. Qed.

  Lemma supermartingale_plus m k :
    supermartingale m -> supermartingale k -> supermartingale (fun s => m s + k s).
  Proof.
    intros one other s. destruct (one s) as (? & ? & ?), (other s) as (? & ? & ?).
    rewrite expect_plus. repeat split; [lra | boundedness | lra].
  Qed.

  Lemma supermartingale_scale c m :
    0 <= c -> supermartingale m -> supermartingale (fun s => c * m s).
  Proof.
    intros nonneg one s. destruct (one s) as (? & ? & ?).
    rewrite expect_scal. repeat split; [nra | boundedness | nra].
  Qed.

  Lemma supermartingale_sum n m : (forall i, (i < n)%nat -> supermartingale (m i)) ->
    supermartingale (fun s => sum n (fun i => m i s)).
  Proof.
    induction n as [|n IH]; intros each; cbn [sum].
    - apply supermartingale_const, Rle_refl.
    - apply supermartingale_plus; auto.
  Qed.

  (** One step of Ville's inequality: [m] bounds a risk now if it does after the next draw. *)
  Lemma ville_step {B} m s (k : A -> law B) bad : supermartingale m ->
    surely d (fun a => is_law (k a) /\ probability (k a) bad <= m (s ++ [a])) ->
    probability (bind d k) bad <= m s.
  Proof.
    intros fair each. destruct (fair s) as (_ & bounded & falls).
    eapply Rle_trans; [|exact falls]. rewrite probability_bind.
    apply (expect_le_surely _ _ _ L); [now intros a [_ ?]%each|].
    apply bounded_minus; [trivial|]. apply (bounded_range _ _ 0 1).
    intros a [? _]%each. now apply probability_range.
  Qed.
End Supermartingales.

Section Mixture.
  Context {A : Type} (d : law A) (g : A -> R) (b : R).
  Hypotheses (L : is_law d) (reach_positive : 0 < b).
  Let mu := expect d g.
  Hypothesis in_reach : surely d (fun a => Rabs (g a - mu) <= b).

  Definition test_exponent (u sign : R) (a : A) : R :=
    u / (1 + u * b) * (sign * (g a - mu) - u / 2 * (g a - mu) ^ 2).
  Definition test (u sign : R) (s : list A) : R := exp (total s (test_exponent u sign)).
  Definition mixture (J : nat) (s : list A) : R :=
    sum J (fun j => grid_weight j * (test (tilt b j) 1 s + test (tilt b j) (-1) s)).

  Lemma test_is_supermartingale u sign :
    0 < u -> sign = 1 \/ sign = -1 -> supermartingale d (test u sign).
  Proof.
    intros positive is_sign s. assert (0 < u * b) by nra.
    assert (bounded_on d (fun a => g a - mu)) by now exists b.
    assert (factor : forall a,
      test u sign (s ++ [a]) = test u sign s * exp (test_exponent u sign a)).
    { intros a. unfold test. now rewrite total_snoc, exp_plus. }
    assert (bounded : bounded_on d (fun a => exp (test_exponent u sign a))).
    { unfold test_exponent. boundedness. }
    assert (0 < test u sign s) by apply exp_pos. repeat split; [lra | |].
    { destruct (bounded_mult _ _ _ (bounded_const d (test u sign s)) bounded) as [c within].
      exists c. intros a. rewrite factor. apply within. }
    rewrite (expect_ext _ _ _ factor), expect_scal.
    enough (expect d (fun a => exp (test_exponent u sign a)) <= 1) by nra.
    set (l := u / (1 + u * b)). assert (0 < l) by (apply Rdiv_lt_0_compat; lra).
    assert (l * (1 + u * b) = u) by (unfold l; field; lra). assert (l * b < 1) by nra.
    apply Rle_trans with (expect d (fun a => 1 + l * sign * (g a - mu))).
    - apply (expect_le_surely _ _ _ L); [|boundedness]. intros a near%in_reach.
      eapply Rle_trans; [|apply (exp_below_line _ (l * b))].
      + right. f_equal. unfold test_exponent, l. destruct is_sign as [-> | ->]; field; lra.
      + nra.
      + assert (- b <= g a - mu <= b) by lra_abs. destruct is_sign as [-> | ->]; nra.
    - rewrite expect_plus, expect_scal, expect_minus, !expect_const by trivial. unfold mu. lra.
  Qed.

  Lemma mixture_is_supermartingale J : supermartingale d (mixture J).
  Proof.
    apply (supermartingale_sum d L). intros j _.
    apply supermartingale_scale; [apply Rlt_le, grid_weight_positive|].
    apply supermartingale_plus; apply test_is_supermartingale; auto using tilt_positive.
  Qed.

  Lemma mixture_starts_low J : mixture J [] <= 1.
  Proof.
    unfold mixture, test. cbn [total fold_right]. rewrite exp_0.
    rewrite (sum_ext _ _ (fun j => 2 * grid_weight j)), grid_weights by (intros; ring).
    pose proof (pos_INR J). pose proof (Rinv_0_lt_compat (INR J + 1)). lra.
  Qed.

  (** What the tests at one tilt say while the mixture is low. *)
  Lemma low_mixture_at_tilt J s risk j :
    s <> [] -> mixture J s < exp risk -> (j < J)%nat ->
    INR j <= 3 + 3 * ln (INR (length s)) / 4 ->
    let l := rate (INR (length s)) risk in
    Rabs (mean s g - mu)
    <= tilt b j * mean s (fun a => (g a - mu) ^ 2) / 2 + l / tilt b j + b * l.
  Proof.
    intros some low inside early l. pose proof (size_positive s some) as size.
    pose proof (tilt_positive b j reach_positive). pose proof (grid_weight_positive j).
    set (u := tilt b j) in *. set (W := mean s (fun a => (g a - mu) ^ 2)).
    assert (both : grid_weight j * (test u 1 s + test u (-1) s) <= mixture J s).
    { apply (term_le_sum J (fun j => grid_weight j * (test (tilt b j) 1 s + test (tilt b j) (-1) s))
               j inside).
      intros i _. apply Rlt_le, Rmult_lt_0_compat; [apply grid_weight_positive|].
      apply Rplus_lt_0_compat; apply exp_pos. }
    assert (one : forall sign, grid_weight j * test u sign s < exp risk ->
                  sign * (mean s g - mu) - u / 2 * W <= l / u + b * l).
    { intros sign below. assert (0 < u * b) by nra. set (k := u / (1 + u * b)).
      assert (0 < k) by (apply Rdiv_lt_0_compat; lra).
      unfold test in below. rewrite <- (exp_ln (grid_weight j)), <- exp_plus in below by trivial.
      apply exp_lt_inv in below. rewrite total_is_mean in below by trivial.
      rewrite (mean_combination s (k * sign) (- k * u / 2) (- k * sign * mu)
                 g (fun a => (g a - mu) ^ 2)) in below;
        [fold W in below | trivial | intros; unfold test_exponent; fold k; lra].
      pose proof (early_tilt_is_paid _ j early). pose proof (rate_times_size _ risk size) as paid.
      replace (l / u + b * l) with (l / k) by (unfold k; field; lra). fold l in paid.
      apply le_quotient, (Rmult_le_reg_l (INR (length s))); lra. }
    assert (0 < test u 1 s /\ 0 < test u (-1) s) as [] by (split; apply exp_pos).
    pose proof (one 1 ltac:(nra)). pose proof (one (-1) ltac:(nra)). lra_abs.
  Qed.

  Theorem low_mixture_covers J s risk :
    s <> [] -> Forall (possible d) s -> 0 <= risk -> (length s + 3 <= J)%nat ->
    mixture J s < exp risk -> Rabs (mean s g - mu) <= sample_radius s g b risk.
  Proof.
    intros some drawn nonneg covers low. pose proof (size_positive s some) as size.
    pose proof (variance_nonneg s g some). pose proof (mean_square_about s g mu some) as parts.
    pose proof (fun j => low_mixture_at_tilt J s risk j some low) as tested.
    rewrite <- (pow2_abs (mean s g - mu)) in parts. pose proof (Rabs_pos (mean s g - mu)).
    set (W := mean s (fun a => (g a - mu) ^ 2)) in *. set (gap := Rabs (mean s g - mu)) in *.
    assert (bounded : W <= b ^ 2).
    { apply mean_at_most; [trivial|]. apply (Forall_impl _ (P := possible d)); [|trivial].
      intros a near%in_reach. now apply pow_maj_Rabs. }
    unfold sample_radius, radius_after. destruct Rlt_dec as [finite | _]; [|nra].
    pose proof (rate_is_large _ risk size nonneg). set (l := rate _ risk) in *.
    assert (0 < l) by nra. assert (0 <= W) by nra. assert (0 < sqrt l) by now apply sqrt_lt_R0.
    destruct (some_tilt_is_good b (sqrt W) (sqrt l)) as (j & early & good); trivial.
    { split; [apply sqrt_pos|]. rewrite <- (sqrt_pow2 b) by lra. now apply sqrt_le_1_alt. }
    apply (good_tilt_is_early (INR (length s))) in early; trivial; [|rewrite pow2_sqrt; lra].
    rewrite !pow2_sqrt in good by lra.
    assert (inside : (j < J)%nat).
    { apply INR_lt. apply le_INR in covers. rewrite plus_INR in covers. simpl in covers.
      pose proof (ln_below (INR (length s))). lra. }
    specialize (tested j inside early). cbv zeta in tested.
    apply within_radius; trivial. rewrite <- parts. lra.
  Qed.

  Lemma radius_seldom_fails J risk n : 0 <= risk -> forall s,
    Forall (possible d) s -> (length s + n + 3 <= J)%nat ->
    probability (draws n d) (fun rest => ~ forall k, (1 <= k <= n)%nat ->
      Rabs (mean (s ++ firstn k rest) g - mu) <= sample_radius (s ++ firstn k rest) g b risk)
    <= exp (- risk) * mixture J s.
  Proof.
    intros nonneg. pose proof (exp_pos (- risk)).
    assert (fair : supermartingale d (fun s => exp (- risk) * mixture J s)).
    { apply supermartingale_scale; [lra | apply mixture_is_supermartingale]. }
    induction n as [|n IH]; intros s drawn covers.
    { rewrite probability_never; [apply fair|]. intros rest fails. apply fails. lia. }
    apply (ville_step d L _ s _ _ fair). intros a occurs. pose proof (is_law_draws d n L) as rest.
    assert (law : is_law (bind (draws n d) (fun rest => certain (a :: rest))))
      by auto using is_law_bind, is_law_certain.
    split; [trivial|].
    assert (longer : Forall (possible d) (s ++ [a])) by (apply Forall_app; auto).
    assert (length (s ++ [a]) = length s + 1)%nat by apply app_length.
    destruct (Rlt_le_dec (mixture J (s ++ [a])) (exp risk)) as [low | high].
    - eapply Rle_trans; [|apply IH; [trivial | lia]].
      apply (probability_le _ _ _ rest). intros others fails holds. apply fails.
      intros [|[|k]] range; [lia | |].
      + cbn [firstn]. apply (low_mixture_covers J); trivial; [|lia].
        apply not_eq_sym, app_cons_not_nil.
      + specialize (holds (S k) ltac:(lia)). now rewrite <- app_assoc in holds.
    - eapply Rle_trans; [now apply probability_range|].
      rewrite <- exp_0, <- (Rplus_opp_l risk), exp_plus. nra.
  Qed.
End Mixture.

Theorem radius_holds_at_all_times : sequential_radius_statement.
Proof.
  intros A d g b risk n L positive nonneg in_reach. pose proof (is_law_draws d n L) as Ln.
  pose proof (radius_seldom_fails d g b L positive in_reach _ risk n nonneg [] ltac:(auto) (le_n _))
    as rare.
  rewrite probability_not in rare by trivial.
  pose proof (mixture_starts_low d g b (0 + n + 3)). pose proof (exp_pos (- risk)).
  cbn [app length] in rare. cbv zeta. nra.
Qed.
