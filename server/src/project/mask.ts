// Takes secrets out of text that is about to be shown. It works on the finished text, so that no rule has to remember it.
import { jsonString } from "../base/display";
import { memoizeByIdentity } from "../base/memoize";
import type { Secrets } from "../base/secrets";
import { EFFECTS } from "../catalog/dialects";

export const MASKED = "(sensitive)";

/** What lies between the signs that taints, YAML, JSON and HCL set around a value. */
const WORD = /[^\s=:,;"'`{}[\]()\u2026]+/g;
const QUOTED_OR_WORD = new RegExp(String.raw`"(?:[^"\\]|\\.)*"|${WORD.source}`, "g");

/** The words of Kubernetes and Terraform themselves. They tell nothing, and every message and fix needs them. */
const KEYWORDS: ReadonlySet<string> = new Set([
  ...EFFECTS,
  ...["NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE", "Equal", "Exists", "Gt", "Lt", "true", "false", "null"],
  ...["key", "operator", "value", "effect", "tolerationSeconds", "toleration_seconds"],
  ...["toleration", "tolerations", "taint", "taints", "spec", "name", "type", "string"],
]);

/** A value such as `role = "node"` must not take that word out of our own sentences. In quotes it is masked. */
const PROSE_WORD = /^(?:[a-z]{1,3}|default|empty|field|label|list|module|nodes?|other|pods|pools?|server|that|this)$/;

/** A secret of fewer characters is found inside another word only between signs, as in `team-abc`. */
const SHORTEST_INSIDE = 6;
/** A secret of fewer characters is found only as a word of its own. */
const SHORTEST_PART = 3;

export const maskOf = memoizeByIdentity((secrets: Secrets) => new Mask(secrets));

export class Mask {
  private readonly isEmpty: boolean;
  /** The words of the values, each as `hyphenate` spells it. */
  private readonly valueWords: readonly string[];
  /** Those of values and names, with no signs or capitals. */
  private readonly folded: ReadonlySet<string>;

  constructor(private readonly secrets: Secrets) {
    const { texts, names } = secrets;
    this.isEmpty = texts.size + names.size === 0;
    this.valueWords = [...new Set([...texts].flatMap(wordsIn).map(hyphenate))];
    this.folded = new Set([...texts, ...names].flatMap(wordsIn).flatMap(withTails).map(fold));
  }

  /** For text that is all the user's: a name, a value, a taint. */
  data(text: string): string {
    if (this.isEmpty || KEYWORDS.has(text)) return text;
    if (this.secrets.texts.has(text) && !/:(\w+)$/.exec(text)?.some((effect) => KEYWORDS.has(effect))) return MASKED;
    let [masked, kept] = [0, 0];
    const result = text.replace(WORD, (word, offset: number) => {
      const isSecret = this.isSecret(word, text[offset + word.length] === "…");
      if (isSecret) masked++;
      else kept++;
      return isSecret ? MASKED : word;
    });
    return masked > 0 && kept === 0 ? MASKED : result;
  }

  /** For our own sentences, which have the user's text in quotes or beside our words. */
  prose(text: string): string {
    if (this.isEmpty) return text;
    return text.replace(QUOTED_OR_WORD, (found, offset: number) => {
      if (found.startsWith('"')) return this.quoted(found);
      const word = found.replace(/\.$/, "");
      const isInTaint = /\S[=:]$/.test(text.slice(0, offset)) || /^[=:]\S/.test(text.slice(offset + found.length));
      return (isInTaint ? this.isSecret(word) : this.isSecretInProse(word)) ? MASKED + found.slice(word.length) : found;
    });
  }

  /** The words of a text that give a secret away. */
  secretsIn(text: string): string[] {
    return this.isEmpty ? [] : wordsIn(text).filter((word) => this.isSecret(word));
  }

  private quoted(literal: string): string {
    const text = unquoted(literal);
    const masked = this.data(text);
    return masked === text ? literal : masked === MASKED ? MASKED : jsonString(masked);
  }

  private isSecret(word: string, isCutShort = false): boolean {
    const [folded, parts] = [fold(word), hyphenate(word)];
    if (folded === "" || KEYWORDS.has(word)) return false;
    if (this.folded.has(folded)) return true;
    const mayBeCut = (isCutShort || this.secrets.mayBeCut) && folded.length >= SHORTEST_PART;
    const isCutFrom = (secret: string): boolean =>
      containsSecret(secret, parts) || secret.startsWith(parts.slice(0, -1));
    return this.valueWords.some((secret) => containsSecret(parts, secret) || (mayBeCut && isCutFrom(secret)));
  }

  private isSecretInProse(word: string): boolean {
    if (KEYWORDS.has(word) || PROSE_WORD.test(word)) return false;
    if (this.secrets.texts.has(word)) return true;
    if (/^[a-z]+$/i.test(word) || fold(word).length < SHORTEST_INSIDE) return false;
    const isInside = (secret: string): boolean =>
      fold(secret).length >= SHORTEST_INSIDE && containsSecret(hyphenate(word), secret);
    return this.folded.has(fold(word)) || this.valueWords.some(isInside);
  }
}

function wordsIn(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => !KEYWORDS.has(word));
}

/** A key may be cut from the end of a path, as that of an autoscaler's tag is. */
function withTails(word: string): string[] {
  const steps = word.split("/");
  return [word, steps.slice(-2).join("/"), ...steps.slice(-1)];
}

/** `Team_A.1` is `-team-a-1-`, so that a change of case or of signs hides nothing. */
function hyphenate(word: string): string {
  return `-${word.toLowerCase()}-`.replace(/[^\p{L}\p{N}]+/gu, "-");
}

function fold(word: string): string {
  return hyphenate(word).replaceAll("-", "");
}

/** Both are spelt by `hyphenate`. */
function containsSecret(outer: string, inner: string): boolean {
  const bare = inner.replaceAll("-", "");
  if (bare.length >= SHORTEST_INSIDE) return outer.replaceAll("-", "").includes(bare);
  return bare.length >= SHORTEST_PART && outer.includes(inner);
}

function unquoted(literal: string): string {
  try {
    return JSON.parse(literal) as string;
  } catch {
    return literal.slice(1, -1);
  }
}
