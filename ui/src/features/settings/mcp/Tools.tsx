import { type ReactNode, useState } from "react";
import type { McpServer } from "../../../api";
import { Badge } from "../../../kit/Badge";
import { TextInput } from "../../../kit/fields";
import { grouped } from "../../../kit/format";
import common from "../Settings.module.css";
import styles from "./Mcp.module.css";

const FILTERED_FROM = 10;
const MOST_SHOWN = 100;

export function Tools({ server: { name, tools } }: { server: McpServer }): ReactNode {
  const [filter, setFilter] = useState("");
  const word = filter.trim().toLowerCase();
  const fitting = tools
    .filter((tool) => `${tool.own_name} ${tool.name} ${tool.description}`.toLowerCase().includes(word))
    .sort((one, other) => Number(other.set_aside !== null) - Number(one.set_aside !== null));
  return (
    <>
      {tools.length >= FILTERED_FROM && (
        <TextInput
          aria-label={`Filter the tools of ${name}`}
          placeholder="Filter"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      {fitting.length === 0 ? (
        <p className={common.help}>No tool matches.</p>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
        <ul className={styles.tools} aria-label={`Tools of ${name}`} tabIndex={0}>
          {fitting.slice(0, MOST_SHOWN).map((tool) => (
            <li key={tool.name}>
              <code title={tool.name}>{tool.own_name}</code> {tool.read_only && <Badge>reads only</Badge>}{" "}
              {tool.set_aside !== null && <Badge tone="accent">set aside</Badge>}
              <p className={styles.description}>{tool.set_aside ?? tool.description}</p>
            </li>
          ))}
        </ul>
      )}
      {fitting.length > MOST_SHOWN && (
        <p className={common.help}>
          The first {MOST_SHOWN} of {grouped(fitting.length)}. Filter to find the rest.
        </p>
      )}
    </>
  );
}
