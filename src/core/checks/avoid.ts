import { printable, quoted } from "../text/printable.ts";
import { type Asked, type Check, unique } from "./check.ts";
import { KINDS } from "./kinds.ts";
import { isPattern } from "./patterns.ts";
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
  forModel(asked) {
    const told = unique(asked.flatMap(toTell));
    return told.length > 0 ? [`never write ${told.join(" or ")}`] : [];
  },
};
