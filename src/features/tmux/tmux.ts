import { ourHooksIn } from "../../core/host/registration.ts";
import { type Edits, outcomeOf } from "../../core/install/changes.ts";
import { blockFor, HISTORY_LIMIT, historyLimitIn, raisesHistory } from "../../core/install/tmux-block.ts";
import type { Status } from "../../core/status/status.ts";
import { entryOf } from "../../core/text/maps.ts";
import type { Context } from "../../system/context.ts";
import { listFolder } from "../../system/disk/read.ts";
import { stateFolder } from "../../system/disk/state.ts";
import { readLayer, settingsFile } from "../../system/host/settings.ts";
import { installApp } from "../../system/install/app.ts";
import { usersPlugin } from "../../system/install/mod.ts";
import { applyEdit, readForEdit } from "../../system/install/safe-edit.ts";
import { applyToServer, blockEdits, checkTmuxVersion, configFile, serverOption } from "../../system/install/tmux.ts";
import { livePaneAt } from "../../system/status/pane.ts";
import { readStatus } from "../../system/status/read.ts";
import { paneTargets } from "../../system/status/targets.ts";

const TMUX_DEFAULT_HISTORY = 2000;

export interface TmuxOptions {
  historyLimit?: boolean;
  dryRun?: boolean;
}

export interface TmuxSetUp extends Edits {
  /** A server runs, and so takes the block at once. */
  running: boolean;
  /** The user's settings have our hooks, which give the bar its figures. */
  installed: boolean;
  /** A history-limit that is low, where nobody has said whether to raise it. */
  lowHistoryLimit: number | null;
}

/** `ask` gives undefined where there is nobody to ask. */
export async function setUpTmux(
  context: Context,
  { historyLimit, dryRun = false }: TmuxOptions,
  ask: (limit: number) => Promise<boolean | undefined>,
): Promise<TmuxSetUp> {
  const file = configFile(context);
  const text = readForEdit(file) ?? "";
  const [serverLimit] = await Promise.all([serverOption(context, "history-limit"), checkTmuxVersion(context)]);
  const limit = Math.max(Number(serverLimit ?? 0), historyLimitIn(text)) || TMUX_DEFAULT_HISTORY;
  const isLow = limit < HISTORY_LIMIT;
  const accepted = historyLimit ?? (isLow && !dryRun ? await ask(limit) : undefined);
  const moved = context.configDir === `${context.home}/.claude` ? undefined : context.configDir;
  const block = blockFor(moved, raisesHistory(text) ? accepted !== false : isLow && accepted === true);
  const edits = blockEdits(context, file, block);
  const hooks = ourHooksIn(readLayer("user", settingsFile(context, "user", "")).values, "SessionStart");
  const result = {
    dryRun,
    running: serverLimit !== undefined,
    installed: hooks.length > 0 || (await usersPlugin(context)) !== undefined,
    lowHistoryLimit: isLow && accepted === undefined ? limit : null,
  };
  if (dryRun) return { ...result, files: edits.map(outcomeOf) };

  installApp(context);
  const files = edits.map((edit) => applyEdit(context, edit));
  if (result.running) await applyToServer(context, block);
  return { ...result, files };
}

export interface Pane extends Status {
  pane: string;
  /** `session:window.pane`, where its server answers. */
  target: string | null;
  socket: string;
  project: string | null;
}

export async function livePanes(context: Context): Promise<Pane[]> {
  const folder = stateFolder(context, "panes");
  const panes: Pane[] = [];
  const targets = new Map<string, Promise<Map<string, string>>>();
  for (const { name } of listFolder(folder)) {
    const record = name.endsWith(".tmp") ? undefined : livePaneAt(`${folder}/${name}`);
    if (!record) continue;
    // The files, not the last statusline payload, show a switch made while the pane was idle.
    const status = await readStatus(context, { ...record.input, configured: undefined }, { withPrevious: false });
    const { pane, socket, input } = record;
    const target = (await entryOf(targets, socket, () => paneTargets(context, socket))).get(pane) ?? null;
    panes.push({ pane, target, socket, project: input.dir ?? input.cwd ?? null, ...status });
  }
  return panes.sort((a, b) => a.socket.localeCompare(b.socket) || Number(a.pane.slice(1)) - Number(b.pane.slice(1)));
}
