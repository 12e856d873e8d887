import Chart from 'chart.js/auto';
import { main, report } from './report.js';

const labels = ['Spring', 'Summer', 'Autumn', 'Winter'];
const clicked = [];
main.innerHTML = '<div style="width: 600px"><canvas></canvas></div><p role="status"></p>';
new Chart(main.querySelector('canvas'), {
  type: 'bar',
  data: { labels, datasets: [{ data: [3, 5, 9, 2], backgroundColor: 'rgb(0, 0, 255)' }] },
  options: {
    animation: false,
    plugins: { legend: { display: false } },
    onClick(_, [bar]) {
      clicked.push(labels[bar?.index] ?? 'nothing');
      main.lastChild.textContent = `Chosen: ${clicked.at(-1)}`;
      report(clicked);
    },
  },
});
