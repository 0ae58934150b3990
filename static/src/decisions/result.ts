/** The answers of docs/library/analyses.md, which name nodes and states. */

export interface PolicyRow {
  /** One for each of the policy's parents. */
  states: string[];
  probability: number;
  /** One for each option; null if it is ruled out. */
  utilities: (number | null)[];
  best: string;
}

export interface Policy {
  decision: string;
  parents: string[];
  rows: PolicyRow[];
  rows_left_out: number;
}

export interface Outcome {
  utility: number;
  probability: number;
}

/** The answer to a `solution` question. */
export interface Solution {
  expected_utility: number;
  optimal: boolean;
  policies: Policy[];
  outcomes: Outcome[];
  outcomes_exact: boolean;
}

export interface Worth {
  node: string;
  value: number;
  cost: number | null;
  before: string;
}

/** The answer to a `value` question. */
export interface Values {
  expected_utility: number;
  optimal: boolean;
  candidates: Worth[];
}
