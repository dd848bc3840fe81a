name: passbar accept

on:
  issue_comment:
    types: [created]

permissions: {}

jobs:
  accept:
    if: ${{ github.event.issue.pull_request && contains(github.event.comment.body, '/passbar') }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # the commit
      pull-requests: write # the comment and the reply
      actions: write # read the check's report, and start the check again
    steps:
      # Anyone's comment starts this job. Never check out or run the pull request's code here.
      - uses: OWNER/passbar@v0
        with:
          mode: accept
