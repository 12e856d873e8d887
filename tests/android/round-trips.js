// For scripts/bench: counts what reaches the simulated phone for one snapshot.
import { Phone } from './support.js';

const phone = new Phone();
await phone.start();
try {
  const { device } = await phone.launch(null, 'long');
  const views = (await phone.h.data('views')).length;
  device.log.length = 0;
  await phone.h.text('snapshot', '--full');
  console.log(`Round trips to the device for a snapshot of ${views} views: ${device.log.length}`);
} finally {
  await phone.stop();
}
