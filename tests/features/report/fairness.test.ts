import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

let made = 0;

/** Sessions of one turn, at a dollar for a thousand tokens. `text` is the style's. */
const sessions = (style, tokens, { length = 12, cwd = "/srv/shop", text = "Explain." } = {}) =>
  Array.from({ length }, (_, index) => {
    const outputTokens = tokens * (1 + (index % 3) / 100);
    const transcript = Object.assign(new Transcript(`s${++made}`, cwd), { clock: Date.UTC(2026, 9, 1, made) }).prompt();
    if (style) transcript.attach({ type: "output_style_instructions", style: { name: style, prompt: text } });
    const cost = { totalCostUSD: outputTokens / 1000, modelUsage: { m: { outputTokens } } };
    return transcript.reply(outputTokens).raw({ type: "cost-state", ...cost });
  });

/** Gives a function that reports on each person's export. */
async function teamOf(people) {
  const lead = new Box();
  for (const [name, work] of Object.entries(people))
    await new Box(filesOf(...work)).onstyle(["export", "--name", name, "--output", lead.path(`proj/${name}.json`)]);
  const files = Object.keys(people).map((name) => `${name}.json`);
  return (...args) => lead.onstyle(["report", ...args, "--with", ...files]);
}

const jsonOf = ({ stdout }) => JSON.parse(stdout);

test("where the one person who switched wrote more, the team's report finds no saving", async () => {
  const report = await teamOf({
    small: [...sessions(null, 1000), ...sessions("Team", 1300)],
    large: sessions(null, 4000),
    other: sessions(null, 4000),
  });
  const change = { ratio: 1.3, sessions: 12, baselineSessions: 12, hosts: ["small"] };
  expect(jsonOf(await report("--json")).observed).toMatchObject([{ ...change, cost: change }]);
  expect((await report()).stdout).toMatch(
    /Team +Tokens a turn +\+30% .* 12 vs 12 +1\nTeam +Cost a turn +\+30% .*the ratios leave out large, other\./s,
  );
});

test("people who each kept to one style give no ratio, and the report says why", async () => {
  const report = await teamOf({ small: sessions("Team", 500), large: sessions(null, 2000) });
  expect(jsonOf(await report("--json")).observed).toEqual([]);
  expect((await report()).stdout).toContain("under each style, on one model, and no host has them");
});

test("each person who switched counts by their number of sessions", async () => {
  const report = await teamOf({
    busy: [...sessions(null, 200, { length: 18 }), ...sessions("Team", 100, { length: 18 })],
    quiet: [...sessions(null, 4000, { length: 6 }), ...sessions("Team", 4000, { length: 6 })],
  });
  expect(jsonOf(await report("--json")).observed).toMatchObject([
    { ratio: expect.closeTo(0.5 ** 0.75), hosts: ["busy", "quiet"] },
  ]);
});

test("an edit is also set against the same person's version before", async () => {
  const report = await teamOf({
    small: [...sessions("Team", 1000), ...sessions("Team", 1300, { text: "Explain more." })],
    large: sessions("Team", 4000),
  });
  expect(jsonOf(await report("--by", "version", "--json")).edits).toMatchObject([{ ratio: 1.3, hosts: ["small"] }]);
});

test("a teammate whom --project leaves out is named, and one whom another filter leaves out is not", async () => {
  const report = await teamOf({
    web1: sessions(null, 100, { length: 1 }),
    web2: sessions(null, 100, { length: 1, cwd: "/srv/store" }),
    web3: sessions("Team", 100, { length: 1, cwd: "/srv/store" }),
  });
  const filters = ["--project", "shop", "--style", "default"];
  const note = "--project matches nothing from web2, whose work is in store.";
  const asJson = await report(...filters, "--json");
  expect([asJson.status, asJson.stderr, jsonOf(asJson).leftOut]).toEqual([
    0,
    `onstyle: ${note}\n`,
    [{ host: "web2", projects: ["store"] }],
  ]);
  for (const args of [filters, ["--project", "typo"]]) expect((await report(...args)).stdout).toContain(note);
});
