import { type Arguments, hasAny, parseArguments, valuesOf } from "../shell/arguments.ts";
import type { Started } from "../shell/state.ts";
import { FROM_DISK, UNSEEN } from "../shell/words.ts";
import { asArray, asRecord, asString, type JsonRecord, parseJson } from "../text/json.ts";
import type { Act } from "./call.ts";

// Which words of a gh or glab command are a pull request, or a comment on a pull request or an issue.

/** The options that take a value. */
const GH =
  "t title b body F body-file B base H head assignee l label m milestone p project reviewer R repo T template add-label remove-label add-reviewer add-assignee";
const GH_MERGE = "t subject b body F body-file A author-email match-head-commit R repo";
const GLAB =
  "t title d description m message a assignee l label milestone reviewer R repo s source-branch b target-branch";
const API = "X method f raw-field F field H header input q jq t template hostname cache p preview";

const REQUEST_PATH = /\/(?:pulls|merge_requests)(?:\/([^/?]+))?\/?$/;
const COMMENT_PATH = /\/(?:pulls|issues|merge_requests)\/(?:.*\/)?(?:comments|reviews|notes|discussions)\b/;
const INLINE_BODY = /\bbody: *(?:"""([\s\S]*?)"""|("(?:[^"\\]|\\.)*"))/g;

function requestOf(title: string | undefined, body: string | undefined, replaces: boolean, target?: string): Act[] {
  return (title ?? body) === undefined ? [] : [{ did: "publish", kind: "pull-request", title, body, replaces, target }];
}

const reviewsOf = (bodies: unknown[], target: string | undefined, replaces = false): Act[] =>
  bodies.flatMap((body) =>
    typeof body === "string" ? { did: "publish", kind: "review", body, target, replaces } : [],
  );

/** The fields of an API call, from its options and from the JSON that it is given. */
function fieldsOf(parsed: Arguments, read: Started["read"]): [name: string, value: unknown][] {
  const sent = valuesOf(parsed, "input").flatMap((file) => {
    const json = asRecord(parseJson(read(file).replaceAll(FROM_DISK, "")) ?? { body: UNSEEN });
    const inline = asArray(json.comments).map((one): [string, unknown] => ["comments[][body]", asRecord(one).body]);
    return [...Object.entries(json), ...inline];
  });
  const given = parsed.given.flatMap(([option, pair]): [string, string][] => {
    const [, name = "", value = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (/^(f|raw-field)$/.test(option)) return [[name, value]];
    return /^(F|field)$/.test(option) ? [[name, value.startsWith("@") ? read(value.slice(1)) : value]] : [];
  });
  return [...sent, ...given];
}

function graphqlActs({ query: typed, title, body }: JsonRecord): Act[] {
  const query = asString(typed) ?? "";
  const inline = [...query.matchAll(INLINE_BODY)].map(([, block, quotedText = ""]) => block ?? parseJson(quotedText));
  const bodies = [...inline, body];
  if (/\b(add|submit|update)\w*(Comment|Review\w*) *\(/.test(query)) return reviewsOf(bodies, undefined);
  const action = /\b(create|update)PullRequest *\(/.exec(query)?.[1];
  return action ? requestOf(asString(title), asString(bodies.find(Boolean)), action === "update") : [];
}

function apiActs({ args, read }: Started): Act[] {
  const parsed = parseArguments(args, API);
  const [path = "", method = ""] = [parsed.operands[1], valuesOf(parsed, "X method").at(-1)];
  if (/^(get|delete)$/i.test(method)) return [];
  const fields = fieldsOf(parsed, read);
  const named = Object.fromEntries(fields);
  if (path === "graphql") return graphqlActs(named);
  if (COMMENT_PATH.test(path)) {
    const bodies = fields.flatMap(([name, value]) => (/(^body|\[body\])$/.test(name) ? [value] : []));
    return reviewsOf(bodies, path, /^(patch|put)$/i.test(method));
  }
  const [isRequest, number] = REQUEST_PATH.exec(path) ?? [];
  const { title, body, description } = named;
  return isRequest ? requestOf(asString(title), asString(body ?? description), number !== undefined, number) : [];
}

export function forgeActs(program: Started): Act[] {
  const { name, args, read } = program;
  // To `close` and `reopen`, -c takes a comment. To `review` it only says what kind of review it is.
  const closes = args.includes("close") || args.includes("reopen");
  const more = args.includes("review") ? "" : closes ? " c comment r reason" : " a r";
  // To `merge`, -m and -r say how, and take no value.
  const valued = args[1] === "merge" ? GH_MERGE : GH + more;
  const parsed = parseArguments(args, name === "gh" ? valued : GLAB);
  const [group = "", action = "", named = ""] = parsed.operands;
  // It may be named by its number, its address or its branch.
  const target = /(?:^#?|\/(?:pull|merge_requests|issues)\/)(\d+)\b/.exec(named)?.[1];
  if (group === "api") return apiActs(program);
  if (!/^(pr|mr|issue)$/.test(group) || hasAny(parsed, "dry-run help h")) return [];
  const files = name === "gh" ? valuesOf(parsed, "F body-file").map((file) => read(file)) : [];
  if (/^(comment|review|note|close|reopen)$/.test(action)) {
    const bodies = [...valuesOf(parsed, name === "glab" ? "m message" : closes ? "c comment" : "b body"), ...files];
    return reviewsOf(bodies.slice(-1), target, hasAny(parsed, "edit-last"));
  }
  if (name === "gh" && action === "merge") {
    const [title, body] = [valuesOf(parsed, "t subject").at(-1), [...valuesOf(parsed, "b body"), ...files].at(-1)];
    return [{ did: "publish", kind: "commit", title, body, isSilent: true, isMerge: title === undefined }];
  }
  if (group === "issue" || !/^(create|new|edit|update)$/.test(action)) return [];
  const bodies = [...valuesOf(parsed, name === "gh" ? "b body" : "d description"), ...files];
  return requestOf(valuesOf(parsed, "t title").at(-1), bodies.at(-1), /^(edit|update)$/.test(action), target);
}
