import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { DIST, ROOT } from "./support/box.ts";

// The shape that docs/architecture.md describes.

const LAYERS = ["src/core/", "src/system/", "src/features/", "src/render/", "src/cli/"];
const ENTRIES = ["hooks/", "statusline/"];

const files = ["src", "hooks", "statusline"]
  .flatMap((top) => readdirSync(`${ROOT}/${top}`, { recursive: true }).map((path) => `${top}/${path}`))
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => {
    const code = readFileSync(`${ROOT}/${path}`, "utf8").replace(/^\s*(\/\/|\/?\*).*/gm, "");
    const named = [...code.matchAll(/(?:from |^import |import\(|getBuiltinModule\()"([^"]+)"/gm)].map(
      ([, name]) => name,
    );
    const own = named.filter((name) => /^\..*\.tsx?$/.test(name)).map((name) => join(dirname(path), name));
    return { path, code, own, packages: named.filter((name) => !name.startsWith(".")) };
  });

const imports = files.flatMap(({ path, own }) => own.map((target) => [path, target]));
const listed = (pairs) => [...new Set(pairs.map((pair) => pair.join(" -> ")))];
const isEntry = (path) => ENTRIES.some((top) => path.startsWith(top));
const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(layer));
const featureOf = (path) => /^src\/features\/([^/]+)/.exec(path)?.[1];
const usesIn = (some, isBarred, pattern) =>
  listed(
    some.flatMap(({ path, code, packages }) =>
      [...packages.filter(isBarred), ...(code.match(pattern) ?? [])].map((use) => [path, use]),
    ),
  );

test("every file is in a layer", () => {
  expect(files.map(({ path }) => path).filter((path) => !isEntry(path) && layerOf(path) < 0)).toEqual([]);
});

test("the tests' folders are those of the source, beside the real Claude Code's and the manual's", () => {
  const tests = readdirSync(`${ROOT}/tests`, { recursive: true }).filter((path) => path.endsWith(".test.ts"));
  const strays = tests.filter(
    (path) => !/^(host|manual|node_modules)\//.test(path) && !existsSync(`${ROOT}/src/${dirname(path)}`),
  );
  expect(strays).toEqual([]);
});

test("imports point towards the core, and the entries stop at the features", () => {
  const reach = (path) => layerOf(isEntry(path) ? "src/features/" : path);
  expect(listed(imports.filter(([from, to]) => layerOf(to) > reach(from)))).toEqual([]);
  expect(listed(imports.filter(([from, to]) => isEntry(to) && !isEntry(from) && !from.startsWith("src/cli/")))).toEqual(
    [],
  );
});

test("no feature imports another", () => {
  const crosses = ([from, to]) => featureOf(from) && featureOf(to) && featureOf(from) !== featureOf(to);
  expect(listed(imports.filter(crosses))).toEqual([]);
});

test("no folder imports its way back to itself", () => {
  const between = imports.filter(([from, to]) => dirname(from) !== dirname(to) && layerOf(from) >= layerOf(to));
  const leadsTo = (start, goal) => {
    const reached = new Set([start]);
    for (const folder of reached)
      for (const [from, to] of between) if (dirname(from) === folder) reached.add(dirname(to));
    return reached.has(goal);
  };
  expect(listed(between.filter(([from, to]) => leadsTo(dirname(to), dirname(from))))).toEqual([]);
});

test("the readers of old formats are loaded only where such a file turns up", () => {
  expect(files.filter(({ code }) => /from "[^"]*\/old-formats\b/.test(code)).map(({ path }) => path)).toEqual([]);
});

test("the core has no Node, no process, no clock and no chance", () => {
  const core = files.filter(({ path }) => path.startsWith("src/core/"));
  const impure = /(?<![/.])\bprocess\.\w+|Date\.now|new Date\(\)|performance\.now|Math\.random|setTimeout|__dirname/g;
  expect(usesIn(core, (name) => /^(node:|zx)/.test(name), impure)).toEqual([]);
});

test("only the system layer touches files, the environment and processes", () => {
  const others = files.filter(({ path }) => !/^src\/(core|system)\//.test(path));
  const isBarred = (name) => /^(node:(fs|os|child_process|worker_threads|net|tty)|zx)/.test(name);
  // The command line owns the terminal and the exit status.
  const touches = /(?<![/.])\bprocess\.(?!std(in|out|err)\b|exit(Code)?\b)\w+|__dirname/g;
  expect(usesIn(others, isBarred, touches)).toEqual([]);
  const readers = files.filter(({ code }) => code.includes("process.env")).map(({ path }) => path);
  expect(readers.length, readers.join(" ")).toBeLessThanOrEqual(2);
});

test("there are at most 33 bundles and 130 locked packages", () => {
  const bundles = readdirSync(DIST).filter((name) => name.endsWith(".cjs"));
  expect(bundles.length, bundles.join(" ")).toBeLessThanOrEqual(33);
  const { packages } = JSON.parse(readFileSync(`${ROOT}/package-lock.json`, "utf8"));
  expect(Object.keys(packages).length - 1).toBeLessThanOrEqual(130);
});
