import { optionValue } from "../src/core/host/flags.ts";
import { wrappedIn } from "../src/core/host/statusline.ts";
import { statusline } from "../src/features/status/statusline.ts";
import { processContext } from "../src/system/context.ts";
import { answerPayload } from "../src/system/host/stdio.ts";

void answerPayload(processContext(), "statusline", (context, payload) =>
  statusline(context, payload, {
    segments: optionValue(context.args, "--segments"),
    with: wrappedIn(context.args),
    withUser: context.args.includes("--with-user"),
    isForPlugin: context.args.includes("--plugin"),
    isNested: Boolean(context.env.ONSTYLE_WRAPPED),
  }),
);
