import { type ReactNode, useState } from "react";
import type { Image } from "../../../api";
import { Dialog } from "../../../kit/Dialog";
import styles from "./CallBody.module.css";

/** The chat is too narrow to read a screenshot in, so it opens larger. */
export function Picture({ image, name }: { image: Image; name: string }): ReactNode {
  const [enlarged, setEnlarged] = useState(false);
  const source = `data:${image.media_type};base64,${image.data}`;
  return (
    <>
      <button type="button" className={styles.picture} title="Enlarge" onClick={() => setEnlarged(true)}>
        <img className={styles.image} src={source} alt={name} />
      </button>
      {enlarged && (
        <Dialog open wide title={name.slice(0, 200)} onClose={() => setEnlarged(false)}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long page scrolls by keyboard */}
          <img className={styles.enlarged} src={source} alt="Enlarged" tabIndex={0} data-autofocus />
        </Dialog>
      )}
    </>
  );
}
