import { runHook } from "../src/claude/hook.ts";
import { afterTool } from "../src/rules/progress.ts";

runHook("PostToolUse", afterTool);
