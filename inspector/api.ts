// What the server gives: the data of `inspection`, `history` and `sessions`.

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** They come in document order, and the first is the target itself. */
export interface TreeNode {
  role: string;
  name: string;
  parent?: number;
  ref?: string;
  value?: string;
  states?: string[];
  level?: number;
  bounds?: Box;
  out_of_view?: boolean;
}

export interface Finding {
  node: number;
  rule: string;
  wcag: string;
  severity: string;
  element: string;
  message: string;
  fix: string;
}

export interface Inspection {
  title: string;
  url: string;
  area: Box;
  picture?: string;
  no_picture?: string;
  nodes: TreeNode[];
  order: { node: number; speech: string }[];
  findings: Finding[];
}

export interface Action {
  number: number;
  time: number;
  ms: number;
  command: string;
  ok: boolean;
  text: string;
}

interface Answers {
  inspection: Inspection;
  history: Action[];
  sessions: { name: string }[];
}

export async function ask<Name extends keyof Answers>(
  name: Name,
  query: Record<string, string> = {},
): Promise<Answers[Name]> {
  const response = await fetch(`/${name}?${new URLSearchParams(query).toString()}`).catch(() => {
    throw new Error('The inspector has stopped. Run `handrail inspect` again.');
  });
  if (!response.ok) throw new Error(await response.text());
  const { data, error } = (await response.json()) as {
    data: Answers[Name];
    error?: { message: string; suggestion: string };
  };
  if (error) throw new Error(`${error.message}. ${error.suggestion}`);
  return data;
}
