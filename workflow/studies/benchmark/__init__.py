"""The likelihood set and its rivals on a published benchmark, with Appendix A's claim on slopes."""
