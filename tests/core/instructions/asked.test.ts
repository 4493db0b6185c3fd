import { expect, test } from "vitest";
import { askedIn } from "../../../src/core/instructions/asked.ts";

const found = (text) => [...new Set(askedIn(text).map((one) => `${one.in} ${one.check} ${one.value}`))].join("; ");

// biome-ignore format: a table
test.each([
  ["Use Conventional Commits.", "commit subject conventional"],
  ['Follow "Conventional Commits".', "commit subject conventional"],
  ["When committing, stick to [conventional commits](https://example.com), with a scope if one fits.", "commit subject conventional"],
  ["## Commits\n\n```\n<type>(<scope>): <summary>\n```", "commit subject conventional"],
  ["## Git\n- Start with `feat:`, `fix:` or `docs:`.", "commit subject conventional"],
  ["## Conventional Commits\nEvery change has a type.", "commit subject conventional"],
  ["PR titles are Conventional Commits.", "pull-request subject conventional"],
  ["## Commits and pull requests\n- Write in the imperative.", "commit subject imperative"],
  ["**Commits:** subject under 60 characters; wrap the body at a max of 72 characters.", "commit max-subject 60"],
  ["Commit subjects are lowercase.", "commit subject lower-case"],
  ["Never add a `Co-Authored-By` trailer.", "commit no attribution"],
  ["Leave these out of commits and PRs. Don't mention Claude in commits or PRs.", "commit no attribution; pull-request no attribution"],
  ['In a commit, never include:\n- "Generated with Claude Code"', "commit no attribution"],
  ["No em dashes, no emoji.", "all no emoji; all no dashes"],
  ["Em-dashes are banned.", "all no dashes"],
  ["Don't write em dashes. Use `--` for a pause.", "all no em-dash"],
  ["## Replies\n- Do not use\n  emoji", "reply no emoji"],
  ["Avoid emoji in comments and docs.", "comment no emoji; markdown no emoji"],
  ["Don't be sycophantic.", "reply no flattery"],
  ["Do not narrate each step.", "reply no announcing"],
  ["Never close with an offer.", "reply no offers"],
  ["Comments must not tell what changed.", "comment no history"],
  ['Never say "circle back" or "deep dive"; say "return".', "all avoid circle back; all avoid deep dive"],
  ["Banned words: leverage, robust", "all avoid leverage; all avoid robust"],
  ["Keep sentences under 25 words.", "all max-sentence 25"],
  ["Replies: 10 lines or fewer.", "reply max-lines 10"],
  ["Always answer in German. Write comments in English.", "reply language de; comment language en"],
  ["Reply in the language of my prompt.", "reply language prompt"],
  ["Réponds toujours en français.", "reply language fr"],
  ["\ufeff# Notes\r\n\r\n- No emoji.\r\n", "all no emoji"],
])("%j asks for %s", (text, expected) => expect(found(text)).toBe(expected));

test.each([
  "Do not use Conventional Commits.",
  "We don't use conventional commits here.",
  "Conventional Commits are not required.",
  "We moved away from Conventional Commits.",
  "Write plain subjects instead of conventional commits.",
  "Use Conventional Commits if the repository does.",
  "If the log has them, use Conventional Commits.",
  "Use Conventional Commits (unless the team objects).",
  "You may use Conventional Commits.",
  "Should we use Conventional Commits?",
  "## Conventional Commits\nWe do not use them.",
  "Branches take a conventional-commit prefix.",
  "## When working on the blog\n- No emoji.",
  "In forks only, when they ask:\n- no em dashes",
  "No emoji unless I ask.",
  "Em dashes are fine.",
  "There is no ban on emoji.",
  "Don't avoid em dashes.",
  "Don't overuse emoji.",
  "Don't forget the `Co-Authored-By` trailer.",
  "Always add a `Co-Authored-By` trailer.",
  "The terminal does not draw emoji.",
  "No emoji in log lines.",
  "## UI design\n- No emoji.",
  'The linter prints "no em dashes".',
  "The old guide said no em dashes.",
  "> No em dashes.",
  "```\nNo em dashes.\n```",
  "<!--\nNo em dashes.\n-->",
  "---\ndescription: no emoji\n---",
  "Prefer declarative code to imperative.",
  "Keep functions under 20 lines.",
  "Write the labels in French.",
  "Answer in French or English.",
])("%j asks for nothing", (text) => expect(found(text)).toBe(""));

test("the line is that of the sentence, also in a wrapped paragraph", () => {
  const text = "# Style\n\nBe brief and\nkind. No emoji, and\nno em dashes.\n";
  expect(askedIn(text).map(({ value, line }) => [value, line])).toEqual([
    ["emoji", 4],
    ["dashes", 4],
  ]);
});
