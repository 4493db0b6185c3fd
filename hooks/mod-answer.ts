import { answerMod } from "../src/features/mod/answer.ts";
import { refusalOf } from "../src/features/mod/command.ts";
import { processContext } from "../src/system/context.ts";
import { answerPayload } from "../src/system/host/stdio.ts";
import { commandOffer, offerFor } from "../src/system/install/plugin-command.ts";

// `mod` answers the mod's question. `mod --absent` is the hook that gets /style where no mod answered it.
void answerPayload(processContext(), "mod", async (context, { values }) => {
  const withOffer = (text = "", offer = offerFor(context, text)): string => (offer ? `${text}\n${offer}` : text);
  if (context.args.includes("--absent"))
    return JSON.stringify({ decision: "block", reason: withOffer(refusalOf(values)) });
  const answer = await answerMod(context, values);
  const isOverview = values.event === "style" && !values.detail;
  const text = answer.text && withOffer(answer.text, isOverview ? commandOffer(context) : undefined);
  return JSON.stringify({ ...answer, text });
});
