name: keylint
description: Blocks bad Redis and memcached cache keys, and annotates the lines that cause them

inputs:
  diff:
    description: >-
      Report only what the merge base with this ref lacks. The default is a pull request's target branch,
      which needs `fetch-depth: 0`. With an empty value, everything outside the baseline is reported.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.merge_group.base_sha }}
  sarif:
    description: Also write SARIF to this file
    default: ""
  arguments:
    description: More arguments for `keylint check`, one on each line
    default: ""

runs:
  using: composite
  steps:
    - name: Identify the build
      id: build
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find CMakeLists.txt analyzer rules /etc/os-release -xtype f -print0 | sort -z | xargs -0 cat | sha256sum)
        echo "digest=${digest%% *}" >>"$GITHUB_OUTPUT"

    - uses: actions/cache/restore@v4
      id: cache
      with:
        path: ${{ runner.temp }}/keylint/keylint
        key: keylint-${{ runner.arch }}-${{ steps.build.outputs.digest }}

    - name: Install keylint
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/provide" "$RUNNER_TEMP/keylint/keylint"'

    # Saved before the check, so that a run which blocks does not lose the build.
    - uses: actions/cache/save@v4
      if: steps.cache.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/keylint/keylint
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check cache keys
      shell: bash
      env:
        DIFF: ${{ inputs.diff }}
        SARIF: ${{ inputs.sarif }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        mapfile -t arguments < <(sed '/^$/d' <<<"$ARGUMENTS")
        "$RUNNER_TEMP/keylint/keylint" check --format github ${DIFF:+"--diff=$DIFF"} \
            ${SARIF:+"--report=sarif=$SARIF"} "${arguments[@]}"
