export function formatCents(cents) {
  return `${Math.floor(cents / 100)}.${cents % 100} EUR`;
}
