import { hardCases } from '../cases.js';
import { useHandrail } from './support.js';

const { h, site } = useHandrail();
hardCases(h, site, undefined, 'sight');
