import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import styles from "./Detail.module.css";

interface Props {
  name: string;
  line: string;
  size: string;
  /** At first. */
  open: boolean;
  children: ReactNode;
}

/** One line that opens to a long text. */
export function Entry({ name, line, size, children, ...props }: Props): ReactNode {
  const [open, setOpen] = useState(props.open);
  const Icon = open ? ChevronDown : ChevronRight;
  return (
    <>
      <button type="button" className={styles.entry} aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon size={13} aria-hidden />
        <b>{name}</b> <span>{line}</span> <small>{size}</small>
      </button>
      {open && <div className={styles.message}>{children}</div>}
    </>
  );
}
