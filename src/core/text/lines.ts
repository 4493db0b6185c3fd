export const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1);

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  return end < 0 ? text.length : end;
}

export function newlinesIn(text: string, start: number, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Each line, with the place at which it starts. */
export function placedLines(text: string): [at: number, line: string][] {
  let next = 0;
  return text.split("\n").map((line) => {
    next += line.length + 1;
    return [next - line.length - 1, line];
  });
}
