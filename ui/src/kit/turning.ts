const STEPS = 12;
const STEP_MS = 1000 / STEPS;

const turning = new Set<SVGElement>();
let timer: ReturnType<typeof setInterval> | undefined;
let step = 0;

function advance(): void {
  if (document.hidden) return;
  step = (step + 1) % STEPS;
  for (const element of turning) element.style.setProperty("--turn", `${step / STEPS}turn`);
}

/**
 * A ref that sets `--turn` on its element, all in step. With a CSS animation the browser would make every frame for as
 * long as an agent works, and each key would wait for the next.
 */
export function keepTurning(element: SVGElement | null): (() => void) | undefined {
  if (!element) return undefined;
  turning.add(element);
  timer ??= setInterval(advance, STEP_MS);
  return () => {
    turning.delete(element);
    if (turning.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  };
}
