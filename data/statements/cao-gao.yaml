# Our reading of the paper. docs/verdicts.md explains the keys, and how results/statements.csv is computed from them.
paper: Cao & Gao
title: Contextual Decision-making under Parametric Uncertainty and Data-driven Optimistic Optimization
caveat: Readings of proofs are model-labelled, and the authors have not reviewed them.

errata: # numbered as in docs/errata-cao-gao.md
  1: {kind: error, reason: "The radius shrinks with the size of the features, while the error does not."}
  2: {kind: error, reason: "For a nonlinear f the proof also fails, as its gradients depend on the noise."}
  3: {kind: error, reason: "A logarithm in the radius is negative for small noise, and undefined for a linear f."}
  4: {kind: error, reason: "The warm-up is too short, by a constant factor or by a factor of the dimension."}
  5: {kind: error, reason: "The rank-one model does not meet Assumption 3."}
  6: {kind: error, reason: "The section's matrix grows with the noise, so its set stops covering."}
  7: {kind: error, reason: "The gap is bounded at the wrong optimiser."}
  8: {kind: error, reason: "The two matrices differ unless the link is the identity."}
  9: {kind: gap, reason: "Logistic data that a plane separates have no root, and that chance is never counted."}
  10: {kind: misprint, reason: "The radius differs from the one that the proof derives, perhaps through damage in our copy."}
  11: {kind: misprint, reason: "The bound has other powers of the link's slope than the last line of its proof."}
  12: {kind: error, reason: "The formula has the service time's variance where its second moment belongs."}
  13: {kind: error, reason: "The constant μ divides by the second task's rate once too often."}
  14: {kind: error, reason: "The determinant does not control a sum that is capped customer by customer."}
  15: {kind: error, reason: "For least squares the two sets coincide."}
  16: {kind: error, reason: "In the example as given, one fixed action has no regret."}
  17: {kind: error, reason: "If an action's reward rests on a parameter that it does not reveal, the regret can be linear."}
  18: {kind: gap, reason: "Several constants do not follow from the proof."}
  19: {kind: error, reason: "The bound shrinks as the square of the reward's unit, so small rewards pass it."}
  20: {kind: gap, reason: "The threshold of the event ℰₙ is shown to be enough only for flat links, such as the logistic."}
  21: {kind: slip, reason: "The proof applies a bound for a fixed direction to one that depends on the data."}
  22: {kind: gap, reason: "The bound on the gap needs smoothness that the lemma does not assume."}
  23: {kind: misprint, reason: "The norm, η and the index of λ₀ differ from those in the proof."}
  24: {kind: misprint, reason: "The sign and the norm differ from those in the proof."}
  25: {kind: misprint, reason: "The least weight should be squared, as it is in the line above."}
  26: {kind: misprint, reason: "The text squares λ₋, and its proof rightly does not."}
  27: {kind: misprint, reason: "The prose swaps φ and 1 − φ, which costs nothing, and the weights lack a square root."}
  28: {kind: slip, reason: "The proof names a stronger hypothesis than it uses."}

statements:
  theorem-1:
    main: true
    says: On fixed data, an ellipsoid around the estimate holds the true parameter, with a stated radius of order √d.
    errata: [1, 2]
    rests_on: [lemma-3]
    repair: A radius of the same order holds for a linear f, and one larger by √ln n for any other.
    repair_basis: proved
  theorem-2:
    main: true
    says: On data that a policy chose, a stated radius of order d ln n holds the true parameter in any one round, and the radius (14) in all.
    errata: [3]
    rests_on: [lemma-4]
    repair: It holds as printed once the constant ς has a floor.
    repair_basis: proved
  theorem-3:
    main: true
    says: Under its five assumptions and an event, the optimistic policy has regret Õ(√N) in N rounds.
    errata: [17, 18]
    rests_on: [theorem-2, lemma-2, equation-9, lemma-5, lemma-6, lemma-ec4]
    repair: The rate holds with a warm-up of Õ(√N) rounds whenever the reward or the model is curved.
    repair_basis: proved
  proposition-1:
    main: true
    says: For a generalised linear model, the regret is under a stated bound, which is Õ(d√N).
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
    says: The robust decision's value is below the best reward, and for i.i.d. data and a Lipschitz reward within O(1/√n) of it.
    errata: [1, 2]
    rests_on: [corollary-1]
    repair: It holds with the repaired radius of Theorem 1.
    repair_basis: proved
  corollary-3:
    main: true
    says: A random warm-up of τ₁ rounds gathers enough information in every direction.
    errata: [4]
    repair: A longer warm-up, still logarithmic in 1/δ, is enough.
    repair_basis: proved
  lemma-1:
    says: Linearising in the noise gives the set (5), and moves the best case by O(ρ²).
    errata: [22]
    repair: For the oracle (8), which is the only one that the paper uses, nothing moves at all.
    repair_basis: proved
  lemma-2:
    says: Linearising the reward moves the best case by at most ħ_r times the squared distance to its optimiser.
    errata: [7]
    repair: It moves by at most ħ_r/2 times the square of the ellipsoid's longest half-axis.
    repair_basis: proved
  lemma-3:
    says: On fixed data, the normalised noise is under a stated bound of order √d.
    errata: [1, 2]
    repair: Use a net of the unit ball, and for a nonlinear f a net of Θ too.
    repair_basis: proved
  lemma-4:
    says: On data that a policy chose, the normalised noise is under stated bounds, of order √(d ln n) at a fixed θ and d ln n at the estimate.
    errata: [3, 21]
    rests_on: [lemma-ec2, lemma-ec3]
    repair: Part I holds for δ ≤ 1/e, and part II once ς has a floor.
    repair_basis: proved
  lemma-5:
    says: Near the true parameter, the information matrices at the estimate and at the truth are comparable.
  lemma-6:
    says: The squared gradients, each normalised by the information before it, sum to O(d ln N).
  lemma-7:
    says: For a generalised linear model, a stated radius of order √d ln n holds in every round of the event ℰₙ.
    errata: [10, 20]
    rests_on: [lemma-ec5]
    repair: Use the proof's radius, and a threshold that suits any link.
    repair_basis: proved
  lemma-8:
    says: Lemma 6 carries over to the Fisher matrix at the estimate.
    errata: [11, 20]
    rests_on: [lemma-ec6]
    repair: Use the last line of the proof, and a threshold that suits any link.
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
    repair: Use the last line of the proof, which is Lemma 6 for weighted gradients.
    repair_basis: proved
  lemma-ec7:
    says: Within the ellipsoid, a mean response is off by at most 5/2 times its linearised width.
    errata: [24, 20]
    repair: Read it as its proof has it, with a threshold that suits any link.
    repair_basis: proved
  lemma-ec8:
    says: After the warm-up, the event ℰₙ of Appendix A is likely.
    rests_on: [corollary-3]
    repair: Explore for as long as the repaired Corollary 3 asks.
    repair_basis: proved
  section-2.3:
    says: The best case differs from that of the JERO framework, even after rescaling the radius.
    errata: [15]
    repair: They agree when JERO's size is the squared radius. No result depends on the comparison.
    repair_basis: proved
  equation-8:
    says: Some compact Θ holds a root of the oracle for all data, which Appendix A calls no loss of generality.
    errata: [9]
    repair: State each result on the event that the estimate is a root in Θ.
    repair_basis: proved
  equation-9:
    says: With unit weights, the matrix V̄ of Section 2 is the matrix V̂ of Section 3.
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
    says: Appendix A's bound grows as the root of the ratio of the link's greatest slope to its least, where GLM-UCB's grows as that ratio.
    rests_on: [proposition-1]
    repair: It holds for the repaired bound's term in √N. The warm-up grows as the fourth power of the ratio.
    repair_basis: proved
  example-4:
    says: In the given example, which breaks Assumption 4 and has θ* > 0, no policy has sublinear regret.
    errata: [16]
    repair: It holds if the sign of the first parameter is unknown and the rewards are hidden.
    repair_basis: proved
  section-ec3.4:
    says: A random warm-up of τ₃ rounds makes the event of Theorem 3 likely.
    errata: [26]
    rests_on: [corollary-3]
    repair: Explore for as long as the repaired Corollary 3 asks.
    repair_basis: proved
  section-5.1:
    says: The queue's mean wait is Λv/(2(1 − Λm)), and pricing it optimistically has regret Õ(d√N).
    errata: [12, 10, 27]
    rests_on: [equation-8, remark-1, corollary-2, proposition-1, section-ec4.2, equation-ec7]
    repair: The wait has v + m² for v. The regret bound should carry over to the queue.
    repair_basis: unproved
  section-5.2:
    says: The rank-one model meets Assumption 3, so the theorems apply to it with the section's matrix.
    errata: [5, 6]
    rests_on: [corollary-2, theorem-3, section-ec3.4]
    repair: Use the matrix (9), and assume the inequality summed over the data, which we measure.
    repair_basis: unproved
  section-ec4.2:
    says: The queue's printed wait changes by at most μ times the change in φ.
    errata: [13]
    repair: Divide the second term by u₂ and not by its square.
    repair_basis: proved
  equation-ec7:
    says: Lemma 6 carries over to several customers in a period.
    errata: [14]
    repair: Cap each period's sum, and not each customer's term.
    repair_basis: proved
