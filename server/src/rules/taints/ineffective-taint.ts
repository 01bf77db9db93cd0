import { quote } from "../../base/display";
import type { Related } from "../../base/span";
import type { LossCause, WholeTaint } from "../../catalog/row";
import type { AutoscalerTag, LossRepair, LostTaints, TaintsOfNoPool } from "../../model/facts/ineffective";
import { printTaintString } from "../../model/lists/key-syntax";
import { unsafeFix, type Problem, type Rule } from "../rule";
import { allOf, anyWay, capital } from "../shared/wording";

const example = (tag: string): string => `apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata:
  name: shop
nodeGroups:
  - name: general
  - name: video
    minSize: 0
    maxSize: 10
    taints:
      - { key: workload, value: video, effect: NoSchedule }
    tags:
      k8s.io/cluster-autoscaler/enabled: "true"
${tag}`;

export const ineffectiveTaint: Rule = {
  id: "ineffective-taint",
  severity: "warning",
  summary: "A declared taint never reaches the nodes, or the autoscaler that scales their group from zero.",
  explanation: `Some tools accept a taint and then drop it, so any pod can land on the nodes:

- eksctl, where a self-managed group's \`overrideBootstrapCommand\` does not pass it to the kubelet.
- The EKS module, where the flag is in a setting that this version, image or kind of group does not read.
- The GKE module, where a name in \`node_pools_taints\` is that of no pool.
- Talos, where a worker has it under \`machine.nodeTaints\`.

An empty group has no node to look at, so the cluster autoscaler learns its taints from the group's tags. If a tag is missing, it
adds nodes for pods that cannot run there. If a tag says something else, it may add none for the pods that can.

Nothing is reported where a script, a switch or a version is unknown, or the taint also arrives in another way.`,
  example: {
    file: "cluster.yaml",
    faulty: example(""),
    repaired: example('      k8s.io/cluster-autoscaler/node-template/taint/workload: "video:NoSchedule"\n'),
  },
  *check(site) {
    if (site.kind === "lost-taints") yield lostProblem(site);
    if (site.kind === "taints-of-no-pool") yield noPoolProblem(site);
    if (site.kind === "autoscaler-tag") yield tagProblem(site);
  },
};

const CAUSES: Readonly<Record<LossCause, (setting: string) => string>> = {
  "own-command": () => "overrideBootstrapCommand replaces eksctl's command, and does not hand the group's taints on",
  "unmerged-config": () => "overrideBootstrapCommand replaces the eksctl command that applies kubeletExtraConfig",
  "node-restriction": (setting) => `a worker applies ${setting} as the kubelet, which may not change its node's taints`,
  "retired-setting": (setting) => `the EKS module has not read ${setting} since version 18`,
  "unread-setting": (setting) => `the EKS module does not read ${setting} for this kind of group`,
  "no-launch-template": (setting) =>
    `the EKS module puts ${setting} in a launch template, and makes none for this group`,
  "left-to-eks": (setting) => `a managed group gets ${setting} only with enable_bootstrap_user_data`,
  "not-for-nodeadm": (setting) => `the group runs Amazon Linux 2023, whose user data leaves ${setting} out`,
  "only-for-nodeadm": (setting) => `the EKS module uses ${setting} only with an ami_type of Amazon Linux 2023`,
};

const show = (taint: WholeTaint): string => quote(printTaintString(taint));

function lostProblem({ at, cause, setting, taints, causedAt, repairs }: LostTaints): Problem {
  const noun = taints.length > 1 ? "taints" : "taint";
  const wayOf = (repair: LossRepair): string =>
    ({
      switch: `set ${repair.setting} = true`,
      move: `put the ${noun} in ${quote(repair.setting)}`,
      pass: `pass the ${noun} to the kubelet with --register-with-taints`,
    })[repair.is];
  const advice = anyWay(repairs.length > 0 ? repairs.map(wayOf) : [`give the ${noun} to the kubelet in another way`]);
  return {
    at,
    message: `The nodes never get the ${noun} ${allOf(taints.map(show))}: ${CAUSES[cause](setting)}. ${advice}`,
    related: causedAt.map((place) => ({ at: place, message: `With this setting, ${setting} has no effect.` })),
    fixes: repairs.map((repair) => unsafeFix(capital(wayOf(repair)), repair.patch)),
  };
}

const MOST_NAMES = 6;

function noPoolProblem({ at, name, pools, meant, rename }: TaintsOfNoPool): Problem {
  const choices = pools.length > 0 && pools.length <= MOST_NAMES ? `: ${pools.map(quote).join(", ")}` : "";
  const advice =
    meant === undefined ? `Remove them, or use the name of a pool${choices}.` : `Did you mean ${quote(meant)}?`;
  return {
    at,
    message: `No node pool is named ${quote(name)}, so the module gives these taints to no node. ${advice}`,
    fixes: meant === undefined ? [] : [unsafeFix(`Rename ${quote(name)} to ${quote(meant)}`, rename)],
  };
}

function tagProblem({ at, wanted, written, emptyAt, repair }: AutoscalerTag): Problem {
  const related: Related[] = [
    ...(wanted ? [{ at: wanted.at.span, message: `Here the nodes get the taint ${show(wanted.taint)}.` }] : []),
    ...(emptyAt ? [{ at: emptyAt, message: "This lets the group be empty." }] : []),
  ];
  if (!wanted) {
    const message =
      "The nodes never get this taint: the tag only tells the cluster autoscaler to expect it. Taint the group too, or remove the tag.";
    return { at, message, related };
  }
  const [taint, tag] = [show(wanted.taint), `${wanted.name} = ${quote(wanted.value)}`];
  if (written === undefined) {
    const message = `The group scales from zero, and no tag tells the cluster autoscaler of the taint ${taint}, so it adds nodes for pods that cannot run there. Add the tag ${tag}.`;
    return { at, message, related, fixes: [unsafeFix("Add the autoscaler's tag", repair)] };
  }
  const isMisnamed = written !== wanted.name;
  return {
    at,
    message: `The group scales from zero, and this tag does not match its taint ${taint}, so the cluster autoscaler misjudges which pods can run there. Make it ${tag}.`,
    related,
    fixes: [unsafeFix(isMisnamed ? "Correct the tag's name" : `Change the tag to ${quote(wanted.value)}`, repair)],
  };
}
