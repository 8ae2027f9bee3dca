# Model-labelled from the supplement and the abstract; the authors have not reviewed it.
paper: Chen, Miao & Wang
title: Differential Privacy in Personalized Pricing with Nonparametric Demand Models
caveat: Readings of proofs are model-labelled, and the authors have not reviewed them.

errata: # numbered as in docs/errata-chen-miao-wang.md
  1: {kind: error, reason: "The printed noise is enough for only one of the two released sums, unless the main text halves ε."}
  2: {kind: gap, reason: "The argument gives the curvature constant C_H twice the powers that EC.12 has."}
  3: {kind: error, reason: "On the family that we inferred, a wrong price loses only half of the revenue that is printed."}
  4: {kind: error, reason: "The total variation is the whole gap between the mean demands, and the step takes half."}
  5: {kind: error, reason: "By EC.19 the best price strays up to h/(6 + 3h) from 2/3, which is more than h/12."}
  6: {kind: misprint, reason: "The means in EC.4 are wrongly divided by the epoch's length nⱼ."}
  7: {kind: misprint, reason: "The interval ends at the fifth price ρ₅, but ρ₄ is printed."}
  8: {kind: misprint, reason: "The proof's last line puts a factor C_H on the wrong term."}
  9: {kind: misprint, reason: "The proof's last display counts a loss for the well-chosen prices in place of the badly chosen ones."}
  10: {kind: misprint, reason: "The proof's last display has 2^J for 2J, and d for J."}
  11: {kind: slip, reason: "The lemma names four prices, and its proof covers the five that are needed."}
  12: {kind: slip, reason: "The proof cites EC.4 where it uses EC.5."}
  13: {kind: gap, reason: "The proofs of Lemmas 4 and 5 fit together only if the other cubes' demand is held fixed."}
  14: {kind: slip, reason: "The last step passes from mean to realised regret, which adds a term of lower order."}

statements:
  theorem-1:
    says: If the seller is trusted, T customers with d features cost a regret of T^((d+2)/(d+4)) + T^(d/(d+4))/ε at most, up to logarithms.
    main: true
    held: false
    note: We hold its proof, whose faults change a constant and not the rate.
    errata: [8, 14]
    rests_on: [lemma-ec1, lemma-ec2, lemma-ec3, corollary-ec1, equation-ec12, equation-ec14]
    repair: The rate holds with a larger constant, if the margins for dropping prices are as wide as we infer.
    repair_basis: proved
  central-privacy:
    says: The prices that this policy offers to other customers are ε-private in each customer's data.
    main: true
    note: The printed noise protects only one of two released sums. The main text may halve ε, and prices may reveal less than sums.
    rests_on: [section-ec1]
    repair: It holds with twice the printed noise.
    repair_basis: proved
  local-privacy:
    says: The local policy is ε-private for each customer.
    held: false
    note: We hold neither the policy nor a proof.
  local-upper-bound:
    says: If nobody is trusted, regret is at most ε^(−2/(d+2)) T^((d+1)/(d+2)), up to logarithms.
    main: true
    held: false
    note: We hold only the abstract's rate. The local policy that we run is our own.
  local-lower-bound:
    says: On some market, any locally private policy has regret of that order divided by d^(7/3).
    main: true
    held: false
    note: We hold the abstract's rate and its lemmas' proofs, whose faults change constants and not the rate.
    rests_on: [lemma-3, lemma-4, lemma-5, lemma-6]
    repair: The repaired steps give that rate for ε ≤ 1, on the markets that we inferred.
    repair_basis: proved
  lemma-3:
    says: Regret is at least a multiple of the chance that a price suits the wrong demand curve.
    held: false
    note: We hold its proof.
    errata: [9, 10]
    rests_on: [equation-ec20]
    repair: Count a loss of η²h²/288 for each such price, and give each of the J cubes the weight 1/(2J).
    repair_basis: proved
  lemma-4:
    says: Private reports tell two demand curves apart only as far as ε and the customers' own laws allow.
    held: false
    note: We hold its proof.
    errata: [13]
    repair: Hold the other cubes' demand fixed, and average afterwards.
    repair_basis: proved
  lemma-5:
    says: A customer reveals little of the demand curve unless their price is far from 2/3.
    held: false
    note: We hold its proof.
    errata: [13]
    rests_on: [lemma-5-proof]
    repair: Its last line is true once the other cubes' demand is held fixed.
    repair_basis: proved
  lemma-6:
    says: Prices far from 2/3 cost regret.
    held: false
    note: We hold its proof, but not the definition of its function φ.
    rests_on: [lemma-6-proof, equation-ec25]
    repair: A price p loses at least (|p − 2/3| − h/6)₊²/2.
    repair_basis: proved
  section-ec1:
    says: With the printed noise, the released revenues and counts are together ε-private.
    errata: [1]
    repair: Give each sum ε/2, which doubles the noise.
    repair_basis: proved
  lemma-ec1:
    says: The noise in every released sum is at most 19 ln²(2T³)/ε, with high probability.
  lemma-ec2:
    says: Each price's revenue and count stay near their means, with high probability.
    errata: [6]
    repair: Drop nⱼ from both means.
    repair_basis: cited
  lemma-ec3:
    says: Once its noisy count is large, a price's noisy mean revenue is near the true one.
    errata: [11, 12]
    rests_on: [lemma-ec1, lemma-ec2]
  corollary-ec1:
    says: The best price for a cube of similar customers never leaves that cube's interval of prices.
    errata: [7]
    rests_on: [lemma-ec3]
    repair: Put ρ₅ for ρ₄.
    repair_basis: cited
  equation-ec12:
    says: An interval of prices is cut only after a number of customers that grows as the interval narrows.
    errata: [2]
    rests_on: [lemma-ec3, corollary-ec1]
    repair: Put C_H² for C_H, given margins at least as wide as Lemma EC.3's error.
    repair_basis: proved
  equation-ec14:
    says: The regret of one cube between two cuts is bounded through the width of its interval.
    errata: [7]
    rests_on: [equation-ec12]
    repair: Put ρ₅ for ρ₄, and C_H⁴ for C_H² under the root.
    repair_basis: proved
  equation-ec20:
    says: In a cube of side h with the plain demand curve, a price that suits the perturbed curve loses at least η²h²/144.
    errata: [3]
    repair: Put 288 for 144.
    repair_basis: proved
  lemma-5-proof:
    says: Perturbing the demand curve moves the law of a customer's data, in total variation, by at most half the mean gap in demand.
    errata: [4]
    repair: Drop the half; the next step has a factor of 2 to spare.
    repair_basis: proved
  lemma-6-proof:
    says: In a cube of side h, every best price lies within h/12 of 2/3.
    errata: [5]
    repair: Put h/6 for h/12.
    repair_basis: proved
  equation-ec25:
    says: A price loses at least the square of its distance from the best price.
    errata: [3]
    rests_on: [lemma-6-proof]
    repair: Take half the square, and h/6 for h/12 in the next step.
    repair_basis: proved
