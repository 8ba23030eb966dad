import { onDemand } from "../../kit/onDemand";

export { visitPage } from "./pages";
export { useLaunchedApp } from "./useLaunchedApp";

export const BrowserView = onDemand(async () => (await import("./BrowserView")).BrowserView);
