- id: aicd
  name: aicd scan
  description: Show staged code that looks machine-written. Verdicts are leads, never proof.
  entry: aicd scan --staged
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
