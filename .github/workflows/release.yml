name: Release

# Publishing the release v0.3.1 runs every test, and then moves the tag v0 to it. A pre-release moves nothing.
on:
  release:
    types: [released]

permissions: {}

concurrency:
  group: release

env:
  TAG: ${{ github.event.release.tag_name }}

jobs:
  version:
    name: version
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: The tag names this version
        run: test "$TAG" = "v$(jq -r .version package.json)"

  verify:
    name: verify
    needs: version
    permissions:
      contents: read
    uses: ./.github/workflows/full.yml

  # Apart from `verify`, so that no dependency runs beside a token that can write.
  major-tag:
    name: major tag
    needs: verify
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # the tag
    steps:
      - name: Move the major tag, unless a newer release holds it
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          major="${TAG%%.*}"
          refs="repos/$GITHUB_REPOSITORY/git"
          tags="$(gh api --paginate "$refs/matching-refs/tags/$major" --jq '.[].ref | ltrimstr("refs/tags/")')"
          newest="$(grep -Ex "$major\.[0-9]+\.[0-9]+" <<<"$tags" | sort -V | tail -n 1)"
          if [ "$newest" != "$TAG" ]; then
            echo "$major stays where it is, since $newest is newer than $TAG."
          elif grep -qx "$major" <<<"$tags"; then
            gh api --method PATCH "$refs/refs/tags/$major" -f sha="$GITHUB_SHA" -F force=true
          else
            gh api "$refs/refs" -f ref="refs/tags/$major" -f sha="$GITHUB_SHA"
          fi
