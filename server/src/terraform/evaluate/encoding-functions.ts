import { stringOf } from "../../values/pieces";
import { isNull, type Scalar, type Value } from "../../values/value";
import { encode } from "../text/encode";
import { piecesOf, withPieces } from "../text/pieces";
import { type BuiltIn, type CallSite, text, undecided, unlessUndecided } from "./arguments";
import { list, refuse, string, unknown } from "./values";

/** A string in Base64, which is still what it stands for to whoever decodes it. */
interface Base64 {
  readonly decoded: Value;
}

export const ENCODING_FUNCTIONS: Readonly<Record<string, BuiltIn>> = {
  yamlencode: encoder("yaml"),
  jsonencode: encoder("json"),
  "provider::kubernetes::manifest_encode"([value], site) {
    const { pieces } = encode(value ?? refuse(), "yaml", site.origin.span, (length) => site.reserve(1, length));
    return value?.kind === "map" ? withPieces(unknown(site.origin), pieces) : undecided();
  },

  yamldecode: ([subject], site) => asDecoded(onlyDocument(subject, site)),
  jsondecode([subject], site) {
    const document = onlyDocument(subject, site);
    try {
      JSON.parse(stringOf(piecesOf(subject ?? refuse())));
    } catch {
      return undecided();
    }
    return asDecoded(document);
  },
  "provider::kubernetes::manifest_decode": ([subject], site) => asDecoded(onlyDocument(subject, site)),
  "provider::kubernetes::manifest_decode_multi": ([subject], site) =>
    list((site.documents(subject ?? refuse()) ?? undecided()).map(asDecoded), site.origin),

  base64encode([decoded], { origin, reserve }) {
    const plain = unlessUndecided(() => text(decoded));
    reserve(1, plain?.length);
    const result = plain === undefined ? unknown(origin) : string(Buffer.from(plain).toString("base64"), origin);
    const encoded: Value & Base64 = { ...result, decoded: decoded ?? refuse() };
    return encoded;
  },
  base64decode: ([subject]) => (subject && isBase64(subject) ? subject.decoded : undecided()),
};

/** What a value stands for, if it is in Base64. */
export function withoutBase64(value: Value): Value {
  return isBase64(value) ? value.decoded : value;
}

function isBase64(value: Value): value is Value & Base64 {
  return "decoded" in value;
}

function encoder(format: "yaml" | "json"): BuiltIn {
  return ([value], { origin, reserve }) => {
    const { pieces, isExact } = encode(value ?? refuse(), format, origin.span, (length) => reserve(1, length));
    return withPieces(isExact ? string(stringOf(pieces), origin) : unknown(origin), pieces);
  };
}

/** Terraform refuses no document, and several, but we cannot be sure of their number. */
function onlyDocument(subject: Value | undefined, site: CallSite): Value {
  if (!subject || isNull(subject) || subject.kind === "list" || subject.kind === "map") return refuse();
  const [document, ...others] = site.documents(subject) ?? [];
  return document && others.length === 0 ? document : undecided();
}

/** Terraform reads some numbers, and dates, otherwise than Kubernetes does. */
function asDecoded(value: Value): Value {
  if (value.kind === "list") return { ...value, items: value.items.map(asDecoded) };
  if (value.kind === "map")
    return { ...value, fields: value.fields.map((field) => ({ ...field, value: asDecoded(field.value) })) };
  return value.kind === "scalar" && isDoubtful(value) ? unknown(value.origin) : value;
}

function isDoubtful({ type, text }: Scalar): boolean {
  return type === "number" ? !/^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) : /^\d{4}-\d\d?-\d\d?([Tt ]\d|$)/.test(text);
}
