import { expect, test } from "vitest";
import { crc32 } from "../../../src/core/text/checksum.ts";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

test("one malformed session refuses the whole export, even where the checksum is right", async () => {
  const sender = new Box(filesOf(new Transcript("a").turns(undefined, 5), new Transcript("b").turns(undefined, 7)));
  const data = JSON.parse((await sender.onstyle(["export", "--name", "web"])).stdout);
  const signed = () => ({ ...data, checksum: crc32(JSON.stringify(data.sessions)) });
  const box = new Box({ "proj/whole.json": signed() });
  data.sessions[1].replies[0].outputTokens.push(1);
  box.write({ "proj/uneven.json": signed() });

  expect((await box.json(["report", "--with", "whole.json"])).total.outputTokens).toBe(12);
  expect(await box.json(["report", "--with", "uneven.json"])).toMatchObject({ error: { code: "bad-export" } });
});
