// The labels that a pool's own settings give its nodes.
import { isString, type Value } from "../../base/value";
import { LABELS_FLAG } from "../../catalog/pools/platforms";
import { gapOfValue, gapsIfPartial, joined } from "../gap";
import { extraArgument, valuesIn } from "../lists/by-name";
import { Substring } from "../lists/excerpt";
import { flagsIn } from "../lists/kubelet-flag";
import { label, labelsIn, unknownRequirements, type Requirements } from "../requirement";

/** From a map, or from `key=value` strings. */
export function nodeLabelsIn(labels: Value | undefined): Requirements {
  if (isString(labels)) return labelsInString(labels);
  if (labels?.kind !== "list") return labelsIn(labels);
  const listed = joined(labels.items.map(labelsInString));
  return { ...listed, gaps: [...listed.gaps, ...gapsIfPartial(labels)] };
}

/** From the kubelet's flag and extra argument, anywhere in a value. */
export function kubeletLabelsIn(root: Value): Requirements {
  return joined(
    valuesIn(root).flatMap((value) => {
      if (value.kind !== "map") return flagsIn(value, LABELS_FLAG).map((flag) => labelsOf(flag.value, value));
      const argument = extraArgument(value, LABELS_FLAG);
      return argument ? [labelsInString(argument.value)] : [];
    }),
  );
}

function labelsInString(value: Value): Requirements {
  return labelsOf(Substring.of(value), value);
}

/** From `a=b,c=d`, which is the text of `written` or a part of it. */
function labelsOf(text: Substring | undefined, written: Value): Requirements {
  if (!text) return unknownRequirements(gapOfValue(written));
  const known = [...text.text.matchAll(/(?<=^|,)([\w./-]+)=([\w.-]*)(?=,|$)/g)].map(
    ({ index, 0: { length }, 1: key = "", 2: value = "" }) =>
      label(key, value, text.slice(index, index + length).origin),
  );
  const isAll = known.length === text.text.split(",").filter((each) => each !== "").length;
  return { known, gaps: isAll ? [] : [{ reason: "computed", at: text.origin.span }] };
}
