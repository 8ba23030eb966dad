// biome-ignore-all lint/suspicious/noArrayIndexKey: blocks have no identity but their place

import { ChevronDown, ChevronRight, FoldVertical } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { shortCount } from "../../../kit/format";
import { splitBlocks } from "../markdown/blocks";
import { Markdown } from "../markdown/Markdown";
import type { Compaction } from "../transcript/transcript";
import type { Disclosure } from "./Lines";
import styles from "./Lines.module.css";

export function CompactionLine({ compaction, open, onToggle }: { compaction: Compaction } & Disclosure): ReactNode {
  const { summary, tokensBefore, tokensAfter } = compaction;
  const blocks = useMemo(() => splitBlocks(summary), [summary]);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <>
      <div className={styles.divider}>
        <button type="button" aria-expanded={open} onClick={onToggle}>
          <FoldVertical size={14} aria-hidden />
          <span>
            Compacted from {shortCount(tokensBefore)} to {shortCount(tokensAfter)} tokens
          </span>
          <Chevron size={14} aria-hidden />
        </button>
      </div>
      {open && (
        <div className={styles.summary}>
          <p className={styles.caption}>The model has this in place of the older turns.</p>
          {blocks.map((block, index) => (
            <Markdown key={index} {...block} />
          ))}
        </div>
      )}
    </>
  );
}
