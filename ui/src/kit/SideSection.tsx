import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { WireError } from "../api";
import { Button } from "./Button";
import { grouped } from "./format";
import { Sentence } from "./Sentence";
import styles from "./SideSection.module.css";
import { useStored, writeStored } from "./stored";

export interface SideSectionProps {
  /** Whether it is open is stored under this. */
  id: string;
  title: string;
  count?: number;
  /** Icon buttons, at the end of its heading. */
  actions?: ReactNode;
  openAtFirst?: boolean;
  /** Open, it takes a share of the sidebar's height, and its content scrolls by itself. Otherwise it fits its content. */
  fills?: boolean;
  children: ReactNode;
}

const keyOf = (id: string): string => `section.${id}`;

export function openSection(id: string): void {
  writeStored(keyOf(id), true);
}

/** For one that is folded at first. */
export function useSectionOpen(id: string): boolean {
  return useStored(keyOf(id), false)[0];
}

/** A part of a sidebar's view that folds. Its content is mounted only while it is open. */
export function SideSection(props: SideSectionProps): ReactNode {
  const { id, title, count, actions, openAtFirst = false, fills = false, children } = props;
  const [open, setOpen] = useStored(keyOf(id), openAtFirst);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <section className={styles.section} aria-label={title} data-section={id} data-open={open} data-fills={fills}>
      <div className={styles.header}>
        <h3 className={styles.heading}>
          <button type="button" className={styles.toggle} aria-expanded={open} onClick={() => setOpen(!open)}>
            <Chevron size={14} aria-hidden />
            <span className={styles.title}>{title}</span>
            {count ? <span className={styles.count}>{grouped(count)}</span> : null}
          </button>
        </h3>
        {actions && <div className={styles.actions}>{actions}</div>}
      </div>
      {open && <div className={styles.body}>{children}</div>}
    </section>
  );
}

/** A section has no room for an `ErrorState`. */
export function SectionError({ error, onRetry }: { error: WireError; onRetry(): void }): ReactNode {
  return (
    <div className={styles.error} role="alert">
      <p>
        <Sentence>{error.message}</Sentence>{" "}
        <span className={styles.hint}>
          <Sentence>{error.hint}</Sentence>
        </span>
      </p>
      <Button onClick={() => onRetry()}>Try again</Button>
    </div>
  );
}
