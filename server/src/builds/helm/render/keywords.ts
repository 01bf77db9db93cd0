import { memoizeByText } from "../../../base/memoize";
import { mentionsList } from "../../../catalog/keywords";

/** `mentionsList`, for the words and lines of templates, which come again and again. */
export const mentionsListCached = memoizeByText(mentionsList, 8000);
