// A fixture marks all that must be coloured, as «effect NoSchedule». What it leaves unmarked must not be.

export interface Token {
  text: string;
  scopes: string[];
}

export function withoutMarks(fixture: string) {
  return fixture.replace(/«\w+ (.*?)»/g, "$1");
}

/** "effect", for a token with the scope support.type.effect.taintlint. */
export function markOf({ scopes }: Token) {
  return scopes.map((scope) => /(\w+)\.taintlint$/.exec(scope)?.[1]).find(Boolean);
}

export function withMarks(tokens: Token[]) {
  return tokens.map((token) => (markOf(token) ? `«${markOf(token)} ${token.text}»` : token.text)).join("");
}
