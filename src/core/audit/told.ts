import { ALL, isInFile, isMessage, KIND_WORDS, RULE_KINDS, type TextKind } from "../checks/kinds.ts";
import type { RuleTest } from "../rules/checker.ts";
import { EVERY_MESSAGE, IN_SOME_FILES } from "../session/rules-note.ts";
import { checkOf, ruleWith, valueInRule } from "../style/clauses.ts";
import { kindsUnder } from "../style/rules.ts";
import { literally } from "../text/letters.ts";
import { entryOf } from "../text/maps.ts";
import { printable } from "../text/printable.ts";

// Whether the model had been told of a rule. The transcript holds what our hooks said, so nothing needs to be stored.

const KIND_OF_SUBJECT = new Map<string, string>([
  ...RULE_KINDS.map((kind): [string, string] => [KIND_WORDS[kind].subject, kind]),
  [EVERY_MESSAGE, "reply"],
  [IN_SOME_FILES, IN_SOME_FILES],
]);
const SUBJECT = new RegExp(`(?<=[.!?\u3002] )(${[...KIND_OF_SUBJECT.keys()].map(literally).join("|")})(?=[:,])`);

/** What a note says on the texts of one kind. */
function passagesOn(kind: TextKind, note: string): string[] {
  const pieces = note.split(SUBJECT);
  return pieces.filter((_, at) => {
    const own = KIND_OF_SUBJECT.get(pieces[at - 1] ?? "");
    return (
      own === kind || own === ALL || (own === "reply" && isMessage(kind)) || (own === IN_SOME_FILES && isInFile(kind))
    );
  });
}

function tellsOf({ clause, rule: { message } }: RuleTest, passage: string): boolean {
  const [check, asked] = [checkOf(clause), { value: valueInRule(clause), message }];
  const parts = check.toldAs?.(asked) ?? check.forModel([asked]);
  const advice = check.advice?.(asked.value) ?? [];
  // "At most 20 words" is not told by "at most 20 words in a sentence".
  const hasPart = (part: string): boolean => new RegExp(` ${literally(part)}(?:[;.]| or | and )`).test(passage);
  // A pattern that has a message is told by that alone.
  const sentences = parts.length + advice.length > 0 ? advice : [printable(message ?? "")];
  return parts.every(hasPart) && sentences.every((sentence) => passage.includes(sentence));
}

/** Gives a function that remembers its answers, as a history holds few different notes. */
export function toldTest(): (note: string, test: RuleTest) => boolean {
  const answers = new Map<string, Map<RuleTest, boolean>>();
  // A rule for all text has been told only once it has been for each kind.
  const isTold = (note: string, test: RuleTest): boolean =>
    kindsUnder([ruleWith(test.clause)]).every((kind) =>
      passagesOn(kind, note).some((passage) => tellsOf(test, passage)),
    );
  return (note, test) =>
    note !== "" &&
    entryOf(
      entryOf(answers, note, () => new Map()),
      test,
      () => isTold(note, test),
    );
}
