name: onstyle check
description: Holds a pull request's commits, comments, Markdown, title and description to the repository's rules on writing.
inputs:
  range:
    description: The commits to check, such as v1.0..HEAD. By default they are those that the pull request or the push adds.
    default: ""
runs:
  using: composite
  steps:
    # The texts go through the environment, where no shell reads them.
    - shell: bash
      env:
        RANGE: ${{ inputs.range }}
        BEFORE: ${{ github.event_name == 'push' && github.event.before || '' }}
        TITLE: ${{ github.event.pull_request.title }}
        BODY: ${{ github.event.pull_request.body }}
      run: sh "$GITHUB_ACTION_PATH/scripts/action.sh"
