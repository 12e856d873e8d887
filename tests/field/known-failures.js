// The jobs that handrail cannot do yet. Each names the planned work that it awaits, and how it fails: a job that fails
// in another way, or passes, fails the suite.
const sight = 'See and do all that a person does';
const desktop = 'Real work on the desktop';

export const knownFailures = {
  'AG Grid: sort, and read every row': { awaits: sight, fails: /has no option --all/ },
  'CodeMirror: read the code, change a line and write it back': { awaits: sight, fails: /witness disagrees/ },
  'Gitea: change one line of a file, and commit it': { awaits: sight, fails: /editor is not read whole/ },
  'Gitea: open an issue, and select two labels': { awaits: sight, fails: /has no option "bug"/ },
  'Monaco: read the code, change a line and write it back': { awaits: sight, fails: /witness disagrees/ },
  'Node-RED: drag two nodes from the palette, wire them and deploy': { awaits: sight, fails: /"350,200" is neither/ },
  'SortableJS: move cards that must be held first': { awaits: sight, fails: /witness disagrees/ },
  'Wagtail: make one word bold': { awaits: sight, fails: /no command "select-text"/ },

  'Calc: change a cell far out of view': { awaits: desktop, fails: /Nothing matches cell "B250"/ },
  'Calc: clear one cell while a range is selected': { awaits: desktop, fails: /did not keep ""/ },
  'Writer: find a code on the last page, and note it on the first': { awaits: desktop, fails: /text is not found/ },
};
