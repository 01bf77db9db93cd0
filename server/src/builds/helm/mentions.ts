import { remembered } from "../../base/remembered";
import { mentionsList } from "../../catalog/keywords";

/** `mentionsList`, for the words and lines of templates, which come again and again. */
export const speaksOfList = remembered(mentionsList, 8000);
