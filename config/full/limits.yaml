limits:
  radii: [logdet, paper, lemma4]
  horizon: 1e4
  runs: 1000
  freedoms: [2.5, 3, 4, 5, 10]
  factors: [2, 4, 8, 32, 128, 512, 2048]
