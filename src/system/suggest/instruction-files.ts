import { dirname } from "node:path";
import { readsSource } from "../../core/host/flags.ts";
import { importsIn } from "../../core/instructions/imports.ts";
import { pathsMatching } from "../../core/rules/globs.ts";
import { readFrontmatter } from "../../core/style/frontmatter.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import type { RuleScope } from "../../core/style/rule-request.ts";
import { globsIn } from "../../core/style/rule-request.ts";
import type { Style } from "../../core/style/style.ts";
import { asArray } from "../../core/text/json.ts";
import { isInside, placeOf, withHome } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { readText, realPath, statOf } from "../disk/read.ts";
import { ancestry, projectRoot } from "../host/repository.ts";
import { relative, resolve } from "../platform.ts";
import { filesUnder } from "../styles/folders.ts";

// The files of instructions that Claude Code would load here, and AGENTS.md, which it loads only where there is no CLAUDE.md.

/** Claude Code follows an import this many steps. */
const MAX_IMPORT_STEPS = 4;
const MAX_BYTES = 2 ** 20;

export interface InstructionFile {
  path: string;
  text: string;
  scope: RuleScope;
  /** The globs of a file in `rules/` that holds only for some paths. */
  files?: string[];
  /** The style whose file it is. */
  style?: string;
}

type Place = Omit<InstructionFile, "text">;

const rulesIn = (folder: string): string[] =>
  filesUnder(`${folder}/rules`).flatMap(({ path }) => (path.endsWith(".md") ? path : []));

/** The user's own come first. */
function placesFor(context: Context, { launch }: Resolution, style: Style | undefined): Place[] {
  const { configDir, managedDir } = context;
  const scoped = (scope: RuleScope, paths: string[]): Place[] => paths.map((path) => ({ path, scope }));
  const root = projectRoot(launch.dir);
  const inFolder = (dir: string): Place[] => {
    const paths = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"].map((name) => resolve(dir, name));
    // A subfolder's instructions are not for the whole repository.
    const files = dir !== root && isInside(root, dir) ? [`${relative(root, dir)}/**`] : undefined;
    return [
      ...scoped(isInside(dir, realPath(context.home)) ? "user" : "project", [
        ...paths,
        ...rulesIn(resolve(dir, ".claude")),
      ]),
      // This one is the user's own, and the project's onstyle.yaml is shared.
      ...scoped("user", [resolve(dir, "CLAUDE.local.md")]),
    ].map((place) => ({ ...place, files }));
  };
  return [
    ...scoped("user", readsSource(launch, "user") ? [`${configDir}/CLAUDE.md`, ...rulesIn(configDir)] : []),
    ...scoped("user", [`${managedDir}/CLAUDE.md`, ...rulesIn(`${managedDir}/.claude`)]),
    ...ancestry(launch.dir).reverse().flatMap(inFolder),
    ...(style?.file ? scoped(style.origin === "project" ? "project" : "user", [style.file]) : []).map((place) => ({
      ...place,
      style: style?.name,
    })),
  ];
}

function pathsOf(text: string): string[] | undefined {
  const { paths = [] } = readFrontmatter(text).data;
  const globs = [paths].flat().flatMap((list) => globsIn(String(list)).map((glob) => glob.replace(/^\//, "")));
  return globs.length > 0 && !globs.includes("**") && !globs.includes("**/*") ? globs : undefined;
}

/** A file that is there and cannot be read goes into `gaps`. */
export function instructionFiles(
  context: Context,
  settings: Resolution,
  style: Style | undefined,
  gaps: Set<string>,
): InstructionFile[] {
  const root = projectRoot(settings.launch.dir);
  const excludes = settings.layers.flatMap(({ values }) => asArray(values.claudeMdExcludes).map(String));
  const isExcluded = excludes.length > 0 ? pathsMatching(excludes, false) : () => false;
  const seen = new Set<string>();

  function withImports(place: Place, steps = 0): InstructionFile[] {
    const { path, scope } = place;
    if (!statOf(path)?.isFile() || seen.has(realPath(path)) || isExcluded(path)) return [];
    seen.add(realPath(path));
    const text = readText(path, MAX_BYTES);
    if (text === undefined || text.includes("\0")) {
      // What a file imports may be a picture, which Claude Code passes over too.
      if (/\.md$/i.test(path))
        gaps.add(`${placeOf(context, path)} is not a readable UTF-8 file of up to 1 MiB, so it was left out.`);
      return [];
    }
    const files = place.files ?? (path.includes("/rules/") ? pathsOf(text) : undefined);
    const imports = steps < MAX_IMPORT_STEPS && !place.style ? importsIn(text) : [];
    const imported = imports
      .map((written) => resolve(dirname(path), withHome(context, written)))
      // Claude Code asks the user before it follows a project's import out of the project.
      .filter((target) => scope === "user" || !isInside(root, path) || isInside(root, realPath(target)))
      .flatMap((target) => withImports({ path: target, scope, files }, steps + 1));
    return [{ ...place, text, files }, ...imported];
  }
  return placesFor(context, settings, style).flatMap((place) => withImports(place));
}
