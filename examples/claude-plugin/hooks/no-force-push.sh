# Claude Code sends the tool call as JSON. Exit code 2 blocks it, and the model is shown the message.
if grep -Eq 'git push[^"]* (--force|-f)'; then
  echo 'A force push is not allowed.' >&2
  exit 2
fi
