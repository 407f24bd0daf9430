name: aicd
description: Show what a pull request declares about coding agents, and whether its new code looks machine-written.

inputs:
  fail-on:
    description: One of undisclosed, declared, likely-machine, uncertain and any-file. Without it, findings fail nothing.
    default: ""
  exclude:
    description: Files to leave out, named as in .gitignore, with one pattern on each line.
    default: ""
  base:
    description: The branch or commit that the change is compared with.
    default: ${{ github.base_ref || github.event.merge_group.base_sha || github.event.before }}
  head:
    description: The last commit of the change.
    default: ${{ github.event.pull_request.head.sha || 'HEAD' }}

outputs:
  summary:
    description: The path of the summary in Markdown, for a later step to post as a comment.
    value: ${{ steps.scan.outputs.summary }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install aicd
      shell: bash
      # Outside of the checkout, so that nothing in the pull request can affect the installation.
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv aicd-venv
        aicd-venv/bin/python -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
    - id: scan
      name: Scan the change
      shell: bash
      # Inputs come through the environment, where a branch's name can't become a command.
      env:
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        FAIL_ON: ${{ inputs.fail-on }}
        EXCLUDE: ${{ inputs.exclude }}
      run: |
        if [[ "$BASE" =~ ^0*$ ]]; then
          echo "::error::This event has no earlier commit to compare with. Give the input base."
          exit 2
        fi
        summary="$(mktemp -d "$RUNNER_TEMP/aicd.XXXXXX")/summary.md"
        options=("--diff=$BASE...$HEAD" "--out=$summary")
        if [ -n "$FAIL_ON" ]; then options+=("--fail-on=$FAIL_ON"); fi
        while IFS= read -r pattern; do
          if [ -n "$pattern" ]; then options+=("--exclude=$pattern"); fi
        done <<< "$EXCLUDE"
        # The runner would obey a file name or a trailer that looks like one of its commands.
        token="$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
        echo "::stop-commands::$token"
        status=0
        "$RUNNER_TEMP/aicd-venv/bin/aicd" scan "${options[@]}" 2>&1 || status=$?
        echo "::$token::"
        if [ -f "$summary" ]; then
          cat "$summary" >> "$GITHUB_STEP_SUMMARY"
          echo "summary=$summary" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"
