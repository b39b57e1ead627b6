"""The glue around the referee that is proved in `proofs/coq/Referee`. None of it is proved."""
