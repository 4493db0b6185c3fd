import { type Check, unique } from "./check.ts";
import { KINDS } from "./kinds.ts";

export const TRAITS = ["emoji", "headings", "bullets", "tables", "bold", "em-dash"] as const;
export type Trait = (typeof TRAITS)[number];

const LONGER_NAMES: Partial<Record<Trait, string>> = {
  bullets: "bullet lists",
  bold: "bold text",
  "em-dash": "em dashes",
};

const inWords = (trait: Trait): string => LONGER_NAMES[trait] ?? trait;

export const no: Check<Trait[]> = {
  name: "no",
  takes: { form: "words", of: TRAITS },
  kinds: KINDS,
  coversTurn: true,
  tests: (banned) =>
    banned.map((trait) => ({
      name: trait,
      allowed: 0,
      count: ({ traits }) => traits.get(trait) ?? 0,
      fact: () => `used ${inWords(trait)}`,
    })),
  forUser: (banned) => `no ${banned.join(", ")}`,
  forModel: (asked) => [`no ${unique(asked.flatMap(({ value }) => value.map(inWords))).join(" or ")}`],
};
