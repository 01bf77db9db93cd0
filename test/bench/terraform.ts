// Typing in a module that many roots call, and in one of those roots, after Check Workspace.
import { join } from "node:path";
import { folderWith } from "./cost";
import { moduleWithRoots } from "./modules";
import { timePlace, type Place } from "./typing";

const ROOTS = 200;
const FRAME_MS = 16;

const [VARIABLES, MAIN, ROOT] = ["modules/eks/variables.tf", "modules/eks/main.tf", "roots/team-7/main.tf"];

const PLACES: readonly Place[] = [
  { name: VARIABLES, what: "a description", at: /(?<=description = ")T/, text: "a|" },
  { name: VARIABLES, what: "a default", at: /(?<=default += ")v/, text: "a|" },
  { name: VARIABLES, what: "a new variable's name", at: /^/, text: 'variable "a|" {}\n' },
  { name: VARIABLES, what: "a half-typed line", at: /(?<=default += )"/, text: "[a| " },
  { name: MAIN, what: "a comment", at: /(?<=# )W/, text: "a|" },
  { name: MAIN, what: "a new resource", at: /^/, text: 'resource "aws_s3_bucket" "a" {\n  bucket = "a|"\n}\n' },
  { name: ROOT, what: "an argument", at: /(?<=setting_0 = ")o/, text: "a|" },
];

export async function timeModuleTyping() {
  const folder = folderWith(moduleWithRoots(ROOTS));
  for (const place of PLACES) await timePlace(folder, join(folder, place.name), place, FRAME_MS);
}
