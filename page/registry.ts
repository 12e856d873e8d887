// Numbers for nodes. A node keeps its number for the life of the document; the document itself is 1.

interface Entry {
  id: number;
  node: Node;
  seenIn: number;
  isListed: boolean;
}

const byNode = new WeakMap<Node, Entry>();
// Holds its nodes, so those that have left the document are taken off at the end of each walk.
const entries = new Map<number, Entry>();
let lastId = 0;
let walk = 0;

/** Tells this document from every other, whatever the protocol's own ids do. */
export const documentToken = crypto.getRandomValues(new Uint32Array(3)).join('-');

/** Elements that get a node of their own although they mean nothing, because the caller was told of them. */
export const pinned = new Set<Element>();

/** Elements that listen for clicks. Only the driver can find them. */
export const listening = new WeakSet<Element>();

/** The labels, and the elements with a role or ARIA, that the last walk met. */
export const ariaElements: Element[] = [];

export function idOf(node: Node): number {
  let entry = byNode.get(node);
  if (!entry) byNode.set(node, (entry = { id: ++lastId, node, seenIn: walk, isListed: false }));
  if (!entry.isListed) entries.set(entry.id, entry);
  entry.isListed = true;
  entry.seenIn = walk;
  return entry.id;
}

idOf(document);

export function nodeOf(id: number): Node | undefined {
  const node = entries.get(id)?.node;
  return node?.isConnected ? node : undefined;
}

export function beginWalk(): void {
  walk++;
  for (const element of pinned) if (!element.isConnected) pinned.delete(element);
}

/** Lets go of nodes that have left the document, and lists those that remain in it but were not seen. */
export function endWalk(): number[] {
  const hiddenIds: number[] = [];
  entries.forEach((entry, id) => {
    if (entry.seenIn === walk) return;
    entry.isListed = entry.node.isConnected;
    if (entry.isListed) hiddenIds.push(id);
    else entries.delete(id);
  });
  return hiddenIds;
}

/** The number of a node that had a row in the last walk. */
export function seenId(node: Node): number | undefined {
  const entry = byNode.get(node);
  return entry?.seenIn === walk ? entry.id : undefined;
}
