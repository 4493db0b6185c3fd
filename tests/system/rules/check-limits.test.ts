import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";

const withRule = (rule) => new Box({ "home/.claude/onstyle.yaml": `styles: { "*": { rules: [${rule}] } }` });

/** The checks that the one text of a command breaks. */
async function brokenBy(box, command) {
  const { texts } = await box.json(["rules", "test", "--as", "command", command]);
  expect(texts).toHaveLength(1);
  return texts[0].broken.map(({ rule }) => rule);
}

test.concurrent("a required phrase may be in the part that only the shell knows", async () => {
  const box = withRule("pull-request: { must: [Test plan] }");
  expect(await brokenBy(box, 'gh pr create -t Fix -b "It works. $(make-notes)"')).toEqual([]);
  expect(await brokenBy(box, 'gh pr create -t Fix -b "It works."')).toEqual(["must"]);
});

test.concurrent("a subject that is only partly known breaks no form", async () => {
  const box = withRule("commit: { subject: [conventional] }");
  expect(await brokenBy(box, 'git commit -m "$(pick-type): add a flag"')).toEqual([]);
  expect(await brokenBy(box, 'git commit -m "Add a flag" -m "$(make-notes)"')).toEqual(["subject"]);
});

test.concurrent("a pull request's title is its subject", async () => {
  const box = withRule("pull-request: { subject: [conventional], max-subject: 9 }");
  expect((await brokenBy(box, "gh pr create -t 'Add a flag' -b Done")).sort()).toEqual(["max-subject", "subject"]);
  expect(await brokenBy(box, "gh pr create -t 'fix: it' -b 'A longer description'")).toEqual([]);
  expect(await brokenBy(box, "gh pr edit 7 -b 'A longer description'")).toEqual([]);
});

test.concurrent.each(["`npm test`", "\u{1f44d}"])("a limit of no words does not allow %s", async (text) =>
  expect(await brokenBy(withRule("review: { max-words: 0 }"), `gh pr comment 7 -b '${text}'`)).toEqual(["max-words"]),
);
