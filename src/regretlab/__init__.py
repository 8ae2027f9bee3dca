"""Experiments that test the theorems of Cao & Gao and of Chen, Miao & Wang."""
