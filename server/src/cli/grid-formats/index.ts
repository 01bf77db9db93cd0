import { json } from "./json";
import { gridsAsText } from "./text";

export const GRID_FORMATS = { text: gridsAsText, json };
