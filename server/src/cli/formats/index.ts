// The ways to print findings.
import { github } from "./github";
import { gitlab } from "./gitlab";
import { json } from "./json";
import { sarif } from "./sarif";
import { text } from "./text";

export const FORMATS = { text, json, sarif, github, gitlab };

/** The formats that list fixes, and say which are safe. */
export const WITH_FIXES: readonly (keyof typeof FORMATS)[] = ["text", "json"];
