# Our reading of the paper. docs/verdicts.md explains the keys, and how results/statements.csv is computed from them.
paper: Cao & Gao
title: Contextual Decision-making under Parametric Uncertainty and Data-driven Optimistic Optimization
caveat: Readings of proofs are model-labelled, and the authors have not reviewed them.

errata: # numbered as in docs/errata-cao-gao.md
  1: {kind: error, reason: "The radius shrinks with the size of the features, while the error does not."}
  2: {kind: error, reason: "For a nonlinear model the proof also fails, as the gradients depend on the noise."}
  3: {kind: error, reason: "A logarithm in the radius is negative for small noise, and undefined for a linear model."}
  4: {kind: error, reason: "The warm-up is too short, by a constant factor or by a factor of the dimension."}
  5: {kind: error, reason: "The rank-one model does not meet Assumption 3."}
  6: {kind: error, reason: "The section's matrix grows with the noise, so for large noise its set misses the true parameter."}
  7: {kind: error, reason: "The bound uses one problem's optimiser where it needs those of both."}
  8: {kind: error, reason: "The two matrices differ unless the link is the identity."}
  9: {kind: gap, reason: "Logistic data that a plane separates have no estimate, and the bounds do not count that chance."}
  10: {kind: misprint, reason: "The radius differs from the one that the proof derives, perhaps through damage in our copy."}
  11: {kind: misprint, reason: "The bound has other powers of the link's slope than the last line of its proof."}
  12: {kind: error, reason: "The formula has the service time's variance where its second moment belongs."}
  13: {kind: error, reason: "The constant μ divides by the second task's rate once too often."}
  14: {kind: error, reason: "The proof bounds each period's sum capped at 1, but the claim caps each customer's term."}
  15: {kind: error, reason: "For least squares the two methods have the same uncertainty set."}
  16: {kind: error, reason: "In the example as given, one fixed action has no regret."}
  17: {kind: error, reason: "If an action's reward depends on a parameter that it does not reveal, the regret can be linear."}
  18: {kind: gap, reason: "Several constants do not follow from the proof."}
  19: {kind: error, reason: "The bound's main term scales as the square of the rewards, so with small rewards regret exceeds it."}
  20: {kind: gap, reason: "The threshold on the least eigenvalue is shown to be enough only for flat links, such as the logistic."}
  21: {kind: slip, reason: "The proof applies a bound for a fixed direction to one that depends on the data."}
  22: {kind: gap, reason: "The bound on the linearisation's error needs smoothness that the lemma does not assume."}
  23: {kind: misprint, reason: "The norm, the constant η and the round at which λ₀ is taken differ from those in the proof."}
  24: {kind: misprint, reason: "The sign and the norm differ from those in the proof."}
  25: {kind: misprint, reason: "The least weight should be squared, as it is in the line above."}
  26: {kind: misprint, reason: "The text divides the warm-up's length by λ₋², where its proof rightly has λ₋."}
  27: {kind: misprint, reason: "The prose swaps the chances φ and 1 − φ, which does no harm, and the weights lack a square root."}
  28: {kind: slip, reason: "The proof names a stronger hypothesis than it uses."}

statements:
  theorem-1:
    main: true
    says: On fixed data, an ellipsoid around the estimate holds the true parameter, with a stated radius of order √d.
    errata: [1, 2]
    rests_on: [lemma-3]
    repair: A radius of that order holds for a linear model. For any other, ours has a factor √(ln n) for n observations.
    repair_basis: proved
  theorem-2:
    main: true
    says: On data that a policy chose, the ellipsoid holds the true parameter in one round or in all, with a stated radius of order d ln n.
    errata: [3]
    rests_on: [lemma-4]
    repair: It holds once a constant in the logarithm has a floor.
    repair_basis: proved
  theorem-3:
    main: true
    says: Under five assumptions and a stated warm-up, the optimistic policy has regret Õ(√N) in N rounds.
    errata: [17, 18]
    rests_on: [theorem-2, lemma-2, equation-9, lemma-5, lemma-6, lemma-ec4]
    repair: The rate in N holds. If the reward or the model is curved, it takes a warm-up of Õ(√N) rounds, and a higher power of d.
    repair_basis: proved
  proposition-1:
    main: true
    says: For a generalised linear model, the regret is under a stated bound of order Õ(d√N).
    errata: [19]
    rests_on: [lemma-7, lemma-8, lemma-ec7, lemma-ec8]
    repair: The rate holds, with the proof's radius and the reward's range each taken as at least 1.
    repair_basis: proved
  corollary-1:
    main: true
    says: The worst and best cases over the ellipsoid bound the reward of every action at once.
    errata: [1, 2]
    rests_on: [theorem-1, lemma-2, equation-9]
    repair: It holds with the repaired radius of Theorem 1.
    repair_basis: proved
  corollary-2:
    main: true
    says: The highest worst case is below the best reward, and within O(1/√n) of it for i.i.d. data and a Lipschitz reward.
    errata: [1, 2]
    rests_on: [corollary-1]
    repair: It holds with the repaired radius of Theorem 1, and so with its factor √(ln n) for a nonlinear model.
    repair_basis: proved
  corollary-3:
    main: true
    says: A random warm-up of a stated length gathers enough data in every direction.
    errata: [4]
    repair: A longer warm-up, still logarithmic in the chance of failure, is enough.
    repair_basis: proved
  lemma-1:
    says: Linearising the estimating equation in the noise gives the set (5), and moves the best case by the order of the squared radius.
    errata: [22]
    repair: For the estimating equation (8), the only one that the paper uses, the linearisation is exact.
    repair_basis: proved
  lemma-2:
    says: Linearising the reward moves the best case by at most the reward's curvature times the squared distance to the optimiser.
    errata: [7]
    repair: It moves by at most half the curvature times the square of the ellipsoid's longest half-axis.
    repair_basis: proved
  lemma-3:
    says: On fixed data, the normalised noise is under a stated bound of order √d.
    errata: [1, 2]
    repair: Take the union bound over the unit ball, and for a nonlinear model over the parameter set too.
    repair_basis: proved
  lemma-4:
    says: On data that a policy chose, the normalised noise is under stated bounds, of order √(d ln n) at a fixed θ and d ln n at the estimate.
    errata: [3, 21]
    rests_on: [lemma-ec2, lemma-ec3]
    repair: Part I holds for δ ≤ 1/e, and part II once the constant ς in its logarithm has a floor.
    repair_basis: proved
  lemma-5:
    says: Near the true parameter, the information matrices at the estimate and at the truth are comparable.
  lemma-6:
    says: The squared gradients, each normalised by the information before it, sum to O(d ln N).
  lemma-7:
    says: For a generalised linear model, a stated radius of order √d ln n holds in every round in which the least eigenvalue passes a threshold.
    errata: [10, 20]
    rests_on: [lemma-ec5]
    repair: Use the proof's radius, and a threshold that suits any link.
    repair_basis: proved
  lemma-8:
    says: Lemma 6 carries over to the Fisher matrix at the estimate.
    errata: [11, 20]
    rests_on: [lemma-ec6]
    repair: Use the bound with which the proof ends, and a threshold that suits any link.
    repair_basis: proved
  lemma-ec1:
    says: A loss that meets the restricted secant inequality meets Assumption 3.
    errata: [28]
  lemma-ec2:
    says: A self-normalised variable has a Gaussian tail, up to a logarithm (de la Peña, Klass and Lai).
  lemma-ec3:
    says: The largest of n sub-Gaussian noises is O(σ√ln n).
  lemma-ec4:
    says: When the information matrix is large, the ellipsoid lies in a small ball.
  lemma-ec5:
    says: Part I of Lemma 4 carries over to the Fisher matrix.
    errata: [23, 21]
    rests_on: [lemma-ec2]
    repair: Read it as its proof has it, for δ ≤ 1/e.
    repair_basis: proved
  lemma-ec6:
    says: Lemma 6 carries over to the Fisher matrix at the true parameter.
    errata: [11]
    repair: Use the bound with which the proof ends, which is Lemma 6 for weighted gradients.
    repair_basis: proved
  lemma-ec7:
    says: Within the ellipsoid, a mean response is off by at most 5/2 times its linearised width.
    errata: [24, 20]
    repair: Read it as its proof has it, with a threshold that suits any link.
    repair_basis: proved
  lemma-ec8:
    says: After the warm-up, the least eigenvalue is likely to pass the threshold that Proposition 1 needs.
    rests_on: [corollary-3]
    repair: Explore for as long as the repaired Corollary 3 asks.
    repair_basis: proved
  section-2.3:
    says: The best case differs from that of an earlier method (JERO, by Zhu et al.), even after rescaling the radius.
    errata: [15]
    repair: They agree when the size of JERO's set is the squared radius. No result depends on the comparison.
    repair_basis: proved
  equation-8:
    says: Some compact set holds a root of the estimating equation for all data, which Appendix A calls no loss of generality.
    errata: [9]
    repair: State each result on the event that the estimate exists and lies in the parameter set.
    repair_basis: proved
  equation-9:
    says: With unit weights, the ellipsoid's matrix V̄ from Section 2 equals the matrix V̂ of Section 3.
    errata: [8]
    repair: Read (9) as a definition. The theorems are about V̂.
    repair_basis: proved
  remark-1:
    says: Theorem 1 and Corollary 1 carry over to bounded weights.
    errata: [25]
    rests_on: [corollary-1]
    repair: Square the least weight, and use the repaired radius of Theorem 1.
    repair_basis: proved
  remark-on-slopes:
    says: Proposition 1's bound grows as the square root of the ratio of the link's greatest slope to its least, while that of the earlier policy GLM-UCB grows as the ratio itself.
    rests_on: [proposition-1]
    repair: It holds for the repaired bound's term in √N. The warm-up grows as the fourth power of the ratio.
    repair_basis: proved
  example-4:
    says: In the given example, which breaks Assumption 4 and has θ* > 0, no policy has sublinear regret.
    errata: [16]
    repair: It holds if the sign of the first parameter is unknown and the rewards are hidden.
    repair_basis: proved
  section-ec3.4:
    says: After a random warm-up of τ₃ rounds, the least eigenvalue is likely to be as large as Theorem 3 needs.
    errata: [26]
    rests_on: [corollary-3]
    repair: Explore for as long as the repaired Corollary 3 asks.
    repair_basis: proved
  section-5.1:
    says: A queue with arrival rate Λ, whose service time has mean m and variance v, has the mean wait Λv/(2(1 − Λm)). Pricing it optimistically has regret Õ(d√N).
    errata: [12, 10, 27]
    rests_on: [equation-8, remark-1, corollary-2, proposition-1, section-ec4.2, equation-ec7]
    repair: Put v + m² for v in the wait. The regret bound should carry over to the queue.
    repair_basis: unproved
  section-5.2:
    says: The rank-one model meets Assumption 3, so the theorems apply to it with the section's matrix.
    errata: [5, 6]
    rests_on: [corollary-2, theorem-3, section-ec3.4]
    repair: Use the matrix (9), and assume only that Assumption 3 holds when summed over the data, which we measure.
    repair_basis: unproved
  section-ec4.2:
    says: The queue's printed wait changes by at most μ times the change in a customer's chance of needing a second task.
    errata: [13]
    repair: Divide the second term of μ by the second task's rate, and not by its square.
    repair_basis: proved
  equation-ec7:
    says: Lemma 6 carries over to several customers in a period.
    errata: [14]
    repair: Cap each period's sum, and not each customer's term.
    repair_basis: proved
