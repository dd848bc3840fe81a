import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{l as i}from"./chunk-4K4RQAYL.js";var m=({install:s,place:e})=>`name: passbar

on:
  pull_request:
  merge_group:

permissions: {}

concurrency:
  group: passbar-\${{ github.ref }}
  cancel-in-progress: true

jobs:
  evals:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      pull-requests: write # the comment
      statuses: read # adopt a fork's result
      actions: read # confirm approvals and a fork's result
      checks: read # confirm approvals and a fork's result
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
${s}      - id: passbar
        uses: OWNER/passbar@v0
        with:
${e}          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
      - if: \${{ !cancelled() && steps.passbar.outputs.html }}
        uses: actions/upload-artifact@v7
        with:
          name: passbar-report
          path: \${{ steps.passbar.outputs.html }}
`,b=({install:s,place:e})=>`name: passbar drift

on:
  schedule:
    - cron: "23 3 * * *" # off the hour, when GitHub drops fewer runs
  workflow_dispatch:

permissions: {}

concurrency:
  group: passbar-drift

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    environment: passbar-drift # holds the hold-out key
    permissions:
      contents: write # the history branch
      issues: write # the alert
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # to name the harness commits since the last good night
          persist-credentials: false
${s}      - uses: OWNER/passbar@v0
        with:
${e}          mode: drift
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }}
          holdout-key: \${{ secrets.PASSBAR_HOLDOUT_KEY }}
`,f=({install:s,place:e})=>`name: passbar baseline

on:
  workflow_dispatch:
    inputs:
      note:
        description: Why is the baseline being recorded?
        required: true
      cases:
        description: All cases, or only new and changed ones
        type: choice
        options: [all, new]

permissions: {}

concurrency:
  group: passbar-baseline-\${{ github.ref }}

jobs:
  baseline:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    environment: passbar-baseline # holds the hold-out key
    permissions:
      contents: write # the commit
      pull-requests: write # its pull request, on the default branch
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
${s}      - id: passbar
        uses: OWNER/passbar@v0
        with:
${e}          mode: baseline
          note: \${{ inputs.note }}
          cases: \${{ inputs.cases }}
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }}
          holdout-key: \${{ secrets.PASSBAR_HOLDOUT_KEY }}
      - if: \${{ failure() && steps.passbar.outputs.report }}
        uses: actions/upload-artifact@v7
        with:
          name: passbar-measurement
          path: \${{ steps.passbar.outputs.report }}
`,p={"passbar.yml":m,"passbar-drift.yml":b,"passbar-baseline.yml":f};var g={"claude-code":{name:"@anthropic-ai/claude-code",version:"2.1.358"},opencode:{name:"opencode-ai",version:"1.19.5"}},w=s=>[...new Set(s.flatMap(e=>{if(e.type!=="claude-code"&&e.type!=="opencode")return[];let{name:t,version:r}=g[e.type];return`${t}@${e.cli_version?.match(/^[\w.-]+$/)?.[0]??r}`}))],k={name:"Install bubblewrap, which hides the checkout from the agent",run:`sudo apt-get update && sudo apt-get install -y bubblewrap
sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
`},c=(s,e)=>Object.keys(s).length===0?"":i(s,{lineWidth:0}).replace(/^(?=.)/gm," ".repeat(e));function _({project:s,dir:e,agents:t,npm:r}){let a=s==="."?{}:{"working-directory":s},o=w(t),l=t.some(n=>n.type==="module"||"tools"in n),u=[...r&&l?[{run:"npm ci",...a}]:[],...o.length>0?[{name:"Install the coding CLI",run:`npm install --global ${o.join(" ")}`},k]:[]],h={install:c(u,6)||`      # Install here what your agent needs: its packages, or a coding CLI.
`,place:c({...a,...e!=="evals"&&{evals:e}},10)};return new Map(Object.entries(p).map(([n,d])=>[`.github/workflows/${n}`,d(h)]))}export{w as a,_ as b};
