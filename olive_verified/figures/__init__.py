"""Figures of runs and analyses. Each module fills a matplotlib figure that `plot` gives it."""
