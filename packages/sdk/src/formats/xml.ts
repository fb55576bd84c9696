import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { damaged } from "./faults.js";
import { checkLimit, limits } from "./limits.js";

export type { XmlElement };

/** Checks the size of the tree from the text alone, before any of it is built. */
function checkTags(name: string, text: string): void {
  let depth = 0;
  let tags = 0;
  for (let at = text.indexOf("<"); at >= 0; at = text.indexOf("<", at + 1)) {
    checkLimit(name, ++tags, limits.xmlTags, "XML tags");
    const close = text.startsWith("<![CDATA[", at) ? "]]>" : text.startsWith("<!--", at) ? "-->" : ">";
    const kind = text[at + 1];
    at = text.indexOf(close, at);
    if (at < 0) return;
    if (kind === "/") depth--;
    else if (kind !== "!" && kind !== "?" && text[at - 1] !== "/") depth++;
    checkLimit(name, depth, limits.nesting, "levels of nesting");
  }
}

/** The root element, which must be `rootName`. No entity is expanded and no DTD is fetched. */
export function readXml(name: string, text: string, rootName: string): XmlElement {
  checkTags(name, text);
  let root: XmlElement | null;
  try {
    root = parseXml(text, { ignoreUndefinedEntities: true }).root;
  } catch {
    throw damaged(name, "its XML is cut short or malformed");
  }
  if (root?.name !== rootName) throw damaged(name, `its XML is not ${rootName}`);
  return root;
}

export const childrenOf = (parent: XmlElement | undefined, name: string): XmlElement[] =>
  parent?.children.filter((child): child is XmlElement => child instanceof XmlElement && child.name === name) ?? [];

export const childOf = (parent: XmlElement | undefined, name: string): XmlElement | undefined =>
  childrenOf(parent, name)[0];

export const textOf = (parent: XmlElement | undefined, name: string): string => childOf(parent, name)?.text ?? "";

/** One entry of the MetaData that GIFTI and CIFTI elements carry. */
export function metadataOf(parent: XmlElement | undefined, key: string): string | undefined {
  const entry = childrenOf(childOf(parent, "MetaData"), "MD").find((pair) => textOf(pair, "Name").trim() === key);
  return textOf(entry, "Value").trim() || undefined;
}

export function labelsOf(parent: XmlElement | undefined): Map<number, string> | undefined {
  const labels = childrenOf(childOf(parent, "LabelTable"), "Label");
  if (labels.length === 0) return undefined;
  // Early GIFTI files say Index for Key.
  return new Map(labels.map(({ attributes, text }) => [Number(attributes.Key ?? attributes.Index), text.trim()]));
}

export const escapeXml = (text: string): string =>
  text.replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`).replace(/[^\t\n\r\x20-\ufffd]/g, " ");

export function toXml({ name, attributes, children }: XmlElement, changes: Record<string, string> = {}): string {
  const pairs = Object.entries({ ...attributes, ...changes }).map(([key, value]) => ` ${key}="${escapeXml(value)}"`);
  const inner = children.map((child) =>
    child instanceof XmlElement ? toXml(child) : "text" in child ? escapeXml(child.text) : "",
  );
  return `<${name}${pairs.join("")}>${inner.join("")}</${name}>`;
}
