// Numbers for nodes. A node keeps its number for the life of the document; the document itself is 1.

const ids = new WeakMap<Node, number>();
const entries = new Map<number, { node: Node; seenIn: number }>();
let lastId = 0;
let walk = 0;

/** Tells this document from every other, whatever the protocol's own ids do. */
export const documentToken = crypto.getRandomValues(new Uint32Array(3)).join('-');

/** Elements that get a node of their own although they mean nothing, because the caller was told of them. */
export const pinned = new Set<Element>();

/** Elements that listen for clicks. Only the driver can find them. */
export const listening = new WeakSet<Element>();

export function idOf(node: Node): number {
  let id = ids.get(node);
  if (id === undefined) ids.set(node, (id = ++lastId));
  const entry = entries.get(id);
  if (entry) entry.seenIn = walk;
  else entries.set(id, { node, seenIn: walk });
  return id;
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
  const concealed: number[] = [];
  entries.forEach((entry, id) => {
    if (entry.seenIn === walk) return;
    if (entry.node.isConnected) concealed.push(id);
    else entries.delete(id);
  });
  return concealed;
}
