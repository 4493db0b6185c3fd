import fc from "fast-check";
import { expect, test } from "vitest";
import { textRulesOf } from "../../../src/core/style/rules.ts";
import { parseRules } from "../../../src/core/style/rules-schema.ts";
import { heldToRules, textsOfRun } from "../../../src/features/compare/texts.ts";
import { Box, rounds, SEED } from "../../support/box.ts";
import { PLAIN_PROJECT } from "../../support/context.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

// The same random work goes to every caller, and each must give the verdict that the work was made to have.

const RULES = ["reply", "comment", "markdown", "commit", "pull-request"].map((kind) => ({
  [kind]: { avoid: ["zap"] },
}));

/** Each way of writing: its kind, the file that it leaves, its text as left, and the call. */
const WAYS = {
  write: (words) => ["comment", "a.go", `// ${words}\n`, "Write"],
  heredoc: (words) => ["markdown", "b.md", `> [!TIP]\n> ${words}\n`, `cat > b.md <<'E'\n> [!TIP]\n> ${words}\nE`],
  script: (words) => ["comment", "run", `#!/bin/sh\n# ${words}\n`, `printf '#!/bin/sh\\n# %s\\n' '${words}' | tee run`],
  commit: (words) => [
    "commit",
    "commit.txt",
    `Add it\n\nReviewed-by: ${words} <a@b.c>`,
    `git commit --amend -m 'Add it' --trailer 'Reviewed-by: ${words} <a@b.c>'`,
  ],
  request: (words) => ["pull-request", "request.txt", words, `gh api repos/a/b/pulls/7 -f body='${words}'`],
  narrate: (words) => ["narration", undefined, words],
};

const step = fc.record({ way: fc.constantFrom(...Object.keys(WAYS)), breaks: fc.nat(2), isRefused: fc.nat(4) });
const works = fc.sample(fc.array(step, { minLength: 1, maxLength: 5 }), { seed: SEED, numRuns: rounds(12) });

test.concurrent.each(works.map((work) => [work]))("one verdict on work %#", async (work) => {
  const box = new Box({ "home/.claude/onstyle.yaml": { styles: { "*": { rules: RULES } } } });
  const session = new Transcript("s1", box.proj).prompt();
  await box.hook("session-start", { source: "startup" });
  const left = new Map();
  for (const [index, { way, breaks, isRefused }] of work.entries()) {
    const [kind, file = `said${index}.txt`, text, command] = WAYS[way](
      `${breaks === 0 ? "A zap" : "A word"} ${"x".repeat(index + 1)}`,
    );
    const [tool_name, tool_input] =
      command === "Write" ? [command, { file_path: file, content: text }] : ["Bash", { command }];
    if (!command) session.reply(1, { text, stop: "tool_use" }).toolResult("ok");
    else session.call(tool_name, tool_input, { error: isRefused === 0 ? "Not allowed." : undefined });
    if (command && isRefused === 0) continue;
    left.set(file, { kind, breaks: breaks === 0 });
    box.write({ [`proj/${file}`]: text });
    if (!command) continue;
    const entry = kind === "commit" || kind === "pull-request" ? "pre-tool-use" : "post-tool-use";
    const answer = await box.hook(entry, { tool_name, tool_input, agent_id: `new${index}` });
    expect(Boolean(answer.reason ?? answer.context), command).toBe(breaks === 0);
  }
  box.write(filesOf(session.reply(1, { text: "Done." })));
  const followed = [...left.values()].every(({ breaks }) => !breaks);

  await box.hook("stop", { last_assistant_message: "Done.", transcript_path: box.path(session.path) });
  const tried = await Promise.all([...left].map(([file, { kind }]) => box.json(["rules", "test", "--in", kind, file])));
  const arms = [{ label: "a" }, { label: "b", replyRules: textRulesOf(parseRules(RULES)) }];
  const run = await textsOfRun(["Done."], [box.path(session.path)], PLAIN_PROJECT);
  expect({
    hooks: (await box.json([])).followed,
    audit: (await box.json(["audit"])).styles[0].followed,
    compare: (await heldToRules(run, [], { arms })).followed.b,
    rulesTest: tried.every((one) => one.followed),
  }).toEqual({
    hooks: { followed: Number(followed), turns: 1 },
    audit: Number(followed),
    compare: [followed],
    rulesTest: followed,
  });
});
