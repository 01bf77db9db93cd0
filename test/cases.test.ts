import { expect, test } from "vitest";
import { CASES } from "./support/cases";
import { verifyFixes } from "./support/check";
import { nameOf, Project } from "./support/project";

test.each(CASES)("$name", async ({ files, expected, allowed, isFixable }) => {
  const project = await Project.open(files);
  const findings = project.findings();
  const matching = expected.map(({ file, first, last, rule }) =>
    findings.filter((finding) => {
      const [start, end] = project.lines(finding);
      return nameOf(finding.at.file) === file && finding.rule === rule && start <= last && end >= first;
    }),
  );
  const alarms = (some: typeof findings) =>
    some.filter(({ rule, severity }) => severity !== "info" && !allowed.includes(rule));
  expect(expected.filter((_, index) => matching[index]?.length === 0)).toEqual([]);
  expect(alarms(findings).filter((finding) => !matching.flat().includes(finding))).toEqual([]);

  await verifyFixes(files, findings, allowed);
  if (isFixable) {
    const left = (await Project.open(project.settled("all"))).findings();
    expect([...alarms(left), ...left.filter(({ rule }) => expected.some((each) => each.rule === rule))]).toEqual([]);
  }
});
