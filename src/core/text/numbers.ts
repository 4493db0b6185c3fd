// No Intl here: loading it costs half as much again as starting Node.

export const UNKNOWN = "?";

/** 950, 12.3k, 456k, 1.2M. */
export function compactCount(value: number | null): string {
  if (value === null) return UNKNOWN;
  if (value < 999.5) return String(Math.round(value));
  const [unit, suffix] = value < 999_500 ? [1e3, "k"] : value < 999_500_000 ? [1e6, "M"] : [1e9, "B"];
  return (value / unit).toFixed(value / unit < 99.95 ? 1 : 0) + suffix;
}

/** 1,234,567. */
export const fullCount = (value: number | null): string =>
  value === null ? UNKNOWN : String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");

export function dollars(value: number | null): string {
  if (value === null) return UNKNOWN;
  return `$${value.toFixed(value > 0 && value < 0.005 ? 4 : 2)}`;
}

export const atLeast = (isLowerBound: boolean, figure: string): string =>
  isLowerBound && figure !== UNKNOWN ? `>=${figure}` : figure;

export const plural = (count: number, noun: string): string => `${fullCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A ratio as a change: 0.6 is -40%. */
export function percentChange(ratio: number): string {
  const percent = Math.round((ratio - 1) * 100);
  return `${percent > 0 ? "+" : ""}${fullCount(percent)}%`;
}

export function duration(seconds: number | null): string {
  if (seconds === null) return UNKNOWN;
  if (seconds < 9.95 && !Number.isInteger(seconds)) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${whole % 60}s`;
  return `${Math.floor(whole / 3600)}h ${Math.floor((whole % 3600) / 60)}m`;
}

/** Only none is 0%, and only all is 100%. */
export const followedPercent = (share: number): string =>
  `${share > 0 && share < 1 ? Math.min(99, Math.max(1, Math.round(share * 100))) : share * 100}%`;
