# Use both. Git fires the first on a clean merge, and the second when a commit finishes any other.
- id: evalgate-merge
  name: evalgate, before a merge
  entry: evalgate hook run pre-merge-commit
  language: python
  stages: [pre-merge-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
- id: evalgate-commit
  name: evalgate, if this commit finishes a merge
  entry: evalgate hook run pre-commit
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
