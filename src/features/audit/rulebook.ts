import type { Kind } from "../../core/audit/kinds.ts";
import type { ProseCheck } from "../../core/rules/reply.ts";
import { type Overlay, overlayMistakes, withOverlays } from "../../core/style/overlay.ts";
import { parseOverlay } from "../../core/style/overlay-schema.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import type { ReplyRule, Rules } from "../../core/style/rules.ts";
import { DEFAULT, NO_STYLE, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { entryOf } from "../../core/text/maps.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { launchIn } from "../../system/host/launch.ts";
import { readInput, styleOrFile } from "../../system/rules/input.ts";
import { proseChecker } from "../../system/rules/reply-check.ts";
import { resolveStyle } from "../../system/styles/resolve.ts";

export interface Checker {
  rules: ReplyRule[];
  check: ProseCheck;
}

/** Which rules a past text is held to. */
interface Rulebook {
  /** What `--rules` named. */
  draft: string | null;
  /** Undefined where there are no rules for that kind. */
  checkerFor(kind: Kind, style: string, folder: string): Promise<Checker | undefined>;
}

/** A style's rules for one kind of text. */
const rulesFor = (kind: Kind, rules?: Rules): ReplyRule[] => (kind === "reply" && rules?.reply) || [];

type Lookup = (style: string, folder: string) => Promise<Style | undefined>;

const resolveIn = (context: Context, folder: string): Promise<Resolution> =>
  resolveStyle(context, launchIn(context, folder));

const fromOverlays = (name: string, overlays: Overlay[]): Style | undefined =>
  withOverlays([{ ...NO_STYLE, name }], overlays).at(-1);

/** Today's rules in the folder that a session ran in. Where that is gone, its own have gone with it. */
function ownRules(context: Context, gaps: Set<string>): Lookup {
  const byFolder = new Map<string, Promise<Resolution>>();
  return async (style, folder) => {
    // A path from Windows, or none, would be looked for in the present folder.
    const there = folder.startsWith("/") ? folder : "/";
    const { styles, overlays } = await entryOf(byFolder, there, () => resolveIn(context, there));
    for (const { message } of overlayMistakes(context, overlays)) gaps.add(message);
    // onstyle.yaml can still name a style whose file is gone.
    return styles.findLast(({ name }) => name === style) ?? fromOverlays(style, overlays);
  };
}

/** A style's rules hold for every reply, and an onstyle.yaml's for the styles that it names. */
async function draftRules(context: Context, word: string): Promise<[name: string, Lookup]> {
  const overlay = /\.ya?ml$/i.test(word) ? parseOverlay(word, await readInput(word)) : undefined;
  const style = overlay ? undefined : styleOrFile(context, (await resolveIn(context, context.cwd)).styles, word);
  const [error] = overlay?.errors ?? style?.rules?.errors ?? [];
  if (error) throw new Failure(`In ${quoted(word)}, ${error}. Correct it first.`, 1, "rule-mistyped");
  const hasRules = (overlay?.entries.map(([, keys]) => keys) ?? [style]).some((keys) => keys?.rules?.reply.length);
  const fix = "Add one, such as: rules: [reply: { max-lines: 20 }]";
  if (!hasRules) throw new Failure(`${quoted(word)} has no reply rules. ${fix}`, 1, "no-reply-rules");
  if (!overlay) return [style?.name ?? DEFAULT, async () => style];
  return [word, async (name) => fromOverlays(name, [overlay])];
}

/** Each rule that is off goes into `gaps`, as a share without it would mislead. */
export async function rulebookFor(context: Context, word: string | undefined, gaps: Set<string>): Promise<Rulebook> {
  const [draft, lookUp] = word === undefined ? [null, ownRules(context, gaps)] : await draftRules(context, word);
  const [byPlace, byRules] = [new Map<string, Promise<Checker | undefined>>(), new Map<string, Promise<ProseCheck>>()];
  const make = async (kind: Kind, style: string, folder: string): Promise<Checker | undefined> => {
    const all = (await lookUp(style, folder))?.rules;
    const rules = rulesFor(kind, all);
    for (const error of all?.errors ?? []) gaps.add(`In the style ${quoted(style)}, ${error}. It is not checked.`);
    if (rules.length === 0) return undefined;
    return { rules, check: await entryOf(byRules, JSON.stringify(rules), () => proseChecker(rules)) };
  };
  return {
    draft,
    checkerFor: (kind, style, folder) =>
      entryOf(byPlace, `${kind}\n${style}\n${folder}`, () => make(kind, style, folder)),
  };
}
