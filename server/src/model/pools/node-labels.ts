// The labels that a pool's own settings give its nodes.
import { isPartial, isString, type Value } from "../../base/value";
import { LABELS_FLAG } from "../../catalog/pools/platforms";
import { extraArgument, valuesIn } from "../lists/by-name";
import { Substring } from "../lists/excerpt";
import { flagsIn } from "../lists/kubelet-flag";
import { joined, label, labelsIn, UNKNOWN_REQUIREMENTS, type Requirements } from "../requirement";

/** From a map, or from `key=value` strings. */
export function nodeLabelsIn(labels: Value | undefined): Requirements {
  if (isString(labels)) return labelsOf(Substring.of(labels));
  if (labels?.kind !== "list") return labelsIn(labels);
  const listed = joined(labels.items.map((item) => labelsOf(Substring.of(item))));
  return isPartial(labels) ? { ...listed, isOpen: true } : listed;
}

/** From the kubelet's flag and extra argument, anywhere in a value. */
export function kubeletLabelsIn(root: Value): Requirements {
  return joined(
    valuesIn(root).flatMap((value) => {
      if (value.kind !== "map") return flagsIn(value, LABELS_FLAG).map((flag) => labelsOf(flag.value));
      const argument = extraArgument(value, LABELS_FLAG);
      return argument ? [labelsOf(Substring.of(argument.value))] : [];
    }),
  );
}

function labelsOf(text: Substring | undefined): Requirements {
  if (!text) return UNKNOWN_REQUIREMENTS;
  const known = [...text.text.matchAll(/(?<=^|,)([\w./-]+)=([\w.-]*)(?=,|$)/g)].map(
    ({ index, 0: { length }, 1: key = "", 2: value }) => label(key, value, text.slice(index, index + length).origin),
  );
  return { known, isOpen: known.length < text.text.split(",").filter((each) => each !== "").length };
}
