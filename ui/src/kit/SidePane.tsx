import type { ReactNode } from "react";
import styles from "./SidePane.module.css";

/** The frame of a view in the sidebar. */
export function SidePane(props: { title: string; actions?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className={styles.pane} aria-label={props.title}>
      <div className={styles.header}>
        <h2 className={styles.title}>{props.title}</h2>
        {props.actions}
      </div>
      {props.children}
    </section>
  );
}
