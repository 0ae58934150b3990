import { pastTie } from "../shared/numbers";

const [ACROSS, DOWN] = [20, 5];

/** In words, and never "0 in 100" or "100 in 100" for what is not certain. */
export function inHundred(p: number): string {
  const count = Math.round(pastTie(100 * p));
  if (p === 0) return "none";
  if (p === 1) return "all";
  if (count === 0) return "fewer than 1 in 100";
  return count === 100 ? "more than 99 in 100" : `about ${count} in 100`;
}

/** A hundred cases, of which a share is filled in. */
export function Icons({ p }: { p: number }) {
  const count = Math.round(pastTie(100 * p));
  return (
    <svg
      class="icons"
      viewBox={`0 0 ${ACROSS} ${DOWN}`}
      role="img"
      aria-label={`A hundred dots, ${count} filled`}
    >
      {Array.from({ length: ACROSS * DOWN }, (_, at) => (
        <circle
          key={at}
          class={at < count ? "filled" : undefined}
          cx={(at % ACROSS) + 0.5}
          cy={Math.floor(at / ACROSS) + 0.5}
          r={0.35}
        />
      ))}
    </svg>
  );
}
