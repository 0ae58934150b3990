import type { FunctionComponent } from "preact";
import { Ask } from "../ask/Ask";
import { Relevance } from "../causality/Relevance";
import { SeeingAndDoing } from "../causality/SeeingAndDoing";
import { Checks } from "../checks/Checks";
import { CHECKS } from "../checks/outcomes";
import { hasDecisions, hasUtilities, SOLUTION } from "../decisions/readings";
import { BestPolicy } from "../decisions/Solution";
import { Next } from "../next/Next";
import { FIND_OUT } from "../next/opening";
import { Sensitivity } from "../sensitivity/Sensitivity";
import { Check } from "./Check";
import { ChosenStates, WholeExplanation } from "./Explanations";

interface Analysis {
  /** In the user's words. */
  title: string;
  /** In the textbook's. */
  term: string;
  /** Rendered only while it is open. */
  Body: FunctionComponent;
  /** It is about the shared target, so the Why tab leads on to it. */
  onTarget?: boolean;
  /** Whether this model is one that it applies to. */
  offered?: () => boolean;
}

/** Each is a section of the Analyse tab, and a command in Find. */
export const ANALYSES: Analysis[] = [
  {
    title: SOLUTION,
    term: "best policy, expected utility, risk profile",
    Body: BestPolicy,
    offered: () => hasDecisions.value || hasUtilities.value,
  },
  { title: "Ask for any chance", term: "probability of a sentence, joint distribution", Body: Ask },
  {
    title: FIND_OUT,
    term: "sensitivity to findings, value of information",
    Body: Next,
    onTarget: true,
  },
  {
    title: "Which of my numbers matter?",
    term: "sensitivity analysis",
    Body: Sensitivity,
    onTarget: true,
  },
  { title: "Seeing and doing", term: "intervention, back-door adjustment", Body: SeeingAndDoing },
  { title: "Which nodes bear on it?", term: "d-separation, Markov blanket", Body: Relevance },
  {
    title: "What best explains the findings?",
    term: "most probable explanation (MPE)",
    Body: WholeExplanation,
  },
  {
    title: "Likeliest states of chosen nodes",
    term: "maximum a posteriori (MAP)",
    Body: ChosenStates,
  },
  { title: CHECKS, term: "probability bounds and monotonicity", Body: Checks },
  { title: "Check with pgmpy", term: "variable elimination", Body: Check },
];
