import { mentionsList } from "../../catalog/keywords";
import { mentionsGrant, mentionsPool, mentionsWorkload } from "../../catalog/member-keywords";
import { unreadPool } from "../../placement/pool";
import type { Member } from "../../placement/workload";
import { attempt, NotChecked } from "../../values/limits";
import { documentsOf, readDocument } from "../../yaml/reader";
import type { Project } from "../route";
import { membersOfObject } from "./members";

export function membersOfManifest(file: string, project: Project): Member[] {
  const { settings } = project;
  const matters = (text: string): boolean =>
    mentionsPool(text, settings) || mentionsWorkload(text) || mentionsGrant(text) || mentionsList(text);
  const whole = project.read(file);
  return (whole ? documentsOf(whole) : [])
    .filter(({ text }) => matters(text))
    .flatMap((source) => {
      const document = attempt(() => readDocument(source));
      if (!(document instanceof NotChecked)) return membersOfObject(document, settings);
      return mentionsPool(source.text, settings) ? [unreadPool("document", document.at)] : [];
    });
}
