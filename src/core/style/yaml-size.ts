/** Counted with aliases expanded, which is what stops an alias bomb. */
const MAX_HEADER_SIZE = 2 ** 21;
const MAX_DEPTH = 64;

export function checkSize(data: unknown): void {
  let size = 0;
  const visit = (value: unknown, depth: number): void => {
    size += typeof value === "string" ? value.length + 1 : 16;
    if (size > MAX_HEADER_SIZE || depth > MAX_DEPTH)
      throw new RangeError("the header is too large or too deeply nested");
    if (typeof value === "object" && value) for (const item of Object.values(value)) visit(item, depth + 1);
  };
  visit(data, 0);
}
