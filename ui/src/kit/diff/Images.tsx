import { type ReactNode, useState } from "react";
import type { Side } from "../../api";
import { formatBytes } from "../format";
import styles from "./Images.module.css";
import type { SideName } from "./layout";
import { type DiffSource, describeSide } from "./notes";

export function Images({ source, titles }: { source: DiffSource; titles: Record<SideName, string> }): ReactNode {
  return (
    <div className={styles.images}>
      {(["old", "new"] as const).map((name) => (
        <Picture key={`${name} ${source[name].bytes}`} name={name} title={titles[name]} side={source[name]} />
      ))}
    </div>
  );
}

function Picture({ name, title, side }: { name: SideName; title: string; side: Side }): ReactNode {
  const [dimensions, setDimensions] = useState<string | null>(null);
  const [broken, setBroken] = useState(false);
  return (
    <figure className={styles.picture} data-side={name}>
      <figcaption>
        <strong>{title}</strong>
        {dimensions && <span>{dimensions}</span>}
        {side.image && <span>{formatBytes(side.bytes)}</span>}
      </figcaption>
      <div className={styles.frame}>
        {side.image && !broken ? (
          <img
            src={side.image}
            alt={title}
            onLoad={({ currentTarget }) =>
              setDimensions(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)
            }
            onError={() => setBroken(true)}
          />
        ) : (
          <p>{broken ? "This image cannot be drawn" : describeSide(side)}</p>
        )}
      </div>
    </figure>
  );
}
