import { memo, type ReactNode, useMemo, useState } from "react";
import { Coloured } from "../../../kit/Coloured";
import { countOf } from "../../../kit/format";
import { PatchLines } from "../../../kit/PatchLines";
import { excerpt, terminalLines } from "../../../kit/terminalText";
import styles from "./CallBody.module.css";

const PATCH_LINES = 40;

export interface OutputProps {
  text: string;
  /** Which end of a long text is shown at first. */
  keep: "start" | "end";
  lines: number;
}

export const Output = memo(function Output({ text, keep, lines }: OutputProps): ReactNode {
  const [whole, setWhole] = useState(false);
  const all = useMemo(() => terminalLines(text), [text]);
  const part = excerpt(all, keep, lines);
  const more = part !== null && <More lines={all.length} whole={whole} onToggle={() => setWhole(!whole)} />;
  const shown = whole || part === null ? all.join("\n") : part;
  return (
    <>
      {keep === "end" && more}
      <Coloured text={shown} />
      {keep === "start" && more}
    </>
  );
});

export const Patch = memo(function Patch({ patch }: { patch: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const all = patch.replace(/\r?\n$/, "").split(/\r?\n/);
  return (
    <>
      <PatchLines lines={whole ? all : all.slice(0, PATCH_LINES)} />
      {all.length > PATCH_LINES && <More lines={all.length} whole={whole} onToggle={() => setWhole(!whole)} />}
    </>
  );
});

function More({ lines, whole, onToggle }: { lines: number; whole: boolean; onToggle(): void }): ReactNode {
  return (
    <button type="button" className={styles.more} aria-expanded={whole} onClick={onToggle}>
      {whole ? "Show less" : lines > 1 ? `Show all ${countOf(lines, "line")}` : "Show all"}
    </button>
  );
}
