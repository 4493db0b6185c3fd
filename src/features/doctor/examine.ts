import { version as onstyleVersion } from "../../../package.json";
import {
  FROM_PLUGIN,
  isInstalled,
  judgeInstallation,
  statuslineSources,
  trialsFor,
} from "../../core/doctor/installation.ts";
import type { Machine } from "../../core/doctor/machine.ts";
import { found, modNote, note, problem } from "../../core/doctor/machine.ts";
import type { Layer } from "../../core/host/layers.ts";
import { launcherPath, repairOf } from "../../core/host/registration.ts";
import { parseLines } from "../../core/host/transcript-line.ts";
import { has } from "../../core/host/versions.ts";
import { unshadowed } from "../../core/style/names.ts";
import type { Problem } from "../../core/style/problem.ts";
import { intentOf, type Resolution, styleInForce } from "../../core/style/resolve.ts";
import { DEFAULT } from "../../core/style/style.ts";
import { shortHash } from "../../core/text/hash.ts";
import { asString } from "../../core/text/json.ts";
import { type Places, placeOf, shortPath } from "../../core/text/path.ts";
import { printable } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { damagedFile, SIZES_FILE } from "../../system/disk/damage.ts";
import { listFolder, readTail, readText, statOf } from "../../system/disk/read.ts";
import { type LastError, lastErrorIn, lastErrorPath, stateDir } from "../../system/disk/state.ts";
import { storeProblem } from "../../system/history/store.ts";
import { projectFolderOf, projectsDir, transcriptsByAge } from "../../system/history/transcript-files.ts";
import { launchIn } from "../../system/host/launch.ts";
import { checkedLayers } from "../../system/host/settings-verdict.ts";
import { installedCopy } from "../../system/install/app.ts";
import { writeErrorIn } from "../../system/install/files.ts";
import { isModSeated, modState, usersPlugin, wholePlugin } from "../../system/install/mod.ts";
import { runOnSample } from "../../system/install/sample.ts";
import { installedVersion } from "../../system/programs/run.ts";
import { ruleProblems } from "../../system/rules/problems.ts";
import { manifestIn, type Plugin } from "../../system/styles/plugins.ts";
import { styleProblems } from "../../system/styles/problems.ts";
import { resolveStyle } from "../../system/styles/resolve.ts";
import { findLeftovers } from "../../system/workspace/saved.ts";

const RECENT_MS = 86_400_000;

function hostProblems(places: Places, version: string | undefined, layers: Layer[]): Problem[] {
  const unchecked = layers
    .flatMap(({ verdict, file }) => (verdict === "unknown" ? placeOf(places, file) : []))
    .join(" and ");
  return found(
    !version &&
      note(
        "claude-missing",
        "No working `claude` is on PATH, so a current version is assumed.",
        "Install Claude Code, or add its folder to PATH.",
      ),
    !has(version, "conciseStyle") &&
      problem("old-claude", `Claude Code is ${version}, and Concise needs 2.1.237.`, "Run: claude update"),
    unchecked &&
      note(
        "settings-unchecked",
        `\`claude doctor\` gave no answer, so only the common keys of ${unchecked} were checked.`,
        "Run: claude doctor",
      ),
  );
}

const PROJECTS_SAMPLED = 5;

/** Looks at the end of the latest transcript here, and in the projects that were last used. */
function transcriptProblem(context: Context, dir: string): Problem | undefined {
  const timeOf = (folder: string): number => statOf(folder)?.mtimeMs ?? 0;
  const folders = listFolder(projectsDir(context)).map(({ name }) => `${projectsDir(context)}/${name}`);
  const latest = folders.sort((a, b) => timeOf(b) - timeOf(a)).slice(0, PROJECTS_SAMPLED);
  for (const folder of new Set([projectFolderOf(context, dir), ...latest])) {
    const tail = readTail(transcriptsByAge(folder)[0]?.transcript ?? "", 2 ** 20)?.toString() ?? "";
    const line = tail
      .split("\n")
      .flatMap(parseLines)
      .find((line) => line.kind === "unfamiliar");
    if (!line) continue;
    const message = `This onstyle does not understand the transcripts of Claude Code ${printable(line.version ?? "?")}, so some styles and figures show as unknown.`;
    return problem("claude-not-understood", message, "Update onstyle, which then reads them again.");
  }
  return undefined;
}

function lastErrorProblem({ at, entry, message }: LastError, file: string): Problem {
  const finding = Date.now() - Date.parse(at) > RECENT_MS ? note : problem;
  const fix = "Once its cause is gone, `onstyle doctor --fix` clears it.";
  const repair = { kind: "clear-error", file } as const;
  return finding("last-error", printable(`The last error, at ${at} in ${entry}: ${message}.`), fix, { repair });
}

function storageProblems(context: Context): Problem[] {
  const fix = "Make it a folder that you can write to, on a disk with free space.";
  const state = writeErrorIn(context, stateDir(context));
  const history = storeProblem(context)?.replace(/ Make that .*/, "");
  const [file] = findLeftovers(context);
  const error = lastErrorIn(context);
  return found(
    state && problem("state-unwritable", `${state}, so the hooks remember nothing.`, fix),
    history && problem("history-unwritable", history, fix),
    file &&
      problem(
        "compare-leftovers",
        `A comparison that was killed left copies of your project, .env files included, in ${placeOf(context, file)}.`,
        "Run: onstyle doctor --fix",
        { file, repair: { kind: "clear-leftovers", file } },
      ),
    error && lastErrorProblem(error, lastErrorPath(context)),
  );
}

function versionNote(context: Context, plugin: Plugin): Problem | undefined {
  const [own, installed] = [plugin.root, installedCopy(context)].map((root) => asString(manifestIn(root).version));
  if (!installed || own === installed) return undefined;
  const message = `/style comes from the plugin, which is ${own}, and the hooks from the install, which is ${installed}.`;
  const fix = `Bring the older up to date: install again, or run: claude plugin update ${plugin.id}`;
  return note("plugin-differs", printable(message), printable(fix));
}

async function pluginNotes(context: Context, plugin: Plugin | undefined, hasEntries: boolean): Promise<Problem[]> {
  if (!plugin) return [];
  const twice =
    "The plugin is installed beside the mod that `onstyle install` linked, which `claude plugin list` shows as not loaded.";
  return found(
    hasEntries && versionNote(context, plugin),
    isModSeated(context) &&
      (await usersPlugin(context)) &&
      note("mod-twice", twice, "To remove the link, run: onstyle install"),
  );
}

function damageProblems(context: Context, plugin: Plugin | undefined): Problem[] {
  // A copy of an earlier version has no list of sizes, and is not judged.
  const inBuild = (bundleDir: string, isPlugin: boolean): Problem | undefined => {
    const file = statOf(`${bundleDir}/${SIZES_FILE}`) && damagedFile({ ...context, bundleDir }, isPlugin);
    return file
      ? problem("files-damaged", `${placeOf(context, file)} is damaged.`, repairOf(isPlugin), { file })
      : undefined;
  };
  return found(inBuild(installedCopy(context), false), plugin && inBuild(`${plugin.root}/dist`, true));
}

/** A personal style that is not in use may be meant for another project, so its required files need not be here. */
function allRuleProblems(context: Context, resolution: Resolution): Problem[] {
  const inForce = styleInForce(resolution);
  return unshadowed(resolution.styles).flatMap((style) =>
    ruleProblems(context, style, resolution.launch.dir).filter(
      ({ code }) =>
        style === inForce || style.origin === "project" || (code === "rule-mistyped" && style.origin !== "plugin"),
    ),
  );
}

export async function examine(context: Context, dir: string): Promise<Machine> {
  const version = await installedVersion(context, { fresh: true });
  const launch = launchIn(context, dir, [], version);
  const resolution = await resolveStyle(context, launch, undefined, await checkedLayers(context, launch));
  const { layers } = resolution;
  const hasApp = statOf(launcherPath(context)) !== undefined;
  const [runs, mod] = await Promise.all([
    isInstalled(context, layers, hasApp) ? runOnSample(context, trialsFor(context, layers)) : undefined,
    modState(context, resolution),
  ]);
  const whole = await wholePlugin(context, resolution);
  const plugin = whole && { isLive: mod === "live" };
  const isDisabled = context.env.ONSTYLE_DISABLE === "1";
  const sources = statuslineSources(context, layers).flatMap((path) => readText(path, 2 ** 20) ?? []);
  const { hooks, statusline, problems } = judgeInstallation(context, layers, { runs, plugin, isDisabled, sources });
  const restored = hooks === "ok" || hooks === FROM_PLUGIN ? intentOf(resolution)?.style : undefined;
  const style = restored ?? resolution.style;
  return {
    dir: shortPath(context, resolution.launch.dir),
    claudeVersion: version ?? null,
    onstyleVersion,
    configured: resolution.configured,
    layer: resolution.winner?.scope ?? null,
    style: resolution.style?.name ?? DEFAULT,
    restored: restored?.name ?? null,
    textHash: style?.hash || null,
    keepCodingInstructions: style?.hash ? Boolean(style.keepsCodingInstructions) : null,
    rulesHash: style?.rules ? shortHash(JSON.stringify(style.rules)) : null,
    reminderHash: style?.reminder || style?.subagents ? shortHash(`${style.reminder} ${style.subagents}`) : null,
    hooks,
    statusline,
    mod,
    problems: [
      ...styleProblems(context, resolution),
      ...allRuleProblems(context, resolution),
      ...problems,
      // Where nothing is installed, one note says so.
      ...found((runs || mod !== "absent") && modNote(mod)),
      ...damageProblems(context, whole),
      ...(await pluginNotes(context, whole, runs !== undefined)),
      ...storageProblems(context),
      ...hostProblems(context, version, layers),
      ...found(transcriptProblem(context, resolution.launch.dir)),
    ],
  };
}
