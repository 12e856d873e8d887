import assert from 'node:assert/strict';
import { join } from 'node:path';
import { it } from 'node:test';
import { overStdio } from '../serve/support.js';
import { root } from '../web/support.js';
import { plan } from './plan.js';

export function cursorTests(phone) {
  const { h } = phone;
  const speech = async (...args) => (await h.data('reader', ...args)).speech;

  async function automobile(t) {
    await phone.launch(t, 'settings');
    return overStdio(t, h, '--tools', 'automobile', '--session', 'default');
  }

  it('passes the test plan, and leaves TalkBack running', async (t) => {
    await phone.shell('phone', 'talkback', 'on');
    t.after(() => phone.shell('phone', 'talkback', 'off'));
    await phone.saw('exploring true');
    const { client } = await automobile(t);
    let steps = 0;
    for await (const [, cursor] of plan(client, { resourceId: 'com.example:id/title', text: 'Settings' })) {
      assert.equal(await phone.cursor(), cursor ?? '');
      ++steps;
    }
    assert.equal(steps, 7);
    await phone.never(['exploring false']);
  });

  it('passes it as it is run on a real device', async (t) => {
    await phone.launch(t, 'settings');
    const { status, out } = await h.run([join(root, 'tests/android/check-device.js')], { file: process.execPath });
    assert.match(out, /^ok 1\. found com.example:id\/title\n[^]*"Settings"\n[^]*ok 7\./);
    assert.equal(status, 0);
  });

  it('takes exactly one selector, and has the documented errors', async (t) => {
    const { call } = await automobile(t);
    const focus = async (args) => (await call('accessibilityFocus', args)).structuredContent;
    for (const [args, error] of [
      [{}, 'accessibilityFocus requires a selector: provide one of resourceId, text, or contentDesc.'],
      [{ action: 'clear', text: '' }, 'requires a selector'],
      [{ text: 'Settings', selector: { resourceId: 'title' } }, 'exactly one selector'],
      [{ action: 'move', text: 'Settings' }, 'action must be'],
      [{ text: 'Sett' }, 'Element not found for selector: text "Sett"'],
      [{ contentDesc: 'Settings' }, 'Element not found for selector: content-desc "Settings"'],
      [{ text: 'No id here' }, 'Matched element has no resource-id; accessibility focus requires one.'],
      [
        { text: 'Wi-Fi' },
        'Selector text "Wi-Fi" resolves to resource-id "com.example:id/label", which is shared by 2 elements',
      ],
      [
        { resourceId: 'label' },
        'resourceId "label" resolves to resource-id "com.example:id/label", which is shared by 2',
      ],
      [{ deviceId: '5A2B1C3D-0000-4000-8000-0123456789AB' }, 'only supported on Android (TalkBack)'],
    ]) {
      const result = await focus(args);
      assert.ok(result.success === false && result.error.includes(error), JSON.stringify(result));
    }
    assert.equal(await phone.cursor(), '');

    const { focusedElement, confirmed } = await focus({ contentDesc: "what's THIS" });
    assert.deepEqual(
      [focusedElement.class, focusedElement.clickable, confirmed],
      ['android.widget.ImageButton', true, true],
    );
    assert.equal(
      (await focus({ action: 'clear', resourceId: 'title' })).focusedElement['resource-id'],
      'com.example:id/help',
    );
    const order = (await call('requestTraversalOrder', {})).structuredContent;
    assert.equal(order.elements[order.focusedIndex]['content-desc'], 'What’s this');
    assert.equal(order.totalCount, 9);
    await focus({ ref: /@e\d+/.exec((await focus({ text: 'Bluetooth' })).suggestion)[0] });
    assert.equal(await phone.cursor(), 'Bluetooth');
  });

  it("goes in TalkBack's order, and explores by touch only while the cursor is in use", async (t) => {
    await phone.launch(t, 'settings');
    assert.deepEqual(
      (await h.data('reader', 'order')).map((stop) => stop.speech),
      [
        'Example, heading level 1',
        'Welcome, heading level 2',
        'Read me early',
        'Settings, button',
        'What’s this, button',
        'Wi-Fi, Not in use, switch, not checked',
        'Bluetooth, Not in use, switch, not checked',
        'No id here',
        '9:41',
      ],
    );
    assert.equal(await speech('current'), null);
    await phone.doing(['reader', 'set', '"Welcome"'], 'exploring true');
    assert.equal(await speech('next'), 'Read me early');
    assert.equal(await phone.cursor(), 'Read me early');
    assert.match(await speech('next', '--role', 'switch'), /^Wi-Fi/);
    assert.match(await h.text('reader', 'next', '--role', 'heading'), /^no next heading; the cursor stays on "Wi-Fi/);
    assert.equal(await speech('previous'), 'What’s this, button');
    await h.text('reader', 'set', '"No id here"');
    assert.match(await h.text('reader', 'order'), /"No id here" \[e\d+\] \[cursor\]/);
    await phone.doing(['reader', 'clear'], 'exploring false');
    assert.equal(await phone.cursor(), '');
    await h.text('reader', 'next');
    await phone.doing(['close'], 'exploring false');
  });

  it('scrolls to the next stop', async (t) => {
    await phone.launch(t, 'contacts');
    await h.text('reader', 'set', 'listitem "Contact 6" >> button');
    assert.equal(await speech('next'), 'Contact 7');
    assert.equal(await phone.cursor(), 'Contact 7');
    await h.text('launch', 'form');
    await h.text('reader', 'set', '"Item 30"');
    assert.equal(await phone.cursor(), 'Item 30');
  });
}
