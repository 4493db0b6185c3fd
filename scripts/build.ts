import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { type BuildOptions, build, type Metafile, type Plugin, transformSync } from "esbuild";
import { modHooks } from "../src/core/host/registration.ts";
import { SIZES_FILE } from "../src/system/disk/damage.ts";

// Each entry, and each module that the source loads with import(), becomes one CommonJS bundle in dist/.

const root = resolve(import.meta.dirname, "..");
const staging = `${root}/dist.${process.pid}.tmp`;

/** Modules that share a bundle, as they would each bring the same libraries. */
const SHARED: Record<string, string[]> = {
  "cli.styles": ["cli/styles", "cli/completion", "cli/statusline"],
  "cli.setup": ["cli/setup", "cli/doctor", "cli/rules", "cli/rules-test", "cli/tmux", "cli/export"],
  "cli.audit": ["cli/audit", "cli/suggest", "cli/teams", "features/mod/suggest"],
};

const bundles = new Map<string, string>([
  [`${root}/hooks/hook.ts`, "hook"],
  [`${root}/hooks/mod-answer.ts`, "mod"],
  [`${root}/statusline/statusline.ts`, "statusline"],
  [`${root}/statusline/tmux-status.ts`, "tmux-status"],
  [`${root}/src/cli/main.ts`, "onstyle"],
  [`${root}/src/system/worker/worker-thread.ts`, "worker-thread"],
  [`${root}/hooks/windows-run.ts`, "windows-run"],
  ...Object.keys(SHARED).map((name): [string, string] => [name, name]),
]);

const sharedBundleOf = (source: string): string | undefined =>
  Object.keys(SHARED).find((name) => SHARED[name]?.some((module) => source === `${root}/src/${module}.ts`));

function entryOf(source: string): BuildOptions {
  const exports = SHARED[source]?.map((module) => `export * from "./${module}.ts";`);
  return exports ? { stdin: { contents: exports.join(""), resolveDir: `${root}/src` } } : { entryPoints: [source] };
}

const splitAtImports: Plugin = {
  name: "split-at-imports",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.?\/.*\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      const source = sharedBundleOf(resolve(resolveDir, path)) ?? resolve(resolveDir, path);
      const name = bundles.get(source) ?? relative(`${root}/src`, source).replace(/\.ts$/, "").replaceAll("/", ".");
      bundles.set(source, name);
      return { path: `./${name}.cjs`, external: true };
    });
    // Optional parts of js-yaml and linkedom that we never reach.
    bundler.onResolve({ filter: /^(esprima|canvas)$/ }, ({ path }) => ({ path, namespace: "unused" }));
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: 'throw new Error("not bundled")' }));
  },
};

async function bundle(source: string, name: string): Promise<Metafile> {
  const { metafile } = await build({
    absWorkingDir: root,
    ...entryOf(source),
    outfile: `${staging}/${name}.cjs`,
    bundle: true,
    minify: true,
    metafile: true,
    platform: "node",
    target: "node20.19",
    format: "cjs",
    mainFields: ["module", "main"],
    supported: { "dynamic-import": false },
    legalComments: "none",
    logLevel: "error",
    plugins: [splitAtImports],
  });
  return metafile;
}

const packagesIn = ({ outputs }: Metafile): string[] => [
  ...new Set(
    Object.values(outputs)
      .flatMap(({ inputs }) => Object.entries(inputs))
      .flatMap(
        ([path, { bytesInOutput }]) => (bytesInOutput > 0 && /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]) || [],
      ),
  ),
];

function licences(folders: string[]): string {
  const byText = new Map<string, string[]>();
  for (const folder of [...new Set(folders)].sort()) {
    const { name, license } = JSON.parse(readFileSync(`${root}/${folder}/package.json`, "utf8"));
    const files = readdirSync(`${root}/${folder}`).filter((file) => /^(licen[sc]e|notice)/i.test(file));
    const text =
      files.map((file) => readFileSync(`${root}/${folder}/${file}`, "utf8")).join("\n") || `Licence: ${license}`;
    byText.set(text, [...(byText.get(text) ?? []), name]);
  }
  return [...byText].map(([text, names]) => `${names.join(", ")}\n\n${text.trim()}\n`).join(`\n${"-".repeat(72)}\n\n`);
}

/** The repository is a whole plugin. Its dist folder is a second, with the mod alone, for use beside the settings' hooks. */
function writeModPlugin(): void {
  const { commands, ...manifest } = JSON.parse(readFileSync(`${root}/.claude-plugin/plugin.json`, "utf8"));
  const { code } = transformSync(readFileSync(`${root}/hooks/mod.ts`, "utf8"), { loader: "ts" });
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  for (const folder of ["hooks", ".claude-plugin"]) mkdirSync(`${staging}/${folder}`);
  writeFileSync(`${staging}/hooks/mod.js`, code);
  writeFileSync(`${staging}/hooks/hooks.json`, json(modHooks("run", "./mod.js")));
  writeFileSync(`${staging}/.claude-plugin/plugin.json`, json({ ...manifest, types: "./mod-state.d.ts" }));
}

function writeSizes(): void {
  const bundled = readdirSync(staging).filter((name) => name.endsWith(".cjs"));
  const code = [...bundled.sort(), "run", "hooks/mod.js", "../hooks/mod.ts", "../scripts/plugin.sh"];
  const sizes = Object.fromEntries(code.map((file) => [file, statSync(`${staging}/${file}`).size]));
  writeFileSync(`${staging}/${SIZES_FILE}`, JSON.stringify(sizes));
}

const removeStaging = (): void => rmSync(staging, { recursive: true, force: true });

// A build that was killed may have had the same process id.
removeStaging();
process.on("exit", removeStaging);
const contents: Record<string, { bytes: number; packages: string[] }> = {};
// Each bundle names those that it loads, which are built in the next round. A plugin's first hook waits for this.
for (let due = [...bundles]; due.length > 0; due = [...bundles].filter(([, name]) => !(name in contents))) {
  await Promise.all(
    due.map(async ([source, name]) => {
      const metafile = await bundle(source, name);
      contents[name] = { bytes: Object.values(metafile.outputs)[0]?.bytes ?? 0, packages: packagesIn(metafile) };
    }),
  );
}
cpSync(`${root}/src/system/install/run`, `${staging}/run`);
cpSync(`${root}/assets`, staging, { recursive: true });
writeModPlugin();
writeSizes();
writeFileSync(
  `${staging}/bundles.json`,
  JSON.stringify(Object.fromEntries(Object.entries(contents).sort(([a], [b]) => (a < b ? -1 : 1)))),
);
writeFileSync(`${staging}/LICENCES.txt`, licences(Object.values(contents).flatMap(({ packages }) => packages)));
rmSync(`${root}/dist`, { recursive: true, force: true });
renameSync(staging, `${root}/dist`);
