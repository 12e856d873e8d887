// How many of an application's named, showing controls a snapshot has, by pyatspi's account of them.
export interface NativeNode {
  role: string;
  name: string;
  states: string[];
}

export interface SnapshotNode {
  name: string;
  value?: string;
  native_role?: string;
  children?: SnapshotNode[];
}

const controls =
  /button|check box|combo box|entry|^text$|slider|page tab$|menu item|^menu$|link|list item|table cell|column header/;

export function coverage(native: NativeNode[], tree: SnapshotNode): { total: number; missing: string[] } {
  const ours: SnapshotNode[] = [];
  for (let pending = [tree], node = pending.pop(); node; node = pending.pop()) {
    ours.push(node);
    pending = pending.concat(node.children ?? []);
  }
  const wanted = native.filter(
    ({ role, name, states }) => controls.test(role) && name.trim() && states.includes('showing'),
  );
  const missing = wanted.filter(({ role, name }) => {
    // GTK 3 names a combo box after its choice, which is its value here.
    const at = ours.findIndex(
      (node) => node.native_role === role && [node.name, role === 'combo box' && node.value].includes(name.trim()),
    );
    return ours.splice(at, at < 0 ? 0 : 1).length === 0;
  });
  return { total: wanted.length, missing: missing.map(({ role, name }) => `${role} "${name}"`) };
}
