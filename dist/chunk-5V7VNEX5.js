import{createRequire as __requireFrom}from'node:module';const require=__requireFrom(import.meta.url);
import{l as p}from"./chunk-FAJG3URN.js";var a="actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",c="actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1",f=({install:e,place:s})=>`name: passbar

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
      - uses: ${a}
        with:
          persist-credentials: false
${e}      - id: passbar
        uses: OWNER/passbar@v0
        with:
${s}          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
      - if: \${{ !cancelled() && steps.passbar.outputs.html }}
        uses: ${c}
        with:
          name: passbar-report
          path: \${{ steps.passbar.outputs.html }}
`,g=({install:e,place:s})=>`name: passbar drift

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
      - uses: ${a}
        with:
          fetch-depth: 0 # to name the harness commits since the last good night
          persist-credentials: false
${e}      - uses: OWNER/passbar@v0
        with:
${s}          mode: drift
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }}
          holdout-key: \${{ secrets.PASSBAR_HOLDOUT_KEY }}
`,w=({install:e,place:s})=>`name: passbar baseline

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
      - uses: ${a}
        with:
          persist-credentials: false
${e}      - id: passbar
        uses: OWNER/passbar@v0
        with:
${s}          mode: baseline
          note: \${{ inputs.note }}
          cases: \${{ inputs.cases }}
          anthropic-api-key: \${{ secrets.ANTHROPIC_API_KEY }}
          holdout-key: \${{ secrets.PASSBAR_HOLDOUT_KEY }}
      - if: \${{ failure() && steps.passbar.outputs.report }}
        uses: ${c}
        with:
          name: passbar-measurement
          path: \${{ steps.passbar.outputs.report }}
`,l={"passbar.yml":f,"passbar-drift.yml":g,"passbar-baseline.yml":w};var k={"claude-code":{name:"@anthropic-ai/claude-code",version:"2.1.358"},opencode:{name:"opencode-ai",version:"1.19.5"}},$=e=>[...new Set(e.flatMap(s=>{if(s.type!=="claude-code"&&s.type!=="opencode")return[];let{name:n,version:r}=k[s.type];return`${n}@${s.cli_version?.match(/^[\w.-]+$/)?.[0]??r}`}))],y=e=>({name:"Install bubblewrap, which hides the checkout from the agent",run:`sudo apt-get update && sudo apt-get install -y bubblewrap${e?" ripgrep":""}
sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
`}),u=(e,s)=>Object.keys(e).length===0?"":p(e,{lineWidth:0}).replace(/^(?=.)/gm," ".repeat(s));function O({project:e,dir:s,agents:n,npm:r}){let o=e==="."?{}:{"working-directory":e},i=$(n),d=n.some(t=>t.type==="module"||"tools"in t),h=[...r&&d?[{run:"npm ci",...o}]:[],...i.length>0?[{name:"Install the coding CLI",run:`npm install --global ${i.join(" ")}`},y(n.some(({type:t})=>t==="opencode"))]:[]],m={install:u(h,6)||`      # Install here what your agent needs: its packages, or a coding CLI.
`,place:u({...o,...s!=="evals"&&{evals:s}},10)};return new Map(Object.entries(l).map(([t,b])=>[`.github/workflows/${t}`,b(m)]))}export{$ as a,O as b};
