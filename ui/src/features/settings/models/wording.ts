import type { Api, ModelInfo, Provider } from "../../../api";
import { numberFormat } from "../../../kit/format";

export const PROTOCOLS: { value: Api; label: string }[] = [
  { value: "chat", label: "Chat Completions" },
  { value: "responses", label: "Responses" },
  { value: "anthropic", label: "Anthropic" },
];

const tokens = numberFormat({ notation: "compact", maximumSignificantDigits: 3 });
const dollars = numberFormat({ maximumSignificantDigits: 3 });

/** 131,072 tokens are known as 128K, as 128,000 are. */
function formatWindow(count: number): string {
  return tokens(count % 1000 !== 0 && count % 1024 === 0 ? (count / 1024) * 1000 : count);
}

/** "200K · $3 in, $15 out". */
export function describeModel({ context_window, price }: Pick<ModelInfo, "context_window" | "price">): string {
  const cost = price && `$${dollars(price.input)} in, $${dollars(price.output)} out`;
  const free = price?.input === 0 && price.output === 0;
  return [context_window && formatWindow(context_window), free ? "free" : cost].filter(Boolean).join(" · ");
}

export function hostOf(address: string): string {
  try {
    return new URL(address).host;
  } catch {
    return address;
  }
}

/** Two providers of one preset have one label, so the name tells them apart. */
export function titleOf({ name, label, preset }: Provider): string {
  return preset && name !== preset && label !== name ? `${label} (${name})` : label;
}
