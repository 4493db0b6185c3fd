import { seededRandom } from "../../src/core/stats/random.ts";
import { styleFile } from "./box.ts";

// Random things that a user does to a session's style, each with the style that the manual says the session then has.

export const STYLES = ["Alpha", "Beta", "Gamma"];

/** Each style has a text and a write rule of its own. */
export const STYLE_FILES = {
  "home/.claude/settings.json": { outputStyle: "Alpha" },
  "proj/sub/keep": "",
  ...Object.fromEntries(
    STYLES.map((name) => [
      `home/.claude/output-styles/${name}.md`,
      styleFile('rules:\n  - { create: "new.txt", require: approval }', `BODY_${name}`),
    ]),
  ),
};

export interface Move {
  kind: "style" | "output-style" | "clear" | "resume" | "fork" | "compact" | "reload" | "cd" | "prompt";
  word?: string;
  /** The session that is open afterwards. They are numbered as they begin. */
  session: number;
  style: string;
  isPinned: boolean;
}

const KINDS = "style style output-style clear resume resume fork compact reload cd".split(" ") as Move["kind"][];

/** It opens and ends with a prompt. */
export function movesFor(seed: number, length: number): Move[] {
  const random = seededRandom(seed);
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;
  const pins: (string | undefined)[] = [undefined];
  const prompted = new Set<number>();
  let [setting, session] = ["Alpha", 0];
  const moves: Move[] = [];
  const add = (kind: Move["kind"], word?: string): void => {
    if (kind === "prompt") prompted.add(session);
    moves.push({ kind, word, session, style: pins[session] ?? setting, isPinned: pins[session] !== undefined });
  };

  add("prompt");
  while (moves.length < length) {
    const kind = pick(KINDS);
    const others = [...prompted].filter((other) => other !== session);
    if (kind === "resume" ? others.length === 0 : /fork|compact/.test(kind) && !prompted.has(session)) continue;
    let word: string | undefined;
    if (kind === "style") word = pick([...STYLES, "default", "off"]);
    if (kind === "output-style") word = setting = pick([...STYLES, "default"]);
    if (word) pins[session] = kind === "style" && word !== "off" ? word : undefined;
    if (kind === "clear" || kind === "fork") session = pins.push(pins[session]) - 1;
    if (kind === "resume") session = pick(others);
    add(kind, word);
    if (random() < 0.6) add("prompt");
  }
  add("prompt");
  return moves;
}

export const describeMoves = (moves: Move[]): string =>
  moves.map(({ kind, word, session }) => `${session}:${kind}${word ? ` ${word}` : ""}`).join(", ");
