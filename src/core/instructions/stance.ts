import { anyOf } from "../checks/habit.ts";
import type { Statement } from "./statements.ts";

// Whether a sentence asks for the thing that it mentions, bans it, or does neither.

export type Stance = "asks" | "bans" | "neither";

const words = (lines: string, flags = "i"): RegExp => new RegExp(String.raw`\b${anyOf(lines)}(?!\w)`, flags);

const NEGATION = words(
  `no(?!-)|not|never|don'?t|doesn't|didn't|won't|can't|shouldn't|mustn't|cannot|avoid|without|skip|omit|drop|cut|strip|remove|stop|zero|ban|banned|forbidden|refrain from`,
  "gi",
);
/** Between a negation and the mention, these end the negation's reach. */
const NEW_ORDER =
  /\b(?:but|instead|always|prefer|rather than)\b|(?:[,:]|\band) (?:and |just |then )?(?:use|keep|write|follow|add|put|include|match)\b/i;
/** "Don't forget the trailer" and "avoid too many emoji" ban nothing. */
const SOFTENS =
  words(`forget|hesitate|afraid|worry|mind|problem|issue|objection|rule|need|longer|only|just|replace|change|touch|escape
  alter|break|lose|many|much|excess(?:ive)?|over-?us(?:e|ing)|unnecessary|gratuitous|decorative|every|more than|rely|assume|count`);
/** "It does not draw emoji" tells how things are. */
const DESCRIBES = /\b(?:doesn't|didn't|won't|can't|cannot|(?:does|did|can|will|has|is|are) (?:not|no))$/i;
const BANNED_AFTER = /^[^,;]{0,40}?(?<!not |n't )\b(?:banned|forbidden|prohibited|not allowed|never allowed)\b/i;
/** The line above a list of things to leave out. */
const BAN_LIST =
  /^(?:\W*(?:always )?(?:never|do not|don'?ts?|avoid|banned|forbidden|prohibited)\b.{0,60}|.{0,60}\b(?:never|not|avoid|don't)(?: \w+)?:?)$/i;

const CONDITION =
  words(`if|unless|when|whenever|where|wherever|except|until|depending|in case|as long as|provided|otherwise|as needed
  only (?:for|in|on)|on request|outside`);
/** These say which texts are meant, or speak of a commit's scope, and set no condition. */
const NO_CONDITION = new RegExp(
  anyOf(String.raw`when(?:ever)? (?:you (?:are )?|asked to )?(?:commit|respond|repl|answer|(?:writ|creat|mak|open|generat)\w* (?:an? |the |your |any |new |git )*(?:commit|pr\b|pull request|comment))\w*
    optional(?:ly)?[ \w]{0,12}scopes?|scopes?\b[^,;.]{0,40}?\b(?:if|when|where|optional)
    (?:when|where|whenever) possible|where \W?type`),
  "gi",
);
const HEDGE =
  words(`optional(?:ly)?|may|might|could|consider|sometimes|occasional(?:ly)?|sparingly|loosely|mix(?:ed|es)?|some|either
  (?:is|are) (?:also )?(?:fine|ok|okay|welcome|allowed|acceptable|accepted|encouraged)|feel free|not (?:required|enforced|necessary|needed|used)|(?:is|are|was|were)(?:n't| not| no longer| never(?! allowed))(?! allowed)
  considered|rejected|abandoned|dropped|retired|deprecated`);
/** What follows these is told of, and is not asked. */
const REPORTED = words(
  String.raw`said|says|used to|previously|formerly|for example|(?:rules?|instructions?|lines?),? (?:e\.g\.|such as|like)|whether|unlike|instead of|rather than|away from|detects?|parses?|supports?`,
);
const NOT_IN_FORCE = /\b(?:examples?|deprecated|obsolete|outdated|old rules?|ideas|todo|optional)\b[^.]{0,20}$/i;
const CLAUSE_END = /;|\s[\u2014\u2013-]+\s|\u2014(?=\w)/;

const isConditional = (text: string): boolean =>
  /^with(out)? [^,.]*[:,]/i.test(text) || CONDITION.test(text.replace(NO_CONDITION, ""));

/** A heading asks for what it names, unless its section opens with one of these. */
export const hasReservation = ({ own }: Statement): boolean =>
  isConditional(own) || HEDGE.test(own.replace(NO_CONDITION, "")) || own.search(NEGATION) >= 0;

/** The clause around a mention, without the asides in brackets that set no condition on it. */
export function clauseAround({ own }: Statement, start: number, end: number): [before: string, after: string] {
  const withoutAsides = (text: string): string => text.replace(/\((?!if|unless|when|only|except|opt)[^()]*\)/gi, "");
  return [
    withoutAsides(own.slice(0, start)).split(CLAUSE_END).at(-1) ?? "",
    withoutAsides(own.slice(end)).split(
      new RegExp(`(?:${CLAUSE_END.source})(?! ?(?:if|unless|except|but only)\\b)`),
    )[0] ?? "",
  ];
}

function isUnconditional(statement: Statement, start: number, before: string, after: string): boolean {
  const { own, above } = statement;
  if (own.endsWith("?") || isConditional(own.slice(0, start)) || isConditional(after)) return false;
  if (HEDGE.test(`${before} ${after}`.replace(NO_CONDITION, "")) || REPORTED.test(before)) return false;
  return !above.some((text) => isConditional(text) || NOT_IN_FORCE.test(text));
}

/** `start` and `end` are the place of the mention. */
export function stanceOn(statement: Statement, start: number, end: number): Stance {
  const [before, after] = clauseAround(statement, start, end);
  if (!isUnconditional(statement, start, before, after)) return "neither";
  const [last, earlier] = [...before.matchAll(NEGATION)].reverse();
  const reach = before.slice(last ? last.index + last[0].length : 0);
  const isInBanList = /^\W*[\u274c\u2717\u2718]/.test(statement.paragraph) || BAN_LIST.test(statement.above[0] ?? "");
  if (!last || NEW_ORDER.test(reach)) {
    const isListed = isInBanList && !last && statement.paragraph.startsWith(statement.text);
    if (isListed) return SOFTENS.test(reach) ? "neither" : "bans";
    return BANNED_AFTER.test(after) ? "bans" : "asks";
  }
  const isDouble =
    earlier &&
    /^[\w' ]{0,25}$/.test(before.slice(earlier.index, last.index)) &&
    !/ (or|and) $/.test(before.slice(0, last.index));
  const isDescription = DESCRIBES.test(before.slice(0, last.index + last[0].length));
  return isDouble || isDescription || SOFTENS.test(reach) || reach.length > 90 ? "neither" : "bans";
}
