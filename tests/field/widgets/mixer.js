import noUiSlider from 'nouislider';
import 'nouislider/dist/nouislider.css';
import Split from 'split.js';
import { main, report } from './report.js';

main.innerHTML = `<style>.gutter { background: silver; cursor: col-resize }</style>
  <div style="display: flex; width: 800px; height: 300px">
    <section><h2>Tracks</h2></section>
    <section><h2>Mixer</h2><div id="volume" style="height: 200px; margin: 20px"></div></section>
  </div>`;
const reportAll = () => report({ volume: Number(volume.get()), share: Math.round(panes.getSizes()[0]) });
const panes = Split([...main.querySelectorAll('section')], { onDragEnd: reportAll });
const volume = noUiSlider.create(main.querySelector('#volume'), {
  start: 3,
  step: 1,
  range: { min: 0, max: 10 },
  orientation: 'vertical',
  handleAttributes: [{ 'aria-label': 'Volume' }],
});
volume.on('set', reportAll);
