import { findKind, KINDS } from "../../../catalog/kubernetes";
import { innerColumn, lineAt, type Line } from "../../../lang/helm/output/lines";

/** A rendered document that makes pods. */
export interface PrintedWorkload {
  readonly kind: string;
  readonly kindLine: Line;
  /** The key of the pod's spec, and the column of its fields. */
  readonly spec: Line;
  readonly column: number;
}

export function workloadIn(lines: readonly Line[]): PrintedWorkload | undefined {
  const kindLine = lineAt(lines, ["kind"]);
  const kind = /:\s*["']?(\w+)/.exec(kindLine?.content ?? "")?.[1] ?? "";
  const [pod] = findKind(KINDS, undefined, kind)?.pods ?? [];
  const spec = pod && lineAt(lines, [...pod, "spec"]);
  return kindLine && spec && { kind, kindLine, spec, column: innerColumn(lines, spec) };
}
