// What is judged like any other value, but must not be shown.
import type { Span } from "./span";

export interface Secrets {
  /** The values, and the strings that are computed from them. */
  readonly texts: ReadonlySet<string>;
  /** The names of the fields in a secret map. */
  readonly names: ReadonlySet<string>;
  /** Where they are written. */
  readonly spans: readonly Span[];
  /** They were given to a chart, which may have cut them up in ways that `texts` does not have. */
  readonly mayBeCut: boolean;
}

export const NO_SECRETS: Secrets = { texts: new Set(), names: new Set(), spans: [], mayBeCut: false };

export function secretTexts(texts: readonly (string | undefined)[]): Secrets {
  const known = texts.filter((text) => text !== undefined).filter((text) => text !== "");
  return known.length > 0 ? { ...NO_SECRETS, texts: new Set(known) } : NO_SECRETS;
}

export function hasSecrets({ texts, names, spans }: Secrets): boolean {
  return texts.size + names.size + spans.length > 0;
}

export function allSecrets(parts: Iterable<Secrets | undefined>): Secrets {
  const some = [...new Set(parts)].filter((part) => part !== undefined).filter(hasSecrets);
  if (some.length <= 1) return some[0] ?? NO_SECRETS;
  return {
    texts: new Set(some.flatMap(({ texts }) => [...texts])),
    names: new Set(some.flatMap(({ names }) => [...names])),
    spans: some.flatMap(({ spans }) => spans),
    mayBeCut: some.some(({ mayBeCut }) => mayBeCut),
  };
}
