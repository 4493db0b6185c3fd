import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const sessions = (host, style, length) =>
  Array.from({ length }, (_, index) => new Transcript(`${host}-${style}-${index}`).turns(style, 1000 + index));

test("a person with four sessions of either side is in no ratio, though the team has enough", async () => {
  const people = { enough: [5, 5], fewDefault: [4, 5], fewTeam: [5, 4] };
  const lead = new Box();
  for (const [name, [plain, styled]] of Object.entries(people)) {
    const box = new Box(filesOf(...sessions(name, null, plain), ...sessions(name, "Team", styled)));
    await box.onstyle(["export", "--name", name, "--output", lead.path(`proj/${name}.json`)]);
  }
  const { observed } = await lead.json(["report", "--with", ...Object.keys(people).map((name) => `${name}.json`)]);
  expect(observed).toMatchObject([{ hosts: ["enough"], sessions: 5, baselineSessions: 5 }]);
});
