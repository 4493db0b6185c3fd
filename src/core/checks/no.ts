import { type Check, type Test, unique } from "./check.ts";
import type { Habit, Wording } from "./habit.ts";
import { announcing, flattery, offers } from "./habits-of-talk.ts";
import { arrows, attribution, contrast, dashes, history, intensifiers } from "./habits-of-wording.ts";
import { KINDS } from "./kinds.ts";

// The check `no`, which bans a kind of formatting or a habit.

export const TRAITS = ["emoji", "headings", "bullets", "tables", "bold", "em-dash"] as const;
export type Trait = (typeof TRAITS)[number];

export const HABITS = { announcing, flattery, offers, contrast, intensifiers, arrows, dashes, history, attribution };
type HabitName = keyof typeof HABITS;

export const BANNABLE = [...TRAITS, ...Object.keys(HABITS)];

export const habitNamed = (name: string): Habit | undefined =>
  Object.hasOwn(HABITS, name) ? HABITS[name as HabitName] : undefined;

const LONGER_NAMES: Record<string, string> = { bullets: "bullet lists", bold: "bold text", "em-dash": "em dashes" };

const inWords = (trait: string): string => LONGER_NAMES[trait] ?? trait;

function habitTest(name: string, habit: Habit): Test {
  let wordings: Wording[] | undefined;
  return {
    name,
    allowed: 0,
    count({ paragraphs }, _, { kind, text, trailers = "" }) {
      wordings ??= habit.wordings();
      const searched = habit.readsTrailers ? `${text}\n${trailers}` : paragraphs;
      const own = wordings.filter(({ only }) => only?.(kind) ?? true);
      return own.reduce((sum, { pattern }) => sum + (searched.match(pattern)?.length ?? 0), 0);
    },
    fact: () => habit.fact,
    advice: habit.instead,
  };
}

const traitTest = (name: string): Test => ({
  name,
  allowed: 0,
  count: ({ traits }) => traits.get(name as Trait) ?? 0,
  fact: () => `used ${inWords(name)}`,
});

export const no: Check<(Trait | HabitName)[]> = {
  name: "no",
  takes: { form: "words", of: BANNABLE },
  kinds: KINDS,
  coversTurn: true,
  tests: (banned) =>
    banned.map((name) => {
      const habit = habitNamed(name);
      return habit ? habitTest(name, habit) : traitTest(name);
    }),
  forUser: (banned) => `no ${banned.join(", ")}`,
  advice: (banned) => banned.flatMap((name) => habitNamed(name)?.instead ?? []),
  toldAs: ({ value }) => value.flatMap((name) => (habitNamed(name) ? [] : inWords(name))),
  forModel(asked) {
    const traits = unique(asked.flatMap(({ value }) => value)).filter((name) => !habitNamed(name));
    return traits.length > 0 ? [`no ${traits.map(inWords).join(" or ")}`] : [];
  },
};
