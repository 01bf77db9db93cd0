/** The usual names of environments. The spellings in one row mean the same. */
const STAGES = [
  ["prod", "production", "prd"],
  ["preprod", "preproduction"],
  ["nonprod", "nonproduction"],
  ["staging", "stage", "stg"],
  ["dev", "development"],
  ["test", "testing"],
  ["sandbox", "sbox"],
  ["integration"],
  ["demo"],
  ["qa"],
  ["uat"],
];

const STAGE_BY_SPELLING = new Map(STAGES.flatMap((row) => row.map((spelling) => [spelling, row[0]] as const)));

/** "prod" for "production". Undefined for a word that names no stage. */
export function stageOf(word: string): string | undefined {
  return STAGE_BY_SPELLING.get(word);
}

/** Whether a folder of this name holds examples or tests, which are not deployed along with the rest. */
export function isSampleFolder(name: string): boolean {
  return /^[._]*(examples?|samples?|demos?|docs?|tutorials?|tests?|test-?data|fixtures?|e2e|hack)_*$/i.test(name);
}
