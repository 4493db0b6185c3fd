import { HOOKS, type Hook, hookCall, hookGroup, isOurCommand, lineOf, ourHooksIn } from "../host/registration.ts";
import {
  foreignStatusline,
  parseStatuslineCommand,
  type StatuslineSetup,
  statuslineCommand,
} from "../host/statusline.ts";
import { asArray, asRecord, type JsonRecord, parseJson } from "../text/json.ts";
import { editJson } from "./json-edit.ts";

// Our entries in the text of a settings file. `original` is that file's value before we first touched it.

export const valuesIn = (text: string | null | undefined): JsonRecord => asRecord(parseJson(text ?? ""));
const groupsIn = (text: string, event: string): unknown[] => asArray(asRecord(valuesIn(text).hooks)[event]);
const statuslineIn = (text: string): unknown => asRecord(valuesIn(text).statusLine).command;

function withoutHooksOf(text: string, event: string): string {
  const last = ourHooksIn(valuesIn(text), event).at(-1);
  if (!last) return text;
  const isAlone = asArray(asRecord(groupsIn(text, event)[last.group]).hooks).length === 1;
  return withoutHooksOf(
    editJson(text, ["hooks", event, last.group, ...(isAlone ? [] : ["hooks", last.index])], undefined),
    event,
  );
}

/** Our hook is there once, as we would write it now. */
export function isIntact(values: JsonRecord, hook: Hook, windowsDir?: string): boolean {
  const [found, twin] = ourHooksIn(values, hook.event);
  const group = found && asRecord(asArray(asRecord(values.hooks)[hook.event])[found.group]);
  return !twin && found?.command === lineOf(hookCall(hook, windowsDir)) && group?.matcher === hookGroup(hook).matcher;
}

export function withHooks(text: string, windowsDir?: string): string {
  return HOOKS.reduce((current, hook) => {
    if (isIntact(valuesIn(current), hook, windowsDir)) return current;
    const cleared = withoutHooksOf(current, hook.event);
    return editJson(
      cleared,
      ["hooks", hook.event, groupsIn(cleared, hook.event).length],
      hookGroup(hook, hookCall(hook, windowsDir)),
    );
  }, text);
}

/** An event's list, and `hooks` itself, go too where we added them and they are left empty. */
export function withoutHooks(text: string, original: JsonRecord): string {
  let current = text;
  for (const event of Object.keys(asRecord(valuesIn(text).hooks))) {
    if (ourHooksIn(valuesIn(current), event).length === 0) continue;
    current = withoutHooksOf(current, event);
    if (groupsIn(current, event).length > 0 || event in asRecord(original.hooks)) continue;
    const isLast = !original.hooks && Object.keys(asRecord(valuesIn(current).hooks)).length === 1;
    current = editJson(current, isLast ? ["hooks"] : ["hooks", event], undefined);
  }
  return current;
}

export function statuslineSetupIn(text: string): StatuslineSetup | undefined {
  const command = statuslineIn(text);
  return isOurCommand(command) ? parseStatuslineCommand(String(command)) : undefined;
}

/** Only the command changes, so padding and the like stay as the user set them. */
export function withStatusline(text: string, setup: StatuslineSetup, windowsDir?: string): string {
  const command = statuslineCommand(setup, windowsDir);
  if (statuslineIn(text) === command) return text;
  return valuesIn(text).statusLine
    ? editJson(text, ["statusLine", "command"], command)
    : editJson(text, ["statusLine"], { type: "command", command });
}

/** `wrappedThen` is what ours wrapped when we wrote it. Anything else that it wraps was put there since, and stays. */
export function withoutStatusline(text: string, original: JsonRecord, wrappedThen: string | undefined): string {
  if (!isOurCommand(statuslineIn(text))) return text;
  const wrapped = foreignStatusline(valuesIn(text));
  const earlier = wrapped && wrapped !== wrappedThen ? wrapped : foreignStatusline(original);
  return earlier ? editJson(text, ["statusLine", "command"], earlier) : editJson(text, ["statusLine"], undefined);
}
