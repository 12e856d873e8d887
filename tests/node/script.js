// Runs the functions that its parent sends, each with the package and what earlier ones have kept in it.
import * as handrail from '../../node/dist/module.mjs';

const scope = { ...handrail };
process.on('message', async ([source, args]) => {
  try {
    process.send({ value: await (0, eval)(source)(scope, ...args) });
  } catch (error) {
    const { name, code, message, suggestion } = error;
    process.send({ error: { name, code, message, suggestion, isError: error instanceof Error } });
  }
});
