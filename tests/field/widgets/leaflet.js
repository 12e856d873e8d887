import { divIcon, map, marker, polygon } from 'leaflet';
import 'leaflet/dist/leaflet.css';
import { main, report } from './report.js';

main.style = 'width: 600px; height: 400px';
const view = map(main).setView([0, 0], 5);
const opened = [];
const reportView = () => report({ opened, zoom: view.getZoom() });

polygon([
  [1, 1],
  [1, 6],
  [5, 1],
])
  .bindPopup('Orchard')
  .addTo(view);
marker([0, 20], { title: 'Far barn', icon: divIcon({ iconSize: [20, 20] }) })
  .bindPopup('Hay store')
  .addTo(view);
view.on('popupopen', ({ popup }) => (opened.push(popup.getContent()), reportView()));
view.on('zoomend', reportView);
