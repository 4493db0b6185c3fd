import { dirname } from "node:path";
import type { ModState } from "../../core/doctor/machine.ts";
import type { FileScope } from "../../core/host/layers.ts";
import { HOOKS, isOurCommand } from "../../core/host/registration.ts";
import { foreignStatusline } from "../../core/host/statusline.ts";
import { type Edits, outcomeOf } from "../../core/install/changes.ts";
import { planRegistration, type Registration, type Wishes, withoutUs } from "../../core/install/plan.ts";
import { styleSetting } from "../../core/style/resolve.ts";
import { Failure } from "../../core/text/failure.ts";
import { asRecord, type JsonRecord } from "../../core/text/json.ts";
import { isInside } from "../../core/text/path.ts";
import type { Context } from "../../system/context.ts";
import { physicalPath, realPath, statOf } from "../../system/disk/read.ts";
import { writePrivate } from "../../system/disk/write.ts";
import { launchIn } from "../../system/host/launch.ts";
import { readLayer, readLayers, settingsFile } from "../../system/host/settings.ts";
import { refuseIfVoid } from "../../system/host/settings-verdict.ts";
import { commandPath, installApp, installCopyOfPlugin, linkToCurrent, purge } from "../../system/install/app.ts";
import { isExecutable } from "../../system/install/executable.ts";
import { deleteFile } from "../../system/install/files.ts";
import { isModSeated, modState, seatMod, unseatMod, usersPlugin, wholePlugin } from "../../system/install/mod.ts";
import { pluginMarkPath } from "../../system/install/plugin-command.ts";
import { installedFiles, readReceipt, readTarget, register, unregister } from "../../system/install/receipts.ts";
import { applyEdit } from "../../system/install/safe-edit.ts";
import { runOnSample } from "../../system/install/sample.ts";
import { blockRemovals, removeFromServer } from "../../system/install/tmux.ts";
import { copyCommand } from "../../system/install/windows.ts";
import { installedVersion, programFolders } from "../../system/programs/run.ts";
import { resolveStyle } from "../../system/styles/resolve.ts";
import { clearLeftovers } from "../../system/workspace/saved.ts";

export interface InstallOptions extends Wishes {
  link?: boolean;
  mod?: boolean;
  dryRun?: boolean;
}

export interface Installed extends Edits {
  scope: FileScope;
  /** What the scope's own file shows: ours, ours below another, or none of ours. */
  statusline: "ours" | "both" | "unchanged";
  /** `taken`: something else has its place. `plugin`: the whole plugin brings it. */
  mod: "seated" | "absent" | "taken" | "unwritable" | "plugin";
  /** Whether this Claude Code runs the mod, where it is seated. */
  modState?: ModState;
  link?: { path: string; linked: boolean; onPath: boolean };
  sample?: { reminder: string; statusline: string };
  /** The style that the settings already choose. */
  style?: string;
}

/** From a subfolder Claude Code skips the project's file and reads the local one, so a project install edits both. */
function planInstall(context: Context, wishes: Wishes, dir: string): [Registration, ...Registration[]] {
  const target = readTarget(context, settingsFile(context, wishes.scope, dir));
  const valuesOf = (scope: FileScope): JsonRecord => readLayer(scope, settingsFile(context, scope, dir)).values;
  const team = foreignStatusline(valuesOf("project"));
  const main = planRegistration(context, target, wishes, wishes.scope === "local" ? team : undefined);
  if (wishes.scope !== "project") return [main];

  const local = readTarget(context, settingsFile(context, "local", dir));
  if (local.receipt && !local.receipt.withProject)
    return [main, planRegistration(context, local, { scope: "local" }, team)];
  const showsAlready = !wishes.segments && isOurCommand(asRecord(valuesOf("user").statusLine).command);
  const needsOwn = main.receipt.statusline === "add" && !main.setup && !showsAlready;
  // The shared file's statusline cannot start us on Windows.
  const statusline = needsOwn || (main.setup && context.windowsDir) ? main.receipt.statusline : "keep";
  const beside = planRegistration(context, local, { ...wishes, scope: "local", statusline }, team);
  return [main, { ...beside, receipt: { ...beside.receipt, withProject: true } }];
}

/** Keeps an upgrade from bringing back a mod that was declined. */
const declinedMark = ({ ownDir }: Context): string => `${ownDir}/no-mod`;

function placeMod(context: Context, isWanted: boolean, asked: boolean | undefined): Installed["mod"] {
  if (asked === false) writePrivate(declinedMark(context), "");
  if (asked === true) deleteFile(declinedMark(context));
  if (isWanted) return seatMod(context);
  unseatMod(context);
  return "absent";
}

async function trySample(context: Context, segments: string | undefined): Promise<Installed["sample"]> {
  const [hook, line] = await runOnSample(context, [{ hook: HOOKS[0] }, { segments }]);
  const failure = hook?.failure ?? line?.failure;
  if (failure) throw new Failure(`onstyle is registered, but failed on a sample: ${failure}. Run \`onstyle doctor\`.`);
  return { reminder: hook?.output ?? "", statusline: line?.output ?? "" };
}

function linkCommand(context: Context): Installed["link"] {
  const path = commandPath(context);
  const onPath = programFolders(context).some((folder) => realPath(folder) === realPath(dirname(path)));
  // On Windows the Node package has its command from npm.
  if (context.windowsDir)
    return isExecutable(context) ? { path, linked: copyCommand(context, path), onPath } : undefined;
  return { path, linked: linkToCurrent(context, path, "/onstyle"), onPath };
}

/** Claude Code keeps a plugin that it fetched in its own folder. One that was added by its path runs from there. */
async function isPluginsBuild(context: Context): Promise<boolean> {
  const launch = launchIn(context, context.cwd);
  const plugin = await wholePlugin(context, { launch, layers: readLayers(context, launch) });
  const roots = [`${context.configDir}/plugins`, ...(plugin ? [plugin.root] : [])];
  return roots.some((root) => isInside(realPath(root), context.bundleDir));
}

/** The plugin's own build was asked for the command alone. Its hooks and statusline work already. */
const wantsCommandOnly = async (context: Context, options: InstallOptions): Promise<boolean> =>
  Boolean(options.link) &&
  options.scope === "user" &&
  !options.statusline &&
  !options.segments &&
  installedFiles(context).length === 0 &&
  (await isPluginsBuild(context));

function installCommandOnly(context: Context, { scope, dryRun = false }: InstallOptions): Installed {
  if (!dryRun) installCopyOfPlugin(context);
  const link = dryRun ? undefined : linkCommand(context);
  return { dryRun, scope, statusline: "unchanged", mod: "plugin", files: [], link };
}

export async function install(context: Context, options: InstallOptions): Promise<Installed> {
  if (await wantsCommandOnly(context, options)) return installCommandOnly(context, options);
  const plugin = await usersPlugin(context);
  const registrations = planInstall(context, options, context.cwd);
  const version = await installedVersion(context);
  for (const { file } of registrations) await refuseIfVoid(context, file, version);
  const { setup } = registrations[0];
  const { scope, dryRun = false } = options;
  const statusline = setup?.with ? "both" : setup ? "ours" : "unchanged";
  // The mod runs in every project, so a narrower scope brings it only when asked.
  const isDeclined = statOf(declinedMark(context)) !== undefined;
  const wantsMod = options.mod ?? (isModSeated(context) || (scope === "user" && !isDeclined));
  if (dryRun) {
    const mod = plugin ? "plugin" : wantsMod ? "seated" : "absent";
    return { dryRun, scope, statusline, mod, files: registrations.map(outcomeOf) };
  }

  installApp(context);
  deleteFile(pluginMarkPath(context));
  const files = registrations.map((registration) => register(context, registration));
  // Beside the plugin, Claude Code would list a linked mod as a second plugin that is not loaded.
  const placed = placeMod(context, wantsMod && !plugin, options.mod);
  const mod = plugin ? "plugin" : placed;
  // No package manager puts the executable on PATH.
  const link = (options.link ?? isExecutable(context)) ? linkCommand(context) : undefined;
  const resolution = await resolveStyle(context, launchIn(context, context.cwd, [], version));
  const [sample, state] = await Promise.all([
    trySample(context, setup?.segments),
    mod === "seated" ? modState(context, resolution) : undefined,
  ]);
  const style = styleSetting(resolution.winner);
  return { dryRun, scope, statusline, mod, modState: state, files, link, sample, style };
}

export interface UninstallOptions {
  scope: FileScope;
  purge?: boolean;
  dryRun?: boolean;
}

export interface Uninstalled extends Edits {
  /** Other settings files that keep our entries. */
  stillIn: string[];
  /** Our own folder, with the command and the history. */
  folder: string;
  purged: boolean;
  modRemoved: boolean;
  /** The id of our plugin, which stays and goes on running the hooks. */
  plugin: string | null;
}

export async function uninstall(
  context: Context,
  { scope, purge: purged = false, dryRun = false }: UninstallOptions,
): Promise<Uninstalled> {
  const local = settingsFile(context, "local", context.cwd);
  // The project's file may have made the folder, which goes once it is empty, so it comes last.
  const own = [
    ...(scope === "project" && readReceipt(context, local)?.withProject ? [local] : []),
    settingsFile(context, scope, context.cwd),
  ];
  const others = installedFiles(context).filter(
    (file) => !own.some((path) => physicalPath(path) === physicalPath(file)),
  );
  // Purging deletes the receipts, so every file must be given back first.
  const targets = [...own, ...(purged ? others.sort().reverse() : [])].map((file) => readTarget(context, file));
  const edits = targets.map((target) => ({ ...target, after: withoutUs(target) }));
  const blocks = scope === "user" || purged ? blockRemovals(context) : [];
  const modRemoved = isModSeated(context) && (scope === "user" || purged || others.length === 0);
  const launch = launchIn(context, context.cwd);
  const plugin = (await wholePlugin(context, { launch, layers: readLayers(context, launch) }))?.id ?? null;
  const result = { dryRun, modRemoved, plugin, stillIn: purged ? [] : others, folder: context.ownDir, purged };
  if (dryRun) return { ...result, files: [...edits, ...blocks].map(outcomeOf) };

  const files = [...edits.map((edit) => unregister(context, edit)), ...blocks.map((edit) => applyEdit(context, edit))];
  if (modRemoved) unseatMod(context);
  if (blocks.length > 0) await removeFromServer(context);
  if (purged) {
    clearLeftovers(context);
    purge(context);
  }
  return { ...result, files: purged ? files.map((file) => ({ ...file, backup: null })) : files };
}
