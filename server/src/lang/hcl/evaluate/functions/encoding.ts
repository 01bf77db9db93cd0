import { toBase64 } from "@exodus/bytes/base64.js";
import { stringOf } from "../../../../base/pieces";
import { isNull, isString, type Field, type Scalar, type Value } from "../../../../base/value";
import { encode } from "../../text/encode";
import { piecesOf, withPieces } from "../../text/pieces";
import { convert } from "../convert";
import { isPlaceholder } from "../placeholders";
import { STRING, typed } from "../types";
import { invalid, list, string, undecided, unknown, unlessUndecided } from "../values";
import { text, type BuiltIn, type CallSite } from "./arguments";

/** A string in Base64, which keeps the value that was encoded, with its origins. */
type Base64 = Value & { readonly decoded: Value };

/** Terraform has its own reading of a tag, and takes a closing `---` for a second document. */
const UNLIKE_KUBERNETES = /(^ *|[-:,] |[[{])![!a-z]|\n---\s*$(?![^])/im;

export const ENCODING_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  yamlencode: ([value], site) => encode(value ?? invalid(), "yaml", site),
  jsonencode: ([value], site) => encode(value ?? invalid(), "json", site),
  "provider::kubernetes::manifest_encode"([value], site) {
    const pieces = piecesOf(encode(value ?? invalid(), "yaml", site));
    return value?.kind === "map" ? withPieces(unknown(site.origin), pieces) : undecided();
  },

  yamldecode([subject], site) {
    const document = onlyDocument(subject, site);
    return UNLIKE_KUBERNETES.test(stringOf(piecesOf(subject ?? invalid()))) ? undecided() : asDecoded(document, "yaml");
  },
  jsondecode([subject], site) {
    const [document, json] = [onlyDocument(subject, site), stringOf(piecesOf(subject ?? invalid()))];
    try {
      JSON.parse(json);
    } catch {
      if (!subject || !isString(subject) || isPlaceholder(subject)) return undecided();
      site.reader.noteInvalidJson(subject);
      return invalid();
    }
    // We read it as YAML, to which this key says to merge.
    return json.includes('"<<"') ? undecided() : asDecoded(document, "json");
  },
  "provider::kubernetes::manifest_decode": ([subject], site) => asDecoded(onlyDocument(subject, site), "yaml"),
  "provider::kubernetes::manifest_decode_multi"([subject], site) {
    const documents = documentsIn(subject ?? invalid(), site).map((document) => asDecoded(document, "yaml"));
    return list(documents, site.origin);
  },

  base64encode([decoded], { origin, reserve }): Base64 {
    const plain = unlessUndecided(() => text(decoded));
    reserve(1, plain?.length);
    const result = plain === undefined ? unknown(origin) : string(toBase64(new TextEncoder().encode(plain)), origin);
    return { ...result, decoded: decoded ?? invalid() };
  },
  base64decode: ([subject]) => (subject && isBase64(subject) ? convert(subject.decoded, STRING) : undecided()),
};

/** What a value stands for, if it is in Base64. */
export function withoutBase64(value: Value): Value {
  return isBase64(value) ? value.decoded : value;
}

function isBase64(value: Value): value is Base64 {
  return "decoded" in value;
}

function documentsIn(subject: Value, { reader, reserveDocument }: CallSite): Value[] {
  reserveDocument(stringOf(piecesOf(subject)));
  return reader.documents(subject) ?? undecided();
}

/** Terraform fails for zero documents and for several, but unknown text may change their number. */
function onlyDocument(subject: Value | undefined, site: CallSite): Value {
  if (!subject || isNull(subject) || subject.kind === "list" || subject.kind === "map") return invalid();
  const [document, ...others] = documentsIn(subject, site);
  return document && others.length === 0 ? document : undecided();
}

const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const DATE = /^\d{4}-\d\d?-\d\d?([Tt ]\d|$)/;

/** Terraform types a bare key as it does a value, and then prints it: `on` becomes "true", and `08` becomes "8". */
const RETYPED_KEY = /^(y|n|yes|no|on|off|true|false|null|~|[-+]?\.(inf|nan)|[-+.\d][-+.\da-fox_]*)?$/i;
const STABLE_KEY = /^(true|false|0|-?[1-9]\d*|\d+(\.\d+){2,})$/;

/** Documents are parsed as Kubernetes would. This makes unknown whatever Terraform's decoders may read otherwise. */
function asDecoded(read: Value, format: "yaml" | "json"): Value {
  // What was encoded had a type, which its text has not.
  const value = typed(read, undefined);
  if (value.kind === "list") return { ...value, items: value.items.map((item) => asDecoded(item, format)) };
  if (value.kind === "map") {
    const fields = value.fields
      .filter((field) => format === "json" || keepsItsName(field))
      .map((field) => ({ ...field, name: field.name.normalize(), value: asDecoded(field.value, format) }));
    return { ...value, fields, partial: value.partial === true || fields.length < value.fields.length };
  }
  if (value.kind === "scalar" && format === "yaml" && mayDecodeOtherwise(value)) return unknown(value.origin);
  return isString(value) ? { ...value, text: value.text.normalize() } : value;
}

function keepsItsName({ name }: Field): boolean {
  return STABLE_KEY.test(name) || !(RETYPED_KEY.test(name) || DATE.test(name));
}

function mayDecodeOtherwise({ type, text }: Scalar): boolean {
  return type === "number" ? !PLAIN_NUMBER.test(text) : DATE.test(text);
}
