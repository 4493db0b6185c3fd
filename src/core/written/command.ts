import { unique } from "../checks/check.ts";
import { asBash } from "../shell/powershell.ts";
import { type Listener, logicalPath, type Started } from "../shell/state.ts";
import { followCommand } from "../shell/walk.ts";
import { FROM_DISK, UNSEEN } from "../shell/words.ts";
import { withSlashes } from "../text/path.ts";
import { type Act, type Call, commandOf, parsedInTime, type Sources } from "./call.ts";
import { compared, replacedIn, rewritten, tidy } from "./changes.ts";
import { forgeActs } from "./forge.ts";
import { gitActs } from "./git.ts";
import { perhapsSkipped, settledPublication } from "./outcome.ts";
import { sedSteps } from "./sed.ts";

// What a shell command writes and publishes. It is walked once, for the write rules and the texts together.

/** A script that is typed into the command, and may write the files that it names. */
const INTERPRETER = /^(python[\d.]*|node|bun|deno|ruby|perl)$/;
const NAMED_FILE = /(?<=["'])[\w@./-]+\.\w{1,8}(?=["'])/g;

const WRITES_A_FILE = /\.(write(_text|File\w*)?|appendFile\w*)\(|\bfile=(?!sys\.)/;
const PATCHED_FILE = /^\+\+\+ (?:b\/)?(\S+)/gm;

const PUBLISHERS = new Map([
  ["git", gitActs],
  ["gh", forgeActs],
  ["glab", forgeActs],
]);

const plainly = (text: string | undefined): string | undefined =>
  text === undefined || text.includes(UNSEEN) ? undefined : tidy(text);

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
  // Without the flag g, only a line's first match is replaced.
  const isTwiceInALine = (words: string): boolean =>
    (old ?? "").split("\n").some((line) => line.split(words).length > 2);
  const isExact = steps.every((step) => step.isLiteral && step.old && (step.isGlobal || !isTwiceInALine(step.old)));
  const whole = isExact && old !== undefined ? replacedIn(old, steps) : undefined;
  if (whole) return [{ did: "change", change: { file, ...whole } }];
  // What it took out is not known, and may have been something that the turn had written.
  const takesOut: Act[] = steps.some((step) => step.old) ? [{ did: "unsettle", file }] : [];
  return [
    ...takesOut,
    ...steps.map(
      (step): Act => ({ did: "change", change: { file, isFragment: true, ...compared(step.old, step.fresh) } }),
    ),
  ];
}

function actsOfScript({ name, args, cwd, read }: Started): Act[] {
  const script = INTERPRETER.test(name) ? [...args, read("-")].join("\n") : "";
  const files = WRITES_A_FILE.test(script) ? (script.match(NAMED_FILE) ?? []) : [];
  return unique([...files]).map((file) => ({ did: "obscure", file: logicalPath(cwd, file), script }));
}

function actsOfPatch({ name, args, cwd, read }: Started): Act[] {
  const patch = name === "patch" || (name === "git" && args[0] === "apply") ? read("-") : "";
  return [...patch.matchAll(PATCHED_FILE)].map(([, file = ""]) => ({ did: "obscure", file: logicalPath(cwd, file) }));
}

function actsOfPublisher(program: Started, call: Call): Act[] {
  const files: string[] = [];
  const read: Started["read"] = (path, folders) => {
    files.push(logicalPath(program.cwd, path));
    return program.read(path, folders);
  };
  const acts = PUBLISHERS.get(program.name)?.({ ...program, read }) ?? [];
  return acts.flatMap((act) =>
    act.did === "publish" ? (settledPublication({ ...act, files }, call, program.output) ?? []) : act,
  );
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
  let mayBeSkipped = false;
  const add = (...more: Act[]): void =>
    void acts.push(...more.map((act) => (mayBeSkipped ? perhapsSkipped(act, sources) : act)));
  const listener: Listener = {
    onWrite: (path, creates) => writes.set(path, creates || (writes.get(path) ?? false)),
    onStart: (program) => add(...actsOfPublisher(program, call), ...actsOfScript(program), ...actsOfPatch(program)),
    onText: (...written) => add(actOnText(...written)),
    onEdit: (...edit) => add(...actsOfEdit(...edit)),
    onRemove: (file) => add({ did: "remove", file }),
    onCopy: (source, file) => add({ did: "copy", source, file }),
    onCondition() {
      mayBeSkipped = call.failure !== undefined;
    },
  };
  return parsedInTime(command, sources, () => {
    const isPowerShell = call.tool === "PowerShell";
    const surroundings = { ...sources, cwd: withSlashes(call.cwd), isPowerShell };
    followCommand(isPowerShell ? asBash(command) : command, surroundings, listener);
    return { writes, acts };
  });
}
