import * as z from "zod/mini";
import type { FileScope } from "../host/layers.ts";
import { windowsDirFor } from "../host/registration.ts";
import { foreignStatusline, type StatuslineSetup } from "../host/statusline.ts";
import type { Places } from "../text/path.ts";
import type { Edit } from "./changes.ts";
import { statuslineSetupIn, valuesIn, withHooks, withoutHooks, withoutStatusline, withStatusline } from "./entries.ts";
import { orEmptyObject } from "./json-edit.ts";

/** What lets `uninstall` give a file back byte for byte. */
export const receiptSchema = z.object({
  format: z.literal(1),
  file: z.string(),
  original: z.nullable(z.string()),
  installed: z.string(),
  statusline: z.enum(["add", "replace", "keep"]),
  madeFolder: z.boolean(),
  /** A local file that came with a project install, and goes with it. */
  withProject: z.optional(z.boolean()),
});

export type Receipt = z.infer<typeof receiptSchema>;

/** A settings file as it is now. */
export interface SettingsTarget {
  file: string;
  before: string | null;
  hasFolder: boolean;
  receipt?: Receipt;
}

export interface Wishes {
  scope: FileScope;
  /** By default what the last install did, else `add`. */
  statusline?: Receipt["statusline"];
  segments?: string;
}

export interface Registration extends Edit {
  receipt: Receipt;
  /** Undefined where this file gets no statusline of ours. */
  setup?: StatuslineSetup;
}

export function withoutUs({ before, receipt }: SettingsTarget): string | null {
  if (before === receipt?.installed) return receipt.original;
  if (!before?.trim()) return before;
  const original = valuesIn(receipt?.original);
  return withoutStatusline(withoutHooks(before, original), original, statuslineSetupIn(receipt?.installed ?? "")?.with);
}

/** `teamStatusline` is the project's, which a local file would hide. */
export function planRegistration(
  places: Places,
  target: SettingsTarget,
  wishes: Wishes,
  teamStatusline?: string,
): Registration {
  const { file, before } = target;
  const original = withoutUs(target);
  const earlier = original === before ? undefined : target.receipt;
  const statusline = wishes.statusline ?? earlier?.statusline ?? "add";
  const windowsDir = windowsDirFor(places, wishes.scope);
  const hooked = withHooks(orEmptyObject(before), windowsDir);
  const current = statuslineSetupIn(hooked);

  function chosenSetup(): StatuslineSetup | undefined {
    if (statusline === "keep") return undefined;
    if (statusline === "replace") return {};
    const isKept = current && !wishes.statusline;
    const hidden = isKept ? current.with : (foreignStatusline(valuesIn(original)) ?? teamStatusline);
    if (hidden) return { with: hidden };
    // In a shared file ours would hide each teammate's own, and without onstyle nothing could bring that back.
    return wishes.scope === "project" ? undefined : { withUser: wishes.scope === "local" };
  }
  const chosen = chosenSetup();
  const setup = chosen && { ...chosen, segments: wishes.segments ?? current?.segments };
  const after = setup
    ? withStatusline(hooked, setup, windowsDir)
    : withoutStatusline(hooked, valuesIn(original), current?.with);
  const madeFolder = earlier?.madeFolder ?? !target.hasFolder;
  return {
    file,
    before,
    after,
    setup,
    receipt: { format: 1, file, original, installed: after, statusline, madeFolder },
  };
}
