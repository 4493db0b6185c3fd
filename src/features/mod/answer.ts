import type { ModAnswer, Question } from "../../core/host/mod-protocol.ts";
import { sessionStyle } from "../../core/session/session-style.ts";
import type { JsonRecord } from "../../core/text/json.ts";
import { asPath } from "../../core/text/path.ts";
import type { Context } from "../../system/context.ts";
import { bestEffort } from "../../system/disk/state.ts";
import { writePrivate } from "../../system/disk/write.ts";
import { readEvidence } from "../../system/session/evidence.ts";
import { modLivePath } from "../../system/session/memory.ts";
import { followHostSwitch, styleCommand } from "./command.ts";
import { ordersFor, remindsBy } from "./orders.ts";

const isQuestion = (values: JsonRecord): values is JsonRecord & Question =>
  ["event", "session", "transcript", "dir", "cwd", "version", "reported"].every(
    (key) => typeof values[key] === "string",
  );

export async function answerMod(context: Context, values: JsonRecord): Promise<ModAnswer> {
  const question = {
    ...values,
    transcript: asPath(values.transcript),
    dir: asPath(values.dir),
    cwd: asPath(values.cwd),
  };
  if (!isQuestion(question))
    return { text: "onstyle was updated since this session started. Type /reload-plugins.", failed: true };
  const { event, detail, isManaged, lastNote } = question;
  if (context.env.ONSTYLE_DISABLE === "1")
    return { text: "ONSTYLE_DISABLE is set, so nothing changed.", failed: event === "style", isSettled: true };

  const read = await readEvidence(context, { ...question, isMod: true, start: event === "start" ? detail : undefined });
  // The process's record outlives a reload of the mod.
  const hasMod = question.hearsHooks || read.processMemory.mod !== undefined;
  const evidence = { ...read, hasMod, isManaged, hasPinNote: lastNote?.isPinned };
  if (!hasMod && event !== "style") return { isSettled: true };

  let answer = event === "style" ? await styleCommand(context, question, evidence) : undefined;
  if (event === "output-style") answer = await followHostSwitch(context, question, evidence);
  if (!hasMod) return { ...answer };
  const orders = answer?.orders ?? (await ordersFor(context, question, evidence, sessionStyle(evidence)));
  evidence.remember({ mod: { reminds: remindsBy(orders) } });
  if (!read.processMemory.mod) bestEffort(context, () => writePrivate(modLivePath(context), ""));
  return {
    orders,
    isSettled: !answer && !evidence.pin && !evidence.settingsUnderRun && !orders.line && !orders.note,
    ...answer,
  };
}
