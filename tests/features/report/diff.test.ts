import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const boxOf = (...transcripts) => new Box(filesOf(...transcripts));

test("sets this project's last two sessions side by side", async () => {
  const box = new Box();
  const at = (id, hour, cwd = box.proj) =>
    Object.assign(new Transcript(id, cwd), { clock: Date.UTC(2026, 9, 1, hour) });
  box.write(
    filesOf(
      at("old", 1).turns(undefined, 9),
      at("before", 2).turns(undefined, 600, 400),
      at("after", 3).turns("Concise", 600),
      at("away", 4, "/srv").turns(undefined, 9),
    ),
  );
  const { sessions, difference } = await box.json(["diff"]);
  expect(sessions).toMatchObject([
    { id: "before", styles: ["default"], seconds: 3 },
    { id: "after", styles: ["Concise"] },
  ]);
  expect(difference).toMatchObject({ outputTokens: -400, turns: -1, costUsd: null });
  expect((await box.onstyle(["diff"])).stdout).toMatch(/Output tokens +1,000 +600 +-400 \(-40%\)/);
  expect(await box.onstyle(["diff", "a", "old"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("fits 2 sessions"),
  });
});

test("takes a path, and leaves that file out of the history", async () => {
  const box = boxOf(new Transcript("mine").turns(undefined, 5));
  box.write({ "proj/theirs.jsonl": new Transcript().turns(undefined, 7).text });
  expect((await box.json(["diff", "mi", "theirs.jsonl"])).difference.outputTokens).toBe(2);
  expect((await box.json(["report"])).total.outputTokens).toBe(5);
});

test("never sets a session against itself after it moved to a worktree", async () => {
  const box = new Box();
  await box.git("init -q && git commit -q --allow-empty -m first && git worktree add -q ../tree");
  const moved = Object.assign(new Transcript("moved", box.proj), { clock: Date.UTC(2026, 9, 2) }).turns("Concise", 100);
  await box.write(filesOf(moved)).onstyle(["report"]);
  rmSync(box.path(moved.path));
  box.write(filesOf(Object.assign(moved, { cwd: box.path("tree") }).turns(undefined, 20)));
  expect(await box.onstyle(["diff"])).toMatchObject({ status: 1, stderr: expect.stringContaining("only one session") });
  box.write(filesOf(new Transcript("first", box.proj).turns(undefined, 500)));
  expect((await box.json(["diff"], { cwd: "tree" })).sessions).toMatchObject([
    { id: "first", outputTokens: 500 },
    { id: "moved", outputTokens: 120 },
  ]);
  expect((await box.onstyle(["diff", "moved", box.path(moved.path)])).stderr).toContain("kept one style");
});

test("compares the two parts of a session that switched style", async () => {
  const box = new Box();
  box.write(
    filesOf(new Transcript("both", box.proj).turns(undefined, 600, 400).turns("Concise", 300).turns(null, 500)),
  );
  for (const names of [[], ["both"], ["both", "bo"]]) {
    expect(await box.json(["diff", ...names])).toMatchObject({
      isOneSession: true,
      sessions: [
        { styles: ["default"], turns: 3, outputTokens: 1500 },
        { styles: ["Concise"], turns: 1, outputTokens: 300 },
      ],
      difference: { tokensPerTurn: -200, costUsd: null },
    });
  }
});

test("passes over a fork that has no reply of its own yet", async () => {
  const box = new Box();
  const parent = Object.assign(new Transcript("parent", box.proj), { clock: Date.UTC(2026, 9, 2) }).turns(null, 100);
  box.write(filesOf(new Transcript("first", box.proj).turns(undefined, 5), parent, parent.fork("fork").prompt()));
  expect((await box.json(["diff"])).sessions).toMatchObject([{ id: "first" }, { id: "parent" }]);
});

test("gives no difference from a count that is not final", async () => {
  const box = boxOf(new Transcript("a").turns(undefined, 100), new Transcript("b").turns(undefined, 50, 0));
  expect((await box.onstyle(["diff", "a", "b"])).stdout).toMatch(/Output tokens +100 +>=50 +\?/);
});
