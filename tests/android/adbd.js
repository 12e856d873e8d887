// The device's end of adb's protocol, on loopback. Commands go through a real shell, as they do on a device.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';

function message(command, first, second, payload = Buffer.alloc(0)) {
  const header = Buffer.alloc(24);
  header.write(command);
  [first, second, payload.length, 0, ~header.readUInt32LE(0) >>> 0].forEach((word, at) =>
    header.writeUInt32LE(word, 4 + 4 * at),
  );
  return Buffer.concat([header, payload]);
}

function record(kind, bytes) {
  const length = Buffer.alloc(4);
  length.writeUInt32LE(bytes.length);
  return Buffer.concat([Buffer.from(kind), length, Buffer.from(bytes)]);
}

/** Calls `take` with the bytes so far, and keeps what it does not take. It returns how many it took. */
function reader(take) {
  let bytes = Buffer.alloc(0);
  return (more) => {
    bytes = Buffer.concat([bytes, more]);
    for (let taken; (taken = take(bytes));) bytes = bytes.subarray(taken);
  };
}

export class Adbd {
  /** Every service that was opened, and every line sent to one. */
  log = [];
  files = new Map();
  /** All that commands have printed. */
  sent = '';
  features = 'shell_v2,cmd';
  isAuthorized = true;
  isPlugged = true;
  /** Sees each entry of the log before it has any effect. */
  onLog = () => {};
  sockets = new Set();

  constructor(env) {
    this.env = env;
  }

  async listen() {
    this.server = createServer({ noDelay: true }, (socket) => (this.isPlugged ? this.serve(socket) : socket.destroy()));
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.serial = `127.0.0.1:${this.server.address().port}`;
    return this;
  }

  unplug() {
    this.isPlugged = false;
    for (const socket of this.sockets) socket.destroy();
  }

  close() {
    this.unplug();
    this.server.close();
  }

  note(entry) {
    this.log.push(entry);
    this.onLog(entry);
    return this.isPlugged;
  }

  serve(socket) {
    const streams = new Map();
    this.sockets.add(socket);
    socket.on('error', () => {}).on('close', () => streams.forEach((stream) => stream.hangUp()));
    const handlers = {
      CNXN: (version, size) => {
        const banner = `device::ro.product.name=phone;ro.product.model=Test Phone;features=${this.features}`;
        socket.write(
          this.isAuthorized
            ? message('CNXN', version, size, Buffer.from(banner))
            : message('AUTH', 1, 0, Buffer.alloc(20)),
        );
      },
      AUTH: (kind) => kind === 2 && socket.write(message('AUTH', 1, 0, Buffer.alloc(20))),
      OPEN: (id, unused, payload) => {
        const service = payload.toString().replace(/\0$/, '');
        if (!this.note(service)) return;
        socket.write(message('OKAY', id, id));
        streams.set(id, this.open(service, new Outbox(socket, id)));
      },
      WRTE: (id, unused, payload) => {
        socket.write(message('OKAY', id, id));
        streams.get(id)?.receive(payload);
      },
      OKAY: (id) => streams.get(id)?.outbox.acknowledge(),
      CLSE: (id) => streams.get(id)?.hangUp(),
    };
    const take = (bytes) => {
      const end = bytes.length < 24 ? Infinity : 24 + bytes.readUInt32LE(12);
      if (bytes.length < end) return 0;
      handlers[bytes.toString('latin1', 0, 4)](bytes.readUInt32LE(4), bytes.readUInt32LE(8), bytes.subarray(24, end));
      return end;
    };
    socket.on('data', reader(take));
  }

  open(service, outbox) {
    if (service === 'sync:') return { outbox, hangUp() {}, receive: this.sync(outbox) };
    const isFramed = service.startsWith('shell,v2');
    const command = service.slice(service.indexOf(':') + 1);
    const child = spawn('/bin/sh', ['-c', command], { env: this.env, cwd: this.env.HOME, detached: true });
    child.stdin.on('error', () => {});
    child.stdout.on('data', (bytes) => {
      this.sent += bytes;
      outbox.send(isFramed ? record([1], bytes) : bytes);
    });
    child.stderr.on('data', (bytes) => outbox.send(isFramed ? record([2], bytes) : bytes));
    child.on('close', (status) => {
      if (isFramed) outbox.send(record([3], [status ?? 129]));
      outbox.send(null);
    });
    const receive = reader((bytes) => {
      const end = bytes.length < 5 ? Infinity : 5 + bytes.readUInt32LE(1);
      if (bytes.length < end) return 0;
      if (this.note(bytes.toString('utf8', 5, end))) child.stdin.write(bytes.subarray(5, end));
      return end;
    });
    const hangUp = () => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, 'SIGHUP');
    return { outbox, receive, hangUp };
  }

  sync(outbox) {
    let path;
    return reader((bytes) => {
      const kind = bytes.toString('latin1', 0, 4);
      const end = bytes.length < 8 ? Infinity : 8 + (kind === 'DONE' ? 0 : bytes.readUInt32LE(4));
      if (bytes.length < end) return 0;
      if (kind === 'SEND') this.files.set((path = bytes.toString('utf8', 8, end).split(',')[0]), Buffer.alloc(0));
      if (kind === 'DATA') this.files.set(path, Buffer.concat([this.files.get(path), bytes.subarray(8, end)]));
      if (kind === 'DONE') outbox.send(this.isFull ? record('FAIL', 'No space left on device') : record('OKAY', ''));
      return end;
    });
  }
}

/** Each message of a stream waits for the one before it to be acknowledged. Null closes the stream. */
class Outbox {
  queue = [];
  isFree = true;

  constructor(socket, id) {
    Object.assign(this, { socket, id });
  }

  send(bytes) {
    this.queue.push(bytes);
    if (this.isFree) this.acknowledge();
  }

  acknowledge() {
    this.isFree = this.queue.length === 0;
    if (this.isFree) return;
    const bytes = this.queue.shift();
    this.socket.write(bytes ? message('WRTE', this.id, this.id, bytes) : message('CLSE', this.id, this.id));
  }
}
