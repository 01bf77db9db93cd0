// The table of Helm's functions, with those for numbers, encodings and templates.
import { allDefined } from "../../../../base/collections";
import { orUndefined } from "../../../../base/limits";
import { lengthOf } from "../../../../base/pieces";
import { RenderedDocument } from "../../output/document";
import { withHoles } from "../../output/outline";
import { datumOf } from "../../values/values";
import { isUnknown, mapDatum, NIL, numberDatum, stringIn, textDatum, type Datum } from "../datum";
import { STEPS_TO_READ } from "../job";
import { toJson, toYaml } from "../print";
import { withoutMust, type FunctionTable, type TemplateFunction } from "./arguments";
import { COLLECTIONS } from "./collections";
import { LOGIC } from "./logic";
import { STRINGS } from "./strings";

const OTHERS: FunctionTable = {
  int: toInteger,
  int64: toInteger,
  add1: arithmetic(([value = 0]) => value + 1),
  add: arithmetic((values) => values.reduce((sum, value) => sum + value, 0)),
  mul: arithmetic((values) => values.reduce((product, value) => product * value, 1)),
  sub: arithmetic(([a = 0, b = 0]) => a - b),
  div: arithmetic(([a = 0, b = 0]) => Math.trunc(a / b)),
  max: arithmetic((values) => Math.max(...values)),
  min: arithmetic((values) => Math.min(...values)),

  toYaml: ([value = NIL], { meter }) => textDatum(toYaml(value, meter)),
  toJson: ([value = NIL], { meter }) => textDatum(toJson(value, meter)),
  toRawJson: ([value = NIL], { meter }) => textDatum(toJson(value, meter)),
  fromYaml: decoding("map"),
  fromJson: decoding("map"),
  fromYamlArray: decoding("list"),
  fromJsonArray: decoding("list"),

  include: ([name, dot = NIL], { include }) => include(stringIn(name) ?? "", dot),
  tpl: ([template = NIL, dot = NIL], { tpl }) => tpl(template, dot),
};

const FUNCTIONS = new Map(Object.entries({ ...LOGIC, ...COLLECTIONS, ...STRINGS, ...OTHERS }));

export function findFunction(name: string): TemplateFunction | undefined {
  return FUNCTIONS.get(name) ?? FUNCTIONS.get(withoutMust(name));
}

function integerIn(datum: Datum): number | undefined {
  if (isUnknown(datum)) return undefined;
  return Math.trunc("value" in datum ? Number(datum.value) : Number(stringIn(datum))) || 0;
}

/** The result keeps its `input`, so that a comparison with it can still be flipped. */
function toInteger([value = NIL]: readonly Datum[]): Datum | undefined {
  const integer = integerIn(value);
  return integer === undefined ? undefined : { ...numberDatum(integer), input: value.input, guessed: value.guessed };
}

function arithmetic(work: (values: readonly number[]) => number): TemplateFunction {
  return (args) => {
    const values = allDefined(args.map(integerIn));
    const result = values ? work(values) : NaN;
    return Number.isFinite(result) ? numberDatum(result) : undefined;
  };
}

function decoding(kind: "map" | "list"): TemplateFunction {
  return ([encoded], { spend }) => {
    if (encoded?.kind !== "text") return undefined;
    spend(encoded.text.length + lengthOf(encoded.text) * STEPS_TO_READ);
    const document = orUndefined(() => new RenderedDocument(withHoles(encoded.text), { keepsTemplates: true }));
    if (!document) return undefined;
    const datum = datumOf(document.value, {}, (value) => document.copiedFrom(value));
    if (datum.kind === "nil") return kind === "map" ? mapDatum() : { kind, items: [] };
    return datum.kind === kind ? datum : undefined;
  };
}
