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
      # A binary may not start on another version of the system that built it.
      run: |
        cd "$GITHUB_ACTION_PATH"
        system=$({ echo "${ImageOS:-}"; cat /etc/os-release || sw_vers || uname; } 2> /dev/null | git hash-object --stdin)
        sources=$(find Cargo.* build.rs src cases -type f | sort | xargs cat | git hash-object --stdin)
        echo "key=casecheck-$RUNNER_OS-$RUNNER_ARCH-$system-$sources" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/casecheck
        key: ${{ steps.source.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # The repository's own rust-toolchain file may name a compiler that is too old.
      run: |
        cd "$GITHUB_ACTION_PATH"
        version=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
        rustup toolchain install "$version" --profile minimal --no-self-update || version=stable
        RUSTUP_TOOLCHAIN=$version cargo install --locked --force --path . --root "$RUNNER_TEMP/casecheck"
    # Left to the end of the job, the build would be saved only if every case passed.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/casecheck
        key: ${{ steps.source.outputs.key }}
    # A cache cannot be replaced, so each run saves its own, and starts from the latest with the same arguments.
    - id: work
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.args }}
      run: echo "key=casecheck-work-$RUNNER_OS-$(printf %s "$ARGUMENTS" | git hash-object --stdin)-" >> "$GITHUB_OUTPUT"
    - uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/casecheck-cache
        key: ${{ steps.work.outputs.key }}${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.work.outputs.key }}
    - id: judge
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.args }}
        CASECHECK_CACHE_DIR: ${{ runner.temp }}/casecheck-cache
      # `eval` would split the words as a shell does, but it would also run what is in them.
      run: |
        words=() word='' is_word='' quote=''
        end_word() {
          if [ -n "$is_word" ]; then words+=("$word"); fi
          word='' is_word=''
        }
        for ((at = 0; at < ${#ARGUMENTS}; at++)); do
          character=${ARGUMENTS:at:1} next=${ARGUMENTS:at+1:1}
          case "$quote,$character$next" in
            "','"* | '","'*) quote='' ;;
            ,\\$'\n' | '",\'$'\n') at=$((at + 1)) ;;
            ,\\? | '",\'[\\\"\$\`]) word+=$next is_word=1 at=$((at + 1)) ;;
            ,[\'\"]*) quote=$character is_word=1 ;;
            ,[[:space:]]*) end_word ;;
            *) word+=$character is_word=1 ;;
          esac
        done
        if [ -n "$quote" ]; then
          echo "error: a quote ($quote) in args is never closed" >&2
          exit 2
        fi
        end_word
        "$RUNNER_TEMP/casecheck/bin/casecheck" "${words[@]}"
    - if: ${{ !cancelled() }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/casecheck-cache
        key: ${{ steps.work.outputs.key }}${{ github.run_id }}-${{ github.run_attempt }}
