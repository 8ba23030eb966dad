import { Image as ImageIcon } from "lucide-react";
import { type ComponentProps, createContext, type MouseEvent, memo, type ReactNode, use } from "react";
import ReactMarkdown, { type Components, type ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import { type AtPath, openLink } from "../../../api";
import { CodeBlock } from "../../../kit/CodeBlock";
import shared from "../../../kit/markdown.module.css";
import { showError } from "../../../kit/toast";
import { useAnswer } from "../../../kit/useAnswer";
import type { OpenFile } from "../OpenFile";
import { shell } from "../shell";
import { svgUrl } from "./ImageView";
import styles from "./Preview.module.css";
import { fileTarget, headingSlug } from "./targets";

const Document = createContext<OpenFile | null>(null);

function useTarget(address: string): (AtPath & { tabPath: string }) | null {
  const file = use(Document);
  const path = file?.address && fileTarget(file.address.path, address);
  if (!file?.address || !path) return null;
  const root = file.path.slice(0, -file.address.path.length);
  return { workspace: file.address.workspace, path, tabPath: root + path };
}

function goToHeading(link: Element, fragment: string): void {
  const page = link.closest("article");
  const headings = [...(page?.querySelectorAll("h1, h2, h3, h4, h5, h6") ?? [])];
  const named = (slug: string): boolean => [slug, encodeURIComponent(slug)].includes(fragment);
  const byId = page?.querySelector(`[id="${CSS.escape(fragment)}"]`);
  (byId ?? headings.find(({ textContent }) => named(headingSlug(textContent))))?.scrollIntoView();
}

function Link({ href = "", id, children }: ComponentProps<"a">): ReactNode {
  const target = useTarget(href);
  const onWeb = /^(https?|mailto):/i.test(href);
  if (!target && !onWeb && !href.startsWith("#")) return children;
  function open(event: MouseEvent): void {
    if (event.button > 1) return;
    event.preventDefault();
    if (target) shell.current?.onOpenFile(target.tabPath);
    else if (onWeb) openLink(href).catch(showError);
    else goToHeading(event.currentTarget, href.slice(1));
  }
  return (
    <a id={id} href={onWeb ? href : "#"} title={href} rel="noreferrer" onClick={open} onAuxClick={open}>
      {children}
    </a>
  );
}

/** Only the workspace's own images load: fetching any other would tell its server that the file was read. */
function Picture({ src = "", alt = "" }: ComponentProps<"img">): ReactNode {
  const target = useTarget(src);
  const isImage = target !== null && /\.(png|jpe?g|gif|webp|bmp|ico|svg)$/i.test(target.path);
  const { value, current, error } = useAnswer(
    "files.read",
    isImage ? { workspace: target.workspace, path: target.path } : null,
  );
  const content = current && !error ? value : null;
  if (content?.kind === "image" || content?.kind === "text") {
    return <img src={content.kind === "image" ? content.url : svgUrl(content.text)} alt={alt} />;
  }
  return (
    <span className={shared.unloaded} title={src}>
      <ImageIcon size={13} role="img" aria-label="Image, not loaded" /> {alt || src}
    </span>
  );
}

function Code({ node }: ExtraProps): ReactNode {
  const code = node?.children[0];
  if (code?.type !== "element") return null;
  const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
  const language = /^language-(.*)/.exec(String(code.properties.className))?.[1] ?? "";
  return (
    <div data-line={node?.position?.start.line}>
      <CodeBlock text={text.replace(/\n$/, "")} language={language} closed />
    </div>
  );
}

const components: Components = {
  a: Link,
  img: Picture,
  pre: Code,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "To do"} />,
  table: ({ node, children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: A wide table scrolls by keyboard.
    <div className={shared.table} tabIndex={0} data-line={node?.position?.start.line}>
      <table>{children}</table>
    </div>
  ),
};

/** Gives each block the number of its line, by which the preview follows the text. */
function numberBlocks({ children }: Pick<NonNullable<ExtraProps["node"]>, "children">): void {
  for (const block of children) if (block.type === "element") block.properties.dataLine = block.position?.start.line;
}

const remarkPlugins = [remarkGfm];
const rehypePlugins = [() => numberBlocks];

/** HTML in it is shown as text. */
export const MarkdownView = memo(function MarkdownView({ file, text }: { file: OpenFile; text: string }): ReactNode {
  const fenced = text.replace(/^---\n(\w[\s\S]*?\n)---(?=\n|$)/, "~~~~yaml\n$1~~~~");
  return (
    <Document value={file}>
      <article className={styles.markdown}>
        <ReactMarkdown
          remarkPlugins={remarkPlugins}
          rehypePlugins={rehypePlugins}
          components={components}
          urlTransform={(url) => url}
        >
          {fenced}
        </ReactMarkdown>
      </article>
    </Document>
  );
});
