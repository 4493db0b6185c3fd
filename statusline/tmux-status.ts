import { optionValue } from "../src/core/host/flags.ts";
import { tmuxSegment } from "../src/features/status/tmux-segment.ts";
import { processContext } from "../src/system/context.ts";
import { runEntry } from "../src/system/host/stdio.ts";
import { isPaneId } from "../src/system/status/pane.ts";

const context = processContext();

void runEntry(context, "tmux status", () =>
  tmuxSegment(context, context.args.find(isPaneId) ?? "", optionValue(context.args, "--segments")),
);
