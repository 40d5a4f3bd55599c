# A GitHub Actions workflow that gates pull requests on speed. Copy it to .github/workflows/.
name: speed
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: old
      # The runner's own GCC is too old.
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: new/environment.yml
      - name: Build both
        run: |
          for side in old new; do
            cmake -S $side -B $side/build -DCMAKE_PREFIX_PATH="$CONDA_PREFIX"
            cmake --build $side/build --parallel "$(nproc)"
          done
      # On a runner with a card, add a step with --backend gpu: it fails if the card is gone.
      - name: Compare
        run: |
          status=0
          new/build/bin/bench compare old/build new/build --backend cpu --markdown gate.md || status=$?
          if [ -e gate.md ]; then cat gate.md >>"$GITHUB_STEP_SUMMARY"; fi
          exit "$status"
