import { runEntry } from "../src/claude/stdio.ts";
import { isPaneId } from "../src/status/pane.ts";
import { tmuxSegment } from "../src/status/tmux-segment.ts";
import { optionValue } from "../src/text/arguments.ts";

void runEntry("tmux status", () => tmuxSegment(process.argv.find(isPaneId) ?? "", optionValue("--segments")));
