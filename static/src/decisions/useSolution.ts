import { names } from "../analyses/named";
import type { Solution } from "../store/answerTypes";
import { findingList } from "../store/findings";
import { type Answer, useAnswer } from "../store/questions";
import { hasUtilities } from "./readings";

export const NO_UTILITY =
  "Add a utility to say what the outcomes are worth. Until then no option is better than another.";

export const useSolution = (): Answer<Solution> =>
  useAnswer(hasUtilities.value ? { type: "solution" } : null, findingList(), names.value);
