import { isPaneId } from "../status/pane.ts";
import { paneStatus, tmuxSegment } from "../status/tmux-segment.ts";
import { Failure } from "../text/failure.ts";
import { quoted } from "../text/printable.ts";
import { livePanes, panesDocument } from "../tmux/panes.ts";
import { type Formats, present, print, printJson } from "./output.ts";

export async function status(pane: string, options: Formats & { segments?: string }): Promise<void> {
  if (!isPaneId(pane))
    throw new Failure(`${quoted(pane)} is not a pane id. Give one such as %3, as in $TMUX_PANE or #{pane_id}.`, 2);
  if (options.json) return printJson((await paneStatus(pane, "turn")) ?? null);
  const segment = await tmuxSegment(pane, options.segments);
  if (segment) print(segment);
}

export async function panes(formats: Formats): Promise<void> {
  const live = await livePanes();
  present(formats, { panes: live }, () => panesDocument(live));
}
