name: regretlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13 # the newest for which no dependency needs a compiler
  - pip
  - pip:
      - --constraint requirements.txt
      - -e .[test]
