import { NotChecked } from "../../../server/src/base/limits";
import { describeError, type Dice } from "./runs";
import { assertNested, type Language, type Sample } from "./sample";
import { cut, mistype } from "./slips";

/** A generated text or one of a case, after a few slips. It may or may not be valid. */
export function mutant(language: Language, dice: Dice): string {
  let text = dice.oneIn(4) ? dice.pick(language.written) : language.generate(dice).text;
  for (let slips = dice.pick([1, 1, 2, 5]); slips > 0; slips--) text = mistype(text, language.name, dice);
  return dice.oneIn(8) ? cut(text, dice).toWellFormed() : text;
}

/** The shape of a text, or the parser's refusal. Throws for anything else, and for a span out of place. */
export function readOrRefuse(language: Language, text: string): string | NotChecked {
  try {
    return language.read(text);
  } catch (error) {
    if (!(error instanceof NotChecked)) throw error;
    for (const span of [error.at, error.unreadable ?? error.at])
      assertNested("refusal", { start: 0, end: text.length }, [span]);
    return error;
  }
}

export function faultOn(language: Language, text: string): string | undefined {
  try {
    readOrRefuse(language, text);
    return undefined;
  } catch (error) {
    return describeError(error);
  }
}

export function misreadingOf(language: Language, { text, shape }: Sample): string | undefined {
  const read = readOrRefuse(language, text);
  if (read instanceof NotChecked) return `valid text is refused: ${read.message}`;
  return read === shape ? undefined : `valid text is misread\n  as  ${read}\n  not ${shape}`;
}
