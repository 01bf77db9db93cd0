// How much text a square has room for. A canvas measures it without laying out the page.
import type { Fits } from "./captions";
import type { Square } from "./squares";

/** As in placement.css. */
const LINES = { title: { weight: 600, scale: 1 }, subtitle: { weight: 400, scale: 0.9 } };
const SYMBOL_EMS = 1.3;
/** The padding and border, and a pixel for rounding. */
const MARGINS = 22;

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

export function roomIn(width: number, { symbol }: Square): Fits {
  const { fontSize, fontFamily } = getComputedStyle(document.body);
  const em = parseFloat(fontSize);
  return (text, line) => {
    if (!ruler) return true;
    const { weight, scale } = LINES[line];
    const font = `${weight} ${scale * em}px ${fontFamily}`;
    if (ruler.font !== font) ruler.font = font;
    const taken = line === "title" && symbol !== undefined ? SYMBOL_EMS * em : 0;
    return ruler.measureText(text).width + taken + MARGINS <= width;
  };
}
