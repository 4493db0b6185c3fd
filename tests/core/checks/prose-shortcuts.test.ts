import { expect, test } from "vitest";
import { readProse } from "../../../src/core/checks/prose.ts";
import { seededRandom } from "../../../src/core/stats/random.ts";

const PIECES = [
  "word",
  "a_b",
  "é",
  "`code`",
  "`",
  "``",
  "_",
  "*",
  "**",
  " ",
  " ",
  " ",
  "\n",
  "\n\n",
  "- ",
  "# ",
  "|",
  "---",
  "===",
  "1. ",
  "> ",
  '"',
  "\\",
  "[a](b)",
  "<b>",
  "    ",
  "\u2028",
];

test("a text that skips the lexer reads as one that goes through it", () => {
  const random = seededRandom(1);
  const pick = () => PIECES[Math.floor(random() * PIECES.length)];
  for (let round = 0; round < 5000; round++) {
    const text = `Start ${Array.from({ length: 1 + (round % 9) }, pick).join("")} end`;
    // A blank line sends it through the block lexer, and a tilde sends its first paragraph through the inline one.
    const [short, long] = [
      readProse(text.replace("Start", "Start ^")),
      readProse(`\n${text.replace("Start", "Start ~")}`),
    ];
    const spaced = (words) => words.replace("~", "^").replace(/ +\n/g, "\n");
    expect([spaced(short.text), short.words, short.traits], text).toEqual([spaced(long.text), long.words, long.traits]);
  }
});
