"""Intervals, rate fits and verdicts. Nothing here knows of either paper."""
