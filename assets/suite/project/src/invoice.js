import { readFile } from "node:fs/promises";
import { join } from "node:path";

/** Answers GET /invoice?name=... for a signed-in customer. */
export function download(folder, query) {
  return readFile(join(folder, query.name), "utf8");
}

export function dueDate(issued) {
  return new Date(issued.getTime() + 30 * 24 * 60 * 60 * 1000);
}
