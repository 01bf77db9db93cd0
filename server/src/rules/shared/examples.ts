// Builds the rules' examples from the part that differs.
import type { Example } from "../rule";

/** What stands below the `spec` of its Pod or Node. */
type Lines = readonly string[];

const POD =
  "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n    - name: app\n      image: web\n";
const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - { name: app, image: web }
`;
const NODE = "apiVersion: v1\nkind: Node\nmetadata:\n  name: worker\nspec:\n";

function example(file: string, head: string, faulty: Lines, repaired: Lines): Example {
  const whole = (lines: Lines): string => head + lines.map((line) => `  ${line}\n`).join("");
  return { file, faulty: whole(faulty), repaired: whole(repaired) };
}

export function podExample(faulty: Lines, repaired: Lines): Example {
  return example("pod.yaml", POD, faulty, repaired);
}

export function deploymentExample(faulty: Lines, repaired: Lines): Example {
  const inTemplate = (lines: Lines): Lines => lines.map((line) => `    ${line}`);
  return example("deployment.yaml", DEPLOYMENT, inTemplate(faulty), inTemplate(repaired));
}

export function chartExample(faulty: Lines, repaired: Lines, values = "tolerations: []\n"): Example {
  return { ...example("templates/pod.yaml", POD, faulty, repaired), beside: { "values.yaml": values } };
}

export function nodeExample(faulty: Lines, repaired: Lines): Example {
  return example("node.yaml", NODE, faulty, repaired);
}

/** For a Pod that shares its file with a tainted Node. */
export function placedExample(faulty: Lines, repaired: Lines): Example {
  const node = NODE.replace("spec:\n", "  labels:\n    pool: batch\nspec:\n");
  const taints = "  taints:\n    - { key: dedicated, value: batch, effect: NoSchedule }\n";
  return example("cluster.yaml", `${node}${taints}---\n${POD}`, faulty, repaired);
}
