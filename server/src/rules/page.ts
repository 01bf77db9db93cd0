import type { Rule } from "./rule";

/** A rule's page in Markdown, as `explain`, the editor and the rule reference show it. */
export function rulePage({ id, severity, summary, explanation, example }: Rule, heading = "#"): string {
  const language = example.file.endsWith(".tf") ? "hcl" : "yaml";
  const code = (text: string): string => `\`\`\`${language}\n${text}\`\`\``;
  const parts = [`${heading} ${id}`, `${summary} Default severity: ${severity}.`, explanation];
  const others = Object.entries(example.beside ?? {}).flatMap(([file, text]) => [`With \`${file}\`:`, code(text)]);
  const faulty = example.beside ? `Faulty \`${example.file}\`:` : "Faulty:";
  return `${[...parts, ...others, faulty, code(example.faulty), "Repaired:", code(example.repaired)].join("\n\n")}\n`;
}
