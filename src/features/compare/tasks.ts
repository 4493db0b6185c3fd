import { basename } from "node:path";
import matter from "gray-matter";
import jsYaml from "js-yaml";
import * as z from "zod/mini";
import { COMMIT, type Task } from "../../core/comparison/experiment.ts";
import { FEWEST_POINTS, MOST_POINTS } from "../../core/comparison/judge.ts";
import { refuseScript } from "../../core/style/frontmatter.ts";
import { Failure, messageOf } from "../../core/text/failure.ts";
import { plural } from "../../core/text/numbers.ts";
import { fileName } from "../../core/text/path.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { listFolder, readText } from "../../system/disk/read.ts";
import { writePrivate } from "../../system/disk/write.ts";

const MAX_TASK_BYTES = 2 ** 20;

export const bundledSuite = (context: Context): string => `${context.bundleDir}/suite`;

const texts = z.pipe(
  z.optional(z.union([z.string(), z.array(z.string())])),
  z.transform((value) => [value ?? []].flat()),
);
const headerSchema = z.strictObject({
  check: z.optional(z.string()),
  expect: texts,
  "follow-ups": texts,
  points: texts,
  reference: z.optional(z.string()),
  commit: z.optional(z.string()),
  description: z.optional(z.string()),
});

const engines = {
  // Every value is text, so that `check: true` and `expect: 007` stay as they are written.
  yaml: (header: string): object =>
    jsYaml.safeLoad(header.replace(/^\t+/gm, "  "), { schema: jsYaml.FAILSAFE_SCHEMA, json: true }) as object,
  javascript: refuseScript,
};

/** Case does not matter, and ^ and $ match at each line. */
export const patternOf = (source: string): RegExp => new RegExp(source, "im");

function readTask(file: string): Task {
  const refuse = (cause: string): Failure => new Failure(`The task ${file} ${cause}`);
  const trying = <Value>(read: () => Value, fault: string, fix: string): Value => {
    try {
      return read();
    } catch (error) {
      throw refuse(`${fault}: ${messageOf(error).split(/:?\n/)[0]}. ${fix}`);
    }
  };
  const text = readText(file, MAX_TASK_BYTES)?.replaceAll("\r\n", "\n");
  if (text === undefined) throw refuse("is not a readable file of up to 1 MiB.");
  if (/\0|\ufffd|^[^\n]*\r[^\n]*$/.test(text))
    throw refuse("is not UTF-8 with ordinary line ends. Save it again as that.");
  const parsed = trying(
    () => matter(text.trimStart(), { engines }),
    "has frontmatter that is not valid YAML",
    "Close it with ---, and put single quotes around a value that contains a colon or opens with a sign.",
  );
  const { data, error } = z.safeParse(headerSchema, parsed.data ?? {});
  const issue = error?.issues[0];
  if (issue?.code === "unrecognized_keys")
    throw refuse(
      `has the unknown key ${quoted(issue.keys[0] ?? "")}. The keys are ${Object.keys(headerSchema.shape).join(", ")}.`,
    );
  if (!data)
    throw refuse(`needs text under ${quoted(String(issue?.path[0] ?? "a key"))}. Put single quotes around it.`);
  const { "follow-ups": followUps, description: _, ...rest } = data;
  trying(() => data.expect.map(patternOf), "has a bad pattern", "Put a backslash before a sign that means itself.");
  if (data.points.some((point) => !point.trim())) throw refuse("has an empty point. Write a fact there, or remove it.");
  const count = data.points.length;
  if (count > 0 && (count < FEWEST_POINTS || count > MOST_POINTS))
    throw refuse(`has ${plural(count, "point")}. Give it ${FEWEST_POINTS} to ${MOST_POINTS}, or none.`);
  if (data.commit !== undefined && !COMMIT.test(data.commit))
    throw refuse('needs a commit\'s hash under "commit". `git rev-parse NAME` prints it.');
  const prompts = [parsed.content.trim(), ...followUps];
  if (prompts.some((prompt) => !prompt.trim()))
    throw refuse("has an empty prompt. Write the prompt below the frontmatter's closing ---.");
  return { name: basename(file).slice(0, -".md".length), prompts, ...rest };
}

const taskFilesIn = (dir: string): string[] =>
  listFolder(dir)
    .map(({ name }) => name)
    .filter((name) => /^[^.].*\.md$/i.test(name) && !/^readme\./i.test(name))
    .sort();

export function readSuite(dir: string): Task[] {
  const files = taskFilesIn(dir);
  if (files.length === 0)
    throw new Failure(`${quoted(dir)} contains no tasks. A suite is a folder of .md files, one prompt each.`);
  return files.map((name) => readTask(`${dir}/${name}`));
}

/** A suite that is being saved never replaces one that may have been edited. */
export function requireNoSuite(dir: string): void {
  if (taskFilesIn(dir).length > 0)
    throw new Failure(`${quoted(dir)} already contains tasks. Give --save-suite a new folder.`);
}

export const taskFile = (dir: string, name: string): string => `${dir}/${fileName(name)}.md`;

export function writeSuite(dir: string, tasks: Task[]): void {
  for (const { name, prompts, commit, check, expect, points, reference } of tasks) {
    const [content = "", ...followUps] = prompts;
    const keys = Object.entries({ commit, check, expect, "follow-ups": followUps, points, reference });
    const header = Object.fromEntries(keys.filter(([, value]) => value?.length));
    writePrivate(taskFile(dir, name), matter.stringify({ content }, header));
  }
}

/** One check serves every task; several go with the tasks in order. */
export function tasksFrom(prompts: string[], checks: string[] = []): Task[] {
  if (checks.length > 1 && checks.length !== prompts.length)
    throw new Failure("Give one --check for all the tasks, or one for each --task.", 2);
  if (prompts.some((prompt) => !prompt.trim())) throw new Failure("A --task is empty. Give it a prompt.", 2);
  return prompts.map((prompt, index) => ({
    name: `task-${index + 1}`,
    prompts: [prompt],
    check: checks[index] ?? checks[0],
    expect: [],
    points: [],
  }));
}
