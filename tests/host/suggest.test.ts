import { expect, test } from "vitest";
import { hostBox, hostHas } from "../support/host.ts";

test.runIf(hostHas("anyCase"))("/style suggest saves a numbered row in the scope that comes with it", async () => {
  const { box, claude } = await hostBox({ "proj/CLAUDE.md": "No emoji.\n" });
  await claude(["-p"], { input: "hello" });
  const style = async (words) => (await claude(["-p", "--continue"], { input: `/style ${words}` })).stdout;
  await style("suggest");
  expect(await style("suggest 1 --scope user")).toContain("Saved 1 rule in ~/.claude/onstyle.yaml");
  expect(box.has("proj/.claude/onstyle.yaml")).toBe(false);
});
