import type { Checker } from "../../core/rules/checker.ts";
import { type Overlay, overlayMistakes, withOverlays } from "../../core/style/overlay.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { type TextRule, textRulesOf } from "../../core/style/rules.ts";
import { DRAFT_PLUGIN, NO_STYLE, type Style } from "../../core/style/style.ts";
import { entryOf } from "../../core/text/maps.ts";
import { quoted } from "../../core/text/printable.ts";
import type { ProjectFiles } from "../../core/written/call.ts";
import type { Context } from "../context.ts";
import { launchIn } from "../host/launch.ts";
import { projectRoot } from "../host/repository.ts";
import { isPathHere } from "../platform.ts";
import { checkerOf } from "../rules/checker.ts";
import { projectFilesOf } from "../rules/project-files.ts";
import { resolveStyle } from "../styles/resolve.ts";
import { starterFile } from "../styles/starters.ts";

// Which rules a past text is held to.

/** A rule that is in no file. It may hold only under one style, or only in the project of one folder. */
interface ListedRule {
  rule: TextRule;
  style?: string;
  onlyIn?: string;
}

/** With neither key, each style has the rules that it has today. */
export interface RuleSource {
  overlay?: Overlay;
  listed?: ListedRule[];
}

interface FoundRules {
  rules: TextRule[];
  /** Names each rule that is off, as a share without it would mislead. */
  gaps: string[];
}

/** A style's rules on every kind of text, in one folder. */
export interface StyleCheck extends FoundRules {
  check: Checker;
  project: ProjectFiles;
}

export type Rulebook = (style: string, folder: string) => Promise<StyleCheck>;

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
async function pinnedStarter(context: Context, name: string, overlays: Overlay[]): Promise<Style | undefined> {
  const file = name.startsWith(`${DRAFT_PLUGIN}:`) && starterFile(context, name.slice(DRAFT_PLUGIN.length + 1));
  if (!file) return undefined;
  const { readStyleFile } = await import("../styles/first-read.ts");
  return withOverlays([{ ...readStyleFile(file).style, name }], overlays).at(-1);
}

async function ownRules(context: Context, { styles, overlays }: Resolution, name: string): Promise<FoundRules> {
  // onstyle.yaml can still name a style whose file is gone.
  const style =
    styles.findLast((one) => one.name === name) ??
    (await pinnedStarter(context, name, overlays)) ??
    fromOverlays(name, overlays);
  const errors = style?.rules?.errors ?? [];
  return {
    rules: textRulesOf(style?.rules),
    gaps: [
      ...overlayMistakes(context, overlays).map(({ message }) => message),
      ...errors.map((error) => `In the style ${quoted(name)}, ${error}. It is not checked.`),
    ],
  };
}

/** Whether a session in a folder would read the onstyle.yaml of the project that `dir` is in. */
export function sameProjectAs(dir: string): (folder: string) => boolean {
  const [root, answers] = [projectRoot(dir), new Map<string, boolean>()];
  return (folder) => entryOf(answers, folder, () => isPathHere(folder) && projectRoot(folder) === root);
}

const holdsFor = (one: ListedRule, style: string, folder: string): boolean =>
  (one.style ?? style) === style && (one.onlyIn === undefined || sameProjectAs(one.onlyIn)(folder));

export function rulebookOf(context: Context, { overlay, listed }: RuleSource): Rulebook {
  const resolveIn = resolverOf(context);
  const byPlace = new Map<string, Promise<StyleCheck>>();
  const byRules = new Map<string, Promise<Pick<StyleCheck, "rules" | "check">>>();
  async function make(style: string, folder: string): Promise<StyleCheck> {
    const settings = await resolveIn(folder);
    const given = overlay
      ? textRulesOf(fromOverlays(style, [overlay])?.rules)
      : listed?.flatMap((one) => (holdsFor(one, style, folder) ? one.rule : []));
    const { rules, gaps } = given ? { rules: given, gaps: [] } : await ownRules(context, settings, style);
    return {
      ...(await entryOf(byRules, JSON.stringify(rules), async () => ({ rules, check: await checkerOf(rules) }))),
      gaps,
      project: projectFilesOf(context, settings, folder || "/"),
    };
  }
  return (style, folder) => entryOf(byPlace, `${style}\n${folder}`, () => make(style, folder));
}
