import type { ClusterObject } from "../../model/workloads/workload";
import { namespaceMutations } from "./blocks/namespaces";
import { typedWorkloads } from "./blocks/typed-workloads";
import {
  addOnMembers,
  kubectlMembers,
  manifestMembers,
  passedToModules,
  releaseMembers,
} from "./documents/document-members";
import type { Plan } from "./plan";
import { poolMembers } from "./pools/members";

/** One for each way in which a plan makes pools, workloads or grants. */
export const MEMBER_SOURCES: readonly ((plan: Plan) => Iterable<ClusterObject>)[] = [
  poolMembers,
  typedWorkloads,
  namespaceMutations,
  manifestMembers,
  kubectlMembers,
  releaseMembers,
  addOnMembers,
  passedToModules,
];
