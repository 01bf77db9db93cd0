// Live nodes and pods, and the answers of `why` in few words.
import { stringify } from "yaml";
import type { Span } from "../../server/src/base/span";
import type { Why } from "../../server/src/placement/why";
import { subjectName } from "../../server/src/placement/why-words";
import type { Question } from "../../server/src/project/why/ask";
import { nameOf, Project, type Files } from "../support/project";
import { reply } from "../support/why";

export const taint = (key: string, value?: string, effect = "NoSchedule") => ({ key, value, effect });

export const node = (name: string, labels: object, spec: object = {}) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name, uid: name, labels: { "kubernetes.io/hostname": name, ...labels } },
  spec,
});

/** `owner` is such as "ReplicaSet/web-6d4cf56db6". */
export function pod(name: string, owner: string | undefined, spec: object = {}, message?: string) {
  const [kind, ownerName] = owner?.split("/") ?? [];
  const conditions = message && [{ type: "PodScheduled", status: "False", reason: "Unschedulable", message }];
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name,
      namespace: "shop",
      uid: name,
      ownerReferences: owner && [{ kind, name: ownerName, controller: true }],
    },
    spec: { containers: [{ name: "app", image: "app" }], ...spec },
    status: { phase: "Pending", conditions },
  };
}

export const dump = (...items: readonly object[]) =>
  stringify(
    { apiVersion: "v1", items, kind: "List" },
    { indentSeq: false, aliasDuplicateObjects: false, version: "1.1" },
  );

export async function asked(files: Files, question: Question | string) {
  const project = await Project.open(files);
  const { answers, others } = await reply(project, question);
  const where = (at: Span | undefined) => at && `${nameOf(at.file)}:${project.workspace.rangeOf(at).start.line + 1}`;
  const adviceOf = ({ advice }: Why<Span>) =>
    advice.map(({ kind, at, message }) => `${kind} ${where(at) ?? "-"} ${message}`);
  return {
    answers,
    nearest: others.names,
    where,
    /** Each answer as "pod, pod < workload: outcome". */
    who: answers.map(({ pods, workload, outcome }) => {
      const names = [pods.map(({ name }) => name).join(", "), workload && subjectName(workload)];
      return `${names.filter(Boolean).join(" < ")}: ${outcome}`;
    }),
    advice: answers.flatMap(adviceOf),
  };
}
