import * as z from "zod/mini";
import { asArray, asRecord, asString, type JsonRecord, parseJson } from "../text/json.ts";

const resultSchema = z.object({
  subtype: z.string(),
  is_error: z.boolean(),
  api_error_status: z.nullish(z.number()),
  result: z.nullish(z.string()),
  errors: z.nullish(z.array(z.string())),
  structured_output: z.optional(z.unknown()),
  stop_reason: z.nullish(z.string()),
  total_cost_usd: z.number(),
  // `usage` covers only the main thread's last turn.
  modelUsage: z.record(z.string(), z.object({ outputTokens: z.number(), costBasis: z.nullish(z.string()) })),
  permission_denials: z.nullish(z.array(z.object({ tool_name: z.string() }))),
});

/** The outcome of one `claude -p`. */
export interface HeadlessResult {
  ending: "done" | "budget" | "login" | "limit" | "rate-limit" | "api-error" | "refused";
  /** The error, or the messages that ended the turn: there are several where a Stop hook asked for more. */
  reply: string;
  /** Those, with the messages before tool calls. */
  fullText: string;
  /** The answer under `--json-schema`. */
  output: unknown;
  costUsd: number;
  isCostGuessed: boolean;
  outputTokens: number;
  deniedTools: string[];
}

const USAGE_LIMIT = /usage limit|(hit|reached) your .*limit|limit reached|out of .*usage|spend(ing)? limit/i;

type RawResult = z.infer<typeof resultSchema>;

function endingOf({ subtype, is_error, api_error_status: status, result }: RawResult): HeadlessResult["ending"] {
  if (subtype === "error_max_budget_usd") return "budget";
  // An API error calls itself a success, and a run that used up its turns is an outcome like any other.
  if (!is_error || subtype === "error_max_turns") return "done";
  if (status === 401 || status === 403 || /\/login|not logged in|credit balance/i.test(result ?? "")) return "login";
  if (/not your usage limit/i.test(result ?? "")) return "rate-limit";
  if (USAGE_LIMIT.test(result ?? "")) return "limit";
  if (status === 429) return "rate-limit";
  return status && status < 500 && ![408, 409].includes(status) ? "refused" : "api-error";
}

/** What `claude -p --verbose` prints: an event on each line, or one JSON value. */
function eventsIn(stdout: string): JsonRecord[] {
  const whole = parseJson(stdout);
  return (whole === undefined ? stdout.split("\n").map(parseJson) : [whole].flat()).map(asRecord);
}

/** The main conversation's messages. Each block of one is an event of its own. */
function messagesIn(events: JsonRecord[]): { text: string; callsTool: boolean }[] {
  const messages: JsonRecord[][] = [[]];
  for (const { type, message, parent_tool_use_id } of events) {
    if (parent_tool_use_id) continue;
    if (type === "user") messages.push([]);
    if (type === "assistant") messages.at(-1)?.push(...asArray(asRecord(message).content).map(asRecord));
  }
  return messages.map((blocks) => ({
    text: blocks.flatMap(({ text }) => asString(text) ?? []).join("\n\n"),
    callsTool: blocks.some(({ type }) => type === "tool_use"),
  }));
}

const textOf = (messages: { text: string }[]): string => messages.flatMap(({ text }) => text || []).join("\n\n");

export function parseHeadless(stdout: string): HeadlessResult | undefined {
  const events = eventsIn(stdout);
  const result = z.safeParse(
    resultSchema,
    events.findLast(({ type }) => type === "result"),
  ).data;
  if (!result) return undefined;
  const messages = messagesIn(events);
  const last = messages.at(-1);
  // A reply that passes the cap is called an error, though it is whole and paid for.
  const isWhole = endingOf(result) === "budget" && result.stop_reason === "end_turn" && last?.text && !last.callsTool;
  const ending = isWhole ? "done" : endingOf(result);
  const closing = ending === "done" ? textOf(messages.filter(({ callsTool }) => !callsTool)) : "";
  const reply = closing || (result.result ?? result.errors?.join(" ") ?? "");
  const models = Object.values(result.modelUsage);
  return {
    ending,
    reply,
    fullText: textOf(messages) || reply,
    output: result.structured_output,
    costUsd: result.total_cost_usd,
    isCostGuessed: models.some(({ costBasis }) => costBasis === "unknown"),
    outputTokens: models.reduce((sum, model) => sum + model.outputTokens, 0),
    deniedTools: result.permission_denials?.map((denial) => denial.tool_name) ?? [],
  };
}

/** What a session says that it started with. */
export interface Loaded {
  model: string | undefined;
  plugins: string[];
}

/** Claude Code's notice that a request failed, and that it will try again. */
export interface Retry {
  ending: "login" | "rate-limit" | "api-error";
  detail: string;
  /** From 1, for each request. */
  attempt: number;
  seconds: number;
}

/** How far a session has come, from the events that it has printed. */
export interface Progress {
  loaded: Loaded;
  hasReplied: boolean;
  waitedSeconds: number;
  /** Set while a request is being tried again. */
  retry?: Retry;
}

export const noProgress = (): Progress => ({
  loaded: { model: undefined, plugins: [] },
  hasReplied: false,
  waitedSeconds: 0,
});

export function progressAfter(progress: Progress, line: string): Progress {
  const {
    type,
    subtype,
    model,
    plugins,
    attempt,
    retry_delay_ms,
    error_status: status,
    error,
  } = asRecord(parseJson(line));
  if (type === "assistant") return { ...progress, hasReplied: true, retry: undefined };
  if (subtype === "init") {
    const names = asArray(plugins).flatMap((plugin) => asString(asRecord(plugin).name) ?? []);
    return { ...progress, loaded: { model: asString(model), plugins: names } };
  }
  if (subtype !== "api_retry") return progress;
  const retry: Retry = {
    ending: status === 429 ? "rate-limit" : status === 401 || status === 403 ? "login" : "api-error",
    detail: status ? `HTTP ${status}, ${error}` : "no connection",
    attempt: Number(attempt),
    seconds: Number(retry_delay_ms) / 1000 || 0,
  };
  return { ...progress, retry, waitedSeconds: progress.waitedSeconds + retry.seconds };
}

/** The effort of a transcript's first reply, and the instruction files that the model was given. */
export function briefingIn(transcript: string): { effort: string | undefined; instructionFiles: string[] } {
  const linesWith = (mark: string): JsonRecord[] =>
    transcript
      .split("\n")
      .filter((line) => line.includes(mark))
      .map(parseJson)
      .map(asRecord);
  const files = linesWith('"type":"instructions"').flatMap(({ attachment }) => asArray(asRecord(attachment).files));
  return {
    effort: asString(linesWith('"type":"assistant"').find(({ type }) => type === "assistant")?.effort),
    instructionFiles: files.flatMap((file) => asString(asRecord(file).path) ?? []),
  };
}

/** The latest cost in the transcript of a run with a cap: Claude Code notes it before each request, and on exit. */
export function costSoFar(transcript: string): number {
  const figures = transcript.matchAll(
    /"type":"budget_usd","used":([\d.e-]+)|^\{"type":"cost-state".*?"totalCostUSD":([\d.e-]+)/gm,
  );
  return [...figures].reduce((most, [, used, total]) => Math.max(most, Number(used ?? total)), 0);
}
