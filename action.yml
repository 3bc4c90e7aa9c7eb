name: casecheck
description: Build solutions, judge them on their cases, and annotate what fails
inputs:
  args:
    description: Arguments for casecheck, quoted as in a shell. Nothing in them is expanded.
    default: ""
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "hash=$(find Cargo.* build.rs src cases -type f | sort | xargs cat | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/casecheck
        key: casecheck-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --force --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/casecheck"
    - shell: bash
      env:
        ARGUMENTS: ${{ inputs.args }}
      run: |
        printf '%s' "$ARGUMENTS" | xargs -r printf '%s\n' > "$RUNNER_TEMP/casecheck-arguments"
        words=()
        while IFS= read -r word; do words+=("$word"); done < "$RUNNER_TEMP/casecheck-arguments"
        "$RUNNER_TEMP/casecheck/bin/casecheck" "${words[@]}"
