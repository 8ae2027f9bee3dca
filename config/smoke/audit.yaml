audit:
  draws: 2e4
  tree_releases: 4e4
