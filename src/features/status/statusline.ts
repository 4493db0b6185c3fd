import { statusInputOf } from "../../core/host/statusline.ts";
import { drawLine, segmentsIn, statuslineColumns } from "../../core/status/line.ts";
import { painter } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { runningLaunch } from "../../system/host/launch.ts";
import { registeredCommands } from "../../system/host/settings.ts";
import type { Payload } from "../../system/host/stdio.ts";
import { notePane } from "../../system/status/pane.ts";
import { readStatus } from "../../system/status/read.ts";

export interface StatuslineOptions {
  segments?: string;
  json?: boolean;
  with?: string;
  withUser?: boolean;
  /** Started by our own statusline, through one that another tool wrapped around ours. The outer one draws our line. */
  isNested?: boolean;
  isForPlugin?: boolean;
}

export async function statusline(context: Context, payload: Payload, options: StatuslineOptions): Promise<string> {
  const wraps = options.with !== undefined || options.withUser;
  const earlier = wraps
    ? (await import("../../system/host/earlier-statusline.ts")).earlierStatusline(context, payload.text, options.with)
    : "";
  if (options.isNested) return earlier;
  const input = statusInputOf(payload.values);
  // The mod draws our line only where no statusline of ours does.
  if (options.isForPlugin && registeredCommands(context, runningLaunch(context, input), "SessionStart").length > 0)
    return "";
  notePane(context, input);
  const segments = segmentsIn(options.segments);
  const status = await readStatus(context, input, { withPrevious: options.json || segments.includes("turn") });
  if (options.json) return JSON.stringify(status);
  const columns = statuslineColumns(Number(context.env.COLUMNS));
  const line = drawLine(status, segments, columns, painter(!context.env.NO_COLOR));
  return [await earlier, line].filter(Boolean).join("\n");
}
