/**
 * @asType integer
 * @minimum 0
 */
type WholeNumber = number;
/**
 * @asType integer
 * @minimum 1
 */
type PositiveInteger = number;
/**
 * A stored number of attempts. Its limit keeps the statistics from running for hours on a damaged file.
 * @asType integer
 * @minimum 0
 * @maximum 1000000
 */
type AttemptCount = number;
/**
 * @minimum 0
 * @maximum 1
 */
type Share = number;

type ComponentKind = 'skill' | 'subagent' | 'command';
/** A component whose text reached the model in an attempt. */
interface ComponentUse {
    kind: ComponentKind;
    name: string;
    /** `preload`: the front matter of a component in use names it. `read`: a tool or a hook read one of its files. */
    by: 'model' | 'slash_command' | 'preload' | 'read';
    aliases?: string[];
}

type Verdict = 'pass' | 'fail' | 'inconclusive';
/** Why a run ended before it had all its attempts. */
type StopCode = 'budget' | 'cancelled' | 'crash' | 'missing_cli' | 'missing_key' | 'no_sandbox' | 'spend_limit' | 'unauthorized' | 'unknown_model';
/** Reports and histories store these codes, and docs/reference/codes.md explains each one. */
type ReasonCode = StopCode | 'agent_errors' | 'base_unavailable' | 'broken_bar' | 'case_error' | 'case_failed' | 'drift' | 'flaky_case' | 'flip' | 'limit_exceeded' | 'limit_not_measured' | 'harness_not_loaded' | 'model_not_measured' | 'not_run' | 'one_off_miss' | 'outage' | 'same_model' | 'reproduced_miss' | 'under_bar' | 'unresolved' | 'calibration' | 'holdouts_unopened' | 'hook_failed' | 'journal' | 'missing_shard' | 'new_holdouts' | 'no_baseline' | 'not_scripted' | 'silent_user' | 'suite_warning' | 'unguarded_file' | 'unrecorded_use' | 'unknown_tool' | 'unread_key' | 'unreported_calls' | 'unrecorded_cases' | 'counts_kept' | 'weakening' | 'broken_suite' | 'cost_rise' | 'holdouts_fell' | 'improved' | 'judge_drift' | 'judge_not_checked' | 'not_recovered' | 'overall_drop' | 'overfitting' | 'mutation' | 'rules_not_measured' | 'unguarded_rules' | 'case_gone' | 'kept_result' | 'no_journal' | 'other_prompt';
/** Why a run failed or was inconclusive, or what a warning is about. */
interface Reason {
    code: ReasonCode;
    /** The case id, category, `overall`, agent or file that it concerns. */
    subject: string;
    /** Plain text that stands alone: what happened, the numbers, and what to do. */
    message: string;
    /** The two halves of `message`. They are set when many reasons may share one fix, so that it is shown only once. */
    problem?: string;
    fix?: string;
}

interface Usage {
    input_tokens: number;
    output_tokens: number;
    cache_creation_input_tokens?: number;
    /** The part of `cache_creation_input_tokens` that is kept for an hour, at a higher price. */
    cache_creation_1h_input_tokens?: number;
    cache_read_input_tokens?: number;
}
type UsageByModel = Record<string, Usage>;
/** What a call does, whichever name the agent has for the tool. `list` shows the names of files, and none of their text. */
interface ToolAction {
    kind: 'shell' | 'read' | 'write' | 'list' | 'skill' | 'subagent';
    /** The command line, the file's path, or the name of the skill or subagent. A malformed call may have none. */
    target?: string;
}
interface ToolCall {
    name: string;
    arguments: unknown;
    /** The agent's report left the arguments out, so `arguments` is empty whatever the tool was given. */
    arguments_unknown?: boolean;
    /** Set by a type of agent that knows what the tool does. */
    action?: ToolAction;
    result?: string;
    /** `invalid_arguments` and `unknown_tool` never reached the tool; `denied` was not allowed. */
    error?: 'failed' | 'invalid_arguments' | 'unknown_tool' | 'denied';
    /** Set when the harness itself denied the call, and not `allowed_tools`. */
    denied_by?: 'hook' | 'settings';
    duration_ms?: number;
    /** The subagent that made the call, when the main agent did not. */
    subagent?: string;
}
/** A hook blocked something other than a tool call, such as the prompt or the end of a turn. */
interface HookBlock {
    event: string;
    reason: string;
}
interface Message {
    role: 'user' | 'assistant' | 'tool';
    text: string;
}
interface ChangedFile {
    path: string;
    status: 'added' | 'modified' | 'deleted' | 'renamed';
    /** The earlier path of a renamed file. */
    from?: string;
    added: number;
    removed: number;
    binary: boolean;
}
interface WorkspaceDiff {
    patch: string;
    files: ChangedFile[];
}
/** What is stored of an attachment. Its bytes stay in the project, and `digest` shows whether they have changed. */
interface AttachmentInfo {
    name: string;
    media_type: MediaType;
    /** From the project root. */
    file: string;
    digest: string;
}
type MediaType = 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp' | 'application/pdf';
/** The user's side of one turn. */
interface TurnPrompt {
    prompt: string;
    attachments?: AttachmentInfo[];
    /** The simulated user wrote it, and not the case's author. */
    simulated?: true;
    /** How long the agent took to reply. */
    duration_ms: number;
}
/** What the agent gave in one turn, or in all turns together. */
interface TurnResult {
    answer: string;
    /** The structured output, when the agent gave one besides its answer. */
    output?: unknown;
    usage: Usage;
    /** Null when the price is unknown. */
    usd: number | null;
    /** The tokens behind `usd`. It is unset if they and a price do not give it, as when the agent reports its own cost. */
    by_model?: UsageByModel;
    /** The end state that the tools exposed to verifiers. */
    state?: unknown;
    /** The skills, subagents and commands that a coding CLI used. */
    used?: ComponentUse[];
    hook_blocks?: HookBlock[];
}
/** One turn of a conversation. */
interface Turn extends TurnPrompt, TurnResult {
    /** Where the turn starts in the transcript's `messages` and `tool_calls`. It ends where the next turn starts. */
    first_message: WholeNumber;
    first_call: WholeNumber;
}
/** What one attempt did, whatever the type of agent. */
interface Transcript extends TurnResult {
    tool_calls: ToolCall[];
    messages: Message[];
    diff?: WorkspaceDiff;
    /** How many requests to a model the gateway saw. It is unset if the agent is not one that the gateway watches. */
    model_calls?: number;
    /** The model and CLI that really answered. */
    model?: string;
    cli_version?: string;
    /** Why the agent stopped before it was done (`refusal`, `max_turns`, `max_tokens`, ...). Such an attempt fails. */
    cut_short?: string;
    /** What the API said about a refusal. */
    stop_details?: string;
    sandbox?: 'bubblewrap' | 'none';
    /** The parts of a coding CLI's harness that did not load. Each is a sentence. Such an attempt is an error. */
    not_loaded?: string[];
    /** The keys of a reported transcript that passbar does not know, and so did not read. */
    unread_keys?: string[];
    /** The agent reported no list of its tool calls, or only those of its last step. */
    may_lack_calls?: true;
    /** Each sentence names a hook that failed, and that the CLI went on without. */
    hook_errors?: string[];
    /** The names of the tools that the agent could call, when they are known. A `*` stands for any text. */
    available_tools?: string[];
    /** The names of each tool's arguments, if its schema lists them. Whole schemas would fill the journal. */
    tool_arguments?: Record<string, string[]>;
    /** Set for a conversation, and for a case with attachments. The keys above then cover all turns. */
    turns?: Turn[];
}

/** What one attempt of the agent takes, on average. The judge is left out. */
interface AttemptSpend extends Spend {
    duration_ms: number;
}
interface RecordedSpend extends AttemptSpend {
    /** With these tokens, `usd` is worked out again at the prices of the day. */
    by_model?: UsageByModel;
}
interface Spend {
    tokens: number;
    /** Null when any price is unknown. */
    usd: number | null;
}
/** `user` is set only when a simulated user took part. */
interface RunCost {
    agent: Spend;
    judge: Spend;
    user?: Spend;
}
/** What `limits` can name. `noun` is for a sentence, and `label` for a table. */
declare const spendKinds: {
    readonly cost: {
        readonly key: 'usd';
        readonly noun: 'cost';
        readonly label: 'Cost';
    };
    readonly tokens: {
        readonly key: 'tokens';
        readonly noun: 'token use';
        readonly label: 'Tokens';
    };
    readonly latency: {
        readonly key: 'duration_ms';
        readonly noun: 'time';
        readonly label: 'Time';
    };
};
type LimitName = keyof typeof spendKinds;

type AttemptOutcome = 'pass' | 'fail' | 'error';
type ErrorSource = 'agent' | 'judge' | 'user' | 'api';
/** Where an error arose, if the agent itself had finished. */
type GradingStage = 'output' | 'checks' | 'judge';
type CaseStatus = 'pass' | 'flaky' | 'fail' | 'error' | 'not_run';
interface Counts {
    passes: AttemptCount;
    /** The attempts that count: all but those that a failure of the API or the judge spoiled. */
    runs: AttemptCount;
}

interface CheckResult {
    /** The digest under which the baseline counts this check. Without one, only the case as a whole is guarded. */
    key?: string;
    /** What was required, in the user's terms: `number: 1280`, or a rubric's question. */
    criterion: string;
    pass: boolean;
    /** What was found instead, or the judge's reasoning. */
    reason: string;
    /** A verifier's own score. */
    score?: number;
    /** The turn of a conversation that the result is about, counted from 1. */
    turn?: WholeNumber;
}
/** The judge's verdict on one answer. */
interface Judgement {
    pass: boolean;
    score: number;
    /** The failed question that fails the answer. It is absent for a pass. */
    missed?: CheckResult;
    items: CheckResult[];
    usage: Usage;
    usd: number | null;
    model?: string;
    /** The case's `judge_reads`. */
    reads?: 'answer' | 'actions' | 'trace';
    /** How a transcript too long for the judge was cut. */
    cut?: string;
}
interface Grade {
    pass: boolean;
    /** From 0 to 1. */
    score: number;
    /** The first criterion that failed, and why. Both are empty for a pass. */
    criterion: string;
    reason: string;
    /** The turn in which that criterion failed, if it failed in one turn. */
    turn?: WholeNumber;
    checks: CheckResult[];
    /** What the case takes for granted, such as an answer that is not empty. These are guarded, and decide no pass. */
    assumptions?: CheckResult[];
    judgement?: Judgement;
}
interface ToolUse {
    calls: WholeNumber;
    errors: WholeNumber;
    invalid_arguments: WholeNumber;
    denied: WholeNumber;
    /** How many of the denied calls a hook or the harness's own permissions stopped. */
    blocked?: WholeNumber;
    duration_ms: number;
}
interface Attempt {
    /** Counts from 1 for each case and run. */
    number: PositiveInteger;
    outcome: AttemptOutcome;
    /** Whose error it was. A failed attempt has one too, if an error ended it after it had failed a check. */
    error?: ErrorSource;
    /** Set for an error in reading the structured output, or in grading. `checks` includes the verifier. */
    stage?: GradingStage;
    /** Null for an error. */
    score: number | null;
    /** A very long answer is cut here. The journal has all of it. */
    answer: string;
    /** The first criterion that failed. */
    criterion?: string;
    /** Why it failed or what the error was. Empty for a pass. */
    reason: string;
    /** The keys of the checks, rubric questions and assumptions that passed. One that was not reached is in neither list. */
    passed_checks?: string[];
    /** Those that failed, by key. */
    failed_checks?: Record<string, Pick<CheckResult, 'criterion' | 'reason'>>;
    /** The turn in which a conversation went wrong, if one turn did. Long texts are cut. */
    failed_turn?: {
        number: WholeNumber;
        of: WholeNumber;
        prompt: string;
        reply: string;
    };
    tool_calls: WholeNumber;
    tool_errors: WholeNumber;
    /** By tool name. */
    tools?: Record<string, ToolUse>;
    /** The agent's own tokens and cost, without the judge's. Null means that the price is unknown. */
    tokens: number;
    usd: number | null;
    by_model?: UsageByModel;
    duration_ms: number;
    judge?: {
        tokens: number;
        usd: number | null;
        model?: string;
        cut?: string;
    };
    /** The simulated user's tokens and cost, and how many turns it wrote. */
    user?: {
        tokens: number;
        usd: number | null;
        model?: string;
        turns: WholeNumber;
    };
    /** How many requests to a model the gateway saw, for a module, a command or a service. */
    model_calls?: number;
    model?: string;
    cli_version?: string;
    sandbox?: 'bubblewrap' | 'none';
    /** What this attempt showed to be unguarded. The report's `warnings` has each of them once. */
    warnings?: Reason[];
    /** The skills, subagents and commands whose text reached the model. Set for every attempt of a coding CLI. */
    used?: Pick<ComponentUse, 'kind' | 'name'>[];
    /** The parts of a coding CLI's harness that did not load. */
    not_loaded?: string[];
    /** Taken from an earlier run's journal. */
    reused?: true;
}
/** One line of a journal. Secrets are already redacted, and hold-outs never get here. */
interface JournalEntry {
    /** The journal adds this when it writes a line. */
    format?: 1;
    case: string;
    /** `head`, `base`, or `reverted:<file>`. */
    harness: string;
    /** Equal keys mean the same harness, agent, model, case and judge. */
    key: string;
    at: string;
    scripted?: true;
    /** The prompt as sent. */
    prompt: string;
    attempt: Attempt;
    transcript?: Transcript;
    grade?: Grade;
}

interface Bars {
    overall?: Share;
    default?: Share;
    categories: Record<string, Share>;
}
/** From the cheapest to the most thorough. */
declare const presets: {
    cheap: {
        runs: number;
        confirm: number;
    };
    standard: {
        runs: number;
        confirm: number;
    };
    thorough: {
        runs: number;
        confirm: number;
    };
};
type Preset = keyof typeof presets;
interface RuleValues {
    /** Gives `runs` and `confirm` their defaults. */
    preset: Preset;
    /** @minimum 1 */
    runs: AttemptCount;
    /** @minimum 1 */
    baseline_runs: AttemptCount;
    confirm: AttemptCount;
    bars: Bars;
    /** How many times as much as on the base an attempt may take. */
    limits: Partial<Record<LimitName, number>>;
    pr: 'affected' | 'impacted' | 'smoke';
    on_unresolved: 'warn' | 'fail';
    on_drift: 'fail' | 'warn';
    approvers: string[];
    calibration: {
        required: boolean;
        /** The judge is trusted above this agreement. */
        agreement: Share;
        /** The most false passes allowed in categories whose bar is 100%. */
        false_passes: WholeNumber;
    };
}
/** Only the rules that the config sets. */
interface WrittenRules extends Partial<Omit<RuleValues, 'calibration'>> {
    calibration?: Partial<RuleValues['calibration']>;
}
/** What a baseline stores: the rules, and the other settings that a pull request could change to weaken the gate. */
interface WrittenPolicy extends WrittenRules {
    agents: Record<string, {
        type: string;
        harness?: string[];
    }>;
    judge: {
        name: string;
        fingerprint: string;
    } | null;
    /** It is undefined for a suite that has no simulated user. */
    user?: {
        name: string;
        fingerprint: string;
    };
}

interface BaselineCounts extends Counts {
    /** Those of `runs` that ended in an error. */
    errors: AttemptCount;
}
interface BaselineCase extends BaselineCounts {
    category: string;
    fingerprint: string;
    /** The counts of each check, rubric question and assumption, by its key. */
    checks?: Record<string, Counts>;
    /** What an attempt of the agent took, if that is known. */
    spend?: RecordedSpend;
    smoke?: true;
    covers?: string[];
    /** The day on which its quarantine ends. */
    quarantine?: string;
    /** These are the skills, subagents and commands that its attempts used. It is unset if that is not known. */
    used?: string[];
    /** The digest of the harness that led to `used`. */
    routing?: string;
    /** Where the file has a case that was added after the first recording. */
    slot?: PositiveInteger;
}
type WeakeningKind = 'lower_rate' | 'lower_check_rate' | 'fewer_attempts' | 'more_errors' | 'higher_spend' | 'improvement_lost' | 'waiver' | 'counts_removed' | 'case_removed' | 'case_edited' | 'case_moved' | 'quarantined' | 'new_case_fails' | 'under_bar' | 'lower_bar' | 'narrower_selection' | 'looser_policy' | 'judge_changed' | 'user_changed' | 'grader_changed' | 'agent_type_changed' | 'became_scripted' | 'holdouts_removed' | 'baseline_deleted' | 'suite_deleted';
/** One way in which a baseline demands less than the one before it. */
interface Weakening {
    kind: WeakeningKind;
    subject: string;
    /** The key of the check that fell, and what it requires. */
    check?: {
        key: string;
        criterion?: string;
    };
    /** An approval is for exactly these values. */
    before: string;
    after: string;
    /** Where the values are digests, these are the parts that differ, as far as they are known. */
    edits?: Edit[];
}
/** One key of a case or a grader. A side that does not have it has no value. */
interface Edit {
    key: string;
    before?: string;
    after?: string;
}
interface Approval {
    by: string;
    at: string;
    /** @pattern \S */
    note: string;
    /** The workflow run that recorded it. */
    run_url?: string;
    accepted: Weakening[];
}
/** What produced a set of attempts: by agent (and `judge`), and by rubric file. */
interface Versions {
    models: Record<string, string[]>;
    cli_versions: Record<string, string[]>;
    rubric_versions: Record<string, string>;
}

/** Where a model is reached. */
interface Endpoint {
    baseUrl?: string;
    apiKey: string;
}

/** One thing that the model, or a check, was given differently. */
interface Difference {
    /** In words, such as `the system prompt`. */
    place: string;
    /** The first lines that differ. Long ones are cut to where they part. */
    removed: string[];
    added: string[];
}
/** What the gate was told of a case whose recording the change replays. */
interface ReplayedCase {
    /** So many recorded attempts were read at once. */
    first_round?: WholeNumber;
    /** The base replays it too, so its failures are not the change's. */
    as_base?: true;
    /** The gate was shown all the attempts of an earlier check, in which the case did not start as a suspect. */
    repeated?: true;
}
/** What replay found in a check. */
interface ReplaySummary {
    /** How many cases sent the model exactly what a recording has, gave the same results, and needed no live attempt. */
    unchanged: WholeNumber;
    /** Those that the most cases share come first. */
    differences: (Difference & {
        cases: string[];
    })[];
    /** Each sentence says why some cases could not be replayed. */
    notes: string[];
}

/** An image or a PDF that the user sends with a message. */
interface Attachment {
    /** The file's name, without its folder. */
    name: string;
    mediaType: MediaType;
    /** The file's bytes, in base64. */
    data: string;
}
/** A message that a user would see: their own, or a reply of the agent. */
interface ChatMessage {
    role: 'user' | 'assistant';
    text: string;
    attachments?: Attachment[];
}

interface Quarantine {
    reason: string;
    /** The day, in UTC, on which the case blocks again: `2027-03-01`. */
    until: string;
}

type RuleKind = 'text' | 'tool' | 'hook' | 'skill' | 'subagent' | 'command';
/** Where a rule of the harness is, and what it says. For all kinds but `text`, the text starts with its name. */
interface RulePlace {
    kind: RuleKind;
    file: string;
    line: WholeNumber;
    text: string;
}
/** A rule, and what happened without it. */
interface Mutant extends RulePlace {
    status: 'caught' | 'survived' | 'not_measured';
    /** The search ends at the first case that catches a rule, so other cases may guard it too. */
    caught_by: string[];
    /** That case's attempts, side by side. */
    with_rule?: Counts;
    without_rule?: Counts;
    /** Why the rule is not measured. */
    note?: string;
}

/** `pr` is the change under test, and `drift` is a fall that the base commit shares. */
type Cause = 'pr' | 'drift' | 'unknown';
/** What caused a flip. */
interface Attribution {
    cause: Cause;
    /** The base commit fails it too. The cause is then `drift` only with evidence that the base ran its own files. */
    base_fails?: true;
    /** The issue in which a nightly run has reported this fall. */
    issue?: string;
    /** Set when one check flipped, and not the case as a whole. All the counts here are then that check's. */
    check?: {
        key: string;
        criterion: string;
        head: Counts;
    };
    /** The case's attempts on the base commit's harness. */
    base?: Counts;
    /** The one changed file without which the case passes, and its attempts with that file reverted. */
    file?: {
        path: string;
        reverted: Counts;
        /** Its first changed line. */
        line?: number;
    };
    /** Why no file is named, or why the cause is unknown. */
    note?: string;
}
/** A category, or the whole run. */
interface Group {
    name: string;
    cases: WholeNumber;
    bar: number | null;
    /** The baseline's rate over the same cases. */
    baseline: number | null;
    rate: number | null;
    /** A 95% interval for `rate`. */
    interval: [number, number] | null;
    /** `warn` is under the bar but within noise. */
    result: 'pass' | 'warn' | 'fail' | 'not_measured';
    /** Set when the group as a whole has fallen, beyond noise. */
    cause?: Cause;
    /** In a comparison: the largest difference between `rate` and `baseline` that noise explains. */
    margin?: number;
}
/** What an agent said, or a call of `tool` with its arguments as `text`. Long texts are cut. */
interface ContrastStep {
    text: string;
    tool?: string;
    error?: string;
    /** It stands for so many steps that are left out. */
    skipped?: WholeNumber;
}
/** A failed attempt beside one of the base commit, from where they part. */
interface Contrast {
    prompt: string;
    /** The turn that the steps are from, unless it is the first. */
    turn?: {
        number: WholeNumber;
        of: WholeNumber;
        prompt: string;
    };
    /** How many calls both made alike in that turn, before these steps. */
    shared_calls: WholeNumber;
    now: ContrastStep[];
    before?: ContrastStep[];
}
interface Row {
    id: string;
    /** Set if the case has a list of agents. Its rows, one for each agent, have the same value here. */
    shared_id?: string;
    category: string;
    /** Absent for a removed case. */
    agent?: string;
    source?: {
        file: string;
        line: number;
    };
    fingerprint?: string;
    /** What grades the case, such as `checks` or `checks+judge`. */
    grader?: string;
    /** The case's own checks expect tool errors. */
    expects_tool_errors?: true;
    status: CaseStatus;
    /** Whether the case is passing; null if it was not measured. */
    pass: boolean | null;
    score: number | null;
    passes: WholeNumber;
    runs: WholeNumber;
    errors: WholeNumber;
    baseline: BaselineCounts | null;
    change: 'flip' | 'fixed' | 'held' | 'unresolved' | 'new' | 'edited' | 'removed' | null;
    cause?: Attribution['cause'];
    attribution?: Omit<Attribution, 'cause'>;
    attempts: Attempt[];
    /** The attempts that a check made on the base commit, if any. */
    base_attempts?: Attempt[];
    /** Set for a case that a check or a nightly run shows as failing. */
    contrast?: Contrast;
    /** For a coding CLI, the digest of the harness that led it to the skills, subagents and commands that it used. */
    routing?: string;
    /** Set if the change replays this case's recording. */
    replay?: ReplayedCase;
}
/** What an attempt takes now, beside what it took on the base commit or in the baseline. */
interface SpendChange {
    against: 'base' | 'baseline';
    before: AttemptSpend;
    now: AttemptSpend;
    /** When a limit is broken, the cases that are over it. */
    over_limit?: string[];
}
interface LeftOut {
    why: 'smoke' | 'covers' | 'impacted' | 'unchanged';
    cases: WholeNumber;
    /** For `impacted`, the changed components that the cases do not use. For `unchanged`, their agents. */
    names: string[];
}
/** What is approved and recorded when one name is accepted. */
interface Offer {
    name: string;
    weakenings: Weakening[];
    /** The baseline's new lines, by id. Null removes one. */
    cases: Record<string, BaselineCase | null>;
}
/** A case that this change makes fail one check in every attempt, and always with the same result. */
interface OutdatedCase {
    id: string;
    /** What the case requires, such as `number: 30`. */
    criterion: string;
    /** What the check found instead. */
    reason: string;
}
/** All that blocks a change and can be accepted. It needs no other file than the baseline. */
interface Acceptable {
    /** Case ids, categories and settings, such as `refund`, `bars.tone` or `judge`. */
    names: string[];
    /** Editing these cases keeps them guarded. Accepting their drops would record them as failing. */
    outdated: OutdatedCase[];
    /** One for each name. */
    offers: Offer[];
    /** The config's policy and the names of the hold-outs. They are recorded once all their weakenings are accepted. */
    settings: {
        policy: WrittenPolicy;
        holdouts: string[];
    };
}
interface QuarantinedCase extends Quarantine {
    id: string;
    /** An `expired` case is guarded again. A `recovered` one passed as many attempts in a row as a baseline has. */
    state: 'active' | 'recovered' | 'expired';
    /** Absent if this run did not measure it. */
    counts?: Counts;
}
interface Shard {
    /** Counts from 1. */
    index: PositiveInteger;
    of: PositiveInteger;
}
/** Each filter that is given must match; a list matches by any of its values. */
interface Filters {
    case?: string[];
    category?: string[];
    tag?: string[];
    agent?: string[];
    smoke?: boolean;
}
/** What `merge` needs to choose the same cases and attempts as the shards did. */
interface ShardOptions {
    filters?: Filters;
    runs?: WholeNumber;
    onlyNew?: boolean;
    mutate?: boolean;
    model?: string;
}
interface Report extends Versions {
    format: 1;
    /** Names the run's files under `.passbar`. */
    id: string;
    /** The run's label. */
    version: string;
    mode: 'run' | 'check' | 'baseline' | 'drift' | 'regrade' | 'compare' | 'mutate';
    scripted: boolean;
    started: string;
    duration_ms: number;
    verdict: Verdict;
    reasons: Reason[];
    warnings: Reason[];
    /** Cases. A check with `total` 0 found nothing to run. */
    passed: WholeNumber;
    total: WholeNumber;
    /** By k: the chance that k attempts of a case all pass, averaged over cases. */
    pass_k: Record<string, number>;
    categories: Group[];
    overall: Group;
    /** What this run paid for: reused attempts are left out, attempts on the base harness are in. */
    cost: RunCost;
    /** Every attempt of the run, also those on the base commit, of hold-outs and from earlier runs. */
    attempts?: WholeNumber;
    /** The rows' `runs` leave out every attempt that ended in an error. */
    errors_not_counted?: true;
    spend?: SpendChange;
    /** In a comparison: the names of its sides. The results of `before` stand where a check has the baseline's. */
    sides?: {
        before: string;
        after: string;
    };
    /** The model that `run --model` used in place of the config's. */
    model?: string;
    /** The rules that `mutate` tried, or the new rules that a check tried. */
    mutants?: Mutant[];
    /** These cases passed without any of the rules. It is set only if all the rules of their agents were tried. */
    guard_nothing?: string[];
    /** The gateway saw no request of these agents, so their calls and cost are only what they reported. */
    unobserved?: string[];
    /** How many attempts came from earlier runs. */
    reused: WholeNumber;
    replay?: ReplaySummary;
    /** The base commit of a check, and the changed files that selected cases. */
    base?: string;
    triggers: string[];
    /** These changed files belong to no agent, case or judge. Those in the project come first. */
    ignored?: string[];
    /** The cases that a check did not run, by why. */
    left_out?: LeftOut[];
    /** A check measured these agents as services that were already running, perhaps at another commit. */
    not_started?: string[];
    /** On a check that something acceptable blocks. */
    accept?: Acceptable;
    /** On a check or a nightly run: every case of the suite that has `quarantine`. */
    quarantined?: QuarantinedCase[];
    /** On a check: the command that accepts the same names. */
    accept_with?: string;
    /** On a check: the cases and categories that blocked this change, now or before. Its next check starts with them as suspects. */
    suspects?: string[];
    /** Weakenings that no approval covers. */
    unapproved: Weakening[];
    /** The approvals new in this change. One that GitHub has not `confirmed` is self-declared. */
    approvals: (Approval & {
        confirmed: boolean;
        /** The author of the pull request accepted their own change. */
        by_author?: true;
    })[];
    /** Hold-outs appear as these counts and nowhere else. */
    holdouts?: Counts & {
        cases: WholeNumber;
        passing: WholeNumber;
        rate: number | null;
        baseline: number | null;
        /** By opaque name, for those that got all their attempts. */
        counts: Record<string, BaselineCounts>;
    };
    /** Set on one machine's part of a run. Shards of one run have the same `plan` and `options`. */
    shard?: Shard & {
        plan: string;
        options: ShardOptions;
        /** Its transcripts, as many as fit, for the merge's journal. */
        journal?: JournalEntry[];
    };
    /** The file that contains the full transcripts, relative to the project root. */
    journal: string | null;
    rows: Row[];
}

/** How far a run has come, in attempts. */
interface Progress {
    done: number;
    total: number;
    /** The total can still change, because it depends on the results. */
    isEstimate?: boolean;
    failed: number;
    errors: number;
    usd: number | null;
}

/** The least that a report needs for `compare`. */
interface Comparable {
    scripted?: boolean;
    rows: {
        id: string | number;
        /** Null if the case was not measured. */
        pass: boolean | null;
        score?: number | null;
        change?: string | null;
        attempts?: ({
            tool_calls: number;
            tool_errors: number;
        } & Partial<AttemptSpend>)[];
    }[];
}
interface ComparedSide {
    pass: boolean | null;
    score: number | null;
    /** Means for one attempt, where the report has attempts. */
    tool_calls: number | null;
    tool_errors: number | null;
}
interface ComparedRow {
    id: string;
    before: ComparedSide | null;
    after: ComparedSide | null;
    /** The change in score. */
    delta: number | null;
    change: 'flip' | 'fixed' | 'held' | 'new' | 'not_measured';
}
interface Comparison {
    format: 1;
    scripted: boolean;
    verdict: Verdict;
    reasons: Reason[];
    /** What an attempt took, over the cases that both reports have attempts of. */
    spend?: {
        before: AttemptSpend;
        now: AttemptSpend;
    };
    /** @minItems 1 */
    rows: ComparedRow[];
}

/** Something wrong in a user's file or command. */
interface Problem {
    file?: string;
    line?: number;
    /** What is wrong, with the value. */
    message: string;
    /** What to do about it. */
    fix: string;
}
/** Bad usage or files: exit code 2. */
declare class UsageError extends Error {
    readonly name = "UsageError";
    readonly problems: Problem[];
    constructor(problems: Problem | Problem[]);
}

/**
 * A module throws this when its model's provider failed. The attempt is then the API's error and not the agent's.
 * passbar looks only at `name`, so a project that does not install passbar can throw its own error with this name.
 */
declare class ProviderError extends Error {
    readonly name = "ProviderError";
}

type Awaitable<T> = T | Promise<T>;
/** Which attempt a user's function is called for. */
interface AttemptInfo {
    caseId: string;
    /** Counts from 1 for each case and run. */
    attempt: number;
    /** The attempt's own scratch folder, which contains the case's fixture. */
    workspace: string;
    /** Aborted on a time-out and when the run stops. */
    signal: AbortSignal;
}
interface Tool {
    name: string;
    description?: string;
    /** A JSON Schema. Input that does not match it never reaches `run`. */
    input_schema: Record<string, unknown>;
    /** A string goes to the model as it is and any other value as JSON. What it throws goes back as an error. */
    run(input: unknown): unknown;
}
/**
 * The default export of an `anthropic` agent's `tools` module, called once for each attempt.
 * `state`, a value or a function that gives one, is read when the attempt ends and handed to verifiers.
 * `close` is called after that, and also when the attempt ends in an error.
 */
type ToolsFactory = (attempt: AttemptInfo) => Awaitable<Tool[] | {
    tools: Tool[];
    state?: unknown;
    close?(): unknown;
}>;
interface ModuleRequest extends AttemptInfo {
    prompt: string;
    /** The user's turn, counted from 1. */
    turn: number;
    /** What was said before `prompt`: the case's `messages`, and then each earlier turn and its answer. */
    messages: ChatMessage[];
    /** The images and PDFs that come with `prompt`. */
    attachments: Attachment[];
    /** Set when the module is the simulated user. `prompt` already contains it, with instructions and the `messages`. */
    goal?: string;
    /** Set when the module is the judge. `prompt` already contains both. */
    judging?: {
        instructions: string;
        schema: Record<string, unknown>;
    };
    /** Set when the agent is scripted: the Messages API that plays this attempt's replies. */
    endpoint?: Endpoint;
}
/** What a `module` or `command` agent reports about its attempt. It needs an `answer` or an `output`. */
interface ReportedTranscript {
    answer?: string;
    output?: unknown;
    tool_calls?: (Omit<ToolCall, 'arguments' | 'result' | 'error'> & {
        arguments?: unknown;
        result?: unknown;
        /** True, or a message, when the call failed. */
        error?: boolean | string;
    })[];
    messages?: Message[];
    usage?: Partial<Usage>;
    /** Default: `usage` at the price of `model`. */
    usd?: number | null;
    model?: string;
    cli_version?: string;
    cut_short?: string;
    state?: unknown;
}
/** A reply of Anthropic's, OpenAI's or Vercel's SDK, or a transcript whose messages or calls are in their shapes. */
type SdkReply = {
    content: unknown;
} | {
    choices: unknown;
} | {
    steps: unknown;
} | {
    text: unknown;
} | {
    object: unknown;
} | {
    messages: {
        role: string;
    }[];
} | {
    tool_calls: {
        id: string;
    }[];
} | {
    role: string;
}[];
/** The default export of a `module` agent. */
type ModuleAgent = (request: ModuleRequest) => Awaitable<string | ReportedTranscript | SdkReply>;
interface VerifierInput extends Transcript {
    /** The case's `verify.with`. */
    with?: unknown;
    prompt: string;
    caseId: string;
    attempt: number;
    /** The attempt's folder. Absent in a regrade, when it is gone. */
    workspace?: string;
}
interface VerifierResult {
    pass: boolean;
    /** From 0 to 1. Default: 1 for a pass, 0 for a fail. */
    score?: number;
    note?: string;
}
/** The default export of a case's `verify` module. */
type Verifier = (attempt: VerifierInput & Pick<AttemptInfo, 'signal'>) => Awaitable<VerifierResult>;

interface Options {
    /** The project root. Default: the current folder. */
    cwd?: string;
    /** The suite's folder. Default: `evals`. */
    evals?: string;
    scripted?: boolean;
    /** The report's `version`. */
    label?: string;
    /** True takes matching attempts of the last 24 hours from the journal. False also keeps a check from replaying. */
    reuse?: boolean;
    /** Default: `process.env`. */
    env?: Record<string, string | undefined>;
    /** Ends the run with an inconclusive report of what it has. */
    signal?: AbortSignal;
    onProgress?(progress: Progress): void;
    /** Takes warnings, the estimate, and what your agents' code prints. */
    onNote?(text: string): void;
}
interface RunOptions extends Options, Filters {
    /** Attempts of each case. Default: the config's `runs`. */
    runs?: number;
    /** The agents use this model in place of the config's. */
    model?: string;
}
interface CheckOptions extends Options {
    /** A git ref. Without one, every case is compared with the working tree's baseline. */
    base?: string;
    /** With `base`, also warn of new or edited rules that no case guards. */
    mutate?: boolean;
}
interface MutateOptions extends Omit<Options, 'reuse'> {
    /** Only the rules in the files that these globs match. */
    files?: string[];
    agents?: string[];
    /** A git ref. Only the rules that were added or edited since then are tried. */
    base?: string;
    /** The verdict is `fail` if less than this share of the rules is guarded. */
    min?: number;
}
/** Measures cases. A failed case is in the report; only bad files or options reject, with a `UsageError`. */
declare function run(options?: RunOptions): Promise<Report>;
/** Runs the gate. Its verdict is in the report; only bad files or options reject, with a `UsageError`. */
declare function check(options?: CheckOptions): Promise<Report>;
/** Finds the rules of the harness that no case guards. They are in the report's `mutants`. */
declare function mutate(options?: MutateOptions): Promise<Report>;
/** Aligns two reports by id. Each is a report or the path of one. */
declare const compare: (before: Comparable | string, after: Comparable | string) => Promise<Comparison>;

export { ProviderError, UsageError, check, compare, mutate, run };
export type { Attempt, CheckOptions, Comparable, Comparison, Filters, ModuleAgent, ModuleRequest, Mutant, MutateOptions, Options, Problem, Progress, Reason, Report, ReportedTranscript, Row, RunOptions, Tool, ToolCall, ToolsFactory, Transcript, Verdict, Verifier };
