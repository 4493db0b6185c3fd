import { rmSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { Box, cli, FIXTURES } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const rules = (list) => `styles: { "*": { rules: [${list}] } }`;
const TEAM = "reply: { no: emoji }, commit: { avoid: SECRET }";
const WEEK = 7 * 86_400_000;

/** One turn for each reply, a week apart. */
function machine(id, list, ...replies) {
  const box = new Box(list ? { "proj/.claude/onstyle.yaml": rules(list) } : {});
  const session = new Transcript(`00000000-0000-4000-8000-00000000000${id}`, box.proj);
  for (const text of replies) {
    session.prompt("SECRET").call("Bash", { command: 'git commit -m "A SECRET"' }).reply(1, { text });
    session.clock += WEEK;
  }
  return box.write(filesOf(session));
}

const lead = machine(1, TEAM, "Fine.");
const two = machine(2, TEAM, "🎉 SECRET", "Fine.");
const send = (box, name) => box.onstyle(["export", "--name", name, "--output", lead.path(`proj/${name}.json`)]);
const team = (...args) => lead.json(["audit", "--with", ...args]);
const brief = (rows) => rows.map(({ name, checked, followed }) => `${name} ${followed}/${checked}`);

beforeAll(async () => {
  await send(lead, "lead");
  await send(two, "two");
  await send(
    machine(3, "reply: { no: emoji, avoid: SECRET2 }, { comment: { max-words: 5 }, files: SECRET/** }", "Fine."),
    "other",
  );
  await send(machine(4, undefined, "Fine."), "none");
});

test("an export's scores hold none of anyone's words or paths", () => {
  for (const name of ["two", "other"]) expect(lead.read(`proj/${name}.json`)).not.toMatch(/SECRET|\/proj/);
});

test("scores add up by host, week, kind and rule, and a session counts once", async () => {
  const { groups, kinds, rules, notes } = await team("two.json", "lead.json", "./two.json");
  expect([brief(groups), brief(kinds), brief(rules), notes]).toEqual([
    ["local 1/2", "two 1/4"],
    ["commit 0/3", "reply 2/3"],
    ['commits: without "SECRET" 0/3', "replies: no emoji 2/3"],
    [],
  ]);
  expect(brief((await team("two.json", "--by", "week")).groups)).toEqual(["2026-09-28 1/4", "2026-10-05 1/2"]);
  expect(brief((await team("two.json", "--since", "2026-10-05")).groups)).toEqual(["two 1/2"]);
  expect(brief((await team("two.json", "--project", "proj")).groups)).toEqual(["local 1/2", "two 1/4"]);
});

test("it says whose export has no scores, or other rules", async () => {
  const old = `${FIXTURES}/released/0.2.0/export.json`;
  const { stdout, status } = await lead.onstyle(["audit", "--with", "two.json", "other.json", "none.json", old]);
  expect([stdout, status]).toMatchSnapshot();
  expect((await team("two.json", "--project", "else")).notes).toEqual(["two has no scores that match these filters."]);
});

test("scores that were changed are refused", async () => {
  lead.write({ "proj/bad.json": lead.read("proj/two.json").replace('"followed":0', '"followed":1') });
  expect((await team("bad.json")).error.code).toBe("bad-export");
});

test("--host asks another machine, and one that cannot be had is named", async () => {
  const box = machine(5, TEAM, "Fine.").write({
    "bin/ssh": `#!/bin/sh\ncase $* in *down*) exit 255 ;; esac\nHOME=${two.home} exec /bin/sh -s`,
    "bin/onstyle": `#!/bin/sh\nexec ${cli().join(" ")} "$@"`,
  });
  const { groups, gaps, notes } = await box.json(["audit", "--host", "web", "--host", "down"]);
  expect([brief(groups), gaps, notes]).toEqual([
    ["local 1/2", "web 1/4"],
    [expect.stringMatching(/^down: unreachable/)],
    [],
  ]);
});

test("each turn counts once, in any time zone, through a fork, and by the latest export's rules", async () => {
  const box = new Box({ "proj/.claude/onstyle.yaml": rules("reply: { no: emoji }") });
  const session = Object.assign(new Transcript("parent", box.proj), { clock: Date.UTC(2026, 9, 5, 14) });
  session.prompt().reply(1, { text: "Fine." }).clock += 2 * 3_600_000;
  box.write(filesOf(session.prompt().reply(1, { text: "🎉" })));
  const exported = (name, TZ) =>
    box.onstyle(["export", "--name", "web", "--output", lead.path(`proj/${name}`)], { env: { TZ } });
  const web = async (...files) => brief((await team(...files)).groups).at(-1);
  await exported("tokyo.json", "Asia/Tokyo");
  expect(await web("tokyo.json")).toBe("web 1/2");

  const copy = box.read(session.path).replaceAll('"parent"', '"fork"');
  rmSync(box.path(session.path));
  box.write({
    [session.path.replace("parent", "fork")]: copy,
    "proj/.claude/onstyle.yaml": rules("reply: { no: bold }"),
  });
  await exported("later.json", "UTC");
  expect([await web("tokyo.json", "later.json"), await web("later.json", "tokyo.json")]).toEqual([
    "web 2/2",
    "web 2/2",
  ]);
});
