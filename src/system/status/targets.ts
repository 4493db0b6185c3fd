import type { Context } from "../context.ts";
import { shellFor } from "../programs/run.ts";

const FORMAT = "#{pane_id} #{session_name}:#{window_index}.#{pane_index}";

/** Each pane's `session:window.pane`, by its id. Empty where the server does not answer. */
export async function paneTargets(context: Context, socket: string): Promise<Map<string, string>> {
  const $ = await shellFor(context, { timeoutMs: 2000 });
  const { stdout } = await $`tmux -u -S ${socket} list-panes -a -F ${FORMAT}`;
  return new Map([...stdout.matchAll(/^(%\d+) (.+)$/gm)].map(([, pane = "", target = ""]) => [pane, target]));
}
