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
  words(`forget|hesitate|afraid|worry|mind|problem|issue|objection|rule|need|longer|only|just|replace|change|touch|escape|delete|modify
  alter|break|lose|shy|many|much|excess(?:ive)?|over-?us(?:e|ing)|unnecessary|gratuitous|decorative|every|more than|rely|assume|count`);
/** "It does not draw emoji" tells how things are. */
const DESCRIBES = /\b(?:doesn't|didn't|won't|can't|cannot|(?:does|did|can|will|has|is|are) (?:not|no))$/i;
/** "Never" and "do not" ban a thing only with one of these verbs. "Never delete the trailer" asks for it. */
const WRITE =
  anyOf(`use|add|include|write|put|insert|append|mention|say|be|start|open|begin|end|close|tell|describe|explain|narrate
  sign|credit|reference|list|attribute|emit|output|generate|produce|contain|have|give|document|record|co-?sign`);
const TAKES_A_VERB = /^(?:not|never|don'?t|shouldn't|mustn't)$/i;
const LEADS_TO_WRITING = new RegExp(String.raw`^\W*(?:(?:ever|to|an?|any|the)\b\W*)*(?:$|${WRITE}\b)`, "i");
const LEAVES_OUT = /^(?:skip|omit|drop|cut|strip|remove|stop)$/i;
/** As in `Never say "fixed" without a test run`. */
const LIMITS_A_BAN = words(String.raw`without|before (?:\w+ing|you)|once|during|other than|besides`);
/** As in "Conventional Commits do not apply here". */
const TAKEN_BACK =
  /^[^,;]{0,20}\b(?:do(?:es)? not|don't|doesn't) apply|\bbut (?:we|this|not)\b|^\W*(?:no|off|never)\W*$/i;
const BANNED_AFTER = /^[^,;]{0,40}?(?<!not |n't )\b(?:banned|forbidden|prohibited|not allowed|never allowed)\b/i;
/** The line above a list of things to leave out. */
const BAN_LIST = new RegExp(
  `^${anyOf(String.raw`\W*(?:always )?(?:never|do not|don'?ts?)(?: do\b.{0,30}| ${WRITE}\b.{0,60})?\W*
    \W*(?:always )?(?:avoid|banned|forbidden|prohibited)\b(?! (?!using)\w+ing\b)(?:.{0,60}:|(?: \S+){0,3})
    .{0,60}\b(?:never|not|avoid|don't)(?: (?:to )?(?:do|${WRITE}))?:?`)}$`,
  "i",
);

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
  (?:is|are) (?:also )?(?:fine|ok|okay|welcome|allowed|acceptable|accepted|encouraged)|(?:is|are) too|feel free|not (?:required|enforced|necessary|needed|used)|(?:is|are|was|were)(?:n't| not| no longer| never(?! allowed))(?! allowed)
  considered|rejected|abandoned|dropped|retired|deprecated`);
/** What follows these is told of, and is not asked. */
const REPORTED = words(
  String.raw`said|says|used to|stopped|quit|ignore|previously|formerly|for example|(?:rules?|instructions?|lines?),? (?:e\.g\.|such as|like)|whether|unlike|instead of|rather than|away from|detects?|parses?|supports?`,
);
const NOT_IN_FORCE = /\b(?:examples?|deprecated|obsolete|outdated|old rules?|ideas|todo|optional)\b[^.]{0,20}$/i;
const CLAUSE_END = /;|\s[\u2014\u2013-]+\s|\u2014(?=\w)/;

const isConditional = (text: string): boolean =>
  /^with(out)? [^,.]*[:,]/i.test(text) || CONDITION.test(text.replace(NO_CONDITION, ""));

/** Whether a sentence has a condition, a hedge or a negation. Under a heading, such a sentence takes back what the heading names. */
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

/** Whether the last negation before a mention turns the sentence into a ban on it. */
function isBan(before: string, after: string, [last, earlier]: RegExpExecArray[], isInBanList: boolean): boolean {
  const { 0: word, index } = last as RegExpExecArray;
  const reach = before.slice(index + word.length);
  const isDouble =
    earlier && /^[\w' ]{0,25}$/.test(before.slice(earlier.index, index)) && !/ (or|and) $/.test(before.slice(0, index));
  // "Commits without the trailer are refused" asks for the trailer.
  const isRequired = /^without$/i.test(word) && (earlier || /\b(?:is|are|will|gets?|fails?)\b/i.test(after));
  if (isDouble || isRequired || (isInBanList && LEAVES_OUT.test(word))) return false;
  if (DESCRIBES.test(before.slice(0, index + word.length)) || SOFTENS.test(reach) || reach.length > 90) return false;
  return (!TAKES_A_VERB.test(word) || LEADS_TO_WRITING.test(reach)) && !LIMITS_A_BAN.test(after);
}

/** `start` and `end` are the place of the mention. */
export function stanceOn(statement: Statement, start: number, end: number): Stance {
  const [before, after] = clauseAround(statement, start, end);
  if (!isUnconditional(statement, start, before, after)) return "neither";
  const negations = [...before.matchAll(NEGATION)].reverse();
  const [last] = negations;
  const reach = before.slice(last ? last.index + last[0].length : 0);
  const isInBanList = /^\W*[\u274c\u2717\u2718]/.test(statement.paragraph) || BAN_LIST.test(statement.above[0] ?? "");
  if (last && !NEW_ORDER.test(reach)) return isBan(before, after, negations, isInBanList) ? "bans" : "neither";
  const isListed = isInBanList && !last && statement.paragraph.startsWith(statement.text);
  if (isListed) return SOFTENS.test(reach) || LIMITS_A_BAN.test(after) ? "neither" : "bans";
  return BANNED_AFTER.test(after) ? "bans" : TAKEN_BACK.test(after) ? "neither" : "asks";
}
