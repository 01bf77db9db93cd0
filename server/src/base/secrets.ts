// Text to protect: sensitive values, which are checked but never shown, and encrypted files, which are never edited.
import type { Span } from "./span";

export interface Secrets {
  /** The values, and the strings that are computed from them. */
  readonly texts: ReadonlySet<string>;
  /** The names of the fields in a secret map. */
  readonly names: ReadonlySet<string>;
  /** Where they are written. */
  readonly spans: readonly Span[];
  /** They were passed to a chart, which may have made substrings of them that are not in `texts`. */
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

/** SOPS keeps a checksum of all values, the plain ones too, so any edit makes the file undecryptable. */
const SOPS_CHECKSUM = /\b(?:sops_)?mac["']?\s*[:=]\s*["']?ENC\[\w+,data:/;

/** How a file starts that git-crypt, strongbox, Ansible Vault, age, PGP or OpenSSL (as in transcrypt) has encrypted whole. */
const HEADER =
  /^(?:.GITCRYPT|# STRONGBOX ENCRYPTED|\$ANSIBLE_VAULT;|age-encryption\.org\/|-----BEGIN (?:AGE ENCRYPTED FILE|PGP MESSAGE)|U2FsdGVk|Salted__)/;

/** Whether SOPS has encrypted this value. */
export function isCiphertext(value: string): boolean {
  return /^ENC\[\w+,data:/.test(value);
}

/** Whether the text of a file is encrypted, in whole or in part. */
export function isEncrypted(text: string): boolean {
  return HEADER.test(text) || (text.includes("ENC[") && SOPS_CHECKSUM.test(text));
}
