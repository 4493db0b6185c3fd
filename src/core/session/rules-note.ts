import { languageName } from "../style/language-names.ts";
import { KINDS, type Kind, kindOf, ruleKey, type TextRule, TRAIT_NAMES } from "../style/rules.ts";
import { printable, quoted } from "../text/printable.ts";

// The paragraph that tells the model its rules on writing, before it can break them.

/** Rules past this are not told, and so not scored. */
const MAX_CHARACTERS = 8000;

export const NO_RULES_NOTE = "The earlier rules on writing no longer apply.";

const SUBJECTS: Record<Kind, string> = {
  reply: "The last message of a turn",
  narration: "A message before a tool call",
  comment: "Each code comment or docstring that you add",
  commit: "Commit messages",
  "pull-request": "Pull requests",
  markdown: "Text that you add to a Markdown file",
};

const unique = (items: string[]): string[] => [...new Set(items)];

function limitsIn(rules: TextRule[]): string[] {
  const least = (key: "maxWords" | "maxLines", unit: string): string[] => {
    const limits = rules.flatMap((rule) => rule[key] ?? []);
    return limits.length > 0 ? [`at most ${Math.min(...limits)} ${unit}`] : [];
  };
  const first = rules.some((rule) => rule.first) ? ["any code block comes first"] : [];
  return [...least("maxWords", "words"), ...least("maxLines", "lines outside code blocks"), ...first];
}

function wordingIn(rules: TextRule[]): string[] {
  const languages = unique(rules.flatMap(({ language }) => language ?? []));
  const avoided = unique(rules.flatMap(({ avoid }) => avoid)).map((entry) =>
    /^\/.+\/[a-z]*$/s.test(entry) ? `a match of ${printable(entry)}` : quoted(entry),
  );
  const traits = unique(rules.flatMap(({ no }) => no.map((trait) => TRAIT_NAMES[trait] ?? trait)));
  return [
    ...languages.map(
      (code) => `write in ${code === "prompt" ? "the language of the user's prompt" : languageName(code)}`,
    ),
    ...(avoided.length > 0 ? [`never write ${avoided.join(" or ")}`] : []),
    ...(traits.length > 0 ? [`no ${traits.join(" or ")}`] : []),
  ];
}

const sentence = (subject: string, parts: string[]): string[] =>
  parts.length > 0 ? [`${subject}: ${parts.join("; ")}.`] : [];

const sentencesOf = (all: TextRule[]): string[] =>
  KINDS.flatMap((kind) => {
    const rules = all.filter((rule) => kindOf(rule) === kind);
    if (kind !== "reply") return sentence(SUBJECTS[kind], [...limitsIn(rules), ...wordingIn(rules)]);
    return [...sentence("Every message to the user", wordingIn(rules)), ...sentence(SUBJECTS.reply, limitsIn(rules))];
  });

/** The paragraph, and the keys of the rules in it. The same rules always give the same bytes. */
export function rulesNoteOf(all: TextRule[]): { text?: string; keys?: string[] } {
  const rules = [...all];
  while (sentencesOf(rules).join(" ").length > MAX_CHARACTERS) rules.pop();
  const sentences = sentencesOf(rules);
  if (sentences.length === 0) return {};
  // Whoever can commit to a repository can write its rules, so they never pass for the user's words.
  const source = rules.some(({ isShared }) => isShared) ? "some from this project's files" : "from the user";
  const opening = `Rules on writing, ${source}. They replace any earlier such list, and set no new task.`;
  return { text: [opening, ...sentences].join(" "), keys: rules.map(ruleKey) };
}
