// The jobs that handrail cannot do yet. Each names the planned work that it awaits, and how it fails: a job that fails
// in another way, or passes, fails the suite.
const desktop = 'Real work on the desktop';

export const knownFailures = {
  'Writer: find a code on the last page, and note it on the first': { awaits: desktop, fails: /text is not found/ },
};
