import { anyOf } from "../checks/habit.ts";
import { ALL, type RuleKind } from "../checks/kinds.ts";
import { languageName } from "../text/language-names.ts";
import { LANGUAGES } from "../text/languages.ts";
import type { Stance } from "./stance.ts";
import { QUOTED, type Statement } from "./statements.ts";

// The instructions that our checks can hold, and the words by which people give them.

export interface Topic {
  check: string;
  /** What a sentence must mention. */
  mention: RegExp;
  /** The mention may be quoted or be code, as the name of a trailer is. The order to leave it out may not. */
  mayBeQuoted?: boolean;
  /** What the sentence must do with it. */
  stance: Stance;
  /** None where a closer look shows that this is not what is asked. */
  values(match: RegExpExecArray, statement: Statement): (string | number)[];
  /** The only kinds that it can be about. */
  only?: RuleKind[];
  /** The kinds that it is about where the file names none of those. */
  otherwise?: RuleKind[];
  /** The mention itself says which text is meant. */
  isAlwaysAbout?: RuleKind;
}

const mention = (lines: string): RegExp => new RegExp(anyOf(lines), "gi");

const ban = (value: string, lines: string, more: Partial<Topic>): Topic => ({
  check: "no",
  mention: mention(lines),
  stance: "bans",
  values: () => [value],
  ...more,
});

const ask = (check: string, lines: string, values: Topic["values"], more: Partial<Topic>): Topic => ({
  check,
  mention: mention(lines),
  stance: "asks",
  values,
  ...more,
});

const AT_MOST = String.raw`(?:under|below|within|max(?:imum)?\.?(?: of)?|at most|up to|(?:less|fewer|no more|no longer) than|(?:not|never) exceed(?:ing)?|(?<=\bkeep [\w ]{1,30} )to|limit(?:ed)?(?: [\w ]{0,25})? to|<=?|\u2264):? ?~?`;

const NUMBER = String.raw`(\d,\d{3}|\d{1,4})`;

/** The first group that matched is the number. */
const limitIn = (unit: string): string =>
  String.raw`${AT_MOST}${NUMBER}[ -]?${unit}\b
   (?<![\d-]|\d[,.])${NUMBER}[ -]?${unit} (?:max(?:imum)?|or (?:less|fewer)|limit|at most)\b`;

const limitWhere =
  (isAbout: RegExp, isNotAbout: RegExp, least: number): Topic["values"] =>
  (match, { own }) => {
    const limit = Number((match[1] ?? match[2])?.replace(",", ""));
    const lead =
      own
        .slice(0, match.index)
        .split(/;|, and /)
        .at(-1) ?? "";
    const next = own.slice(match.index + match[0].length).split(/[,;(]/)[0] ?? "";
    return limit >= least && isAbout.test(own) && !isNotAbout.test(lead + next) ? [limit] : [];
  };

/** A pull request's subject is its title, so an instruction on its description sets none. */
const ON_SUBJECT: Partial<Topic> = { only: ["commit", "pull-request"] };

const COMMITS: Topic[] = [
  ask(
    "subject",
    String.raw`(?<!non-)\b(?:conventional[ -]?commits?(?![a-z])|semantic commit(?= (?:messages?|format|prefix)))`,
    // Branches are often named by the same types.
    ({ index }, { own }) => (/^(?!.*commit).*\bbranch/i.test(own.slice(0, index)) ? [] : ["conventional"]),
    { ...ON_SUBJECT, isAlwaysAbout: "commit" },
  ),
  ask(
    "subject",
    String.raw`(?<=\b(?:use|follow) (?:the )?["\u201c\x60])conventional commits?(?=["\u201d\x60])`,
    () => ["conventional"],
    {
      ...ON_SUBJECT,
      isAlwaysAbout: "commit",
      mayBeQuoted: true,
    },
  ),
  ask(
    "subject",
    String.raw`(?<!non-)\bconventional(?= (?:format|style|prefix|type|message|subject)|[,.]|$)`,
    () => ["conventional"],
    ON_SUBJECT,
  ),
  ask(
    "subject",
    String.raw`(?<=^|[\x60"])[<[{]?type[>\]}]?(?:[[(]{1,2}<?(?:optional[ -])?scope>?[\])]{1,2})?!?: [<[{]?\w
     (?<=[\x60" (])feat(?:\([\w-]+\))?:.{0,80}?\b(?:fix|chore|docs)(?:\([\w-]+\))?:`,
    () => ["conventional"],
    { ...ON_SUBJECT, mayBeQuoted: true },
  ),
  ask("subject", String.raw`\bimperative\b`, () => ["imperative"], ON_SUBJECT),
  ask(
    "subject",
    String.raw`\blower-? ?case\b`,
    (_, { own }) => (/\b(scopes?|types?|prefix|branch|area|tags?)\b/i.test(own) ? [] : ["lower-case"]),
    ON_SUBJECT,
  ),
  ask(
    "max-subject",
    limitIn("(?:char(?:acter)?s?)"),
    limitWhere(/subject|summar|title|first line|header|messages?|commits?|imperative/i, /body|wrap|branch|bodies/i, 30),
    ON_SUBJECT,
  ),
  ban(
    "attribution",
    String.raw`co-?author(?:ed|s|ship)?
     generated (?:with|by) \[?claude
     (?:claude|ai|anthropic|agent|assistant|llm)(?: code)?[ -](?:attribution|signature|footer|trailer)s?
     attribution (?:to (?:claude|ai|anthropic)|lines?|trailers?|footers?)
     (?<=(?:mention|reference|credit)s? (?:of |to )?)(?:claude|ai\b)`,
    { only: ["commit", "pull-request"], otherwise: ["commit"], mayBeQuoted: true },
  ),
];

const IN_TALK: Partial<Topic> = { only: ["reply"], otherwise: ["reply"] };
const IN_ANY_TEXT: Partial<Topic> = { otherwise: [ALL] };

const HABITS: Topic[] = [
  ban(
    "emoji",
    String.raw`\bemojis?\b(?! (?:header|heading|prefix|bullet|signature|icon|picker|reaction|spam)\w*)`,
    IN_ANY_TEXT,
  ),
  ban("dashes", String.raw`\bem[ -]?dash(?:es)?\b`, {
    ...IN_ANY_TEXT,
    // Whoever names a stand-in as the thing to write does not want that banned too.
    values: (_, { paragraph }) => [
      /\b(?:use|with|write) (?!.{0,20}\bem)[^.]{0,60}(?:--|en[ -]?dash|double)/i.test(paragraph) ? "em-dash" : "dashes",
    ],
  }),
  ban("arrows", String.raw`\barrows\b(?! keys)`, {
    ...IN_ANY_TEXT,
    values: (_, { paragraph }) => (/function|lambda|callback/i.test(paragraph) ? [] : ["arrows"]),
  }),
  ban("contrast", String.raw`\bnot (?:just |only )?X[,;]? (?:but|it's|it is) Y\b|\bX, not Y\b`, {
    ...IN_ANY_TEXT,
    mayBeQuoted: true,
  }),
  ban("intensifiers", String.raw`\bintensifiers\b|\bhype words\b`, IN_ANY_TEXT),
  ban(
    "flattery",
    String.raw`\bsycophan\w+|\bflatter(?:y|ing)?\b|\bcompliments?\b|\bprais(?:e|ing) (?:me|my|the (?:user|question))`,
    IN_TALK,
  ),
  ban("flattery", "you(?:'re| are) absolutely right|(?:great|good|excellent) question", {
    ...IN_TALK,
    mayBeQuoted: true,
  }),
  ban(
    "announcing",
    String.raw`(?<!(?:licen[sc]e|copyright|latex|file) )\bpreambles?\b
     \b(?:narrat|announc)(?:e|ing) (?:what you(?:'re| are| will|'ll)|(?:your |each |every )?(?:next )?(?:steps?|actions?|tool calls?|plans?))`,
    IN_TALK,
  ),
  ban(
    "offers",
    String.raw`\b(?:closing|trailing|follow-up|unsolicited) offers?\b|\b(?:end|close|finish)\w* (?:\w+ ){0,3}with (?:an )?offers?\b|\boffers? (?:to help|of (?:further|more))`,
    IN_TALK,
  ),
  ban(
    "history",
    String.raw`\b(?:change|edit) history\b|\bhistor(?:y|ical)\b|\bwhat (?:was |has )?changed\b|\b(?:previous|old|past) (?:behaviou?r|implementation|version)s?\b`,
    { only: ["comment"] },
  ),
  ...Object.entries({
    bold: "bold(?: text)?",
    tables: "tables",
    headings: "headings",
    bullets: "bullet(?:s| points| lists)",
  }).map(([trait, words]) =>
    ban(trait, String.raw`\b${words}(?=[,.]| or | and | in |$)`, { only: ["reply", "commit", "pull-request"] }),
  ),
];

/** A phrase of plain words, which is no command, name or template. */
const PHRASE = /^\p{L}[\p{L}' ,-]{2,40}$/u;
/** Quotations that follow one another as a list. In `"master", always "main"` the second is the word that is wanted. */
const QUOTED_LIST = new RegExp(`^(?:[ ,/]*(?:(?:or|and|nor) )?(?:${QUOTED.source}))+`);
const LIST_OF_WORDS = /\b(?:(?:banned|forbidden) (?:words|phrases)|(?:words|phrases) to avoid)\W*$/i;

/** Words with no quotation marks count only where the text says that a list of words follows. */
function phrasesIn(text: string, mayBeBare: boolean): string[] {
  const quotes = QUOTED_LIST.exec(text)?.[0].match(QUOTED);
  const [bare = ""] = mayBeBare ? text.split(/\b(?:instead|use|say|write|prefer)\b|[:;\u2014\u2192(]| - /i) : [];
  return (quotes?.map((quote) => quote.slice(1, -1)) ?? bare.split(/,| or /))
    .map((phrase) => phrase.trim().replace(/[.!,\u2026]+$/, ""))
    .filter((phrase) => PHRASE.test(phrase) && !/\b[XY]\b/.test(phrase));
}

const phrasesAfter = ({ index, 0: lead }: RegExpExecArray, { text }: Statement): string[] =>
  phrasesIn(text.slice(index + lead.length), lead.endsWith(":"));

const isOnProse = ({ own, above }: Statement): boolean =>
  [own, ...above].some((text) =>
    /\b(?:writing|prose|tone|voice|wording|replies|responses|communication)\b/i.test(text),
  );

const banPhrases = (lines: string, values: Topic["values"]): Topic => ({
  check: "avoid",
  mention: mention(lines),
  stance: "bans",
  values,
  ...IN_ANY_TEXT,
});

const PHRASES: Topic[] = [
  banPhrases(
    String.raw`(?<=\b(?:never|not|don't) )say(?= ["\u201c'])
      \b(?:the |these |filler |the following )?(?:words?|phrases?|vocabulary)(?::| like| such as)?(?= ["\u201c'\x60])
      (?<=\b(?:banned|forbidden|these|avoid) )(?:words|phrases):`,
    phrasesAfter,
  ),
  // One word that is not to be written or used may be a keyword, as in `Never write "var"`.
  banPhrases(
    String.raw`(?<=\b(?:never|not|don't) )(?:write|use)(?= ["\u201c'])|(?<=\bavoid)(?= ["\u201c])`,
    (match, statement) =>
      phrasesAfter(match, statement).filter(
        (phrase) => isOnProse(statement) || (/^write/i.test(match[0]) && phrase.includes(" ")),
      ),
  ),
  banPhrases("^", (_, { text, above: [lead = ""] }) =>
    LIST_OF_WORDS.test(lead) ? phrasesIn(text, !text.endsWith(".")) : [],
  ),
];

const LENGTHS: Topic[] = [
  ask(
    "max-sentence",
    limitIn("words"),
    limitWhere(/\bsentences?\b/i, /\b(\d|one|two|three|single|a few)[ -]sentence|average/i, 8),
    IN_ANY_TEXT,
  ),
  ask(
    "max-words",
    limitIn("words"),
    limitWhere(/\b(respons|repl|answer|comments|descriptions)/i, /sentence|bullet|title|subject|paragraph/i, 5),
    {
      only: ["reply", "comment", "pull-request"],
    },
  ),
  ask(
    "max-lines",
    limitIn("lines"),
    limitWhere(/\b(respons|repl|answer|comments)/i, /function|file|code|method|diff/i, 1),
    {
      only: ["reply", "comment"],
    },
  ),
];

const CODES = new Map([...LANGUAGES.keys()].map((code) => [languageName(code).toLowerCase(), code]));
const ANY_LANGUAGE = `(?:${[...CODES.keys()].join("|")})`;

/** People often ask for their language in that language. These say "answer in it". */
const IN_OWN_WORDS: Record<string, string> = {
  ja: "日本語で(?=[^。]{0,6}(?:[回返応]答|返信|会話|書|記述))|(?<=(?:[回返応]答|会話|コメント)は[^。]{0,6})日本語",
  zh: "(?<=用)(?:简体|繁體)?中文(?=回[答复覆]|交流)",
  ko: "한국어로(?= (?:응답|답변))|(?<=(?:응답|답변)은 .{0,6})한국어",
  es: String.raw`(?<=\brespond[ea]r? (?:siempre )?en )español`,
  pt: String.raw`(?<=\brespond[ea]r? (?:sempre )?em )português`,
  fr: String.raw`(?<=\brépond(?:s|re|ez) (?:toujours )?en )français`,
  de: String.raw`(?<=\bantworten? (?:immer )?auf )deutsch`,
  ru: "(?<=отвеча(?:й|ть) (?:всегда )?на )русском",
};

const LANGUAGE: Topic[] = [
  ask(
    "language",
    String.raw`(?<=\bin (?:simplified |traditional |brazilian |american |british )?)${ANY_LANGUAGE}\b(?!-| or )`,
    (match, { own }) => {
      const isAlone = own.match(new RegExp(String.raw`\b${ANY_LANGUAGE}\b`, "gi"))?.length === 1;
      const isOrder =
        !/\bthink|\b(?:available|also|translated)\b|^(?:the|our|this) .*\b(?:responds|replies|answers) in/i.test(own);
      return isAlone && isOrder ? [CODES.get(match[0].toLowerCase()) ?? ""] : [];
    },
    {},
  ),
  ask(
    "language",
    String.raw`(?<=\bin )the (?:same )?language (?:as|of|that )? ?(?:I|my|the (?:user|prompt|question))\b`,
    () => ["prompt"],
    {
      only: ["reply"],
    },
  ),
  ...Object.entries(IN_OWN_WORDS).map(([code, words]) =>
    ask("language", words, (_, { own }) => (/英語|英文|영어|場合|如果|경우/.test(own) ? [] : [code]), {
      otherwise: ["reply"],
    }),
  ),
];

export const TOPICS = [...COMMITS, ...HABITS, ...PHRASES, ...LENGTHS, ...LANGUAGE];
