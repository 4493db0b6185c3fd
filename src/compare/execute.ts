import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { sum } from "simple-statistics";
import { type HeadlessResult, parseHeadless } from "../claude/headless.ts";
import { launchIn } from "../claude/launch.ts";
import { pluginHooks } from "../claude/registration.ts";
import { projectFolderOf, sessionAt } from "../claude/transcript-files.ts";
import { has } from "../claude/versions.ts";
import { bundleDir } from "../install/bundle.ts";
import { asDraft, pluginArguments, type Selection } from "../manage/draft.ts";
import { runProgram } from "../programs/run.ts";
import { summaryOf } from "../report/history.ts";
import { paidBy } from "../report/stretches.ts";
import { factsOf } from "../styles/facts.ts";
import { resolveStyle } from "../styles/resolve.ts";
import { displayName } from "../styles/style.ts";
import { printable, quoted, shellWord } from "../text/printable.ts";
import { refresh } from "../usage/refresh.ts";
import type { Arm, Experiment, Run, Task } from "./experiment.ts";
import { bundledSuite } from "./plan.ts";
import { patternOf } from "./tasks.ts";
import type { Workspace } from "./workspace.ts";

export interface Job {
  claude: string;
  experiment: Experiment;
  workspace: Workspace;
  signal: AbortSignal;
}

export interface Attempt extends Omit<Run, "task" | "style" | "repeat"> {
  /** Why an attempt gave no data. */
  cause?: Exclude<HeadlessResult["ending"], "done"> | "interrupted" | "wrong-style";
}

type Recorded = Pick<Run, "model" | "replyLines" | "firstInputTokens"> & { styles: string[]; outputTokens: number };

// Variables that would tie a run to the user's repository, or to a Claude Code that started us.
const INHERITED =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)|CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|CODE_(SESSION_ID|CHILD_SESSION|ENTRYPOINT))|ONSTYLE_PIN|PWD)$/;

const environment = (extra: NodeJS.ProcessEnv): NodeJS.ProcessEnv => ({
  // Claude Code's own ten retries would hide errors inside a run's time.
  CLAUDE_CODE_MAX_RETRIES: "1",
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
  ...extra,
});

/** A style that the copy does not have, or no longer has in the same words, travels as a draft. */
async function selectionFor({ name, file }: Arm, { workspace, experiment }: Job): Promise<Selection> {
  if (!file) return { name };
  const facts = factsOf(file.path, file.text);
  const { style } = await resolveStyle(launchIn(workspace.dir, [], experiment.claudeVersion), name);
  return !file.isDraft && style?.hash === facts.hash
    ? { name }
    : asDraft({ style: { ...facts, origin: "plugin", file: file.path }, text: file.text });
}

function argumentsFor(arm: Arm, selection: Selection, { experiment, workspace }: Job): string[] {
  const { model, effort, allow } = experiment;
  const settings = {
    outputStyle: selection.name,
    // An absolute path in a CLAUDE.md, say, must not lead an edit back to the user's tree.
    permissions: { allow, deny: [`Edit(/${workspace.snapshot.source.replace(/[\\*?[\]()]/g, "\\$&")}/**)`] },
    ...(arm.reminder ? pluginHooks(shellWord(`${bundleDir()}/run`)) : {}),
  };
  return [
    ...["-p", "--output-format", "json", "--permission-mode", "acceptEdits"],
    ...pluginArguments(selection),
    ...["--settings", JSON.stringify(settings)],
    ...(model ? ["--model", model] : []),
    ...(effort ? ["--effort", effort] : []),
  ];
}

/** What the transcript says, which is the only true word on the style. */
async function readTranscript(folder: string, session: string): Promise<Recorded> {
  const { ledger } = await refresh(sessionAt(`${folder}/${session}.jsonl`));
  const { stretches } = paidBy(summaryOf(ledger, folder));
  const main = stretches.filter(({ isSubagent }) => !isSubagent);
  return {
    styles: [...new Set(main.map(({ style }) => style))],
    model: main[0]?.model ?? null,
    outputTokens: sum(stretches.map(({ outputTokens }) => outputTokens)),
    replyLines: sum(main.map(({ replyLines }) => replyLines)),
    firstInputTokens: main[0]?.openingInput ?? null,
  };
}

async function judge(
  { check, expect }: Task,
  replies: string[],
  { experiment, workspace, signal }: Job,
): Promise<Pick<Run, "outcome" | "detail">> {
  const reply = replies.join("\n\n");
  const missing = expect.find((pattern) => !patternOf(pattern).test(reply));
  if (missing !== undefined) return { outcome: "failed", detail: `the reply lacks /${missing}/` };
  if (check === undefined) return { outcome: expect.length > 0 ? "passed" : "done" };
  const ONSTYLE_REPLY = `${workspace.folder}/reply.txt`;
  writeFileSync(ONSTYLE_REPLY, reply);
  const env = environment({
    ONSTYLE_REPLY,
    ONSTYLE_SUITE: experiment.dir ? experiment.suiteDir : bundledSuite(),
    PATH: `${process.env.PATH}:${dirname(process.execPath)}`,
  });
  const { exitCode, timedOut } = await runProgram(["/bin/sh", "-c", check], {
    cwd: workspace.dir,
    env,
    signal,
    timeoutMs: experiment.timeoutSeconds * 1000,
  });
  return exitCode === 0
    ? { outcome: "passed" }
    : { outcome: "failed", detail: timedOut ? "the check timed out" : `the check exited with status ${exitCode}` };
}

/** One task under one style, in a fresh session and a fresh copy. */
export async function attempt(task: Task, arm: Arm, allowanceUsd: number, job: Job): Promise<Attempt> {
  const { claude, experiment, workspace, signal } = job;
  workspace.reset();
  const selection = await selectionFor(arm, job);
  const args = argumentsFor(arm, selection, job);
  const env = environment({ ONSTYLE_DISABLE: arm.reminder ? "" : "1" });
  const session = randomUUID();
  const started = performance.now();
  const accumulates = has(experiment.claudeVersion, "accumulatingCost");
  const results: HeadlessResult[] = [];
  const totalOf = (key: "costUsd" | "outputTokens"): number =>
    (accumulates ? results.slice(-1) : results).reduce((total, result) => total + result[key], 0);
  let failure: Pick<Attempt, "outcome" | "cause" | "detail"> | undefined;

  for (const [index, input] of task.prompts.entries()) {
    const budget = Math.max(allowanceUsd - (accumulates ? 0 : totalOf("costUsd")), 0.000001).toFixed(6);
    const timeoutMs = Math.max(1, experiment.timeoutSeconds * 1000 - (performance.now() - started));
    const argv = [claude, ...args, "--max-budget-usd", budget, index === 0 ? "--session-id" : "--resume", session];
    const { stdout, stderr, timedOut } = await runProgram(argv, { cwd: workspace.dir, env, input, timeoutMs, signal });
    const result = parseHeadless(stdout);
    if (result) results.push(result);
    if (signal.aborted) failure = { outcome: "error", cause: "interrupted" };
    else if (timedOut) failure = { outcome: "timeout", detail: `no answer within ${experiment.timeoutSeconds} s` };
    else if (!result)
      failure = {
        outcome: "error",
        cause: "refused",
        detail: `claude gave no result: ${printable(stderr || stdout)
          .trim()
          .slice(0, 300)}`,
      };
    else if (result.ending !== "done")
      failure = { outcome: "error", cause: result.ending, detail: printable(result.reply).slice(0, 300) };
    else if (totalOf("costUsd") >= allowanceUsd && index < task.prompts.length - 1)
      failure = { outcome: "error", cause: "budget" };
    if (failure) break;
  }

  const seconds = (performance.now() - started) / 1000;
  const folder = projectFolderOf(workspace.dir);
  const { styles, outputTokens, ...seen } = await readTranscript(folder, session);
  // Its memory files must not reach the next run, nor its sessions the user's history.
  for (const own of [folder, projectFolderOf(workspace.root)]) rmSync(own, { recursive: true, force: true });
  const isCutShort = failure?.outcome === "timeout" || failure?.cause === "interrupted";
  if (
    failure?.outcome !== "error" &&
    (styles.some((style) => style !== selection.name) || (styles.length === 0 && !isCutShort))
  ) {
    const loaded = styles.length > 0 ? styles.map(displayName).map(quoted).join(" and ") : "no reply";
    failure = {
      outcome: "error",
      cause: "wrong-style",
      detail: `the transcript shows ${loaded} where ${quoted(displayName(selection.name))} was asked for`,
    };
  }
  const replies = results.map(({ reply }) => reply);
  const verdict = failure ?? (await judge(task, replies, job));
  return {
    ...seen,
    ...(signal.aborted && verdict.outcome === "failed" ? { outcome: "error", cause: "interrupted" } : verdict),
    outputTokens: Math.max(outputTokens, totalOf("outputTokens")),
    costUsd: isCutShort ? null : totalOf("costUsd"),
    seconds,
    deniedTools: results.flatMap(({ deniedTools }) => deniedTools),
    replies,
  };
}
