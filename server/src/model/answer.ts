/** Undefined where it cannot be told. */
export type Answer = boolean | undefined;

export function all(answers: readonly Answer[]): Answer {
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}

export function any(answers: readonly Answer[]): Answer {
  return answers.includes(true) ? true : answers.includes(undefined) ? undefined : false;
}

export function same(one: string | undefined, other: string | undefined): Answer {
  return one === undefined || other === undefined ? undefined : one === other;
}
