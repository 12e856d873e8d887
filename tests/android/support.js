// Debian's adb server, with a simulated phone behind it. The phone says for itself what has happened to it.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before } from 'node:test';
import { promisify } from 'node:util';
import { eventually, Handrail, root, Witness } from '../web/support.js';
import { Adbd } from './adbd.js';

const programs = ['app_process', 'uiautomator', 'input', 'screencap', 'cmd', 'am', 'ps', 'phone'];
const run = promisify(execFile);

export class Phone extends Witness {
  h = new Handrail();
  devices = [];

  async start() {
    assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Run this through tests/isolated');
    const port = String(20000 + (process.pid % 10000));
    Object.assign(this.h.env, { HOME: this.h.folder, TMPDIR: this.h.folder, ANDROID_ADB_SERVER_PORT: port });
    for (const name of ['ADB_SERVER_SOCKET', 'ANDROID_ADB_SERVER_ADDRESS', 'ANDROID_SERIAL']) delete this.h.env[name];
    const built = join(root, 'build');
    const options = [
      '-XX:TieredStopAtLevel=1',
      '-XX:+UseSerialGC',
      `-Djava.io.tmpdir=${this.h.folder}`,
      '-Drobolectric.offline=true',
      `-Drobolectric.dependency.dir=${built}/phone/lib`,
    ];
    const path = `${built}/phone/classes:${built}/android/classes:${built}/phone/lib/*`;
    this.jvm = spawn('java', [...options, '-cp', path, 'org.junit.runner.JUnitCore', 'phone.Phone'], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    this.exited = once(this.jvm, 'exit');
    const lines = createInterface(this.jvm.stdout);
    lines.on('line', (line) => this.lines.push(line.replace(/^\.?told /, '')));
    const listens = eventually(() => this.lines.find((line) => line.startsWith('port ')).slice(5), 90_000);
    this.port = await Promise.race([listens, this.exited.then(() => assert.fail(this.lines.join('\n')))]);
    this.controls = this.environment();
  }

  async stop() {
    await this.h.run(['daemon', 'stop']);
    await this.adb('kill-server');
    this.devices.forEach((device) => device.close());
    this.jvm.stdin.end();
    await this.exited;
    await this.h.dispose();
  }

  adb = async (...args) => (await run('adb', args, { env: this.h.env })).stdout;
  /** Runs one of the phone's programs, with neither adb nor handrail in between. */
  shell = async (name, ...args) => (await run(name, args, { env: this.controls })).stdout;
  cursor = () => this.shell('phone', 'cursor');

  /** `scripts` replace programs of those names. */
  environment(scripts = {}) {
    const home = mkdtempSync(join(this.h.folder, 'device-'));
    mkdirSync(join(home, 'bin'));
    for (const name of programs.filter((each) => !scripts[each]))
      symlinkSync(join(root, 'tests/android/program'), join(home, 'bin', name));
    for (const [name, script] of Object.entries(scripts))
      writeFileSync(join(home, 'bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return { HOME: home, PATH: `${home}/bin:/usr/bin:/bin`, PHONE_PORT: this.port };
  }

  /** Connects the phone to the adb server. With a test, it is gone again when that ends, and the session closed. */
  async plug(t, { scripts, ...settings } = {}) {
    const device = await Object.assign(new Adbd(this.environment(scripts)), settings).listen();
    this.devices.push(device);
    this.lines.length = 0;
    t?.after(async () => {
      await this.h.text('close');
      await this.adb('disconnect', device.serial).catch(() => {});
      device.close();
      await eventually(async () => assert.equal(await this.shell('phone', 'slot'), 'free'), 10_000);
    });
    // For one that is not authorized, adb waits in vain.
    const connecting = this.adb('connect', device.serial);
    if (device.isAuthorized) await connecting;
    await eventually(async () =>
      assert.match(await this.adb('devices'), new RegExp(`${device.serial}\\t(device|unauthorized)`)),
    );
    return device;
  }

  never(lines) {
    return super.never(lines, () => this.shell('phone', 'ping'), 'pong');
  }

  doing = (command, effect) => this.after(this.h, command, effect);

  /** Plugs the phone in for one test, and makes one of its applications the target. */
  async launch(t, app, settings) {
    const device = await this.plug(t, settings);
    return { device, shown: await this.h.text('launch', app, '--device', device.serial) };
  }
}

export function usePhone() {
  const phone = new Phone();
  before(() => phone.start());
  after(() => phone.stop());
  return phone;
}
