# Runs the matrix on one runner for each driver, merges the results, fails on a regression against
# a committed baseline, and publishes the page.
#
# Before use: set CUDA_MATRIX and the runners' tags, and commit matrix.lock. To accept a run as the
# baseline, commit its `public/results.json` as `matrix-baseline.json`.
stages: [probe, report]

variables:
  CUDA_MATRIX: git+https://example.org/your-org/cuda-matrix.git

default:
  image: python:3.12
  before_script:
    - python3 -m venv .matrix-tool
    - .matrix-tool/bin/pip install --quiet "$CUDA_MATRIX"
    - export PATH="$PWD/.matrix-tool/bin:$PATH"

probe:
  stage: probe
  tags: [$DRIVER]
  parallel:
    matrix:
      - DRIVER: [driver-535, driver-580]
        SHARD: ["1", "2"]
  script:
    - matrix run --locked --link --shard "$SHARD/2" --out "runs/$DRIVER-$SHARD"
  # Verdicts are for the gate to judge.
  allow_failure:
    exit_codes: [1, 3]
  artifacts:
    when: always
    paths: [runs]

pages:
  stage: report
  when: always
  script:
    - mkdir public
    - matrix report runs/* --format json > public/results.json
    - matrix report runs/* --format html > public/index.html
    - matrix report runs/* --format junit > junit.xml
  artifacts:
    paths: [public]
    reports:
      junit: junit.xml

gate:
  stage: report
  needs: [pages]
  rules:
    - exists: [matrix-baseline.json]
  script:
    - matrix diff matrix-baseline.json public/results.json
