"""Mutation testing of the mathematics: `tox -e mutation`, described in docs/measurements.md."""
