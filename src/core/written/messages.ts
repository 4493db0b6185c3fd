import { parseArguments } from "../rules/shell-commands.ts";
import type { WrittenKind } from "../style/rules.ts";
import { withoutBom } from "../text/json.ts";
import type { Sources, Written } from "./call.ts";
import { followCommand, type Started, UNKNOWN } from "./shell-text.ts";

/** The options that take a value. */
const GIT = "C c git-dir work-tree namespace config-env";
const COMMIT =
  "m message F file C c reuse-message reedit-message fixup squash author date t template trailer cleanup pathspec-from-file";
const PULL_REQUEST =
  "t title b body F body-file B base H head a assignee l label m milestone p project r reviewer R repo T template";

const REFERENCE = String.raw`(?=\S*(?:[#-]\d|[@/]|[\da-f]{7})|and )\S+`;
const TRAILER = new RegExp(
  String.raw`^(?:[a-z-]+-(?:by|to|id|on|with): .+|[a-z-]+: (?:\S+|.*<\S+>)|(?:fixes|closes|resolves|refs?|references|related|see|cc|bug|issue|ticket|link):?(?: +${REFERENCE})+(?: \(.*\))?)$`,
  "i",
);
const ATTRIBUTION = /^(?:\S{1,2} )?Generated with \[?Claude Code\b|^https:\/\/claude\.ai\/code\/\S+$/;

/** Each option with its value, in order and with repeats. */
function optionsIn(args: string[], valued: string): [name: string, value: string][] {
  const found: [string, string][] = [];
  for (let at = 0; at < args.length && args[at] !== "--"; at++) {
    const arg = args[at] ?? "";
    const takesNext = arg.startsWith("-") && parseArguments([arg, "next"], valued).operands.length === 0;
    found.push(...parseArguments(takesNext ? [arg, args[++at] ?? ""] : [arg], valued).options);
  }
  return found;
}

const valuesOf = (options: [string, string][], ...names: string[]): string[] =>
  options.flatMap(([name, value]) => (names.includes(name) ? [value] : []));

/** Trailers end a message, and its first line is never one. */
function withoutTrailers(message: string): string {
  const lines = message.trim().split(/\r?\n/);
  const isTrailer = (line: string): boolean => !line || TRAILER.test(line) || ATTRIBUTION.test(line);
  const end = lines.findLastIndex((line, index) => index === 0 || !isTrailer(line.trim()));
  return lines.slice(0, end + 1).join("\n");
}

function messageOf(kind: WrittenKind, paragraphs: string[]): Written[] {
  const text = withoutTrailers(paragraphs.map((paragraph) => withoutBom(paragraph).trim()).join("\n\n"));
  return text ? [{ kind, text: text.includes(UNKNOWN) ? null : text }] : [];
}

function commitBy({ args, read }: Started): Written[] {
  const { operands } = parseArguments(args, GIT, { stopAtOperand: true });
  if (operands[0] !== "commit") return [];
  const folders = valuesOf(optionsIn(args.slice(0, -operands.length), GIT), "C");
  const options = optionsIn(operands.slice(1), COMMIT);
  if (valuesOf(options, "dry-run", "help", "h").length > 0) return [];
  const files = valuesOf(options, "F", "file").map((file) => read(file, folders));
  return messageOf("commit", [...valuesOf(options, "m", "message"), ...files.slice(-1)]);
}

function pullRequestBy({ args, read }: Started): Written[] {
  const [group, action = ""] = parseArguments(args, PULL_REQUEST).operands;
  const options = optionsIn(args, PULL_REQUEST);
  if (group !== "pr" || !/^(create|new|edit)$/.test(action)) return [];
  if (valuesOf(options, "dry-run", "help", "h").length > 0) return [];
  const bodies = [...valuesOf(options, "b", "body"), ...valuesOf(options, "F", "body-file").map((file) => read(file))];
  return messageOf("pull-request", [...valuesOf(options, "t", "title").slice(-1), ...bodies.slice(-1)]);
}

/** The commit messages and pull requests that a command line writes. One that reuses a message writes none. */
export function messagesIn(command: string, cwd: string, sources: Sources): Written[] {
  const messages: Written[] = [];
  followCommand(command, cwd, sources, (program) => {
    if (program.name === "git") messages.push(...commitBy(program));
    else if (program.name === "gh") messages.push(...pullRequestBy(program));
  });
  return messages;
}
