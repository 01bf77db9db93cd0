import { isMap } from "./data";

/** In our data, what could not be computed. As an entry it stands for any number; as a name, for any more fields. */
export const UNKNOWN = "<unknown>";

export const isFullyKnown = (ours: unknown) => !JSON.stringify(ours).includes(UNKNOWN);

/** Whether our data equals the real data wherever it is known. */
export function agrees(ours: unknown, real: unknown): boolean {
  if (ours === UNKNOWN) return true;
  if (Array.isArray(ours)) return Array.isArray(real) && entriesAgree(ours, real);
  if (!isMap(ours) || !isMap(real)) return ours === real;
  const names = Object.keys(UNKNOWN in ours ? ours : { ...ours, ...real });
  return names.every((name) => agrees(ours[name], real[name]));
}

function entriesAgree(ours: readonly unknown[], real: readonly unknown[]): boolean {
  if (ours.length === 0) return real.length === 0;
  const [first, ...rest] = ours;
  if (first === UNKNOWN) return entriesAgree(rest, real) || (real.length > 0 && entriesAgree(ours, real.slice(1)));
  return real.length > 0 && agrees(first, real[0]) && entriesAgree(rest, real.slice(1));
}
