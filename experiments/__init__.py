"""The experiments of docs/measurements.md. `python -m experiments` runs and draws them."""
