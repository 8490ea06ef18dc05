name: cuda-matrix
description: Test CUDA, cuDNN and framework combinations on this runner's GPU and driver
branding: {icon: grid, color: green}

inputs:
  config:
    description: The configuration file
    default: matrix.yaml
  out:
    description: The folder for results.json, its reports and the logs
    default: matrix-results
  shard:
    description: The part of the cells to run, as I/N
    default: ""
  only:
    description: A glob for the ids of the cells to run
    default: ""
  baseline:
    description: Earlier results to compare with; then only a regression fails the step
    default: ""
  engine:
    description: auto, docker or local
    default: auto
  link:
    description: Mount each cell's files into a thin image, which is faster and takes less disk
    default: "true"
  locked:
    description: Refuse to change matrix.lock
    default: "false"
  gate:
    description: With false, verdicts do not fail the step, so that a later job can decide
    default: "true"
  run:
    description: With false, only put `matrix` on the PATH
    default: "true"
  python:
    description: A Python 3.10 or newer on the runner
    default: python3

outputs:
  results:
    description: The path of results.json
    value: ${{ steps.run.outputs.results }}
  exit-code:
    description: The exit code of `matrix run`
    value: ${{ steps.run.outputs.exit-code }}

runs:
  using: composite
  # Inputs reach the scripts as variables, never as code.
  steps:
    - name: Install cuda-matrix
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        tool="$RUNNER_TEMP/cuda-matrix"
        "$PYTHON" -m venv "$tool/venv"
        "$tool/venv/bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        # The command alone, so that the job's own `python` stays first.
        mkdir -p "$tool/bin"
        ln -sf "$tool/venv/bin/matrix" "$tool/bin/matrix"
        echo "$tool/bin" >>"$GITHUB_PATH"

    - name: Run the matrix
      id: run
      if: inputs.run == 'true'
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        OUT: ${{ inputs.out }}
        SHARD: ${{ inputs.shard }}
        ONLY: ${{ inputs.only }}
        BASELINE: ${{ inputs.baseline }}
        ENGINE: ${{ inputs.engine }}
        LINK: ${{ inputs.link }}
        LOCKED: ${{ inputs.locked }}
        GATE: ${{ inputs.gate }}
      run: |
        options=("--config=$CONFIG" "--out=$OUT" "--engine=$ENGINE")
        if [ -n "$SHARD" ]; then options+=("--shard=$SHARD"); fi
        if [ -n "$ONLY" ]; then options+=("--only=$ONLY"); fi
        if [ -n "$BASELINE" ]; then options+=("--baseline=$BASELINE"); fi
        if [ "$LINK" = true ]; then options+=(--link); fi
        if [ "$LOCKED" = true ]; then options+=(--locked); fi
        code=0
        matrix run "${options[@]}" || code=$?
        echo "results=$OUT/results.json" >>"$GITHUB_OUTPUT"
        echo "exit-code=$code" >>"$GITHUB_OUTPUT"
        # Only these codes come with a finished table.
        case "$code" in
          0 | 1 | 3) cat "$OUT/results.md" >>"$GITHUB_STEP_SUMMARY" ;;
          *) exit "$code" ;;
        esac
        if [ "$GATE" = true ]; then exit "$code"; fi
