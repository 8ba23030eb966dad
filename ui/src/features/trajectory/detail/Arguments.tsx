import { Fragment, type ReactNode } from "react";
import type { Event } from "../../../api";
import { revealHidden } from "../../../kit/wording";
import styles from "./Detail.module.css";

/** With more values than this, the arguments are shown as they were written. */
const MOST_VALUES = 300;

/** Each value under its path, such as `edits[0].old_string`. */
function valuesOf(value: unknown, path: string): [string, string][] {
  if (typeof value === "string") return [[path, value]];
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (entries.length === 0) return path === "" ? [] : [[path, JSON.stringify(value)]];
  const below = (key: string): string => (Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key);
  return entries.flatMap(([key, inner]) => valuesOf(inner, below(key)));
}

function parse(written: string): [string, string][] | null {
  try {
    const value: unknown = JSON.parse(written.trim() || "{}");
    return typeof value === "object" ? valuesOf(value, "") : null;
  } catch {
    return null;
  }
}

export function WrittenArguments({ written }: { written: string }): ReactNode {
  const values = parse(written);
  if (values?.length === 0) return <p className={styles.remark}>The call has no arguments.</p>;
  if (!values || values.length > MOST_VALUES) {
    return (
      <>
        {!values && <p className={styles.remark}>The model wrote this, which is not a JSON object.</p>}
        <pre className={styles.text}>{revealHidden(written)}</pre>
      </>
    );
  }
  return (
    <dl className={styles.values}>
      {values.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>
            <pre className={styles.text}>{value === "" ? '""' : revealHidden(value.replaceAll("\r\n", "\n"))}</pre>
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function Arguments({ events }: { events: readonly Event[] }): ReactNode {
  const call = events.find((event) => event.type === "reply")?.calls[0];
  const asked = events.findLast((event) => event.type === "approval_asked")?.request;
  return (
    <>
      <WrittenArguments written={call?.arguments ?? ""} />
      {asked?.reason && <p className={styles.remark}>Why you were asked: {asked.reason}</p>}
    </>
  );
}
