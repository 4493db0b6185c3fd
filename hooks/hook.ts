import { HOOKS } from "../src/core/host/registration.ts";
import { runHook } from "../src/features/hooks/hook.ts";
import { processContext } from "../src/system/context.ts";
import { answerPayload } from "../src/system/host/stdio.ts";

const started = processContext();

// Every hook of ours: `hook ENTRY [--plugin]`.
const hook = HOOKS.find(({ entry }) => entry === started.args[0]);
if (hook) void answerPayload(started, hook.event, (context, payload) => runHook(context, hook, payload));
