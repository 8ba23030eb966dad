export * from "./oauth";
export * from "./real";
export * from "./settings";
export * from "./stand-in";
