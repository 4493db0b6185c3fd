import type { Output } from "../shell/state.ts";
import { asRecord, asString } from "../text/json.ts";
import type { Act, Call, Sources } from "./call.ts";
import { tidy } from "./changes.ts";
import { trimmed } from "./messages.ts";

// Whether a command that has run did what it says, by its exit code and its output.

/** git prints this line for each commit that it makes. */
const MADE_COMMIT = /^\[[^\]\n]* ([\da-f]{7,40})\] (.*)/gm;
const MADE_NO_COMMIT = /^(nothing to commit|(no changes|nothing) added to commit)/m;
/** gh and glab print the address of what they made. */
const ADDRESS = /\/(?:pull|merge_requests|issues)\/(\d+)/;

type Publishing = Act & { did: "publish" };

const printedIn = ({ result, failure }: Call): string | undefined => failure ?? asString(asRecord(result).stdout);

/** Adds what is known of a publication once its command has run. Undefined where it was never made. */
export function settledPublication(act: Publishing, call: Call, output: Output): Act | undefined {
  const printed = printedIn(call);
  if (printed === undefined) return act;
  const hasFailed = call.failure !== undefined;
  if (act.kind === "commit") {
    const opening = trimmed(act.body ?? "").split(/[\n\uffff]/, 1)[0] ?? "";
    const made = [...printed.matchAll(MADE_COMMIT)].find(([, , subject]) => subject?.startsWith(opening.trim()));
    if (made) return { ...act, hash: made[1] };
    if (MADE_NO_COMMIT.test(printed) && !act.isSilent && (hasFailed || output === "piped")) return undefined;
  } else {
    const number = ADDRESS.exec(printed)?.[1];
    if (number) return { ...act, target: act.target ?? number };
  }
  if (!hasFailed && output !== "piped") return act;
  return act.isSilent || output !== "shown" ? { ...act, isInDoubt: true } : undefined;
}

/** What is left of an act that a failing command may not have reached. */
export function perhapsSkipped(act: Act, { fileNow }: Sources): Act {
  if (act.did === "undo") return { ...act, isInDoubt: true };
  if (act.did === "remove") return { did: "unsettle", file: act.file };
  if (act.did !== "change") return act;
  const { file, added } = act.change;
  const lines = new Set(tidy(fileNow(file)).split("\n"));
  return [...added.values()].every((line) => lines.has(line)) ? act : { did: "obscure", file };
}
