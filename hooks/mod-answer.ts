import { answerMod } from "../src/features/mod/answer.ts";
import { refuseCommand } from "../src/features/mod/command.ts";
import { processContext } from "../src/system/context.ts";
import { answerPayload } from "../src/system/host/stdio.ts";
import { commandOffer } from "../src/system/install/offer.ts";

// `mod` answers the mod's question. `mod --absent` is the hook that gets /style where no mod answered it.
void answerPayload(processContext(), "mod", async (context, { values }) => {
  if (context.args.includes("--absent")) return JSON.stringify(refuseCommand(values));
  const answer = await answerMod(context, values);
  const offer = values.event === "style" && !values.detail && commandOffer(context);
  return JSON.stringify(offer ? { ...answer, text: `${answer.text}\n${offer}` } : answer);
});
