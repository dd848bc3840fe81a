rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions, and passbar in its examples, may follow a major tag. All others are pinned to a commit.
        actions/*: ref-pin
        OWNER/passbar: ref-pin
        "*": hash-pin
