name: aicd
description: Show what a pull request declares about coding agents, and whether its new code looks machine-written.

inputs:
  fail-on:
    description: >-
      One of policy, undisclosed, declared, likely-machine, uncertain and any-file. By default a pull request is checked
      against the base's .aicd-policy.toml, and nothing else fails.
    default: ${{ github.event.pull_request && 'policy' || '' }}
  exclude:
    description: Files to leave out, named as in .gitignore, with one pattern on each line.
    default: ""
  base:
    description: The branch or commit that the change is compared with.
    default: ${{ github.base_ref || github.event.merge_group.base_sha || github.event.before }}
  head:
    description: The last commit of the change.
    default: ${{ github.event.pull_request.head.sha || 'HEAD' }}
  token:
    description: The token for fetching commits that the checkout lacks, such as a fork's head.
    default: ${{ github.token }}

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
        TOKEN: ${{ inputs.token }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        project="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        has() { git rev-parse --verify --quiet --end-of-options "$1^{commit}" > /dev/null; }
        fetch() {
          # The empty value drops any header that the checkout left, since GitHub refuses two.
          local key="http.$GITHUB_SERVER_URL/.extraheader"
          GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0="$key" GIT_CONFIG_VALUE_0="" GIT_CONFIG_KEY_1="$key" \
            GIT_CONFIG_VALUE_1="AUTHORIZATION: basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')" \
            git fetch --quiet --no-tags --no-recurse-submodules -- "$project" "$1"
        }
        has "$HEAD" || has "origin/$HEAD" || fetch "$HEAD"
        if [ -n "$GITHUB_BASE_REF" ] && [ "$BASE" = "$GITHUB_BASE_REF" ]; then
          # In the checkout, a branch or tag of that name may be the contributor's, with a policy of their own.
          fetch "+refs/heads/$BASE:refs/aicd/base"
          BASE=refs/aicd/base
        elif [[ -z "$GITHUB_BASE_REF" && "$BASE" =~ ^[0-9a-f]{40,64}$ ]] &&
          ! git merge-base --is-ancestor "$BASE" "$HEAD" 2> /dev/null; then
          # The branch is new or was force-pushed, so its last tip doesn't show where the change begins.
          if [ "$GITHUB_REF_NAME" != "$DEFAULT_BRANCH" ]; then
            BASE="$DEFAULT_BRANCH"
          elif ! { has "$BASE" || fetch "$BASE"; } 2> /dev/null || ! git merge-base "$BASE" "$HEAD" > /dev/null; then
            if ! has "$HEAD~1" && [ "$(git rev-parse --is-shallow-repository)" = false ]; then
              echo "::notice::This is the project's first commit, so there is nothing to compare it with."
              exit 0
            fi
            echo "::notice::The commit before this push is gone, so only the last commit is scanned."
            BASE="$HEAD~1"
          fi
        fi
        if [ -z "$BASE" ]; then
          echo "::error::This event has no earlier commit to compare with. Give the input base."
          exit 2
        fi
        summary="$(mktemp -d "$RUNNER_TEMP/aicd.XXXXXX")/summary.md"
        options=("--diff=$BASE...$HEAD" "--out=$summary")
        if [ -n "$GITHUB_BASE_REF" ]; then options+=("--pull-request=$GITHUB_EVENT_PATH"); fi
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
