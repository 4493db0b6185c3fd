import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";

test("a document that a cmdlet wrote is checked", async () => {
  const box = new Box({ "home/.claude/onstyle.yaml": 'styles: { "*": { rules: [markdown: { no: [em-dash] }] } }' });
  const tool_input = { command: "Set-Content a.md 'a — b'" };
  const { context } = await box.hook("post-tool-use", { tool_name: "PowerShell", tool_input });
  expect(context).toContain("a.md:1 broke a rule");
});
