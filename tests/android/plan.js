// The test plan of accessibilityFocus, which needs only an MCP client and a screen with two resource ids.
import assert from 'node:assert/strict';

/** Yields each step's name once it has passed, and what the cursor should then be on. */
export async function* plan(client, { resourceId, text, deviceId }) {
  const call = async (name, args = {}) => {
    const result = await client.callTool({ name, arguments: { deviceId, ...args } });
    assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
    assert.equal(result.isError ?? false, 'error' in result.structuredContent);
    return result.structuredContent;
  };
  const succeed = async (args) => {
    const result = await call('accessibilityFocus', args);
    assert.equal(result.success, true, result.error);
    return result.focusedElement;
  };

  const { elements, error } = await call('observe');
  assert.ifError(error);
  const isUnique = (key, view) => view[key] && elements.text.filter((each) => each[key] === view[key]).length === 1;
  const usable = elements.text.filter((view) => isUnique('resource-id', view) && isUnique('text', view));
  resourceId ??= usable[0]?.['resource-id'];
  text ??= usable.findLast((view) => view['resource-id'] !== resourceId && view.package === usable[0].package)?.text;
  assert.ok(resourceId && text, 'The screen needs two texts, each with a resource id of its own');
  yield [`1. found ${resourceId}`, null];

  const first = await succeed({ action: 'set', selector: { resourceId } });
  assert.equal(first['resource-id'], resourceId);
  yield ['2. set the cursor by resource id', first.text];

  for (const read of ['observe', 'requestCurrentFocus'])
    assert.deepEqual((await call(read)).focusedElement.bounds, first.bounds);
  yield ['3. read it back', first.text];

  assert.equal((await succeed({ action: 'set', text })).text, text);
  yield ['4. set it by text', text];

  await succeed({ resourceId });
  assert.equal(await succeed({ action: 'clear', resourceId }), undefined);
  assert.equal((await call('requestCurrentFocus')).focusedElement, null);
  yield ['5. cleared it', null];

  const absent = await call('accessibilityFocus', { action: 'set', resourceId: 'com.example:id/does_not_exist' });
  assert.equal(absent.success, false);
  assert.equal(absent.error, 'Element not found with resource-id: com.example:id/does_not_exist');
  yield ['6. a bad id is an error', null];

  assert.match((await call('accessibilityFocus', { platform: 'ios', resourceId })).error, /only supported on Android/);
  yield ['7. iOS is refused', null];
}
