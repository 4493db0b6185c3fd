import { Failure } from "../core/text/failure.ts";
import { quoted } from "../core/text/printable.ts";
import { paneStatus, tmuxSegment } from "../features/status/tmux-segment.ts";
import { livePanes, setUpTmux, type TmuxOptions } from "../features/tmux/tmux.ts";
import { historyOffer, tmuxSetUpDocument } from "../render/install.ts";
import { panesDocument } from "../render/panes.ts";
import type { Context } from "../system/context.ts";
import { isPaneId } from "../system/status/pane.ts";
import { askToGoOn, canAsk, type Formats, present, print, printJson } from "./output.ts";

export async function status(context: Context, pane: string, options: Formats & { segments?: string }): Promise<void> {
  if (!isPaneId(pane))
    throw new Failure(`${quoted(pane)} is not a pane id. Give one such as %3, as in $TMUX_PANE or #{pane_id}.`, 2);
  if (options.json) return printJson((await paneStatus(context, pane, "turn")) ?? null);
  const segment = await tmuxSegment(context, pane, options.segments);
  if (segment) print(segment);
}

export async function panes(context: Context, formats: Formats): Promise<void> {
  const live = await livePanes(context);
  present(context, formats, { panes: live }, () => panesDocument(live));
}

export async function setUp(context: Context, options: TmuxOptions & Formats): Promise<void> {
  const result = await setUpTmux(context, options, async (limit) =>
    canAsk() && !options.json ? askToGoOn(context, `${historyOffer(limit)} Raise it to 20,000?`) : undefined,
  );
  present(context, options, result, () => tmuxSetUpDocument(context, result));
}
