import { runHook } from "../src/claude/hook.ts";
import { beforeTool } from "../src/rules/hooks.ts";

runHook("PreToolUse", beforeTool);
