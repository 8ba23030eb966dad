import { FileText } from "lucide-react";
import { type ReactNode, type Ref, useEffect, useMemo, useState } from "react";
import { baseName, grouped } from "../../../kit/format";
import { onDemand } from "../../../kit/onDemand";
import { EmptyState } from "../../../kit/states";
import { previewKind } from "../modes";
import type { OpenFile } from "../OpenFile";
import { ImageView, svgUrl } from "./ImageView";
import styles from "./Preview.module.css";

const MarkdownView = onDemand(async () => (await import("./MarkdownView")).MarkdownView);

const PAUSE_MS = 200;
const LONGEST_MARKDOWN = 500_000;

/** Brings the block that holds a line of the text to the top. */
export function scrollPreview(preview: HTMLElement, line: number): void {
  const blocks = [...preview.querySelectorAll<HTMLElement>("[data-line]")];
  const index = blocks.findLastIndex((block) => Number(block.dataset.line) <= line);
  const [block, next = block] = [blocks[index], blocks[index + 1]];
  if (!block || !next) return;
  const start = Number(block.dataset.line);
  const within = (line - start) / (Number(next.dataset.line) - start || 1);
  preview.scrollTop = line === 1 ? 0 : block.offsetTop + within * (next.offsetTop - block.offsetTop);
}

/** The unsaved text as it will look. It follows once the keys pause. */
export function Preview({ file, ref }: { file: OpenFile; ref: Ref<HTMLElement> }): ReactNode {
  const [shown, setShown] = useState(file.text);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const unsubscribe = file.subscribe(() => {
      clearTimeout(timer);
      timer = setTimeout(() => setShown(file.text), PAUSE_MS);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [file]);
  const text = useMemo(() => shown.toString(), [shown]);

  function content(): ReactNode {
    if (text.trim() === "")
      return (
        <EmptyState icon={FileText} title="Nothing to preview">
          The file is empty.
        </EmptyState>
      );
    if (previewKind(file.path) === "svg") return <ImageView name={baseName(file.path)} url={svgUrl(text)} />;
    if (text.length <= LONGEST_MARKDOWN) return <MarkdownView file={file} text={text} />;
    return (
      <EmptyState icon={FileText} title="Too long to preview">
        A preview takes up to {grouped(LONGEST_MARKDOWN)} characters.
      </EmptyState>
    );
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls by keyboard.
    <section ref={ref} className={styles.preview} aria-label={`Preview of ${file.path}`} tabIndex={0}>
      {content()}
    </section>
  );
}
