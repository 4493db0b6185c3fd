import { runHook } from "../src/claude/hook.ts";
import { onSubagentStart } from "../src/reminder/subagent.ts";

runHook("SubagentStart", onSubagentStart);
