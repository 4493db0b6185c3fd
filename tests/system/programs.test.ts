import { expect, test } from "vitest";
import { shellFor } from "../../src/system/programs/run.ts";

test("a program that ends without reading its input gives its exit code", async () => {
  const $ = await shellFor({ env: {} }, { env: {}, input: "x".repeat(1_000_000) });
  expect((await $`exit 3`).exitCode).toBe(3);
});
