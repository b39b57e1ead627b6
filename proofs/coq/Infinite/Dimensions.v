(** The dimensions of a class (Definitions 6, 7, 12 and 13), and what makes it suitably
    measurable. A class is the predicate that its members meet. *)

From Olive Require Export Probability.Basics.

(** The set has at most n members. *)
Definition at_most {A} (set : A -> Prop) (n : R) : Prop :=
  exists all, INR (length all) <= n /\ forall a, set a -> In a all.

Section Labels.
  Context {X : Type} (class : (X -> nat) -> Prop).

  Definition has_labels (K : nat) : Prop := forall f x, class f -> (f x < K)%nat.

  (** H_X: the restriction of the class to the points. *)
  Definition patterns (xs : list X) (p : list nat) : Prop := exists f, class f /\ p = map f xs.

  (** For each subset B of the points, some member is h1 on B and h2 on the rest. *)
  Definition mixes (h1 h2 : X -> nat) (xs : list X) : Prop :=
    forall B :
      X -> bool, exists f, class f /\ forall x, In x xs -> f x = if B x then h1 x else h2 x.

  (** Definition 6. *)
  Definition natarajan_shatters (xs : list X) : Prop :=
    NoDup xs /\ exists h1 h2, (forall x, In x xs -> h1 x <> h2 x) /\ mixes h1 h2 xs.
  Definition natarajan_at_most (d : R) : Prop :=
    forall xs, natarajan_shatters xs -> INR (length xs) <= d.

  (** Definition 12. *)
  Definition shatters (xs : list X) : Prop := NoDup xs /\ mixes (fun _ => 1%nat) (fun _ => O) xs.
  Definition vc_at_most (d : R) : Prop := forall xs, shatters xs -> INR (length xs) <= d.
End Labels.

(** Definition 7. *)
Definition exceeds {X} (u : X -> R) (point : X * R) : nat :=
  if Rlt_dec (snd point) (u (fst point)) then 1 else 0.
Definition thresholded {X} (class : (X -> R) -> Prop) (f : X * R -> nat) : Prop :=
  exists u, class u /\ f = exceeds u.
Definition pseudo_at_most {X} (class : (X -> R) -> Prop) (d : R) : Prop :=
  vc_at_most (thresholded class) d.

(** Lemma 21's class of 1[a = π(x)]·v(y), where x, a and y are read from a point z. *)
Definition product {X Y Z} (x : Z -> X) (a : Z -> nat) (y : Z -> Y) (policy : X -> nat) (v : Y -> R)
  : Z -> R := fun z => if a z =? policy (x z) then v (y z) else 0.
Definition products {X Y Z} (x : Z -> X) (a : Z -> nat) (y : Z -> Y)
    (policies : (X -> nat) -> Prop) (values : (Y -> R) -> Prop) (u : Z -> R) : Prop :=
  exists policy v, policies policy /\ values v /\ u = product x a y policy v.

(** Definition 13: N_1(α) is at most [size] on this sample. *)
Definition covered {X} (class : (X -> R) -> Prop) (sample : list X) (alpha size : R) : Prop :=
  exists cover, INR (length cover) <= size /\ forall u, class u ->
  exists c, In c cover /\ mean sample (fun x => Rabs (u x - c x)) <= alpha.
Definition is_covering_number {X} class (sample : list X) (alpha size : R) : Prop :=
  covered class sample alpha size /\ forall other, covered class sample alpha other ->
    size <= other.

(** The sample [own], but with the draws of [other] at the marked places. *)
Fixpoint exchanged {X} (marks : list bool) (own other : list X) : list X :=
  match marks, own, other with
  | mark :: marks, x :: own, y :: other => (if mark then y else x) :: exchanged marks own other
  | _, _, _ => []
  end.

Section Deviations.
  Context {X : Type} (d : law X) (class : (X -> R) -> Prop).

  Definition in_range (b : R) : Prop := forall u, class u -> surely d (fun x => 0 <= u x <= b).

  Definition means_within (alpha : R) (sample : list X) : Prop :=
    forall u, class u -> Rabs (mean sample u - expect d u) <= alpha.

  Definition means_differ (t : R) (first second : list X) : Prop :=
    exists u, class u /\ t < Rabs (mean first u - mean second u).

  (** The chance of an event about two independent samples. *)
  Definition chance_of_two (n : nat) (event : list X -> list X -> Prop) : R :=
    expect (draws n d) (fun first => probability (draws n d) (event first)).

  (** All that Pollard's proof needs of measurability: exchanging some draws between two independent
      samples leaves the chance of [means_differ] as it was. For a probability measure this is
      Fubini's theorem, if that event is measurable, as it is for countably many measurable
      functions. A [law] need not be a measure, so this cannot be assumed of every law. *)
  Definition suitably_measurable : Prop := forall marks t,
    chance_of_two (length marks) (fun first second =>
      means_differ t (exchanged marks first second) (exchanged marks second first))
    = chance_of_two (length marks) (means_differ t).
End Deviations.
