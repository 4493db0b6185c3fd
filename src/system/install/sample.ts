import { symlinkSync } from "node:fs";
import type { SampleRun, Trial } from "../../core/doctor/installation.ts";
import { hookCommand, windowsLaunch } from "../../core/host/registration.ts";
import { statuslineCommand } from "../../core/host/statusline.ts";
import { asRecord, asString, parseJson } from "../../core/text/json.ts";
import type { Context } from "../context.ts";
import { lastErrorIn } from "../disk/state.ts";
import { inScratchFolder } from "../disk/write.ts";
import { type Ran, runBriefly } from "../programs/run.ts";

const TURNS = [100, 200, 300].flatMap((tokens) => [
  { type: "user", message: { content: "sample" } },
  { type: "attachment", attachment: { type: "output_style", style: "Concise" } },
  { type: "assistant", message: { id: `sample-${tokens}`, stop_reason: "end_turn", usage: { output_tokens: tokens } } },
]);

const FILES = {
  "settings.json": '{"outputStyle":"Concise"}',
  "sample.jsonl": TURNS.map((line) => `${JSON.stringify(line)}\n`).join(""),
  "onstyle/.keep": "",
};

const PAYLOAD = {
  session_id: "sample",
  source: "startup",
  output_style: { name: "Concise" },
  model: { display_name: "sample" },
  cost: { total_cost_usd: 0.02 },
  context_window: { used_percentage: 1 },
};

function judge(name: string, { stdout, exitCode }: Ran): SampleRun {
  const reminder = asString(asRecord(asRecord(parseJson(stdout)).hookSpecificOutput).additionalContext);
  const run = { name, output: reminder ?? stdout.trimEnd() };
  if (exitCode !== 0)
    return { ...run, failure: exitCode === null ? "it timed out" : `it exited with status ${exitCode}` };
  if (stdout.startsWith("onstyle:")) return { ...run, failure: run.output };
  if (name === "SessionStart" && !reminder) return { ...run, failure: "it gave no reminder" };
  return name === "statusline" && !run.output ? { ...run, failure: "it printed nothing" } : run;
}

/** On Windows no shell is sure to be there, so the statusline too is started without one. */
function argumentsFor({ windowsDir }: Context, { hook, segments }: Trial): string[] {
  if (!windowsDir) return ["/bin/sh", "-c", hook ? hookCommand(hook.entry) : statuslineCommand({ segments })];
  return [...windowsLaunch(windowsDir), hook?.entry ?? "statusline", ...(segments ? ["--segments", segments] : [])];
}

/** Runs commands as Claude Code would, on a made-up Concise session that stays out of the user's history. */
export const runOnSample = (context: Context, trials: Trial[]): Promise<SampleRun[]> =>
  inScratchFolder(context, FILES, async (cwd) => {
    if (!context.windowsDir) symlinkSync(`${context.ownDir}/current`, `${cwd}/onstyle/current`);
    const env = {
      HOME: context.home,
      PATH: context.env.PATH,
      NO_COLOR: "1",
      CLAUDE_CONFIG_DIR: cwd,
      ONSTYLE_MANAGED_DIR: cwd,
    };
    const input = JSON.stringify({ ...PAYLOAD, cwd, transcript_path: `${cwd}/sample.jsonl` });
    const attempt = async (trial: Trial): Promise<SampleRun> =>
      judge(
        trial.hook?.event ?? "statusline",
        await runBriefly(context, argumentsFor(context, trial), { cwd, env, input, timeoutMs: 10_000 }),
      );
    const runs = await Promise.all(
      trials.map(async (trial) => {
        const run = await attempt(trial);
        // The chosen segments may have nothing to say yet. The usual ones always have.
        return run.output || !trial.segments ? run : { ...(await attempt({})), output: "" };
      }),
    );
    const error = lastErrorIn({ ...context, ownDir: `${cwd}/onstyle` });
    return runs.map((run) => (error?.entry === run.name ? { ...run, failure: error.message } : run));
  });
