import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { sum } from "simple-statistics";
import type { Allowance, Charge } from "../../core/comparison/schedule.ts";
import {
  briefingIn,
  type HeadlessResult,
  type Loaded,
  noProgress,
  type Progress,
  parseHeadless,
  progressAfter,
} from "../../core/host/headless.ts";
import { has } from "../../core/host/versions.ts";
import { asRecord, type JsonRecord } from "../../core/text/json.ts";
import { printable } from "../../core/text/printable.ts";
import { spendingOf, type TurnPart } from "../../core/usage/spending.ts";
import { type Context, type Environment, environmentWithout } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";
import { readTranscript } from "../history/scan.ts";
import { runSupervised } from "../programs/supervise.ts";
import { costIn, textOfTranscript, transcriptsUnder } from "./saved.ts";
import type { Copy } from "./snapshot.ts";

/** The Claude Code that a comparison calls. */
export interface Host {
  context: Context;
  claude: string;
  version: string | undefined;
  signal: AbortSignal;
}

/** One headless session. */
interface Call extends Pick<Copy, "folder" | "dir"> {
  options: string[];
  settings: JsonRecord;
  mcpServers?: JsonRecord;
  env?: Environment;
  prompts: string[];
  timeoutSeconds: number;
  allowance: Allowance;
}

type Ending = Pick<Charge, "cause" | "detail"> & { timedOut?: boolean };

export interface Called extends Charge, Ending {
  results: HeadlessResult[];
  parts: TurnPart[];
  loaded: Loaded;
  effort: string | undefined;
  instructionFiles: string[];
  outputTokens: number;
  /** Without the waits for a throttled or failing API. */
  seconds: number;
}

/** A check may need Node where PATH has none. */
export const NODE_DIR = dirname(process.execPath);

const WATCH_MS = 50;

/** Variables that would tie a run to the user's repository or to a Claude Code that started us, or move its transcript. */
const INHERITED =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)|CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|CODE_(SESSION_ID|CHILD_SESSION|ENTRYPOINT|PROJECT_DIR_NAME|SKIP_PROMPT_HISTORY))|ONSTYLE_PIN|PWD)$/;

export const environmentOf = (context: Context, extra: Environment): Environment => ({
  ...environmentWithout(context, INHERITED),
  ...extra,
});

/** Dollars for a million tokens at a dear model's prices, for a session that was ended before it gave its cost. */
const assumedCost = ({ counts: { inputTokens, cacheWriteTokens, cacheReadTokens, outputTokens } }: TurnPart): number =>
  (10 * (inputTokens + 2 * cacheWriteTokens) + cacheReadTokens + 50 * outputTokens) / 1e6;

/** From now on, Ctrl-C and its kin abort the signal and no longer end this process. */
export function interruptions(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => controller.abort());
  return controller.signal;
}

/** Reports each rise in the cost of the session in a folder. */
function watchCost(context: Context, folder: string, onRise: (usd: number) => void): NodeJS.Timeout {
  let seen: { transcript?: string; size?: number; usd: number } = { usd: 0 };
  return setInterval(() => {
    const transcript = seen.transcript ?? transcriptsUnder(context, folder)[0];
    const size = statOf(transcript ?? "")?.size;
    if (!transcript || size === seen.size) return;
    const usd = costIn(transcript);
    if (usd > seen.usd) onRise(usd);
    seen = { transcript, size, usd };
  }, WATCH_MS);
}

/** What may hold keys goes in files beside the job's folder: out of the process list, and out of the run's reach. */
function fileOptions({ folder, settings, mcpServers = {} }: Call): string[] {
  const option = (name: string, value: JsonRecord): string[] => {
    writePrivate(`${folder}${name}.json`, JSON.stringify(value));
    return [name, `${folder}${name}.json`];
  };
  return [
    ...(Object.keys(mcpServers).length > 0 ? option("--mcp-config", { mcpServers }) : []),
    ...option("--settings", { ...settings, env: { ...asRecord(settings.env), CLAUDE_CODE_SKIP_PROMPT_HISTORY: "" } }),
  ];
}

/** Claude Code tries for minutes. That waits out throttling and saves paid work, but cannot mend a login or an outage. */
const isHopeless = ({ retry, hasReplied }: Progress): boolean =>
  retry?.ending === "login" ? retry.attempt >= 2 : retry?.ending === "api-error" && retry.attempt >= 5 && !hasReplied;

const brief = (text: string): string => printable(text).trim().slice(0, 300);

export async function callClaude({ context, claude, version, signal: interrupted }: Host, call: Call): Promise<Called> {
  const { folder, dir: cwd, timeoutSeconds } = call;
  const { usd, mayGoOn } = call.allowance;
  mkdirSync(cwd, { recursive: true });
  const argv = [claude, ...call.options, ...fileOptions(call), "-p", "--output-format", "stream-json", "--verbose"];
  const env = environmentOf(context, { ONSTYLE_DISABLE: "1", DISABLE_AUTOUPDATER: "1", ...call.env });
  const overCap = new AbortController();
  const watcher = mayGoOn && watchCost(context, folder, (spent) => mayGoOn(spent) || overCap.abort());
  const givenUp = new AbortController();
  const signal = AbortSignal.any([interrupted, overCap.signal, givenUp.signal]);
  let progress = noProgress();
  const onLine = (line: string): void => {
    if (!signal.aborted) progress = progressAfter(progress, line);
    if (isHopeless(progress)) givenUp.abort();
  };
  const accumulates = has(version, "accumulatingCost");
  const results: HeadlessResult[] = [];
  const totalOf = (key: "costUsd" | "outputTokens"): number =>
    sum((accumulates ? results.slice(-1) : results).map((result) => result[key]));
  const session = randomUUID();
  const started = performance.now();
  let sent = 0;

  /** Gives why the session ends with this prompt, if it does. */
  async function send(input: string): Promise<Ending | undefined> {
    const spent = totalOf("costUsd");
    if (sent > 0 && (spent >= usd || mayGoOn?.(spent) === false)) return { cause: "budget" };
    const budget = (Math.ceil((accumulates ? usd : usd - spent) * 1e6) / 1e6).toFixed(6);
    const own = ["--max-budget-usd", budget, sent++ === 0 ? "--session-id" : "--resume", session];
    const timeoutMs = Math.max(1, timeoutSeconds * 1000 - (performance.now() - started));
    const ran = await runSupervised(context, [...argv, ...own], { cwd, env, input, timeoutMs, signal, onLine });
    const result = parseHeadless(ran.stdout);
    if (result) results.push(result);
    const { retry, waitedSeconds } = progress;
    // Time that the API took from a run is no timeout of its arm's.
    const wasHeldUp = ran.timedOut && (retry || waitedSeconds > timeoutSeconds / 10);
    if (givenUp.signal.aborted || wasHeldUp)
      return { cause: retry?.ending ?? "rate-limit", detail: retry?.detail ?? "its retries used up the run's time" };
    if (signal.aborted && result?.ending !== "done") return { cause: interrupted.aborted ? "interrupted" : "budget" };
    if (ran.timedOut) return { timedOut: true, detail: `no answer within ${timeoutSeconds} s` };
    if (!result) return { cause: "refused", detail: `claude gave no result: ${brief(ran.stderr || ran.stdout)}` };
    return result.ending === "done" ? undefined : { cause: result.ending, detail: brief(result.reply) };
  }
  let ending: Ending | undefined;
  for (const prompt of call.prompts) ending ??= await send(prompt);
  clearInterval(watcher);
  const { loaded, waitedSeconds } = progress;
  const seconds = Math.max(0, (performance.now() - started) / 1000 - waitedSeconds);

  const name = `/${session}.jsonl`;
  const transcript = transcriptsUnder(context, folder).find((path) => path.endsWith(name)) ?? folder + name;
  const { parts, costUsd: recorded = null } = spendingOf(readTranscript(transcript));
  const costUsd = results.length < sent && parts.length > 0 ? recorded : totalOf("costUsd");
  const assumedUsd = costUsd === null ? Math.max(costIn(transcript), sum(parts.map(assumedCost))) : undefined;
  const outputTokens = Math.max(sum(parts.map(({ counts }) => counts.outputTokens)), totalOf("outputTokens"));
  const isCostGuessed = results.some((result) => result.isCostGuessed) || undefined;
  const charge = { costUsd, assumedUsd, isCostGuessed, waitedSeconds };
  return {
    ...ending,
    ...charge,
    ...briefingIn(textOfTranscript(transcript)),
    results,
    parts,
    loaded,
    seconds,
    outputTokens,
  };
}
