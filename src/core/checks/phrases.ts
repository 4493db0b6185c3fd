import { plainText } from "../text/letters.ts";
import { printable, quoted } from "../text/printable.ts";
import { type Asked, type Check, type Test, tooSlow, unique } from "./check.ts";
import { KINDS } from "./kinds.ts";
import { isPattern, patternIn, phraseFinder } from "./patterns.ts";
import { counterOf } from "./search.ts";

/** A pattern tells the model little, so where its rule has a message, that is told in its place. */
const toTell = ({ value, message }: Asked<string[]>): string[] =>
  value.flatMap((entry) => (!isPattern(entry) ? quoted(entry) : message ? [] : `a match of ${printable(entry)}`));

export const avoid: Check<string[]> = {
  name: "avoid",
  takes: { form: "phrases" },
  kinds: KINDS,
  coversTurn: true,
  tests: (entries) =>
    entries.map((entry) => ({
      value: entry,
      allowed: 0,
      count: counterOf(entry),
      fact: () => `${isPattern(entry) ? "matched" : "used"} ${quoted(entry)}`,
    })),
  forUser: (entries) => `without ${entries.map(quoted).join(", ")}`,
  toldAs: toTell,
  forModel(asked) {
    const told = unique(asked.flatMap(toTell));
    return told.length > 0 ? [`never write ${told.join(" or ")}`] : [];
  },
};

/** What a text must have may well be a heading, a link or a trailer, so it is looked for in all that was written. */
function requirementOf(entry: string): Test {
  const pattern = patternIn(entry);
  const findPhrase = phraseFinder(entry);
  return {
    value: entry,
    allowed: 0,
    count({ plain }, { find }, { text, whole = text, isPartial, isTitleOnly }) {
      const finds = [plain, plainText(whole)].map((searched) =>
        pattern ? find(pattern, searched) : findPhrase(searched),
      );
      // The part that is not known may have it.
      if (isPartial || isTitleOnly || finds.some((spans) => spans?.length)) return 0;
      return finds.includes(undefined) ? tooSlow(entry) : 1;
    },
    fact: () => `lacked ${isPattern(entry) ? "a match of " : ""}${quoted(entry)}`,
  };
}

export const must: Check<string[]> = {
  name: "must",
  takes: { form: "phrases", seesMarkup: true },
  kinds: KINDS,
  coversTurn: false,
  tests: (entries) => entries.map(requirementOf),
  forUser: (entries) => `with ${entries.map(quoted).join(", ")}`,
  toldAs: toTell,
  forModel(asked) {
    const told = unique(asked.flatMap(toTell));
    return told.length > 0 ? [`always include ${told.join(" and ")}`] : [];
  },
};
