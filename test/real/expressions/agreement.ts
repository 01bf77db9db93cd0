import { dataOf, type Value } from "../../../server/src/base/value";
import { isMap } from "../support/data";

/** Whether Terraform's value has all that ours shows. A partial list says nothing of order. */
export function agrees(ours: Value, real: unknown): boolean {
  switch (ours.kind) {
    case "unknown":
      return true;
    case "scalar":
      return dataOf(ours) === real;
    case "list":
      if (!Array.isArray(real)) return false;
      if (ours.partial) return areAmong(ours.items, real);
      return real.length === ours.items.length && ours.items.every((item, index) => agrees(item, real[index]));
    case "map":
      if (!isMap(real) || (!ours.partial && Object.keys(real).length !== ours.fields.length)) return false;
      return ours.fields.every(({ name, value }) => Object.hasOwn(real, name) && agrees(value, real[name]));
  }
}

/** Whether each item can be paired with an element of its own. One that is paired moves over if it can. */
function areAmong(items: readonly Value[], real: readonly unknown[]): boolean {
  const partners = new Map<number, Value>();
  const place = (item: Value, tried: Set<number>): boolean =>
    real.some((element, index) => {
      if (tried.has(index) || !agrees(item, element)) return false;
      const partner = partners.get(index);
      tried.add(index);
      if (partner && !place(partner, tried)) return false;
      partners.set(index, item);
      return true;
    });
  return items.every((item) => place(item, new Set()));
}
