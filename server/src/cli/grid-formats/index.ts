import { json } from "./json";
import { text } from "./text";

export const GRID_FORMATS = { text, json };
