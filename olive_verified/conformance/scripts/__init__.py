"""Tests of scripts that play their own episodes, through `reset` and `step`."""
