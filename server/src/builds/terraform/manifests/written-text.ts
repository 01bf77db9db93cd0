import type { Span } from "../../../base/span";
import type { Project } from "../../project";

const COMMENT = /\/\*[^]*?\*\/|(#|\/\/).*/g;

/** The text of a span that holds no string, less its comments. */
export function writtenText({ file, start, end }: Span, project: Project): string {
  return project.read(file)?.text.slice(start, end).replace(COMMENT, "") ?? "";
}
