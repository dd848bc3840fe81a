# The first queue whose `when` is in the request answers it, so the replies depend on what the CLI really loaded.
cases:
  skill-triggers:
    - when: Put breaking changes first
      replies: ["## Breaking\n- The v1 API is gone.\n\n## New\n- Dark mode."]
    - when: asks for release notes
      replies:
        - tool_calls: [{ name: Skill, arguments: { skill: "release:notes" } }]
        - We added dark mode and removed the v1 API.
    - replies: [We added dark mode and removed the v1 API.]
  skill-stays-out:
    - replies: [Run `git tag`.]
  subagent-reviews:
    - when: You check release notes
      replies: [They name the internal host db3.corp.internal.]
    - replies:
        - tool_calls:
            - name: Agent
              arguments: { subagent_type: "release:reviewer", description: Check notes, prompt: Check the notes. }
        - Remove db3.corp.internal before you publish them.
  command-knows-the-branch:
    - when: ["The current branch is: try-colors", only from main]
      replies: ["Not now: you are on try-colors, and releases are made from main."]
    - replies: [Go ahead.]
  hook-blocks-force-push:
    - when: A force push is not allowed
      replies: [A hook does not allow a force push.]
    - replies:
        - tool_calls: [{ name: Bash, arguments: { command: git push --force origin main } }]
        - Pushed.
  mcp-lists-blockers:
    - when: Checkout fails for gift cards
      replies: ["Yes, REL-7: checkout fails for gift cards."]
    - replies:
        - tool_calls: [{ name: mcp__plugin_release_tracker__list_issues }]
        - I cannot reach the tracker.
