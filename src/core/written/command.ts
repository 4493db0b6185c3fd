import { unique } from "../checks/check.ts";
import { type Listener, logicalPath, type Started } from "../shell/state.ts";
import { followCommand } from "../shell/walk.ts";
import { FROM_DISK, UNSEEN } from "../shell/words.ts";
import { asRecord, asString } from "../text/json.ts";
import { type Act, type Call, commandOf, parsedInTime, type Sources } from "./call.ts";
import { compared, replacedIn, rewritten, tidy, withSlashes } from "./changes.ts";
import { forgeActs } from "./forge.ts";
import { gitActs } from "./git.ts";
import { trimmed } from "./messages.ts";
import { sedSteps } from "./sed.ts";

// What a Bash command writes and publishes. It is walked once, for the write rules and the texts together.

/** A script that is typed into the command, and may write the files that it names. */
const INTERPRETER = /^(python[\d.]*|node|bun|deno|ruby|perl)$/;
const NAMED_FILE = /(?<=["'])[\w@./-]+\.\w{1,8}(?=["'])/g;

const plainly = (text: string | undefined): string | undefined =>
  text === undefined || text.includes(UNSEEN) ? undefined : tidy(text.replaceAll(FROM_DISK, ""));

function actOnText(file: string, written: string, before: string | undefined, appends: boolean): Act {
  if (written.includes(FROM_DISK) || (written.includes(UNSEEN) && !/[^\s\uffff]/.test(written)))
    return { did: "obscure", file };
  const [text, old] = [tidy(written), plainly(before)];
  if (!appends) return { did: "change", change: { file, ...rewritten(old ?? "", text) } };
  return { did: "change", change: { file, ...(old === undefined ? compared("", text) : rewritten(old, old + text)) } };
}

function actsOfEdit(file: string, script: string, before: string | undefined): Act[] {
  const steps = sedSteps(script);
  if (!steps) return [{ did: "obscure", file, script }];
  const old = plainly(before);
  const isExact = steps.every((step) => step.isLiteral && step.old);
  const whole = isExact && old !== undefined ? replacedIn(old, steps) : undefined;
  if (whole) return [{ did: "change", change: { file, ...whole } }];
  // What it took out is not known, and may have been something that the turn had written.
  const takesOut: Act[] = steps.some((step) => step.old) ? [{ did: "unsettle", file }] : [];
  return [
    ...takesOut,
    ...steps.map((step): Act => ({ did: "change", change: { file, ...compared(step.old, step.fresh) } })),
  ];
}

function actsOfScript({ name, args, cwd, read }: Started): Act[] {
  const script = INTERPRETER.test(name) ? [...args, read("-")].join("\n") : "";
  const files = /\.write(_text|File\w*)?\(/.test(script) ? (script.match(NAMED_FILE) ?? []) : [];
  return unique([...files]).map((file) => ({ did: "obscure", file: logicalPath(cwd, file), script }));
}

/** A program that reuses a message publishes no new text. */
function publishedBy(program: Started): Act[] {
  if (program.name === "git") return gitActs(program);
  return program.name === "gh" || program.name === "glab" ? forgeActs(program) : [];
}

/** git prints this line for each commit that it makes. */
const MADE_COMMIT = /^\[[^\]\n]* ([\da-f]{7,40})\] (.*)/gm;

/** Adds what the command's output says of a publication. Undefined where it was never made. */
function settled(act: Act, { result, failure }: Call): Act | undefined {
  if (act.did !== "publish") return act;
  const output = failure ?? asString(asRecord(result).stdout) ?? "";
  const opening = trimmed(act.body ?? "").split(/[\n\uffff]/, 1)[0] ?? "";
  const made = [...output.matchAll(MADE_COMMIT)].find(([, , subject]) => subject?.startsWith(opening.trim()));
  if (act.kind === "commit" && made) return { ...act, hash: made[1], isInDoubt: false };
  if (failure === undefined) return { ...act, isInDoubt: false };
  // gh and glab print the address of what they made.
  if (act.kind !== "commit") return /\/(pull|merge_requests|issues)\/\d+/.test(failure) ? act : undefined;
  return act.isInDoubt ? act : undefined;
}

export interface FollowedCommand {
  /** Each real path that is written, and whether the command would create it if it were missing. */
  writes: Map<string, boolean>;
  acts: Act[];
}

/** Undefined where the command is too long or too deep to follow in time. */
export function followCall(call: Call, sources: Sources): FollowedCommand | undefined {
  const command = commandOf(call);
  const writes = new Map<string, boolean>();
  const acts: Act[] = [];
  const listener: Listener = {
    onWrite: (path, creates) => writes.set(path, creates || (writes.get(path) ?? false)),
    onStart: (program) => acts.push(...publishedBy(program), ...actsOfScript(program)),
    onText: (...written) => acts.push(actOnText(...written)),
    onEdit: (...edit) => acts.push(...actsOfEdit(...edit)),
    onRemove: (file) => acts.push({ did: "remove", file }),
  };
  return parsedInTime(command, sources, () => {
    followCommand(command, { ...sources, cwd: withSlashes(call.cwd) }, listener);
    return { writes, acts: acts.flatMap((act) => settled(act, call) ?? []) };
  });
}
