import assert from "node:assert/strict";
import { chromium, type Locator } from "@playwright/test";
import { installChromium } from "../../scripts/lib/setup";
import { recordReads, scrubber, showTrajectoryOf, stepList, trajectory } from "../browser/tracing";
import { launchOptions } from "../support/browser";
import { World } from "../support/world";
import type { Figure } from "./figures";
import { settle } from "./measure";

/** A call is two events, its start and its end. */
const ROUNDS = 20;
const READS = 250;
const FRAMES = 300;

/** Scrolls a little further in each frame, and gives the time between frames and the nodes in each. */
function scroll(list: Locator, pixels: number): Promise<{ gaps: number[]; nodes: number[] }> {
  return list.evaluate(
    async (element, [frames, distance]) => {
      // tsx wraps a named function in a helper that the page lacks, so none is named here.
      const panel = element.closest("[aria-label=Trajectory]") ?? element;
      const [gaps, nodes]: [number[], number[]] = [[], []];
      element.scrollTop = 0;
      await new Promise(requestAnimationFrame);
      for (let last = await new Promise(requestAnimationFrame); gaps.length < frames; ) {
        element.scrollTop += distance;
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        nodes.push(panel.getElementsByTagName("*").length);
        last = now;
      }
      return { gaps, nodes };
    },
    [FRAMES, pixels] as const,
  );
}

export async function trajectoryPanel(): Promise<Figure[]> {
  const world = await World.create();
  const browser = await chromium.launch({ ...launchOptions, executablePath: await installChromium() });
  try {
    const session = await recordReads(world, ROUNDS, READS);
    await settle();
    const server = await world.serve();
    assert((await server.call("sessions.events", { session })).events.length >= 10_000);
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(server.link);
    await showTrajectoryOf(page, "Read them");
    assert.equal(await scrubber(page).getAttribute("aria-valuemax"), String(ROUNDS * (READS + 2)));
    await trajectory(page).locator("[aria-busy=false]").last().waitFor();

    const wheel = await scroll(stepList(page), 60);
    const drag = await scroll(stepList(page), 420);
    const slowest = (gaps: number[]): number[] => gaps.toSorted((one, other) => other - one).slice(0, FRAMES / 10);
    return [
      {
        work: "Trajectory of 10,000 events: a frame of scrolling",
        samples: wheel.gaps,
        unit: "ms",
        target: { under: 20 },
      },
      { work: "The slowest tenth of those frames", samples: slowest(wheel.gaps), unit: "ms", target: { under: 50 } },
      { work: "A frame in which every row is new", samples: drag.gaps, unit: "ms" },
      {
        work: "The panel's most DOM nodes meanwhile",
        samples: [Math.max(...wheel.nodes, ...drag.nodes)],
        unit: "nodes",
        target: { under: 1000 },
      },
    ];
  } finally {
    await browser.close();
    await world.dispose();
  }
}
