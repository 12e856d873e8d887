import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { it } from 'node:test';

export function fallbackTests(phone) {
  const { h, doing } = phone;
  const broken = { scripts: { app_process: 'echo Aborted >&2; exit 134' } };

  it('says once why the agent does not run', async (t) => {
    for (const [settings, cause] of [
      [broken, 'The agent ended with status 134: "Aborted"'],
      [{ features: '' }, 'The agent needs Android 7'],
      [{ isFull: true }, 'No space left on device'],
      [{ scripts: { app_process: 'sleep 60' } }, 'The agent did not start in time'],
    ]) {
      const { serial } = await phone.plug(t, settings);
      const shown = await h.text('snapshot', '--device', serial);
      assert.ok(shown.includes(cause) && shown.includes('`uiautomator dump`'), shown);
      assert.doesNotMatch(await h.text('snapshot'), /uiautomator/);
    }
  });

  it('taps, chooses, scrolls and goes back', async (t) => {
    await phone.launch(t, 'form', broken);
    assert.match(await doing(['click', 'button "Save"'], 'clicked Save'), /~ text "Saved"/);
    await doing(['check', '"Gift wrap"'], 'Gift wrap true');
    await doing(['select', 'combobox', 'Large'], 'Size Large');
    assert.match(await h.text('menu', '"Options"'), /menuitem "Rename"/);
    await doing(['click', '"Rename"'], 'chose Rename');
    assert.match(await doing(['scroll', 'down'], 'scrolled'), /^scrolled down \d+ px[^]*\+ button "Item 9"/);
    assert.match(await h.text('press', 'Back'), /Good morning/);
  });

  it('keeps text as text through the shell, and refuses what it cannot type before typing any', async (t) => {
    const { device } = await phone.launch(t, 'form', broken);
    const [name, secret] = [await h.ref('textbox', ''), await h.ref('textbox', '', 1)];
    for (const text of [`it's $(touch a) "b" \`touch c\`; d & e > f * \\ #`, '-100%s %%s % s', ''])
      await doing(['fill', name, '--', text], `Name ${text}`);
    assert.deepEqual(readdirSync(device.env.HOME), ['bin']);
    assert.doesNotMatch(await doing(['fill', secret, 'hunter2'], 'Secret hunter2'), /hunter/);
    await doing(['type', name, 'Ada\n'], 'entered Name');
    device.log.length = 0;
    for (const command of [
      ['fill', name, 'Zoë'],
      ['type', name, 'ab😀'],
      ['fill', 'slider', '5'],
      ['press', 'Control+a'],
      ['click', '"Save"', '--double'],
      ['reader', 'set', '"Save"'],
    ])
      assert.match(await h.fails('ACTION_NOT_SUPPORTED', ...command), /agent/);
    assert.deepEqual(
      device.log.filter((entry) => entry.includes('input')),
      [],
    );
    assert.match(await h.text('reader', 'order'), /"Save, button"[^]*is an estimate/);
  });

  it('never taps the row that has moved into the place of another', async (t) => {
    await phone.launch(t, 'contacts', broken);
    const [first, third] = [await h.ref('button', 'Delete', 0), await h.ref('button', 'Delete', 2)];
    await phone.shell('phone', 'recycle');
    await h.text('wait', '--text', 'Contact 7');
    await h.fails('STALE_REF', 'click', first);
    assert.match(await h.text('click', third), /Delete Contact 3\?/);
  });

  it('names the cause of a dump or a tap that fails', async (t) => {
    const failing = (scripts) => phone.plug(t, { scripts: { ...broken.scripts, ...scripts } });
    const restless = await failing({ uiautomator: 'echo "ERROR: could not get idle state."' });
    assert.match(await h.fails('ACTION_FAILED', 'snapshot', '--device', restless.serial), /never kept still/);
    const held = await failing({ uiautomator: 'echo "Killed "' });
    assert.match(await h.fails('ACTION_FAILED', 'snapshot', '--device', held.serial), /Another testing tool/);
    const strict = await failing({ input: 'echo "java.lang.SecurityException: INJECT_EVENTS" >&2; exit 255' });
    await h.text('launch', 'form', '--device', strict.serial);
    assert.match(await h.fails('ACTION_FAILED', 'click', '"Save"'), /INJECT_EVENTS[^]*Security settings/);
    strict.onLog = () => strict.unplug();
    await h.fails('TARGET_GONE', 'snapshot');
  });
}
