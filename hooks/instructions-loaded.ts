import { runHook } from "../src/claude/hook.ts";
import { appendToList } from "../src/disk/state.ts";
import { instructionsPath } from "../src/reminder/session.ts";

runHook("InstructionsLoaded", ({ session, file, agent }) => {
  if (file && !agent) appendToList(instructionsPath(session), file);
  return {};
});
