// Builds the rules' examples from the part that differs.
import type { Example } from "../rule";

const POD =
  "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n    - name: app\n      image: web\n";
const NODE = "apiVersion: v1\nkind: Node\nmetadata:\n  name: worker\nspec:\n";

function example(file: string, head: string, faulty: readonly string[], repaired: readonly string[]): Example {
  const whole = (lines: readonly string[]): string => head + lines.map((line) => `  ${line}\n`).join("");
  return { file, faulty: whole(faulty), repaired: whole(repaired) };
}

/** Takes the lines below the Pod's `spec`. */
export function podExample(faulty: readonly string[], repaired: readonly string[]): Example {
  return example("pod.yaml", POD, faulty, repaired);
}

/** Takes the lines below the `spec` of a chart's Pod. */
export function chartExample(
  faulty: readonly string[],
  repaired: readonly string[],
  values = "tolerations: []\n",
): Example {
  return { ...example("templates/pod.yaml", POD, faulty, repaired), beside: { "values.yaml": values } };
}

/** Takes the lines below the Node's `spec`. */
export function nodeExample(faulty: readonly string[], repaired: readonly string[]): Example {
  return example("node.yaml", NODE, faulty, repaired);
}

/** Takes the lines below the `spec` of a Pod that shares its file with a tainted Node. */
export function placedExample(faulty: readonly string[], repaired: readonly string[]): Example {
  const node = NODE.replace("spec:\n", "  labels:\n    pool: batch\nspec:\n");
  const taints = "  taints:\n    - { key: dedicated, value: batch, effect: NoSchedule }\n";
  return example("cluster.yaml", `${node}${taints}---\n${POD}`, faulty, repaired);
}
