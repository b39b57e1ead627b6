(** Each statement of Statements.v, proved under its name. *)

From Coq Require Import Lra.
From Olive Require Import Process.Episodes Guarantees.Budget Guarantees.Confidence Guarantees.Runs.
From Olive Require Import Guarantees.Guarantees Guarantees.Cost Guarantees.Choices.
From Olive Require Export Guarantees.Statements.

Theorem budget : budget_statement.
Proof. exact delta_budget. Qed.

Theorem lemma_1 : lemma_1_statement.
Proof. intros P f W; exact (policy_loss P W f). Qed.

Theorem lemma_2 : lemma_2_statement.
Proof. intros P eps; apply explore_or_stop; ring. Qed.

Theorem lemma_9 : lemma_9_statement.
Proof. intros P eps' theta; now apply explore_or_stop. Qed.

Theorem lemma_3 : lemma_3_statement.
Proof. intros M zeta phi; apply learn_few_times; lra. Qed.

Theorem lemma_10 : lemma_10_statement.
Proof. intros M zeta phi theta eta ? ?; apply learn_few_times; lra. Qed.

Theorem lemma_4 : lemma_4_statement.
Proof. exact values_confidence. Qed.

Theorem lemma_5 : lemma_5_statement.
Proof. exact own_errors_confidence. Qed.

Theorem lemma_6 : lemma_6_statement.
Proof. exact weighted_errors_confidence. Qed.

Theorem theorem_1_on_runs : theorem_1_on_runs_statement.
Proof.
  intros P M eps zeta given%setting_1.
  eapply on_runs; [exact given | apply exact_loss_covers].
Qed.

Theorem theorem_4_on_runs : theorem_4_on_runs_statement.
Proof.
  intros P M eps zeta theta eta given ? ?.
  eapply on_runs; eauto using setting_3, loss_covers.
Qed.

Theorem theorem_1 : theorem_1_statement.
Proof.
  intros P M eps zeta given. split.
  - eapply in_probability; [apply setting_1, given | apply exact_loss_covers | apply given].
  - apply episodes_are_few; apply given.
Qed.

Theorem theorem_4 : theorem_4_statement.
Proof.
  intros P M eps zeta theta eta given ? ?. split.
  - change (eps + _) with (robust_loss (INR (horizon P)) (INR M) eps theta eta).
    eapply in_probability; eauto using setting_3, loss_covers. apply given.
  - apply episodes_are_few; apply given.
Qed.

Theorem lawful_rule : lawful_rule_statement.
Proof. intros P th. eexists. apply last_choices_are_lawful. Qed.
