"""Privacy audits: lower bounds on ε from samples, and the exact privacy loss of a tree."""
