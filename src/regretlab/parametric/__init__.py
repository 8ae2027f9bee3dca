"""Cao & Gao: one uncertainty set for any parametric model, for robust and for optimistic decisions."""
