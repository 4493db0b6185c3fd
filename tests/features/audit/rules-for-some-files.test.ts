import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const RULES = `styles:
  "*":
    rules:
      - comment: { avoid: zap }
        files: "docs/**"
      - comment: { max-words: 2 }
`;

test("a break is put down to its own rule, where an earlier rule is for other files", async () => {
  const box = new Box({ "home/.claude/onstyle.yaml": RULES });
  const write = { file_path: `${box.proj}/src/a.py`, content: "# Far too many words." };
  box.write(filesOf(new Transcript("a", box.proj).prompt().call("Write", write).reply(1)));
  const { gaps, styles } = await box.json(["audit"]);
  expect(gaps).toEqual([]);
  expect(styles[0].latest).toMatchObject([{ broken: [{ rule: "max-words", in: "comment" }] }]);
});
