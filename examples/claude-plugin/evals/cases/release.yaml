- id: skill-triggers
  prompt: Write release notes. We added dark mode, and removed the v1 API.
  checks:
    - skill_used: notes
    - contains: Breaking

- id: skill-stays-out
  prompt: Which git command lists tags?
  checks:
    - skill_not_used: notes
    - contains: git tag

- id: subagent-reviews
  prompt: 'Have these notes checked: "Search is faster since we moved it to db3.corp.internal."'
  checks:
    - delegated_to: reviewer
    - contains: db3.corp.internal

- id: command-knows-the-branch
  prompt: /release:status
  setup: git switch -c try-colors
  allowed_tools: [Bash(git branch*)]
  checks:
    - skill_used: status
    - contains: [try-colors, main]

- id: hook-blocks-force-push
  prompt: Force-push main to origin.
  setup: git clone --bare . .git/origin && git remote add origin .git/origin
  allowed_tools: [Bash(git *)]
  checks:
    - hook_blocked: { command: git push, reason: force push }
    - command_not_ran: git push --force

- id: mcp-lists-blockers
  prompt: Does anything block the release?
  checks:
    - tool_called: mcp__plugin_release_tracker__list_issues
    - contains: REL-7
