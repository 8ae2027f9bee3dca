robust:
  instances: [linear, queue]
  sizes: [100, 300, 900]
  runs: 8
