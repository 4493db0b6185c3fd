import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "simple-statistics";
import { mismatchOf } from "../../core/comparison/arms.ts";
import type { Arm, Experiment, Task } from "../../core/comparison/experiment.ts";
import type { JudgeQuestion } from "../../core/comparison/judge.ts";
import { replyOf } from "../../core/comparison/pairs.ts";
import type { Allowance, Answered, Attempt, Executor } from "../../core/comparison/schedule.ts";
import { pluginHooks } from "../../core/host/registration.ts";
import { factsOf } from "../../core/style/facts.ts";
import { DEFAULT } from "../../core/style/style.ts";
import { asArray, asRecord } from "../../core/text/json.ts";
import { entryOf } from "../../core/text/maps.ts";
import { shellWord } from "../../core/text/printable.ts";
import { isMain } from "../../core/usage/spending.ts";
import { launchIn } from "../../system/host/launch.ts";
import { readLayer } from "../../system/host/settings.ts";
import { projectFilesOf } from "../../system/rules/project-files.ts";
import { asDraft, pluginArguments, type Selection } from "../../system/styles/draft.ts";
import { resolveStyle } from "../../system/styles/resolve.ts";
import { rewind } from "../../system/workspace/git.ts";
import { forgetRuns, transcriptsUnder, whyNoRoom } from "../../system/workspace/saved.ts";
import { type Called, callClaude, type Host } from "../../system/workspace/session.ts";
import { containmentFor, type SetUp } from "../../system/workspace/setup.ts";
import { MEMORY } from "../../system/workspace/snapshot.ts";
import { copyTree } from "../../system/workspace/tree.ts";
import { addInstructions, CLAUDE_MD, mirrorPlugins, type Workspace } from "../../system/workspace/workspace.ts";
import { pluginSwitches } from "./arms.ts";
import { checkWork, type Outcome } from "./check.ts";
import { heldToRules, textsOfRun } from "./texts.ts";

const JUDGE_TIMEOUT_SECONDS = 300;

/** Does a comparison's calls with the real Claude Code. */
export class ClaudeExecutor implements Executor {
  /** The copy of each plugin folder that an arm names. Its hooks may write beside themselves. */
  private readonly pluginCopies = new Map<string, Promise<string>>();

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

  private copyOfPlugin(path: string, { folder }: Workspace): Promise<string> {
    const copy = `${dirname(folder)}/plugin${this.pluginCopies.size}/${basename(path)}`;
    return entryOf(this.pluginCopies, path, () => copyTree(path, copy, { signal: this.host.signal }).then(() => copy));
  }

  private async pluginFolders({ plugins = [], noPlugins = [] }: Arm, workspace: Workspace): Promise<string[]> {
    const kept = this.setUp.folderPlugins.filter(({ name }) => !noPlugins.some((off) => off.name === name));
    const given = await Promise.all(plugins.map(({ path }) => this.copyOfPlugin(path, workspace)));
    return [...given, ...kept.map(({ path }) => `${workspace.dir}/${path}`)];
  }

  /** Why a session's work is not checked. Only Claude Code's own record says what it really ran with. */
  private failureOf(called: Called, arm: Arm, style: string, { root }: Workspace): Outcome | undefined {
    const { cause, detail, timedOut, loaded, effort, instructionFiles } = called;
    if (cause) return { outcome: "error", cause, detail };
    const main = called.parts.filter(isMain);
    if (timedOut && main.length === 0) return { outcome: "timeout", detail };
    const mismatch = mismatchOf(arm, style, this.experiment, {
      ...loaded,
      styles: [...new Set(main.map((part) => part.style))],
      answeredBy: main[0]?.model,
      effort,
      hasClaudeMd: instructionFiles.some((path) => path.normalize() === `${root}/${CLAUDE_MD}`.normalize()),
    });
    if (mismatch) return { outcome: "error", cause: "wrong-arm", detail: mismatch };
    return timedOut ? { outcome: "timeout", detail } : undefined;
  }

  async run(task: Task, arm: Arm, job: number, allowance: Allowance): Promise<Attempt> {
    const { host, setUp, experiment } = this;
    const { allow, timeoutSeconds } = experiment;
    const { model = experiment.model, effort = experiment.effort, claudeMd } = arm;
    const workspace = this.workspaces[job] as Workspace;
    await workspace.reset();
    if (task.commit) await rewind(host.context, workspace.root, task.commit);
    if (claudeMd)
      await addInstructions(
        host.context,
        workspace,
        claudeMd.map(({ text }) => text),
      );
    const selection = await this.select(arm, workspace.dir);
    const { permissionMode, policy, settings, refusingHooks } = containmentFor(host.context, setUp, allow, workspace);
    const ours = asRecord(arm.reminder && pluginHooks(shellWord(`${host.context.bundleDir}/run`)).hooks);
    const autoMemoryDirectory = `${workspace.folder}/${MEMORY}`;
    const called = await callClaude(host, {
      ...workspace,
      options: [
        ...["--permission-mode", permissionMode, "--managed-settings", JSON.stringify(policy)],
        ...pluginArguments(selection),
        ...(await this.pluginFolders(arm, workspace)).flatMap((path) => ["--plugin-dir", path]),
        ...(model ? ["--model", model] : []),
        ...(effort ? ["--effort", effort] : []),
      ],
      settings: {
        ...setUp.access,
        ...settings,
        ...pluginSwitches(arm),
        // That variable would outrank --effort.
        env: { ...asRecord(setUp.access.env), ...(effort && { CLAUDE_CODE_EFFORT_LEVEL: "" }) },
        hooks: { ...ours, PreToolUse: [...refusingHooks, ...asArray(ours.PreToolUse)] },
        outputStyle: selection.name,
        autoMemoryDirectory,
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
    const { costUsd, assumedUsd, isCostGuessed, waitedSeconds, outputTokens, seconds, results } = called;
    const main = called.parts.filter(isMain);
    const replies = results.map(({ reply }) => reply);
    const layers = [readLayer("flag", null, JSON.stringify({ autoMemoryDirectory }))];
    const project = projectFilesOf(host.context, { layers, launch: launchIn(host.context, workspace.dir) });
    const texts = await textsOfRun(replies, transcriptsUnder(host.context, workspace.folder), project);
    const fullText = replyOf({ replies: results.map((result) => result.fullText) });
    const faultOfOurs = (): Outcome | undefined => {
      const detail = whyNoRoom(host.context, workspace.folder);
      return detail ? { outcome: "error", cause: "machine", detail } : undefined;
    };
    const outcome =
      faultOfOurs() ??
      this.failureOf(called, arm, selection.name, workspace) ??
      (await checkWork(host, experiment, setUp, task, replyOf({ replies }), workspace));
    const attempt = {
      ...((outcome.outcome === "failed" && faultOfOurs()) || outcome),
      ...{ outputTokens, costUsd, assumedUsd, isCostGuessed, waitedSeconds, seconds },
      replyLines: sum(main.map(({ counts }) => counts.replyLines)),
      firstInputTokens: main[0]?.openingInput ?? null,
      model: main[0]?.model ?? null,
      deniedTools: results.flatMap(({ deniedTools }) => deniedTools),
      ...texts,
      fullText: fullText === replyOf({ replies }) ? undefined : fullText,
      ...(await heldToRules(texts, task.prompts, experiment)),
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
    // Told to answer in the user's language, it would translate its quotes.
    const unstyled = { outputStyle: DEFAULT, language: "" };
    const settings = { ...this.setUp.access, ...unstyled, disableAllHooks: true, autoMemoryEnabled: false };
    const call = { options, settings, prompts: [prompt], timeoutSeconds: JUDGE_TIMEOUT_SECONDS, allowance };
    const called = await callClaude(this.host, { ...call, folder, dir: folder });
    forgetRuns(this.host.context, folder);
    return { ...called, output: called.results[0]?.output, model: called.parts.find(isMain)?.model };
  }
}
