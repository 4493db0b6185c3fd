import * as z from "zod/mini";
import { asRecord, parseJson } from "../text/json.ts";

const resultSchema = z.object({
  subtype: z.string(),
  is_error: z.boolean(),
  api_error_status: z.nullish(z.number()),
  result: z.nullish(z.string()),
  errors: z.nullish(z.array(z.string())),
  total_cost_usd: z.number(),
  // `usage` covers only the main thread's last turn.
  modelUsage: z.record(z.string(), z.object({ outputTokens: z.number() })),
  permission_denials: z.nullish(z.array(z.object({ tool_name: z.string() }))),
});

/** The outcome of one `claude -p --output-format json`. */
export interface HeadlessResult {
  ending: "done" | "budget" | "login" | "api-error" | "refused";
  reply: string;
  costUsd: number;
  outputTokens: number;
  deniedTools: string[];
  status?: number;
}

function endingOf({
  subtype,
  is_error,
  api_error_status: status,
  result,
}: z.infer<typeof resultSchema>): HeadlessResult["ending"] {
  if (subtype === "error_max_budget_usd") return "budget";
  // An API error calls itself a success, and a run that used up its turns is an outcome like any other.
  if (!is_error || subtype === "error_max_turns") return "done";
  if (status === 401 || status === 403 || /\/login|not logged in|credit balance/i.test(result ?? "")) return "login";
  return status && status < 500 && ![408, 409, 429].includes(status) ? "refused" : "api-error";
}

export function parseHeadless(stdout: string): HeadlessResult | undefined {
  // With `verbose` set, the output is a list of every event.
  const last = [parseJson(stdout)].flat().findLast((event) => asRecord(event).type === "result");
  const result = z.safeParse(resultSchema, last).data;
  return (
    result && {
      ending: endingOf(result),
      reply: result.result ?? result.errors?.join(" ") ?? "",
      costUsd: result.total_cost_usd,
      outputTokens: Object.values(result.modelUsage).reduce((sum, model) => sum + model.outputTokens, 0),
      deniedTools: result.permission_denials?.map((denial) => denial.tool_name) ?? [],
      status: result.api_error_status ?? undefined,
    }
  );
}
