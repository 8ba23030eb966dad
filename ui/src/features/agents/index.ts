import { onDemand } from "../../kit/onDemand";

export const AgentsView = onDemand(async () => (await import("./AgentsView")).AgentsView);
