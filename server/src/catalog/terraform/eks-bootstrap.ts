// The settings of the EKS module that never get into a group's user data. From its `node_groups.tf`, `templates`,
// `modules/_user_data` and, in version 17, `modules/node_groups`.
import type { Data } from "../../base/edit";
import { CLOUD_EFFECTS, EFFECTS, POOL_TAINTS, TAINTS_FLAG } from "../dialects";
import { paths, SET, UNSET, where, type Bootstrap, type Loss, type Repair, type WholeTaint } from "../row";
import { NOT_TRUE } from "./pool-row";

const [ARGUMENTS, BEFORE, AFTER] = ["bootstrap_extra_args", "pre_bootstrap_user_data", "post_bootstrap_user_data"];
const [BEFORE_NODEADM, AFTER_NODEADM] = ["cloudinit_pre_nodeadm", "cloudinit_post_nodeadm"];
const [FOR_SHELL, FOR_NODEADM] = [
  [ARGUMENTS, BEFORE, AFTER],
  [BEFORE_NODEADM, AFTER_NODEADM],
];
/** Those of version 17. */
const [KUBELET_ARGUMENTS, ...OLD_SCRIPTS] = ["kubelet_extra_args", "pre_userdata", "additional_userdata"] as const;

export const EKS_SCRIPTS = paths(...FOR_SHELL, ...FOR_NODEADM);

function each(settings: readonly string[], loss: Omit<Loss, "setting">): Loss[] {
  return settings.map((name) => ({ ...loss, setting: [name] }));
}

function flagOf(taints: readonly WholeTaint[]): string {
  return `--${TAINTS_FLAG}=${taints.map(({ key, value, effect }) => `${key}${value && `=${value}`}:${effect}`).join()}`;
}

function cloudTaint({ key, value, effect }: WholeTaint): Data {
  return { key, value, effect: CLOUD_EFFECTS[EFFECTS.indexOf(effect)] ?? effect };
}

/** Every version from 18 on takes a map. */
const TO_TAINTS: Repair = {
  setting: ["taints"],
  to: (taints) =>
    Object.fromEntries(
      taints.map((taint, index) => {
        const isFirst = taints.findIndex(({ key }) => key === taint.key) === index;
        return [isFirst ? taint.key : `${taint.key}-${taint.effect}`, cloudTaint(taint)];
      }),
    ),
};

/** The image type has chosen the user data since 20.9, and its default has been Amazon Linux 2023 since 21. */
const ON_AL2023 = [
  { when: [where("ami_type", /^AL2023_/)], versions: ">= 20.9" },
  { when: [where("ami_type", UNSET)], versions: ">= 21" },
];
const IS_LINUX = where("platform", /^(linux)?$/);
const ON_AL2 = [
  { when: [where("ami_type", /^AL2_/), IS_LINUX] },
  { when: [where("ami_type", UNSET), IS_LINUX], versions: "< 21" },
];

function nodeConfig(taints: readonly WholeTaint[]): Data {
  const lines = ["apiVersion: node.eks.aws/v1alpha1", "kind: NodeConfig", "spec:", "  kubelet:", "    flags:"];
  const content = `${[...lines, `      - ${flagOf(taints)}`].join("\n")}\n`;
  return [{ content_type: "application/node.eks.aws", content }];
}

const TO_USER_DATA: readonly Repair[] = [
  ...ON_AL2023.map((image): Repair => ({ ...image, setting: [BEFORE_NODEADM], to: nodeConfig })),
  ...ON_AL2.map((image): Repair => ({
    ...image,
    setting: [ARGUMENTS],
    to: (taints) => `--kubelet-extra-args '${flagOf(taints)}'`,
  })),
];

function lostInAnyGroup(repairs: readonly Repair[]): Loss[] {
  return [
    ...each([KUBELET_ARGUMENTS, ...OLD_SCRIPTS], { cause: "retired-setting", repairs }),
    ...ON_AL2023.flatMap((image) => each(FOR_SHELL, { ...image, cause: "not-for-nodeadm", repairs })),
    ...ON_AL2.flatMap((image) => each(FOR_NODEADM, { ...image, cause: "only-for-nodeadm", repairs })),
  ];
}

const OPEN = paths("launch_template_id", "user_data_template_path");

export const SELF_MANAGED_BOOTSTRAP: Bootstrap = {
  scripts: EKS_SCRIPTS,
  open: [...OPEN, ...paths("user_data")],
  // Its `taints` has no dialect here, since `misplaced-field` reports that list.
  losses: [...lostInAnyGroup(TO_USER_DATA), ...each(["taints"], { cause: "unread-setting" })],
};

const OWN_BOOTSTRAP = "enable_bootstrap_user_data";

/** Bottlerocket gets its settings with the switch or without. */
const IS_LEFT_TO_EKS = [
  where(OWN_BOOTSTRAP, NOT_TRUE),
  ...["ami_type", "platform"].map((name) => where(name, /^(?!bottlerocket)/i)),
];

const NO_TEMPLATE = [
  { when: [where("use_custom_launch_template", /^false$/)], versions: ">= 19" },
  { when: [where("create_launch_template", /^false$/), where("launch_template_name", UNSET)] },
];

export const MANAGED_BOOTSTRAP: Bootstrap = {
  scripts: EKS_SCRIPTS,
  open: OPEN,
  losses: [
    ...NO_TEMPLATE.flatMap((off) =>
      each([...FOR_SHELL, ...FOR_NODEADM], { ...off, cause: "no-launch-template", repairs: [TO_TAINTS] }),
    ),
    ...lostInAnyGroup([TO_TAINTS]),
    ...each([ARGUMENTS, AFTER, AFTER_NODEADM], {
      cause: "left-to-eks",
      when: IS_LEFT_TO_EKS,
      // With an image of its own choosing, EKS runs a bootstrap command too.
      repairs: [{ setting: [OWN_BOOTSTRAP], to: true, when: [where("ami_id", SET)] }, TO_TAINTS],
    }),
  ],
};

const TO_LIST: Repair = { setting: ["taints"], to: (taints) => taints.map(cloudTaint) };

export const MANAGED_17_BOOTSTRAP: Bootstrap = {
  scripts: paths(KUBELET_ARGUMENTS, "pre_userdata"),
  open: paths("launch_template_id", "$.workers_group_defaults.launch_template_id"),
  losses: [
    ...each([KUBELET_ARGUMENTS, "pre_userdata"], {
      cause: "no-launch-template",
      when: [where("create_launch_template", NOT_TRUE)],
      repairs: [{ setting: ["create_launch_template"], to: true }, TO_LIST],
    }),
    ...each([ARGUMENTS, "additional_userdata"], { cause: "unread-setting", repairs: [TO_LIST] }),
  ],
};

export const WORKER_GROUP_BOOTSTRAP: Bootstrap = {
  scripts: paths(KUBELET_ARGUMENTS, ARGUMENTS, ...OLD_SCRIPTS),
  open: paths("userdata_template_file"),
  losses: each(["taints"], {
    cause: "unread-setting",
    dialect: { ...POOL_TAINTS, effects: [...EFFECTS, ...CLOUD_EFFECTS], convertsScalars: true },
    repairs: [{ setting: [KUBELET_ARGUMENTS], to: flagOf, when: [IS_LINUX] }],
  }),
};
