import { expect, test } from "vitest";
import { isSameProcess, newProcessMemory, RUNNING } from "../../../src/core/session/memory.ts";

test.each([
  ["another", "startup", false],
  ["another", "resume", false],
  ["another", "clear", true],
  ["known", "startup", true],
])("with no start time, whether the %s session's %s is in the same process is %s", (session, start, isSame) => {
  const known = { ...newProcessMemory(RUNNING, 0, []), session: "known" };
  expect(isSameProcess(known, RUNNING, session, start)).toBe(isSame);
});
