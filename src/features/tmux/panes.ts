import type { Status } from "../../core/status/status.ts";
import type { Context } from "../../system/context.ts";
import { listFolder } from "../../system/disk/read.ts";
import { stateFolder } from "../../system/disk/state.ts";
import { livePaneAt } from "../../system/status/pane.ts";
import { readStatus } from "../../system/status/read.ts";

export interface Pane extends Status {
  pane: string;
  socket: string;
  project: string | null;
}

export async function livePanes(context: Context): Promise<Pane[]> {
  const folder = stateFolder(context, "panes");
  const panes: Pane[] = [];
  for (const { name } of listFolder(folder)) {
    const record = name.endsWith(".tmp") ? undefined : livePaneAt(`${folder}/${name}`);
    if (!record) continue;
    // The files, not the last statusline payload, show a switch made while the pane was idle.
    const status = await readStatus(context, { ...record.input, configured: undefined }, { withPrevious: false });
    const { pane, socket, input } = record;
    panes.push({ pane, socket, project: input.dir ?? input.cwd ?? null, ...status });
  }
  return panes.sort((a, b) => a.socket.localeCompare(b.socket) || Number(a.pane.slice(1)) - Number(b.pane.slice(1)));
}
