import { runHook } from "../src/claude/hook.ts";
import { onSessionStart } from "../src/reminder/session-start.ts";
import { notePane } from "../src/status/pane.ts";

runHook("SessionStart", (input) => {
  notePane({ transcript: input.transcript, cwd: input.cwd });
  return onSessionStart(input);
});
