import { withoutControls, withoutLinks } from "../../values/controls";

/** Why a key is not renamed. The message reads on from "The key cannot be renamed: ". */
export class RenameRefused extends Error {
  constructor(reason: string) {
    // It names files, and an editor shows it as a notification.
    super(withoutLinks(withoutControls(reason)));
  }
}

/** Ends a message about text that serves more than the key. */
export const OWN_TEXT = ", which would change with it. Give the key a text of its own first";

export function computedAt(place: string): RenameRefused {
  return new RenameRefused(`its use at ${place} is computed. Write it out there first`);
}
