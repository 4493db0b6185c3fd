import { runHook } from "../src/claude/hook.ts";
import { onPrompt } from "../src/reminder/prompt.ts";

runHook("UserPromptSubmit", onPrompt);
