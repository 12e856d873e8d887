// rc-select is what Ant Design's Select is made of.
import Select from 'rc-select';
import { createRoot } from 'react-dom/client';
import ReactSelect from 'react-select';

const state = (window.state = {});
const options = Array.from({ length: 60 }, (_, at) => ({ label: `Item ${at}`, value: at }));
const box = (name, props) => (
  <Select
    aria-label={name}
    options={options}
    optionFilterProp="label"
    onChange={(value) => (state[name] = value)}
    style={{ width: 300, margin: 8, display: 'block' }}
    {...props}
  />
);

createRoot(document.getElementById('app')).render(
  <>
    <ReactSelect
      aria-label="Plain"
      options={options}
      isSearchable={false}
      onChange={({ value }) => (state.Plain = value)}
    />
    {box('Several', { mode: 'multiple', showSearch: false })}
    {box('Long', { showSearch: false })}
    {box('Searched', { showSearch: true })}
  </>,
);
