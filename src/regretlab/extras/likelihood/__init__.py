"""The likelihood-ratio confidence sequence, which is in neither paper. docs/likelihood.md proves it.

sequence    the set Cₙ as data arrive
search      the best fit in Θ, and the extreme reward over Cₙ, by Newton's method
quadratic   one Newton step, held in Θ
policies    optimism over Cₙ, and the published rivals OFUGLB and GLM-UCB
sets        Cₙ as `fit_set` and `Learner` show it
"""
