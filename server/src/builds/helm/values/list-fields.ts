// The few fields of a values document that may have to do with a list. Each document is walked once.
import { memoizeByIdentity, memoizeByText } from "../../../base/memoize";
import type { Field, Value } from "../../../base/value";
import { mentionsList } from "../../../catalog/keywords";
import { indexName, keyOf, type InputPath } from "../../../lang/helm/values/input-path";

/** A field of a values document. */
export interface ValuesField {
  readonly field: Field;
  readonly path: InputPath;
}

interface ListFields {
  /** Those that hold a list of anything, or are named like a list of taints or tolerations. */
  readonly fields: readonly ValuesField[];
  /** The keys of the outermost fields that are named like a list of taints or tolerations. */
  readonly named: readonly string[];
  /** Outside those, a string of several lines mentions a list. */
  readonly isInText: boolean;
}

export const isNamedLikeList = memoizeByText((name) => mentionsList(`${name}:`), 8000);

export const listFieldsOf = memoizeByIdentity((document: Value): ListFields => {
  const found = { fields: [] as ValuesField[], named: [] as string[], isInText: false };
  const path: string[] = [];
  const visit = (value: Value, isInside: boolean, name: string): void => {
    if (value.kind === "scalar") found.isInText ||= !isInside && value.text.includes("\n") && mentionsList(value.text);
    else {
      path.push(name);
      visitChildren(value, isInside);
      path.pop();
    }
  };
  const visitChildren = (value: Value, isInside: boolean): void => {
    if (value.kind === "list") value.items.forEach((item, index) => visit(item, isInside, indexName(index)));
    if (value.kind !== "map") return;
    for (const field of value.fields) {
      const isNamed = isNamedLikeList(field.name);
      if (isNamed || field.value.kind === "list") found.fields.push({ field, path: [...path, field.name] });
      if (isNamed && !isInside) found.named.push(keyOf([...path, field.name]));
      visit(field.value, isInside || isNamed, field.name);
    }
  };
  visitChildren(document, false);
  return found;
});
