// Tasks of clicking, choosing and typing.
export const solutions = {
  'click-test': ({ run, ref }) => run('click', ref('button "Click Me!"')),
  'enter-text': async ({ run, ref, query }) => {
    await run('fill', ref('textbox'), /"(.*)"/.exec(query)[1]);
    await run('click', ref('button "Submit"'));
  },
};
