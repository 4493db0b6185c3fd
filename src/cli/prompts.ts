import * as clack from "@clack/prompts";

// Undefined is a cancelled prompt. They draw on stderr, which leaves stdout for results.

export async function confirm(message: string): Promise<boolean | undefined> {
  const answer = await clack.confirm({ message, initialValue: false, output: process.stderr });
  return typeof answer === "boolean" ? answer : undefined;
}

export async function pick(
  message: string,
  options: { value: string; label: string; hint: string }[],
  initialValue: string,
): Promise<string | undefined> {
  const answer = await clack.select({
    message,
    options,
    initialValue,
    maxItems: 12,
    showInstructions: false,
    output: process.stderr,
  });
  return typeof answer === "string" ? answer : undefined;
}
