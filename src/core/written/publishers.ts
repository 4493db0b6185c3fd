import { type Arguments, hasAny, parseArguments, valuesOf } from "../shell/arguments.ts";
import { logicalPath, type Started } from "../shell/state.ts";
import { FROM_DISK, UNSEEN } from "../shell/words.ts";
import { asRecord, asString, parseJson } from "../text/json.ts";
import type { Act } from "./call.ts";
import { isGitsOwnFile, trimmed, withoutGitComments } from "./messages.ts";

// The programs that make commits and pull requests, and which of their words are the text.

/** The options that take a value. */
const GIT = "C c git-dir work-tree namespace config-env";
const COMMIT =
  "m message F file C c reuse-message reedit-message fixup squash author date t template trailer cleanup pathspec-from-file s strategy X";
const GH_PR =
  "t title b body F body-file B base H head a assignee l label m milestone p project r reviewer R repo T template add-label remove-label add-reviewer add-assignee";
const GLAB_MR = "t title d description a assignee l label m milestone reviewer R repo s source-branch b target-branch";
const API = "X method f raw-field F field H header input q jq t template hostname cache p preview";

const onlyPretends = (parsed: Arguments): boolean => hasAny(parsed, "dry-run help h");

/** git strips its own # lines only where it is told to, or opens an editor. A file that it prepared has them too. */
function stripsComments(git: Arguments, commit: Arguments, file = ""): boolean {
  const configured = valuesOf(git, "c").findLast((setting) => setting.startsWith("commit.cleanup="));
  const mode = valuesOf(commit, "cleanup").at(-1) ?? configured?.split("=")[1];
  return mode ? mode === "strip" : hasAny(commit, "e edit") || isGitsOwnFile(file);
}

/** As by `git reset --soft HEAD~2`. A reset that names files moves no branch. */
function commitsUndoneBy(args: string[]): number {
  const [commit = "", file] = args.filter((word) => !word.startsWith("-"));
  const [goesBack, carets, count = "1"] = /^(?:HEAD|@)(?:(\^+)|~(\d+)?)$/.exec(commit) ?? [];
  return goesBack && !file ? (carets?.length ?? Number(count)) : 0;
}

function gitActs({ args, cwd, read }: Started): Act[] {
  const git = parseArguments(args, GIT, { stopAtOperand: true });
  const [action, ...rest] = git.operands;
  const folders = valuesOf(git, "C");
  const target = folders.reduce(logicalPath, cwd);
  if (action === "reset") return [{ did: "undo", commits: commitsUndoneBy(rest), target }];
  // To `git commit`, -s is a sign-off and takes no value.
  const commit = parseArguments(rest, action === "commit" ? COMMIT.replace(" s ", " ") : COMMIT);
  if ((action !== "commit" && action !== "merge") || onlyPretends(commit)) return [];
  const file = valuesOf(commit, "F file").at(-1);
  const paragraphs = [...valuesOf(commit, "m message"), ...(file ? [read(file, folders)] : [])];
  if (paragraphs.length === 0) return [];
  const trailers = valuesOf(commit, "trailer").map((trailer) => trailer.replace(/^([\w-]+)[=:] */, "$1: "));
  const message = [...paragraphs, trailers.join("\n")].map(trimmed).join("\n\n");
  const body = stripsComments(git, commit, file) ? withoutGitComments(message) : message;
  const isInDoubt = hasAny(commit, "q quiet") || action === "merge";
  return [{ did: "publish", kind: "commit", body, target, replaces: hasAny(commit, "amend"), isInDoubt }];
}

function requestOf(title: string | undefined, body: string | undefined, replaces: boolean, target?: string): Act[] {
  return (title ?? body) === undefined ? [] : [{ did: "publish", kind: "pull-request", title, body, replaces, target }];
}

/** GitHub's and GitLab's REST calls. Those to comments and reviews have longer paths. */
function apiActs({ args, read }: Started): Act[] {
  const parsed = parseArguments(args, API);
  const [isRequest, number] = /\/(?:pulls|merge_requests)(?:\/([^/?]+))?\/?$/.exec(parsed.operands[1] ?? "") ?? [];
  if (!isRequest || /^(get|delete)$/i.test(valuesOf(parsed, "X method").at(-1) ?? "")) return [];
  const input = valuesOf(parsed, "input").map((file) => read(file).replaceAll(FROM_DISK, ""))[0];
  const sent = input === undefined ? {} : (parseJson(input) ?? { body: UNSEEN });
  const fields = parsed.given.flatMap(([option, pair]): [string, string][] => {
    const [, key = "", value = ""] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
    if (/^(f|raw-field)$/.test(option)) return [[key, value]];
    return /^(F|field)$/.test(option) ? [[key, value.startsWith("@") ? read(value.slice(1)) : value]] : [];
  });
  const { title, body, description } = { ...asRecord(sent), ...Object.fromEntries(fields) };
  return requestOf(asString(title), asString(body ?? description), number !== undefined, number);
}

function forgeActs(program: Started): Act[] {
  const { name, args, read } = program;
  const parsed = parseArguments(args, name === "gh" ? GH_PR : GLAB_MR);
  const [group, action = "", target] = parsed.operands;
  if (group === "api") return apiActs(program);
  if (!/^(pr|mr)$/.test(group ?? "") || !/^(create|new|edit|update)$/.test(action) || onlyPretends(parsed)) return [];
  const files = valuesOf(parsed, name === "gh" ? "F body-file" : "").map((file) => read(file));
  const bodies = [...valuesOf(parsed, name === "gh" ? "b body" : "d description"), ...files];
  return requestOf(valuesOf(parsed, "t title").at(-1), bodies.at(-1), /^(edit|update)$/.test(action), target);
}

/** What a program publishes. One that reuses a message publishes no new text. */
export function publishedBy(program: Started): Act[] {
  if (program.name === "git") return gitActs(program);
  return program.name === "gh" || program.name === "glab" ? forgeActs(program) : [];
}
