# Copy to .github/workflows/aicd.yml, and set the repository variable AICD_SOURCE to aicd's git URL,
# as git+https://HOST/OWNER/aicd@TAG. The name aicd on PyPI is another project's.
name: aicd
on: pull_request

permissions:
  actions: read # In a private repository, the upload needs it to read the workflow's run.
  contents: read
  security-events: write

jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # Before the checkout, so that nothing in the pull request can affect the installation.
      - run: pip install "$AICD_SOURCE"
        env:
          AICD_SOURCE: ${{ vars.AICD_SOURCE }}
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # --diff needs the merge base.
          persist-credentials: false
      # To fail the job too, add: --fail-on policy --pull-request "$GITHUB_EVENT_PATH"
      - run: aicd scan --diff "origin/$GITHUB_BASE_REF" -o "$RUNNER_TEMP/aicd.sarif"
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }} # A failed gate still has results to show.
        with:
          sarif_file: ${{ runner.temp }}/aicd.sarif
