- id: onstyle
  name: onstyle (comments and Markdown)
  description: Holds the comments and Markdown that a commit adds to the rules in .claude/onstyle.yaml.
  entry: onstyle check --staged
  language: node
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
- id: onstyle-message
  name: onstyle (commit message)
  description: Holds a commit's message to the rules in .claude/onstyle.yaml.
  entry: onstyle check --message
  language: node
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: 3.2.0
