import { drawLine, type SegmentName, segmentsIn, TMUX_COLUMNS } from "../../core/status/line.ts";
import type { Status } from "../../core/status/status.ts";
import { painter, tmuxText } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { keepingBar, livePane, type PaneRecord } from "../../system/status/pane.ts";
import { readStatus } from "../../system/status/read.ts";

const TMUX_SEGMENTS: SegmentName[] = ["style", "tokens"];

const statusIn = (context: Context, { input }: PaneRecord, segments = ""): Promise<Status> =>
  readStatus(context, input, { withPrevious: segments.includes("turn") });

export async function paneStatus(context: Context, pane: string, segments?: string): Promise<Status | undefined> {
  const record = livePane(context, pane);
  return record && statusIn(context, record, segments);
}

/** Empty where no Claude Code runs in the pane. */
export const tmuxSegment = (context: Context, pane: string, segments?: string): Promise<string> =>
  keepingBar(context, pane, async () => {
    const record = livePane(context, pane);
    if (!record) return { text: "" };
    const status = await statusIn(context, record, segments);
    const text = tmuxText(drawLine(status, segmentsIn(segments, TMUX_SEGMENTS), TMUX_COLUMNS, painter(false)));
    return { text, pid: record.input.pid };
  });
