import { mentionsList } from "../../catalog/keywords";
import { remembered } from "../../values/remembered";

/** `mentionsList`, for the words and lines of templates, which come again and again. */
export const speaksOfList = remembered(mentionsList, 8000);
