import { allDisabledBy, hookBar } from "../../core/host/layers.ts";
import type { RuleTally, SessionMemory } from "../../core/session/memory.ts";
import type { SessionStyle } from "../../core/session/session-style.ts";
import { type Followed, talliesOf } from "../../core/session/tally.ts";
import { clausesOf, nameOfClause } from "../../core/style/clauses.ts";
import { describeRules } from "../../core/style/describe-rule.ts";
import type { Problem } from "../../core/style/problem.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import type { TextRule } from "../../core/style/rules.ts";
import { textRulesOf } from "../../core/style/rules.ts";
import { DEFAULT } from "../../core/style/style.ts";
import { placeOf } from "../../core/text/path.ts";
import type { Context } from "../../system/context.ts";
import { listFolder, statOf } from "../../system/disk/read.ts";
import { readState, stateFolder } from "../../system/disk/state.ts";
import { registeredCommands } from "../../system/host/settings.ts";
import { wholePlugin } from "../../system/install/mod.ts";
import { ruleProblems } from "../../system/rules/problems.ts";
import { styleProblems } from "../../system/styles/problems.ts";

export const RECENT_DAYS = 7;

/** The state here, as `onstyle` alone gives it. */
export interface Overview {
  style: string;
  source: SessionStyle["source"];
  /** What chose the style, in words. */
  why: string;
  rules: string[];
  /** Of the turns that the hooks checked under this style, in the sessions of the last RECENT_DAYS. */
  followed: Followed | null;
  /** The rule that the most of those turns broke. */
  mostBroken: { rule: string; turns: number } | null;
  installed: boolean;
  problems: Problem[];
  /** A command. */
  next: string;
}

function whyThisStyle({ places, forced, winner }: Resolution, { source, dropped }: SessionStyle): string {
  if (source === "pin") return "pinned to this session";
  if (source === "transcript") return "this session's transcript shows it";
  if (forced) return "a plugin forces it";
  if (dropped) return "Claude Code drops it; the hooks restore it";
  return winner ? `set in ${placeOf(places, winner.file)}` : "no settings file chooses a style";
}

function talliesLately(context: Context, style: string): RuleTally[] {
  const folder = stateFolder(context, "sessions");
  const since = Date.now() - RECENT_DAYS * 86_400_000;
  return listFolder(folder).flatMap(({ name }) => {
    const path = `${folder}/${name}`;
    const memory = (statOf(path)?.mtimeMs ?? 0) > since ? readState<SessionMemory>(path) : undefined;
    return talliesOf(memory ?? {}).filter((tally) => tally.style === style);
  });
}

const sumOf = (tallies: RuleTally[], countIn: (tally: RuleTally) => number | undefined): number =>
  tallies.reduce((sum, tally) => sum + (countIn(tally) ?? 0), 0);

function followedIn(tallies: RuleTally[]): Overview["followed"] {
  const total = (key: keyof Followed): number => sumOf(tallies, (tally) => tally[key]);
  const [turns, unchecked] = [total("turns"), total("unchecked")];
  return turns + unchecked > 0 ? { followed: total("followed"), turns, unchecked: unchecked || undefined } : null;
}

/** A rule that has since been removed is not named. */
function mostBrokenIn(tallies: RuleTally[], rules: TextRule[]): Overview["mostBroken"] {
  const [most] = rules
    .flatMap((rule) => clausesOf(rule).map(nameOfClause))
    .map((rule) => ({ rule, turns: sumOf(tallies, ({ broken }) => broken?.[rule]) }))
    .sort((a, b) => b.turns - a.turns);
  return most?.turns ? most : null;
}

const HOOKS_OFF: Problem = {
  code: "hooks-disabled",
  message: "The hooks are switched off here, so no rule is checked.",
  fix: "Run: onstyle doctor",
};

function nextStep({ installed, problems, rules }: Omit<Overview, "next">): string {
  if (problems.length > 0) return "onstyle doctor";
  if (!installed) return "onstyle install";
  return rules.length > 0 ? "onstyle audit" : "onstyle rules suggest";
}

/** It only reads files. `doctor` also tries the commands, which takes seconds. */
export async function overviewOf(context: Context, resolution: Resolution, decided: SessionStyle): Promise<Overview> {
  const { layers, launch } = resolution;
  const { style } = decided;
  const name = style?.name ?? DEFAULT;
  const isOff = context.env.ONSTYLE_DISABLE === "1" || allDisabledBy(layers) || hookBar(layers);
  const isRegistered = registeredCommands(context, launch, "SessionStart").length > 0;
  const problems = [
    ...styleProblems(context, resolution),
    ...(style ? ruleProblems(context, style, launch.dir) : []),
    ...(isOff && !(isRegistered && hookBar(layers)) ? [HOOKS_OFF] : []),
  ];
  const tallies = talliesLately(context, name);
  const state = {
    style: name,
    source: decided.source,
    why: whyThisStyle(resolution, decided),
    rules: style?.rules ? describeRules(style.rules) : [],
    followed: followedIn(tallies),
    mostBroken: mostBrokenIn(tallies, textRulesOf(style?.rules)),
    installed: isRegistered || (await wholePlugin(context, resolution)) !== undefined,
    problems: problems.filter(({ note }) => !note),
  };
  return { ...state, next: nextStep(state) };
}
