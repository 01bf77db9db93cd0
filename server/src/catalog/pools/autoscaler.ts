// Where the cluster autoscaler learns the taints of an empty group from its tags. It asks EKS, GKE and AKS about their
// own pools, and kOps writes the tags itself. From the autoscaler's `cloudprovider` folder.
import { AUTOSCALER_TAG } from "../dialects";
import { paths, TRUE, UNSET, where, type Condition, type Scaling, type TagScheme } from "../row";

const AWS_TAGS: TagScheme = { marker: /^k8s\.io\/cluster-autoscaler\//, prefix: AUTOSCALER_TAG };

const AZURE_TAGS: TagScheme = {
  marker: /^(k8s\.io_)?cluster-autoscaler[-_]/,
  prefix: "k8s.io_cluster-autoscaler_node-template_taint_",
  escapes: { "/": "_", _: "~2" },
};

const [ZERO, ABOVE_ZERO, NOT_ZERO] = [/^0$/, /^[1-9]\d*$/, /^(?!0$)/];

function onAws(tags: readonly string[], ...when: readonly Condition[]): Scaling {
  return { scheme: AWS_TAGS, tags: paths(...tags), when };
}

/** Where a size is left out, eksctl takes `desiredCapacity`. */
export const EKSCTL_SCALING: readonly Scaling[] = [
  [where("minSize", ZERO), where("maxSize", ABOVE_ZERO)],
  [where("minSize", ZERO), where("maxSize", UNSET), where("desiredCapacity", ABOVE_ZERO)],
  [where("minSize", UNSET), where("maxSize", ABOVE_ZERO), where("desiredCapacity", ZERO)],
].map((sizes) => ({
  ...onAws(["$.metadata.tags", "tags"], ...sizes, where("propagateASGTags", /^(false|no|off|)$/i)),
  markedBy: where("iam.withAddonPolicies.autoScaler", TRUE),
}));

const MODULE_TAGS = ["$.tags", "tags", "autoscaling_group_tags"];

export const SELF_MANAGED_SCALING: readonly Scaling[] = [
  onAws(MODULE_TAGS, where("min_size", ZERO), where("max_size", NOT_ZERO)),
  { ...onAws(MODULE_TAGS, where("min_size", UNSET), where("max_size", NOT_ZERO)), versions: "< 21" },
];

/** What a tag in a list needs beside its key and value. */
const TAG_FIELDS = { propagate_at_launch: false };

export const WORKER_GROUP_SCALING: readonly Scaling[] = [
  {
    ...onAws(["$.tags", "tags"], where("asg_min_size", ZERO), where("asg_max_size", NOT_ZERO)),
    listedWith: TAG_FIELDS,
  },
];

export const AUTO_SCALING_GROUP: Scaling = {
  ...onAws(["tags", "tag"], where("min_size", ZERO), where("max_size", NOT_ZERO)),
  listedWith: TAG_FIELDS,
};

/** The autoscaler takes the sizes of a scale set from its tags too. */
export const SCALE_SET: Scaling = {
  scheme: AZURE_TAGS,
  tags: paths("tags"),
  when: [where("tags.min", ZERO), where("tags.max", NOT_ZERO)],
};
