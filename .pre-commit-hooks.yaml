- id: aicd
  name: aicd scan
  description: Show code that looks machine-written. Verdicts are leads, never proof.
  entry: aicd scan --pre-commit
  language: python
  require_serial: true
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
