import type { Repair } from "../../model/facts/templates";
import { safeFix, type Fix } from "../rule";
import { capital } from "./wording";

export function fixOf(repair: Repair | undefined): Fix | undefined {
  return repair && safeFix(capital(repair.title), repair.patch);
}

/** The sentence that ends a message. */
export function wayOut(repair: Repair | undefined, otherwise: string): string {
  return `${capital(repair?.title ?? otherwise)}.`;
}
