import { describe, expect, test } from "vitest";
import { check, checkFix } from "../support/check";
import { lines } from "../support/manifests";
import { BOOTSTRAP, EKSCTL, KOPS, nested, object, userData } from "./documents";

describe("--register-with-taints", () => {
  const flag = (value: string) =>
    userData(`/etc/eks/bootstrap.sh --kubelet-extra-args '--register-with-taints=${value} --v=2'`);

  test.each(["k=v:NoSchedule", "k:NoSchedule", "k=:NoSchedule", "k:NoSchedule,k:NoExecute", "", "k:NoSchedule-"])(
    "the kubelet takes %j",
    (value) => check({ "app.yaml": flag(value) }),
  );

  test.each([
    ["«k»", "k:NoSchedule"],
    ["«k=v»", "k=v:NoSchedule"],
    ["«k=v:»", "k=v:NoSchedule"],
    ["a:NoExecute,k=v:«NO_SCHEDULE»", "a:NoExecute,k=v:NoSchedule"],
    ["k=v:«noschedule»", "k=v:NoSchedule"],
    ["k=v:«NO_SCHEDULE»-", "k=v:NoSchedule-"],
    ["«k:v:NoSchedule»", "k=v:NoSchedule"],
    ["a:NoSchedule,« b»:NoSchedule", "a:NoSchedule,b:NoSchedule"],
    ["a:NoSchedule«,»", "a:NoSchedule"],
    ["k=$TEAM:«NO_SCHEDULE»", "k=$TEAM:NoSchedule"],
  ])("%s becomes %s", (faulty, repaired) => checkFix(flag(faulty), "invalid-taint", flag(repaired)));

  test.each(["«k=a=b:NoSchedule»", "k=«a/b»:NoSchedule"])("%s is invalid", (value) =>
    check({ "app.yaml": flag(value) }, "invalid-taint"),
  );

  test("either of a repeated pair can go", async () => {
    const faulty = flag("k=a:NoSchedule,«k=b:NoSchedule»");
    await checkFix(faulty, "duplicate-taint", flag("k=a:NoSchedule"));
    await checkFix(faulty, "duplicate-taint", flag("k=b:NoSchedule"), { title: "Remove the earlier taint" });
  });

  test.each([
    "kubelet --register-with-taints=$TAINTS",
    'kubelet --register-with-taints="${TAINTS:-a,b}"',
    "kubelet --register-with-taints=$(cat /etc/taints)",
    "kubelet --register-with-taints=k=`hostname`:NoSchedule,$MORE",
    "kubelet --register-with-taints={{ taints | join(',') }}",
    "kubelet --register-with-taints=<key>=<value>:<effect>",
    "kubelet --register-with-taints=TAINTS",
    `kubelet '--register-with-taints=k='"$TEAM"':NoSchedule'`,
    "kubelet --register-with-taints=k:NoSchedule,\\",
    "printf -- '--register-with-taints=k=%s' $VALUE",
    "# kubelet --register-with-taints=k",
    "sed -i 's/--v=2/--v=2 --register-with-taints=k:NoSchedule/' /etc/kubelet",
    "grep -q -- --register-with-taints /etc/kubelet",
    "echo pass --register-with-taints to the kubelet",
    "flags: [--register-with-taints=k:NoSchedule, --v=2]",
    "if true; then kubelet --register-with-taints=k:NoSchedule; fi",
  ])("%s is silent", (line) => check({ "app.yaml": userData(line) }));

  test.each([
    'command: "kubelet --register-with-taints=k:%"',
    'command: "#!/bin/sh\\nkubelet --register-with-taints=\\"k:%\\"\\nexit"',
    "command: >\n  kubelet\n  --register-with-taints k:%",
    "args:\n  - --register-with-taints=k:%",
    'kubelet-arg: ["register-with-taints=k:%"]',
    "extraArgs: {register-with-taints: 'k:%'}",
    "extraArgs: [{name: register-with-taints, value: 'a:NoExecute,k:%'}]",
  ])("is found in %j", (text) =>
    checkFix(lines(text.replace("%", "«NO_EXECUTE»")), "invalid-taint", lines(text.replace("%", "NoExecute")), {
      safe: true,
    }),
  );

  test("is kubeadm's extra argument in Cluster API", () => {
    const path = "spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints";
    return check({ "app.yaml": object(BOOTSTRAP, ...nested(path, "«k=v»")) }, "invalid-taint");
  });

  test("is not read in bits that are yet to be joined", () =>
    check({ "app.yaml": lines('Fn::Join: ["", ["--register-with-taints=team=", {Ref: Team}, ":NoSchedule"]]') }));

  test("is not read in a description", () =>
    check({ "app.yaml": lines("description: Sets --register-with-taints=key") }));
});

describe("the autoscaler's tags", () => {
  const TAG = "k8s.io/cluster-autoscaler/node-template/taint/example.com/team";

  describe.each([
    ["eksctl", (value: string) => object(EKSCTL, ...nested("nodeGroups[].tags", `{${TAG}: ${value}}`))],
    ["kOps", (value: string) => object(KOPS, ...nested("spec.cloudLabels", `{${TAG}: ${value}}`))],
    ["a list", (value: string) => lines(`tags: [{key: ${TAG}, value: ${value}}]`)],
  ])("in %s", (_, tagged) => {
    test("a value and an effect are valid", () =>
      check({ "a.yaml": tagged('"web:NoSchedule"'), "b.yaml": tagged('":NoExecute"') }));

    test.each([
      ['"web:«NO_SCHEDULE»"', '"web:NoSchedule"'],
      ["«NoSchedule»", '":NoSchedule"'],
      ['«"web"»', '"web:NoSchedule"'],
    ])("%s is ignored by the autoscaler", async (faulty, repaired) => {
      await checkFix(tagged(faulty), "invalid-taint", tagged(repaired));
      expect((await check({ "app.yaml": tagged(faulty) }, "invalid-taint"))[0]?.message).toMatch(
        /cluster autoscaler ignores/,
      );
    });
  });
});
