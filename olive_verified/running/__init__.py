"""`run`: from a problem and options to an algorithm's task, and from its record to a result."""
