import { withoutControls, withoutLinks } from "../../base/display";

/** Why a key is not renamed. The message reads on from "The key cannot be renamed: ". */
export class RenameRefused extends Error {
  constructor(reason: string) {
    // It names files, and an editor shows it as a notification.
    super(withoutLinks(withoutControls(reason)));
  }
}

/** Ends a message about text that serves more than the key. */
export const OWN_TEXT = ", which would change with it. Give the key a text of its own first";

export function refuseComputed(place: string): RenameRefused {
  return new RenameRefused(`its use at ${place} is computed. Write it out there first`);
}

const MOST_PLACES = 5;

export function leftAt(places: readonly string[]): RenameRefused {
  const distinct = [...new Set(places)];
  const more = distinct.length > MOST_PLACES ? ` and ${distinct.length - MOST_PLACES} more` : "";
  return new RenameRefused(
    `the old name would stay at ${distinct.slice(0, MOST_PLACES).join(", ")}${more}, where it may be this key. ` +
      "If it is, rename it there by hand first. If not, list the file under exclude in .taintlint.yaml",
  );
}
