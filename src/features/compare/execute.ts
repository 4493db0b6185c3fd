import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "simple-statistics";
import type { Arm, Experiment, Task } from "../../core/comparison/experiment.ts";
import type { JudgeQuestion } from "../../core/comparison/judge.ts";
import { replyOf } from "../../core/comparison/pairs.ts";
import type { Allowance, Answered, Attempt, Executor } from "../../core/comparison/schedule.ts";
import { pluginHooks } from "../../core/host/registration.ts";
import { factsOf } from "../../core/style/facts.ts";
import { DEFAULT, displayName } from "../../core/style/style.ts";
import { asArray, asRecord } from "../../core/text/json.ts";
import { quoted, shellWord } from "../../core/text/printable.ts";
import { isMain } from "../../core/usage/spending.ts";
import { writePrivate } from "../../system/disk/write.ts";
import { launchIn } from "../../system/host/launch.ts";
import { runSupervised } from "../../system/programs/supervise.ts";
import { promptLanguageOf, replyChecker } from "../../system/rules/reply-check.ts";
import { asDraft, pluginArguments, type Selection } from "../../system/styles/draft.ts";
import { resolveStyle } from "../../system/styles/resolve.ts";
import { rewind } from "../../system/workspace/git.ts";
import { forgetRuns } from "../../system/workspace/saved.ts";
import { type Called, callClaude, environmentOf, type Host, NODE_DIR } from "../../system/workspace/session.ts";
import { containmentFor, type SetUp } from "../../system/workspace/setup.ts";
import { MEMORY } from "../../system/workspace/snapshot.ts";
import { mirrorPlugins, type Workspace } from "../../system/workspace/workspace.ts";
import { bundledSuite } from "./plan.ts";
import { patternOf } from "./tasks.ts";

type Outcome = Pick<Attempt, "outcome" | "cause" | "detail">;

const JUDGE_TIMEOUT_SECONDS = 180;

/** Why a session's work is not checked. The transcript is the only true word on its style. */
function failureOf({ cause, detail, timedOut, parts }: Called, wanted: string): Outcome | undefined {
  if (cause) return { outcome: "error", cause, detail };
  const styles = [...new Set(parts.filter(isMain).map(({ style }) => style))];
  if (styles.some((style) => style !== wanted) || (styles.length === 0 && !timedOut)) {
    const loaded = styles.map(displayName).map(quoted).join(" and ") || "no reply";
    const mismatch = `the transcript shows ${loaded} where ${quoted(displayName(wanted))} was asked for`;
    return { outcome: "error", cause: "wrong-style", detail: mismatch };
  }
  return timedOut ? { outcome: "timeout", detail } : undefined;
}

/** Every arm's replies are held to each challenger's rules, so the baseline shows what they are followed by chance. */
async function followedBy(replies: string[], { prompts }: Task, arms: Arm[]): Promise<Attempt["followed"]> {
  let followed: Attempt["followed"];
  for (const { label, replyRules = [] } of arms.slice(1)) {
    if (replyRules.length === 0) continue;
    const check = await replyChecker(replyRules);
    const verdicts: boolean[] = [];
    let language: string | undefined;
    for (const [index, reply] of replies.entries()) {
      language = (await promptLanguageOf(prompts[index] ?? "", replyRules)) ?? language;
      const verdict = reply.trim() ? check(reply, language).followed : null;
      if (verdict !== null) verdicts.push(verdict);
    }
    followed = { ...followed, [label]: verdicts };
  }
  return followed;
}

/** Does a comparison's calls with the real Claude Code. */
export class ClaudeExecutor implements Executor {
  constructor(
    private readonly host: Host,
    private readonly experiment: Experiment,
    private readonly setUp: SetUp,
    /** One for each job. */
    private readonly workspaces: Workspace[],
  ) {}

  pause = (milliseconds: number): Promise<void> => sleep(milliseconds, undefined, this.host).catch(() => undefined);

  isInterrupted = (): boolean => this.host.signal.aborted;

  /** A style that the copy does not have, or no longer has in the same words, travels as a draft. */
  private async select({ name, file }: Arm, dir: string): Promise<Selection> {
    if (!file) return { name };
    const { context, version } = this.host;
    const facts = factsOf(file.path, file.text);
    const { style } = await resolveStyle(context, launchIn(context, dir, [], version), name);
    return !file.isDraft && style?.hash === facts.hash
      ? { name }
      : asDraft(context, { style: { ...facts, origin: "plugin", file: file.path }, text: file.text });
  }

  private async check({ check, expect }: Task, reply: string, workspace: Workspace): Promise<Outcome> {
    const missing = expect.find((pattern) => !patternOf(pattern).test(reply));
    if (missing !== undefined) return { outcome: "failed", detail: `the reply lacks /${missing}/` };
    if (check === undefined) return { outcome: expect.length > 0 ? "passed" : "done" };
    const { context, signal } = this.host;
    const { dir, suiteDir, timeoutSeconds } = this.experiment;
    const ONSTYLE_REPLY = `${workspace.folder}-reply.txt`;
    writePrivate(ONSTYLE_REPLY, reply);
    const PATH = `${context.env.PATH}:${NODE_DIR}`;
    const env = environmentOf(context, { ONSTYLE_REPLY, ONSTYLE_SUITE: dir ? suiteDir : bundledSuite(context), PATH });
    const options = { cwd: workspace.dir, env, signal, timeoutMs: timeoutSeconds * 1000 };
    const { exitCode, timedOut } = await runSupervised(context, ["/bin/sh", "-c", check], options);
    if (exitCode === 0) return { outcome: "passed" };
    if (this.isInterrupted()) return { outcome: "error", cause: "interrupted" };
    return { outcome: "failed", detail: timedOut ? "the check timed out" : `the check exited with status ${exitCode}` };
  }

  async run(task: Task, arm: Arm, job: number, allowance: Allowance): Promise<Attempt> {
    const { host, setUp } = this;
    const { model, effort, allow, timeoutSeconds } = this.experiment;
    const workspace = this.workspaces[job] as Workspace;
    workspace.reset();
    if (task.commit) await rewind(host.context, workspace.root, task.commit);
    const selection = await this.select(arm, workspace.dir);
    const { permissionMode, policy, settings, refusingHooks } = containmentFor(host.context, setUp, allow, workspace);
    const ours = asRecord(arm.reminder && pluginHooks(shellWord(`${host.context.bundleDir}/run`)).hooks);
    const called = await callClaude(host, {
      ...workspace,
      options: [
        ...["--permission-mode", permissionMode, "--managed-settings", JSON.stringify(policy)],
        ...pluginArguments(selection),
        ...setUp.folderPlugins.flatMap((path) => ["--plugin-dir", `${workspace.dir}/${path}`]),
        ...(model ? ["--model", model] : []),
        ...(effort ? ["--effort", effort] : []),
      ],
      settings: {
        ...setUp.access,
        ...settings,
        hooks: { ...ours, PreToolUse: [...refusingHooks, ...asArray(ours.PreToolUse)] },
        outputStyle: selection.name,
        autoMemoryDirectory: `${workspace.folder}/${MEMORY}`,
        disabledMcpjsonServers: setUp.disabledServers,
      },
      mcpServers: setUp.mcpServers,
      env: {
        ONSTYLE_DISABLE: arm.reminder ? "" : "1",
        CLAUDE_CODE_PLUGIN_CACHE_DIR: mirrorPlugins(host.context, workspace),
      },
      prompts: task.prompts,
      timeoutSeconds,
      allowance,
    });
    const { costUsd, assumedUsd, outputTokens, seconds, results } = called;
    const main = called.parts.filter(isMain);
    const replies = results.map(({ reply }) => reply);
    const attempt = {
      ...(failureOf(called, selection.name) ?? (await this.check(task, replyOf({ replies }), workspace))),
      outputTokens,
      costUsd,
      assumedUsd,
      replyLines: sum(main.map(({ counts }) => counts.replyLines)),
      seconds,
      firstInputTokens: main[0]?.openingInput ?? null,
      model: main[0]?.model ?? null,
      deniedTools: results.flatMap(({ deniedTools }) => deniedTools),
      replies,
      followed: await followedBy(replies, task, this.experiment.arms),
    };
    // Until the run is booked, its transcript is all that says what it cost.
    forgetRuns(host.context, workspace.folder);
    return attempt;
  }

  /** In a folder of its own, with no tools, style, hooks, servers or instructions of the user's. */
  async ask(
    { instructions, prompt, schema }: JudgeQuestion<unknown>,
    job: number,
    allowance: Allowance,
  ): Promise<Answered> {
    const folder = `${this.workspaces[job]?.folder}judge`;
    const options = [
      ...["--safe-mode", "--strict-mcp-config", "--tools", "", "--permission-mode", "default"],
      ...["--model", `${this.experiment.judgeModel}`, "--system-prompt", instructions],
      ...["--json-schema", JSON.stringify(schema)],
    ];
    const settings = { ...this.setUp.access, outputStyle: DEFAULT, disableAllHooks: true, autoMemoryEnabled: false };
    const call = { options, settings, prompts: [prompt], timeoutSeconds: JUDGE_TIMEOUT_SECONDS, allowance };
    const called = await callClaude(this.host, { ...call, folder, dir: folder });
    forgetRuns(this.host.context, folder);
    return { ...called, output: called.results[0]?.output };
  }
}
