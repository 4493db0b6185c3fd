import { KINDS, type Kind } from "../../core/checks/kinds.ts";
import type { RuleTest } from "../../core/rules/checker.ts";
import { type Checker, testsFor } from "../../core/rules/checker.ts";
import { type Overlay, overlayMistakes, withOverlays } from "../../core/style/overlay.ts";
import { parseOverlay } from "../../core/style/overlay-schema.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { kindsUnder, type TextRule, textRulesOf } from "../../core/style/rules.ts";
import { DEFAULT, DRAFT_PLUGIN, NO_STYLE, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { entryOf } from "../../core/text/maps.ts";
import { quoted } from "../../core/text/printable.ts";
import type { ProjectFiles } from "../../core/written/call.ts";
import type { Context } from "../context.ts";
import { launchIn } from "../host/launch.ts";
import { isPathHere } from "../platform.ts";
import { checkerOf } from "../rules/checker.ts";
import { readInput, styleOrFile } from "../rules/input.ts";
import { projectFilesOf } from "../rules/project-files.ts";
import { readStyleFile } from "../styles/first-read.ts";
import { resolveStyle } from "../styles/resolve.ts";
import { starterFile } from "../styles/starters.ts";

/** A style's rules on every kind of text. */
export interface StyleCheck {
  rules: TextRule[];
  tests: RuleTest[];
  ruledKinds: Kind[];
  check: Checker;
  project: ProjectFiles;
}

/** Which rules a past text is held to. */
export interface Rulebook {
  /** What `--rules` named. */
  draft: string | null;
  checkFor(style: string, folder: string): Promise<StyleCheck>;
}

type Lookup = (style: string, folder: string) => Promise<Style | undefined>;

type Resolver = (folder: string) => Promise<Resolution>;

/** Today's settings in the folder that a session ran in. Where that is gone, its own have gone with it. */
function resolverOf(context: Context): Resolver {
  const byFolder = new Map<string, Promise<Resolution>>();
  return (folder) => {
    // A path from another kind of system, or none, would be looked for in the present folder.
    const there = isPathHere(folder) ? folder : "/";
    return entryOf(byFolder, there, () => resolveStyle(context, launchIn(context, there)));
  };
}

const fromOverlays = (name: string, overlays: Overlay[]): Style | undefined =>
  withOverlays([{ ...NO_STYLE, name }], overlays).at(-1);

/** A starter that was pinned has a draft's name in the transcript. */
function pinnedStarter(context: Context, name: string, overlays: Overlay[]): Style | undefined {
  const file = name.startsWith(`${DRAFT_PLUGIN}:`) && starterFile(context, name.slice(DRAFT_PLUGIN.length + 1));
  return file ? withOverlays([{ ...readStyleFile(file).style, name }], overlays).at(-1) : undefined;
}

function ownRules(context: Context, resolveIn: Resolver, gaps: Set<string>): Lookup {
  return async (style, folder) => {
    const { styles, overlays } = await resolveIn(folder);
    for (const { message } of overlayMistakes(context, overlays)) gaps.add(message);
    // onstyle.yaml can still name a style whose file is gone.
    return (
      styles.findLast(({ name }) => name === style) ??
      pinnedStarter(context, style, overlays) ??
      fromOverlays(style, overlays)
    );
  };
}

/** A style's rules hold for every text, and an onstyle.yaml's for the styles that it names. */
async function draftRules(context: Context, resolveIn: Resolver, word: string): Promise<[name: string, Lookup]> {
  const overlay = /\.ya?ml$/i.test(word) ? parseOverlay(word, await readInput(word)) : undefined;
  const style = overlay ? undefined : styleOrFile(context, (await resolveIn(context.cwd)).styles, word);
  const [error] = overlay?.errors ?? style?.rules?.errors ?? [];
  if (error) throw new Failure(`In ${quoted(word)}, ${error}. Correct it first.`, 1, "rule-mistyped");
  const hasRules = (overlay?.entries.map(([, keys]) => keys) ?? [style]).some(
    (keys) => textRulesOf(keys?.rules).length,
  );
  const fix = "Add one, such as: rules: [reply: { max-lines: 20 }]";
  if (!hasRules)
    throw new Failure(`${quoted(word)} has no reply rules, nor any on other text. ${fix}`, 1, "no-reply-rules");
  if (!overlay) return [style?.name ?? DEFAULT, async () => style];
  return [word, async (name) => fromOverlays(name, [overlay])];
}

type RulesLookup = (style: string, folder: string) => Promise<TextRule[]>;

function checksBy(context: Context, resolveIn: Resolver, rulesOf: RulesLookup): Rulebook["checkFor"] {
  const byPlace = new Map<string, Promise<StyleCheck>>();
  const byRules = new Map<string, Promise<Omit<StyleCheck, "project">>>();
  const checkBy = async (rules: TextRule[]): Promise<Omit<StyleCheck, "project">> => ({
    rules,
    tests: KINDS.flatMap((kind) => testsFor(kind, rules)),
    ruledKinds: kindsUnder(rules),
    check: await checkerOf(rules),
  });
  const make = async (style: string, folder: string): Promise<StyleCheck> => {
    const rules = await rulesOf(style, folder);
    return {
      ...(await entryOf(byRules, JSON.stringify(rules), () => checkBy(rules))),
      project: projectFilesOf(context, await resolveIn(folder), folder || "/"),
    };
  };
  return (style, folder) => entryOf(byPlace, `${style}\n${folder}`, () => make(style, folder));
}

/** Each rule that is off goes into `gaps`, as a share without it would mislead. */
export async function rulebookFor(context: Context, word: string | undefined, gaps: Set<string>): Promise<Rulebook> {
  const resolveIn = resolverOf(context);
  const [draft, lookUp] =
    word === undefined ? [null, ownRules(context, resolveIn, gaps)] : await draftRules(context, resolveIn, word);
  const rulesOf: RulesLookup = async (style, folder) => {
    const all = (await lookUp(style, folder))?.rules;
    for (const error of all?.errors ?? []) gaps.add(`In the style ${quoted(style)}, ${error}. It is not checked.`);
    return textRulesOf(all);
  };
  return { draft, checkFor: checksBy(context, resolveIn, rulesOf) };
}

/** For rules that are in no file. */
export const rulebookOf = (context: Context, rulesOf: (style: string, folder: string) => TextRule[]): Rulebook => ({
  draft: null,
  checkFor: checksBy(context, resolverOf(context), async (style, folder) => rulesOf(style, folder)),
});
