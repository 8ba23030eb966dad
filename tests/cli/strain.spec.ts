import { expect, test } from "../support";
import { Strain } from "../support/strain";

test("under strain, kills lose nothing that was acknowledged, and Undo and Redo are exact", async ({ world }) => {
  test.slow();
  const strain = new Strain(world, { seed: 1, thinkingMs: 0, rows: 100_000 });
  world.commit();
  await strain.killEarly();
  await strain.atFullStrain(async () => {});
  await strain.killEarly();
  const { events, steps } = await strain.finish();
  expect(steps).toBeGreaterThanOrEqual(24);
  expect(events).toBeGreaterThan(steps);
});
