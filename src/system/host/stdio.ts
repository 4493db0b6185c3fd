import { readFileSync, writeFileSync } from "node:fs";
import { codeOf } from "../../core/text/failure.ts";
import { isRecord, type JsonRecord, parseJson } from "../../core/text/json.ts";
import { asPath } from "../../core/text/path.ts";
import { type Context, contextOf, tooOldNode } from "../context.ts";
import { useCompileCache } from "../disk/compile-cache.ts";
import { damagedFile } from "../disk/damage.ts";
import { recordError } from "../disk/state.ts";

const PATIENCE_MS = 500;
const MAX_PAYLOAD_BYTES = 128 * 2 ** 20;

export interface Payload {
  text: string;
  /** Empty when stdin held no JSON object. */
  values: JsonRecord;
}

/** CLAUDE_CODE_SUBPROCESS_ENV_SCRUB takes CLAUDE_CONFIG_DIR away, but the transcript is in that folder. */
function withConfigDir(context: Context, { transcript_path }: JsonRecord): Context {
  const { env, cwd, bundleDir, args } = context;
  const folder = /^((?:\w:)?\/.+)\/projects\/[^/]+\/[^/]+$/.exec(asPath(transcript_path) ?? "")?.[1];
  const isScrubbed = folder && env.CLAUDE_CODE_SUBPROCESS_ENV_SCRUB && !env.CLAUDE_CONFIG_DIR;
  return isScrubbed ? contextOf({ ...env, CLAUDE_CONFIG_DIR: folder }, cwd, bundleDir, args) : context;
}

/** All of stdin, or what has come once it falls silent: another program that runs our statusline may leave the pipe open. */
async function readStdin({ env }: Context): Promise<string> {
  // Claude Code closes it at once, and a stream takes a fifth as long to load as Node does to start.
  if (env.CLAUDE_PID) return readFileSync(0).toString("utf8", 0, MAX_PAYLOAD_BYTES);
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const finish = (): void => resolve(Buffer.concat(chunks).toString());
    // After a long wait for the processor the timer is due before the pipe has been looked at.
    const silence = setTimeout(() => setImmediate(finish), PATIENCE_MS);
    process.stdin.on("end", finish).on("error", finish);
    process.stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_PAYLOAD_BYTES) finish();
      silence.refresh();
    });
  });
}

async function readPayload(context: Context, entry: string): Promise<Payload> {
  const text = await readStdin(context).catch(() => "");
  const values = parseJson(text);
  if (isRecord(values)) return { text, values };
  recordError(context, entry, `stdin held ${text.length} characters and no JSON object`);
  return { text, values: {} };
}

/** Prints what `answer` gives, and exits 0 even on an error. Only damaged files exit 1, which the launcher handles. */
export async function runEntry(
  context: Context,
  entry: string,
  answer: () => Promise<string | undefined>,
): Promise<never> {
  process.on("SIGTERM", () => process.exit(0));
  try {
    useCompileCache(context);
    const output = await answer();
    if (output) writeFileSync(1, `${output}\n`);
  } catch (error) {
    if (codeOf(error) !== "EPIPE") recordError(context, entry, error);
    if (damagedFile(context)) process.exit(1);
  }
  process.exit(0);
}

/** Like `runEntry`, for an entry that Claude Code gives a payload. */
export async function answerPayload(
  started: Context,
  entry: string,
  answer: (context: Context, payload: Payload) => Promise<string | undefined>,
): Promise<never> {
  // The launcher then looks for a newer Node, which finds stdin unread.
  if (tooOldNode()) process.exit(1);
  const payload = await readPayload(started, entry);
  const context = withConfigDir(started, payload.values);
  return runEntry(context, entry, () => answer(context, payload));
}
