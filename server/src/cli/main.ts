#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError, Option } from "commander";
import { version } from "../../../package.json";
import { quote } from "../base/display";
import { nearest } from "../base/spelling";
import { SEVERITIES } from "../lint/finding";
import { tuneRuntime } from "../lsp/tuning";
import { findRule, RULE_IDS, rulePage, RULES } from "../rules";
import { check, type CheckOptions } from "./check";
import { FORMATS } from "./formats";
import { aligned } from "./grid-text";
import { GRID_FORMATS, placement, type PlacementOptions } from "./placement";
import { EXIT, printable, printError, UsageError } from "./terminal";
import { why, type WhyOptions } from "./why";
import { WHY_FORMATS } from "./why-formats";

const program = new Command("taintlint")
  .description("Finds and repairs faulty taints and tolerations in Kubernetes, Helm and Terraform files.")
  .version(version)
  // An unknown option may be the name of a file, which a shell has expanded.
  .configureOutput({ outputError: (text, write) => write(`${printable(text.trimEnd().replaceAll("\n", " "))}\n`) })
  .exitOverride();

const withOption = (): Option =>
  new Option(
    "--with <path>",
    "also read the pools of this folder or file, and never report on it or edit it; may be repeated",
  ).argParser((path, earlier: string[] | undefined) => [...(earlier ?? []), path]);

program
  .command("check")
  .description("check files and folders")
  .argument("[path...]", 'files, folders, or "-" for standard input', ["."])
  .addOption(new Option("--format <format>", "how to print the findings").choices(Object.keys(FORMATS)).default("text"))
  .addOption(withOption())
  .option("--base <ref>", "print only what is new since this branch or commit, and what that does to placement")
  .option("--fix", "apply the safe fixes, and print the findings that remain")
  .option("--unsafe-fixes", "like --fix, but take the preferred fix of every finding")
  .option("--add-ignores", "write an ignore comment for each finding that is not fixed")
  .option("--diff", "print what would change, and write nothing")
  .addOption(
    new Option("--fail-on <severity>", "the least severity that exits with 1").choices(SEVERITIES).default("warning"),
  )
  .addHelpText(
    "after",
    "\nExit code: 0 if nothing reaches --fail-on, 1 if something does, 2 if the check could not be done.",
  )
  .action(async (paths: string[], options: CheckOptions) => {
    process.exitCode = await check(paths, options);
  });

program
  .command("explain")
  .description("explain a rule, or list them all")
  .argument("[rule]", "a rule's id")
  .action((id: string | undefined) => {
    process.stdout.write(explain(id));
  });

program
  .command("placement")
  .description("show which workloads can run on which node pools")
  .argument("[path...]", 'files, folders, or "-" for standard input', ["."])
  .addOption(
    new Option("--format <format>", "how to print the grid").choices(Object.keys(GRID_FORMATS)).default("text"),
  )
  .addOption(withOption())
  .addHelpText("after", "\nExit code: 0, or 2 if the grid could not be made.")
  .action(async (paths: string[], options: PlacementOptions) => {
    process.exitCode = await placement(paths, options);
  });

program
  .command("why")
  .description("say why a workload or pod can or cannot be scheduled, and what would help")
  .argument("<name>", "of a workload or a pod: NAME, NAMESPACE/NAME or KIND/NAME")
  .argument("[path...]", 'files, folders, or "-" for the output of `kubectl get nodes,pods -A -o yaml`', ["."])
  .addOption(
    new Option("--format <format>", "how to print the answer").choices(Object.keys(WHY_FORMATS)).default("text"),
  )
  .addOption(withOption())
  .addHelpText("after", "\nExit code: 0 whatever the answer, or 2 if nothing has the name or an input cannot be read.")
  .action(async (name: string, paths: string[], options: WhyOptions) => {
    process.exitCode = await why(name, paths, options);
  });

program
  .command("server")
  .description("run the language server")
  .option("--stdio", "talk over standard input and output (the default)")
  // Editors add flags of their own, which the server reads for itself.
  .allowUnknownOption()
  .allowExcessArguments()
  .action(() => {
    // The bundle beside this one, so that the package holds one copy of the server.
    createRequire(import.meta.url)("./server.js");
  });

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  printError(`cannot print the result: ${error.message}`);
  process.exit(EXIT.failed);
});

tuneRuntime();
program.parseAsync().catch((error: unknown) => {
  if (error instanceof UsageError) for (const line of error.lines) printError(line);
  else if (!(error instanceof CommanderError)) printError(`internal error: ${String(error)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.clean : EXIT.failed;
});

/** A rule's page, or with no id the list of rules. */
function explain(id: string | undefined): string {
  if (id === undefined) return `${aligned(RULES.map((rule) => [rule.id, rule.severity, rule.summary])).join("\n")}\n`;
  const rule = findRule(id);
  if (rule) return `${rulePage(rule)}\nTo turn it off, put \`rules: { ${rule.id}: off }\` in \`.taintlint.yaml\`.\n`;
  const meant = nearest(id, RULE_IDS);
  throw new UsageError(
    `there is no rule ${quote(id)}. ${meant ? `Did you mean ${meant}?` : '"taintlint explain" lists them.'}`,
  );
}
