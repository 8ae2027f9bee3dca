"""The rates of private pricing, with the theory's constants, up to 10^34 customers."""
