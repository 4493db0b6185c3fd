import { runHook } from "../src/claude/hook.ts";
import { afterReply } from "../src/rules/hooks.ts";

runHook("Stop", afterReply);
