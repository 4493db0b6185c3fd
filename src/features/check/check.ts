import type { Kind, Location, TextKind } from "../../core/checks/kinds.ts";
import type { CheckedText } from "../../core/rules/checker.ts";
import { type LocatedBreak, locatedBreaks } from "../../core/rules/locate.ts";
import { intentOf, loadsNothing, type Resolution, styleInForce } from "../../core/style/resolve.ts";
import { followsPrompt, kindsUnder, type TextRule, textRulesOf } from "../../core/style/rules.ts";
import { NO_STYLE } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { quoted } from "../../core/text/printable.ts";
import type { OnProgress } from "../../core/text/progress.ts";
import type { Context } from "../../system/context.ts";
import { launchIn } from "../../system/host/launch.ts";
import { projectRoot } from "../../system/host/repository.ts";
import { relative } from "../../system/platform.ts";
import { checkerOf } from "../../system/rules/checker.ts";
import { BATCH_MS, BATCH_TEXTS, sharingOneDeadline } from "../../system/rules/deadline.ts";
import { styleOrFile } from "../../system/rules/input.ts";
import { mistakesInRules, switchesRulesOff } from "../../system/rules/mistakes.ts";
import { projectFilesOf } from "../../system/rules/project-files.ts";
import { sourcesAfter } from "../../system/rules/sources.ts";
import { resolveStyle } from "../../system/styles/resolve.ts";
import { type CheckRequest, givenBy } from "./sources.ts";

export interface Unchecked extends Location {
  in: TextKind;
  why: string;
}

/** Files are named from the working folder. */
export interface CheckResult {
  /** What was checked, where that is a range. */
  range: string | null;
  breaks: LocatedBreak[];
  /** The texts that have a verdict. */
  checked: number;
  unchecked: Unchecked[];
  /** The kinds that were asked about, where no rule is about any of them. */
  unruled: Kind[];
  /** A rule could not be applied, so no break is no pass. */
  hasFault: boolean;
}

/** A check with a rule missing would pass what it should not, so any mistake ends it. */
async function rulesOf(context: Context, settings: Resolution, named: string | undefined): Promise<TextRule[]> {
  if (named === undefined && loadsNothing(settings) && !intentOf(settings))
    throw new Failure(
      `The settings choose the style ${quoted(settings.configured)}, which is not here, so its rules cannot be checked. Run \`onstyle doctor\`, or name a style with --style.`,
      1,
      "style-not-found",
    );
  const style =
    (named === undefined ? styleInForce(settings) : await styleOrFile(context, settings.styles, named)) ?? NO_STYLE;
  const mistake = mistakesInRules(context, settings, style).find(switchesRulesOff);
  if (mistake) throw new Failure(`${mistake.message} Nothing was checked. Correct that first.`, 1, mistake.code);
  // No prompt shows which language a change should be in.
  const rules = textRulesOf(style.rules).map((rule) =>
    followsPrompt([rule]) ? { ...rule, language: undefined } : rule,
  );
  if (rules.length > 0) return rules;
  throw new Failure(
    "There are no rules here to check. Run `onstyle rules suggest`, and commit .claude/onstyle.yaml.",
    1,
    "no-rules",
  );
}

/** It starts no Claude Code, and stores nothing, not even a cache. */
export async function runCheck(
  given: Context,
  request: CheckRequest & { style?: string; onChecked?: OnProgress },
): Promise<CheckResult> {
  const context = { ...given, isDryRun: true };
  const settings = await resolveStyle(context, launchIn(context, projectRoot(context.cwd)));
  const rules = await rulesOf(context, settings, request.style);
  // A file that is in git, or that the user names, is checked whoever keeps it.
  const sources = sourcesAfter({ ...projectFilesOf(context, settings, context.cwd), isHostFile: () => false });
  const input = await givenBy(context, sources, request);
  const asked = input.kinds.filter((kind) => request.kinds?.includes(kind) ?? true);
  const kinds = asked.filter((kind) => kindsUnder(rules).includes(kind));
  const texts = (kinds.length > 0 ? input.texts(kinds) : []).map((text) => ({
    ...text,
    file: text.file && relative(context.cwd, text.file),
  }));
  const check = await checkerOf(rules);
  const result: CheckResult = {
    range: input.name ?? null,
    breaks: [],
    checked: 0,
    unchecked: [],
    unruled: kinds.length > 0 ? [] : asked,
    hasFault: false,
  };
  for (let from = 0; from < texts.length; from += BATCH_TEXTS) {
    request.onChecked?.(from, texts.length);
    const judge = (): [CheckedText, LocatedBreak[]][] =>
      texts
        .slice(from, from + BATCH_TEXTS)
        .map((text) => check(text))
        .map((one) => [one, locatedBreaks(one, check)]);
    for (const [{ text, hasRules, doubts }, breaks] of sharingOneDeadline(BATCH_MS, judge)) {
      const { kind, file, line, commit } = text;
      for (const one of breaks.sort((a, b) => (a.line ?? 0) - (b.line ?? 0))) result.breaks.push(one);
      if (doubts[0] && breaks.length === 0) result.unchecked.push({ in: kind, file, line, commit, why: doubts[0].why });
      else if (hasRules) result.checked++;
      result.hasFault ||= doubts.some(({ isFault }) => isFault);
    }
  }
  return result;
}
