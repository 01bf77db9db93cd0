import type { Patch } from "../../base/edit";
import { StringContent, UNKNOWN_CHARACTER } from "../../base/string-content";
import { causeIn, isString, unknownBecause, write, type Cause, type Origin, type Value } from "../../base/value";

/** What a shell, Jinja, envsubst or sed will fill in. */
const VARIABLE = /\$\$?\{[^}\n]{0,500}\}|\$\([^)\n]{0,500}\)|\$\w+|\{\{.{0,500}?\}\}|`[^`\n]{0,500}`|__\w{1,100}__/g;

/** Any language reads this as a string, even with no quotes. */
const SURE_STRING = /^(--)?\w.*:[A-Za-z].*\w$/;

/** A stretch of a string. Its offsets count from its own start. */
export class Substring {
  private constructor(
    /** What is unknown is masked with `UNKNOWN_CHARACTER`. */
    readonly text: string,
    /** Why some of the string is unknown, if it is. */
    private readonly cause: Cause | undefined,
    private readonly content: StringContent,
    private readonly start: number,
    /** Set where a change may also be made by writing the whole string anew. Its `start` is the offset in that string. */
    private readonly whole?: { readonly value: Value; readonly start: number },
  ) {}

  /** The text of a string. Undefined for what is no string, or is wholly unknown. */
  static of(value: Value): Substring | undefined {
    const content = StringContent.written(value);
    if (!content) return undefined;
    if (isString(value)) {
      const start = content.text.indexOf(value.text);
      const traced = start < 0 ? StringContent.untraced(value, value.text) : content;
      return new Substring(masked(value.text), causeInText(value), traced, Math.max(0, start), { value, start: 0 });
    }
    const quotes = /^(["']).*\1$/.test(content.text) ? 1 : 0;
    const text = masked(content.text.slice(quotes, content.text.length - quotes));
    return text.includes(UNKNOWN_CHARACTER) ? new Substring(text, causeInText(value), content, quotes) : undefined;
  }

  /** A string as it is written, escapes and all, if it has this word in it. */
  static ofScript(value: Value, word: string): Substring | undefined {
    const content = isString(value) && !value.text.includes(word) ? undefined : StringContent.written(value);
    if (!content?.text.includes(word)) return undefined;
    const isExact = isString(value) && value.text === content.text && !value.text.includes("\n");
    const whole = isExact ? { value, start: 0 } : undefined;
    return new Substring(masked(content.text), causeInText(value), content, 0, whole);
  }

  get isKnown(): boolean {
    return !this.text.includes(UNKNOWN_CHARACTER);
  }

  /** It has no syntax: changes go through `replace`. */
  get origin(): Origin {
    return this.content.originOf(this.start, this.start + this.text.length);
  }

  /** A string if it `isKnown`, and else an unknown. */
  asValue(origin: Origin): Value {
    return this.isKnown ? { kind: "scalar", type: "string", text: this.text, origin } : this.asUnknown(origin);
  }

  /** For text that is not `isKnown`. */
  asUnknown(origin = this.origin): Value {
    const { cause } = this;
    return cause?.reason === "placeholder" ? unknownBecause("placeholder", origin) : { kind: "unknown", origin, cause };
  }

  slice(from: number, to = this.text.length): Substring {
    const whole = this.whole && { ...this.whole, start: this.whole.start + from };
    return new Substring(this.text.slice(from, to), this.cause, this.content, this.start + from, whole);
  }

  /** Changes only these characters where it can, and else writes the whole string anew. */
  replace(to: string, from = 0, until = this.text.length): Patch | undefined {
    const inPlace = this.content.replace(this.start + from, this.start + until, to);
    if (!isString(this.whole?.value)) return inPlace;
    const { value, start } = this.whole;
    const text = value.text.slice(0, start + from) + to + value.text.slice(start + until);
    return inPlace && SURE_STRING.test(text) ? inPlace : (write(value, { op: "set", to: text }) ?? inPlace);
  }
}

/** In a string that its own language could compute, what is unknown is another tool's variable. */
function causeInText(value: Value): Cause | undefined {
  return isString(value) ? { reason: "placeholder", at: value.origin.span } : causeIn(value);
}

function masked(text: string): string {
  return text.replace(VARIABLE, (found) => UNKNOWN_CHARACTER.repeat(found.length));
}
