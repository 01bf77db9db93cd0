// Three of V8's defaults suit long numeric work, and not ours. docs/speed.md has the method by which they were chosen.
import { setFlagsFromString } from "node:v8";

export function tuneRuntime(): void {
  // A tree outlives its first collection, so V8 would put the next ones among the old objects. Each lasts one keystroke.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // The work is spread over thousands of small functions, and inlining them costs more than it gives back.
  setFlagsFromString("--no-turbo-inlining");
  // Most of what is made is let go of again, and V8 would let the heap grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=60");
}

/** For a run that keeps most of what it makes. Frequent collections would find little to free. */
export function letHeapGrow(): void {
  setFlagsFromString("--heap-growing-percent=300");
}
