import * as z from "zod/mini";
import type { Problem } from "../style/problem.ts";

type Finding = (code: string, message: string, fix: string, more?: Partial<Problem>) => Problem;

export const problem: Finding = (code, message, fix, more) => ({ code, message, fix, ...more });

export const note: Finding = (code, message, fix, more) => ({ code, message, fix, ...more, note: true });

/** For lists whose members each have a condition. */
export const found = (...list: (Problem | false | "" | undefined)[]): Problem[] => list.flatMap((item) => item || []);

const maybeText = z.nullable(z.string());

/** What `doctor` finds on one machine. */
export const machineSchema = z.object({
  dir: z.string(),
  claudeVersion: maybeText,
  onstyleVersion: z.string(),
  configured: z.string(),
  layer: maybeText,
  /** Loaded by Claude Code itself. */
  style: z.string(),
  /** Delivered by our hooks in its place. */
  restored: maybeText,
  textHash: maybeText,
  keepCodingInstructions: z.nullable(z.boolean()),
  rulesHash: maybeText,
  reminderHash: maybeText,
  hooks: z.string(),
  statusline: z.string(),
  mod: z.string(),
  problems: z.array(
    z.object({ code: z.string(), message: z.string(), fix: z.string(), note: z.optional(z.literal(true)) }),
  ),
});

export type Machine = Omit<z.infer<typeof machineSchema>, "problems"> & { problems: Problem[] };

/** `machine` is missing where the host could not be asked. */
export interface Examined {
  host: string;
  machine?: Machine;
  failure?: string;
}

const styleIdentity = (on: Machine): string =>
  JSON.stringify([on.restored ?? on.style, on.textHash, on.keepCodingInstructions, on.rulesHash, on.reminderHash]);

/** Each machine's own problems, and the one that only shows between them. */
export function fleetProblems(all: Examined[]): Problem[] {
  const own = all.flatMap(({ host, machine, failure }) => {
    const fix = `Check that \`ssh ${host}\` logs in without a prompt, and that onstyle is installed there.`;
    const problems = machine?.problems ?? [problem("host-failed", `${failure}.`, fix)];
    return problems.map((each) => ({ ...each, message: `${host}: ${each.message}`, repair: undefined }));
  });
  const identities = new Set(all.flatMap(({ machine }) => (machine ? styleIdentity(machine) : [])));
  const message = "The machines do not load the same style, with the same rules and reminder.";
  const fix = "Align the rows marked ! with `onstyle use`, or copy the style's file or onstyle.yaml.";
  return found(identities.size > 1 && problem("style-differs", message, fix), ...own);
}

const RUN = "`onstyle run NAME` gives a session its own style without it.";

const NOT_LIVE = {
  absent: ["The mod is not installed or is switched off, so there is no /style.", "To have it, run: onstyle install"],
  "hooks-off": ["The mod does not run while the settings switch hooks off.", RUN],
  unsupported: [
    "This Claude Code does not run the mod, so /style cannot switch a session.",
    `Run: claude update. ${RUN}`,
  ],
  unknown: ["Whether the mod is live is unknown, as no `claude` could be asked.", "Type /style in Claude Code."],
  managed: [
    "The mod has not been live under these managed settings, which keep a user's mod away from prompts.",
    'An administrator must unpack the package, list its folder in the managed settings as "extraKnownMarketplaces": ' +
      `{"onstyle": {"source": {"source": "directory", "path": FOLDER}}}, and set "enabledPlugins": {"onstyle@onstyle": true}. ${RUN}`,
  ],
} as const;

export type ModState = keyof typeof NOT_LIVE | "live";

export const modNote = (state: ModState): Problem | undefined =>
  state === "live" ? undefined : note(`mod-${state}`, NOT_LIVE[state][0], NOT_LIVE[state][1]);
