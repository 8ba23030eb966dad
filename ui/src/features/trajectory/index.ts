import { onDemand } from "../../kit/onDemand";

export const TrajectoryView = onDemand(async () => (await import("./TrajectoryView")).TrajectoryView);
