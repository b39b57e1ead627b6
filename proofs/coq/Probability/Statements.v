(** Hoeffding's and Bernstein's inequalities, for [n] independent draws from any law. Theorems.v
    proves each statement. The lower tail is the upper tail of -g. *)

From Olive Require Export Probability.Basics.

Definition hoeffding_statement : Prop := forall A (d : law A) g lo hi t n,
  is_law d -> (1 <= n)%nat -> lo < hi -> 0 <= t -> surely d (fun a => lo <= g a <= hi) ->
  probability (draws n d) (fun s => t <= mean s g - expect d g)
  <= exp (- (2 * INR n * t ^ 2 / (hi - lo) ^ 2)).

Definition bernstein_statement : Prop := forall A (d : law A) g b v t n,
  is_law d -> (1 <= n)%nat -> 0 < b -> 0 < v -> 0 <= t ->
  surely d (fun a => Rabs (g a - expect d g) <= b) ->
  expect d (fun a => (g a - expect d g) ^ 2) <= v ->
  probability (draws n d) (fun s => t <= mean s g - expect d g)
  <= exp (- (INR n * t ^ 2 / (2 * v + 2 * b * t / 3))).

(** A fair coin meets the hypotheses of both, and refutes each with three times the exponent. *)
Definition coin : law R := finite [(1 / 2, -1); (1 / 2, 1)].

Definition exponents_cannot_be_tripled_statement : Prop :=
  let tail := probability (draws 1 coin) (fun s => 1 <= mean s id - expect coin id) in
  is_law coin /\ surely coin (fun a => -1 <= a <= 1) /\
  expect coin id = 0 /\ expect coin (fun a => a ^ 2) = 1 /\
  exp (- (3 * (2 / 2 ^ 2))) < tail /\ exp (- (3 * (1 / (2 + 2 / 3)))) < tail.
