import { ENOUGH } from "../../core/audit/rule-audit.ts";
import { ALL, isInFile } from "../../core/checks/kinds.ts";
import { askedIn } from "../../core/instructions/asked.ts";
import { type Clause, clausesOf, nameOfClause } from "../../core/style/clauses.ts";
import type { RuleScope } from "../../core/style/rule-request.ts";
import { textRulesOf } from "../../core/style/rules.ts";
import { Evidence } from "../../core/suggest/evidence.ts";
import { LIMITED_KINDS, limitSuggestion } from "../../core/suggest/limits.ts";
import {
  covers,
  type Proposal,
  type Suggestion,
  type Suggestions,
  withoutRepeats,
} from "../../core/suggest/suggestion.ts";
import { messageOf } from "../../core/text/failure.ts";
import { isInside, placeOf } from "../../core/text/path.ts";
import { EVERYTHING } from "../../core/usage/filter.ts";
import { judgedTurns, type Reading } from "../audit/judged-turns.ts";
import { sameProjectAs } from "../audit/rulebook.ts";
import { gitIn } from "../git/git.ts";
import { projectRoot, repositoryOf } from "../host/repository.ts";
import { relative } from "../platform.ts";
import { projectFilesOf } from "../rules/project-files.ts";
import { sourcesAfter } from "../rules/sources.ts";
import type { Here } from "../session/style-here.ts";
import { instructionFiles } from "./instruction-files.ts";
import { peoplesWords } from "./people.ts";

export interface SuggestOptions extends Pick<Reading, "onProgress" | "maxBytes"> {
  /** Where every rule would be saved, in the place of each one's own. */
  scope?: RuleScope;
}

function askedHere({ context, settings, inForce }: Here, gaps: Set<string>): Proposal[] {
  const root = projectRoot(settings.launch.dir);
  const nameOf = (path: string): string =>
    root !== context.home && isInside(root, path)
      ? relative(context.cwd, path)
      : placeOf(context, path).replace(/^\.\//, "");
  return instructionFiles(context, settings, inForce, gaps).flatMap(({ path, text, files, scope, style }) =>
    askedIn(text)
      // A file for some paths speaks only of what is written in them.
      .filter(({ in: kind }) => !files || kind === ALL || isInFile(kind))
      .map(({ line, ...asked }) => {
        const clause = { ...asked, files };
        return { ...clause, from: `${nameOf(path)}:${line}`, says: nameOfClause(clause), scope, style };
      }),
  );
}

function limitsHere({ context, settings }: Here, evidence: Evidence, held: Clause[], gaps: Set<string>): Suggestion[] {
  const isOpen = (kind: Clause["in"]): boolean =>
    !held.some((one) => covers(one, { in: kind, check: "max-words", value: 0 }));
  const kinds = LIMITED_KINDS.filter((kind) => isOpen(kind) && evidence.wordsOf(kind).counts.length >= ENOUGH);
  if (kinds.length === 0) return [];
  try {
    const sources = sourcesAfter({ ...projectFilesOf(context, settings), pathInProject: (path) => path });
    const wordsOf = peoplesWords(gitIn(context, settings.launch.dir), evidence, sources);
    return kinds.flatMap((kind) => limitSuggestion(kind, evidence.wordsOf(kind), wordsOf(kind)));
  } catch (error) {
    gaps.add(`No limit on words could be taken from this repository's commits. ${messageOf(error)}`);
    return [];
  }
}

/** Finds the rules to offer. It saves nothing, and calls no model. */
export async function suggestionsFor(here: Here, { scope, ...reading }: SuggestOptions): Promise<Suggestions> {
  const { context, settings } = here;
  const gaps = new Set<string>();
  const inScope = <One extends Proposal>(one: One): One => ({ ...one, scope: scope ?? one.scope });
  const inForce = textRulesOf(here.inForce?.rules).flatMap((rule) => clausesOf(rule));
  const asked = withoutRepeats(askedHere(here, gaps).map(inScope), inForce);
  const evidence = new Evidence(asked);
  const isHere = sameProjectAs(settings.launch.dir);
  // What was asked is tried only where it would hold.
  const listed = evidence.rules().map(([rule, one]) => ({
    rule,
    style: one?.style,
    onlyIn: one && one.scope !== "user" ? settings.launch.dir : undefined,
  }));
  for await (const judged of judgedTurns(context, { ...reading, filter: EVERYTHING, rules: { listed }, gaps }))
    evidence.add(judged, isHere(judged.turn.cwd ?? ""));

  const isRepository = repositoryOf(settings.launch.dir) !== undefined;
  const limits = isRepository ? limitsHere(here, evidence, [...inForce, ...asked], gaps) : [];
  const seen = [...evidence.habitSuggestions(inForce), ...limits].sort(
    (a, b) => b.broken / b.texts - a.broken / a.texts,
  );
  const suggestions = [...evidence.askedSuggestions(), ...seen.map(inScope)];
  const lacking = [
    evidence.turns === 0 && gaps.size === 0 && "There is no history yet to find habits in.",
    !isRepository && "Outside a git repository, onstyle cannot suggest a length for comments.",
    suggestions.length === 0 && `There is nothing ${inForce.length > 0 ? "more " : ""}to suggest.`,
  ];
  return { suggestions, lacking: lacking.filter((line) => line !== false), gaps: [...gaps] };
}
