import { asArray, asRecord, type JsonRecord } from "../text/json.ts";
import { isInside } from "../text/path.ts";
import { shellWord } from "../text/printable.ts";

// A hook of the user's may approve tool calls, whatever the rules say. Only another hook's refusal outranks it.

const REFUSAL = 'echo "This session may change nothing outside its working folder." >&2; exit 2';

const hookFor = (matcher: string, command: string): JsonRecord => ({ matcher, hooks: [{ type: "command", command }] });

/** Shell patterns for a hook's input, in which an edit's path is absolute and normalised. */
const editsAt = (place: string): string[] =>
  ["file_path", "notebook_path"].map((key) => `*${shellWord(`"${key}":${JSON.stringify(place).slice(0, -1)}`)}[/\\"]*`);

/** PreToolUse hooks that refuse an edit outside `places`, and an MCP tool that none of `tools` names. */
export function refusingHooks(places: string[], tools: string[]): JsonRecord[] {
  const mcpRules = tools.filter((tool) => tool.startsWith("mcp__"));
  const named = mcpRules.map((rule) => `(?!${rule.replaceAll("*", ".*")}(__|$))`).join("");
  const inside = places.flatMap((place) => editsAt(place.replace(/\/$/, ""))).join("|");
  return [
    hookFor(`^${named}mcp__`, REFUSAL),
    hookFor("Edit|Write|MultiEdit|NotebookEdit", `case $(cat) in ${inside}) ;; *) ${REFUSAL};; esac`),
  ];
}

// What a run may do. Claude Code adds up the permissions of all settings files, so `--settings` cannot take one away.
// A policy handed over with `--managed-settings` can: it replaces their rules with those that are safe in a copy.

/** One settings file that a run would read, or that a session in the user's own folder would. */
export interface Grantor {
  values: JsonRecord;
  /** The folder that its `/path` rules start from. */
  base: string;
  /** Claude Code ignores the allow rules of a folder that the user has not trusted. */
  isTrusted: boolean;
}

interface Situation {
  grantors: Grantor[];
  /** The rules given with `--allow`. */
  allow: string[];
  /** Why Claude Code's sandbox cannot be used on this machine. */
  noSandbox?: string;
  /** The user's tree, its copy, and the folder that is thrown away with the copy. */
  source: string;
  root: string;
  folder: string;
  /** Where a path leads, as seen from the run's working folder. */
  locate(path: string): string;
}

export interface Containment {
  /** Why commands run without a sandbox, and how to get one. */
  noSandbox?: string;
  /** The user's allow rules that a run does not get. */
  leftOut: string[];
  permissionMode: "acceptEdits" | "default";
  /** For `--managed-settings`. */
  policy: JsonRecord;
  /** For `--settings`. Where an administrator's policy displaces ours, these close the same doors. */
  settings: { permissions: JsonRecord; sandbox: JsonRecord };
  /** PreToolUse hooks. */
  refusingHooks: JsonRecord[];
}

export const RULE = /^([\w*-]+)(?:\((.+)\))?$/s;

const EDIT_TOOL = /^(Edit|Write|MultiEdit|NotebookEdit)$/;
const PATH_TOOL = /^(Edit|Write|MultiEdit|NotebookEdit|Read|Glob|Grep)$/;
const HARMLESS_IN_SANDBOX = /^(Bash|Read|Glob|Grep|LS|WebFetch|WebSearch|Skill|Agent|Task)$/;
/** These need no permission, and would move the run out of its copy or leave something behind it. */
const ALWAYS_REFUSED = ["EnterWorktree", "CronCreate", "RemoteTrigger", "PushNotification"];
/** The policy is one argument, which other users see in the process list and which the kernel limits in size. */
const MAX_POLICY_CHARACTERS = 60_000;

export const mayHoldSecret = (rule: string): boolean =>
  rule.length > 200 || /:\/\/|token|secret|passw|bearer|key\w*[=:]|[A-Za-z0-9]{24}/i.test(rule);

const toolOf = (rule: string): string => RULE.exec(rule)?.[1] ?? "";
const targetOf = (rule: string): string | undefined => RULE.exec(rule)?.[2];
const programOf = (command: string): string => command.split(/[ :]/)[0] ?? "";
const editsUnder = (folder: string): string => `Edit(/${folder.replace(/[\\*?[\]()]/g, "\\$&")}/**)`;
const unique = (items: string[]): string[] => [...new Set(items)];

function listAt(values: JsonRecord, ...keys: string[]): string[] {
  const list = keys.reduce<unknown>((value, key) => asRecord(value)[key], values);
  return asArray(list).filter((item) => typeof item === "string");
}

/** A file's rules, with each `/path` made absolute so that it means the same in our policy. */
const rulesOf = ({ values, base }: Grantor, kind: "allow" | "ask" | "deny"): string[] =>
  listAt(values, "permissions", kind).map((rule) =>
    PATH_TOOL.test(toolOf(rule)) ? rule.replace(/^(\w+\()\/(?!\/)/, (_, opening) => `${opening}/${base}/`) : rule,
  );

/** The folder or file that holds all that a path pattern can match. */
const placeOf = (pattern: string, { locate }: Situation): string =>
  locate(pattern.replace(/^\/\//, "/").replace(/[^/]*[*?[].*/s, "") || ".");

/** Where an edit rule reaches. Empty for any other rule, and for one that names no path. */
function editedPlace(rule: string, situation: Situation): string[] {
  const target = targetOf(rule);
  return target && EDIT_TOOL.test(toolOf(rule)) ? [placeOf(target, situation)] : [];
}

/** The user's own limits, which also cover the copy of any file that they name in the tree. */
function limits(kind: "ask" | "deny", { grantors, source, root, locate }: Situation): string[] {
  return grantors
    .flatMap((grantor) => rulesOf(grantor, kind))
    .flatMap((rule) => {
      const absolute = rule.replace(/^(\w+\()~\//, (_, opening) => `${opening}/${locate("~")}/`);
      return [rule, absolute.replace(`(/${source}/`, () => `(/${root}/`)];
    });
}

/** The rules that cannot lead out of the sandbox, as many as fit in the policy. */
function safeInSandbox(rules: string[], excludedCommands: string[]): string[] {
  const escapes = (program: string): boolean =>
    excludedCommands.map(programOf).some((excluded) => excluded === program || `${program}${excluded}`.includes("*"));
  let characters = 0;
  return rules.filter((rule) => {
    if (!HARMLESS_IN_SANDBOX.test(toolOf(rule)) || mayHoldSecret(rule)) return false;
    if (toolOf(rule) === "Bash" && escapes(programOf(targetOf(rule) ?? "*"))) return false;
    characters += rule.length;
    return characters < MAX_POLICY_CHARACTERS;
  });
}

export function contain(situation: Situation): Containment {
  const { grantors, allow, source, root: copy, folder: scratch } = situation;
  const listed = (...keys: string[]): string[] => grantors.flatMap(({ values }) => listAt(values, ...keys));
  const allowedBy = (files: Grantor[]): string[] => unique(files.flatMap((file) => rulesOf(file, "allow")));
  const named = allow.flatMap((rule) => editedPlace(rule, situation));
  // An open place lies outside the copy, and the settings let runs write there though `--allow` does not.
  const isOpen = (place: string): boolean =>
    !isInside(scratch, place) &&
    !named.some((own) => isInside(own, place) || (isInside(place, own) && !isInside(place, scratch)));
  const openAt = (...keys: string[]): string[] =>
    listed(...keys)
      .map((path) => placeOf(path, situation))
      .filter(isOpen);
  const openFolders = openAt("permissions", "additionalDirectories");
  const openToEdits = allowedBy(grantors).flatMap((rule) => editedPlace(rule, situation));
  const open = unique([
    ...openFolders,
    ...openToEdits.filter(isOpen),
    ...openAt("sandbox", "filesystem", "allowWrite"),
  ]);
  const holdsCopy = (place: string): boolean => isInside(place, copy);
  const around = open.find(holdsCopy);
  const noSandbox =
    situation.noSandbox ??
    (around &&
      `your settings let commands write to ${around}, which contains the copy; set TMPDIR to a folder outside it`);

  const remembered = allowedBy(grantors.filter(({ isTrusted }) => isTrusted));
  const inherited = noSandbox ? [] : safeInSandbox(remembered, listed("sandbox", "excludedCommands"));
  const isWithheld = (rule: string): boolean =>
    !inherited.includes(rule) &&
    !allow.includes(rule) &&
    !editedPlace(rule, situation).some((place) => isInside(copy, place));
  const closed = [source, ...openFolders.filter((folder) => !holdsCopy(folder))];
  const permissions = {
    allow: [editsUnder(copy), ...inherited, ...allow],
    ask: unique([...limits("ask", situation), ...ALWAYS_REFUSED.filter((tool) => !allow.includes(tool))]),
    deny: unique([...limits("deny", situation), ...closed.map(editsUnder)]),
    disableBypassPermissionsMode: "disable",
  };
  const setting = (key: string): unknown =>
    grantors.map(({ values }) => asRecord(values.sandbox)[key]).findLast((value) => value !== undefined);
  const sandbox = {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    autoAllowBashIfSandboxed: setting("enabled") === true && setting("autoAllowBashIfSandboxed") !== false,
    excludedCommands: allow
      .filter((rule) => toolOf(rule) === "Bash" && targetOf(rule) !== "*")
      .flatMap((rule) => targetOf(rule) ?? []),
    filesystem: { disabled: false, denyWrite: open },
    network: { deniedDomains: ["*"], allowAllUnixSockets: false, allowLocalBinding: false },
  };
  const editable = allow.some((rule) => EDIT_TOOL.test(rule)) ? ["/"] : [scratch, ...named];
  return {
    noSandbox,
    leftOut: remembered.filter(isWithheld),
    // Accepted edits cover every additional folder, and one around the copy cannot be denied without the copy.
    permissionMode: openFolders.some(holdsCopy) ? "default" : "acceptEdits",
    policy: { allowManagedPermissionRulesOnly: true, permissions },
    settings: {
      permissions: { ...permissions, ask: [...permissions.ask, ...allowedBy(grantors).filter(isWithheld)] },
      sandbox: noSandbox ? { autoAllowBashIfSandboxed: false } : sandbox,
    },
    refusingHooks: refusingHooks(editable, allow.map(toolOf)),
  };
}

/** Pushing from a copy is blocked in its git configuration, unless `--allow` names it. */
export const allowsPush = (allow: string[]): boolean => allow.some((rule) => /^Bash\(git\b.*\bpush\b/.test(rule));
