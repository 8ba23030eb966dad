export * from "./browser";
export * from "./model";
export * from "./server";
export * from "./world";
