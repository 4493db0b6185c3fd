import { painter } from "../text/colour.ts";
import { tmuxText } from "../text/printable.ts";
import { drawLine } from "./line.ts";
import { livePane } from "./pane.ts";
import { type SegmentName, segmentsIn } from "./segments.ts";
import { readStatus, type Status } from "./status.ts";

export const TMUX_COLUMNS = 40;
const TMUX_SEGMENTS: SegmentName[] = ["style", "tokens"];

export async function paneStatus(pane: string, segments?: string): Promise<Status | undefined> {
  const record = livePane(pane);
  return record && readStatus(record.input, { withPrevious: segments?.includes("turn") ?? false });
}

/** Empty where no Claude Code runs in the pane. */
export async function tmuxSegment(pane: string, segments?: string): Promise<string> {
  const status = await paneStatus(pane, segments);
  return status ? tmuxText(drawLine(status, segmentsIn(segments, TMUX_SEGMENTS), TMUX_COLUMNS, painter(false))) : "";
}
