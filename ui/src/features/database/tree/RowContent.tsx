import {
  CircleAlert,
  Code,
  Columns2,
  Eye,
  KeyRound,
  Layers,
  Link2,
  ListOrdered,
  Lock,
  type LucideIcon,
  Table,
} from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "../../../kit/Badge";
import { countOf, shortCount } from "../../../kit/format";
import { Spinner } from "../../../kit/states";
import { ColourDot } from "../colours";
import { KINDS } from "../connections/kinds";
import type { Row } from "./rows";
import styles from "./Tree.module.css";

interface Look {
  icon?: LucideIcon;
  text: string;
  aside?: string;
  /** What else there is to say, in its tooltip and to a screen reader. */
  facts?: (string | false | null | undefined)[];
}

const TABLE_KINDS = {
  table: { icon: Table, word: "table" },
  view: { icon: Eye, word: "view" },
  materialized_view: { icon: Layers, word: "materialized view" },
};

function lookOf({ item, connection: { settings, address } }: Row): Look {
  switch (item.kind) {
    case "connection": {
      const { name, kind, read_only, colour } = settings;
      return { text: name, facts: [KINDS[kind].badge, read_only && "read-only", colour, address] };
    }
    case "schema":
      return { text: item.name, facts: [item.system ? "system schema" : "schema"] };
    case "table": {
      const { name, kind, rows } = item.entry;
      const { icon, word } = TABLE_KINDS[kind];
      if (rows === null) return { icon, text: name, facts: [word] };
      return { icon, text: name, aside: shortCount(rows), facts: [word, `about ${countOf(rows, "row")}`] };
    }
    case "column": {
      const { name, type, nullable, generated, default: initial } = item.column;
      const role = item.role && { key: "key", foreign: "foreign key" }[item.role];
      return {
        icon: item.role ? { key: KeyRound, foreign: Link2 }[item.role] : Columns2,
        text: name,
        aside: type,
        facts: [type, role, !nullable && "not null", generated && "generated", initial && `default ${initial}`],
      };
    }
    case "group":
      return { icon: item.name === "Keys" ? KeyRound : ListOrdered, text: item.name, aside: `${item.count}` };
    case "index": {
      const { name, columns, unique, primary } = item.index;
      const sort = primary ? "primary" : unique ? "unique" : undefined;
      return { icon: ListOrdered, text: name, aside: sort, facts: [`${sort ?? "an"} index on ${columns.join(", ")}`] };
    }
    case "key": {
      const sort = item.primary ? "primary" : "unique";
      return { icon: KeyRound, text: item.columns.join(", "), aside: sort, facts: [`${sort} key`] };
    }
    case "foreign": {
      const { columns, table, references } = item.key;
      const facts = [`foreign key to ${table.schema}.${table.name} (${references.join(", ")})`];
      return { icon: Link2, text: `${columns.join(", ")} → ${table.name}`, facts };
    }
    case "definition":
      return { icon: Code, text: "DDL" };
    case "loading":
      return { text: "Loading…" };
    case "none":
      return { text: item.words };
    case "error":
      return { icon: CircleAlert, text: "Not loaded", facts: [item.error.message, item.error.hint] };
  }
}

/** All that a row says. */
export function labelOf(row: Row): string {
  const { text, facts = [] } = lookOf(row);
  return [text, ...facts].filter(Boolean).join(", ");
}

export function RowContent({ row }: { row: Row }): ReactNode {
  const { icon: Icon, text, aside } = lookOf(row);
  const { item } = row;
  const { kind, colour, read_only } = row.connection.settings;
  if (item.kind === "connection") {
    return (
      <>
        <span className={styles.text}>{text}</span>
        <ColourDot colour={colour} />
        <span className={styles.marks}>
          {item.loading && <Spinner size={12} />}
          {read_only && <Lock size={12} aria-hidden />}
          <Badge className={styles.kind}>{KINDS[kind].badge}</Badge>
        </span>
      </>
    );
  }
  return (
    <>
      {Icon && <Icon size={14} aria-hidden />}
      {item.kind === "loading" && <Spinner size={12} />}
      <span className={styles.text}>{text}</span>
      {aside && <span className={styles.aside}>{aside}</span>}
    </>
  );
}
