// A React application made of third-party widgets that follow the ARIA Authoring Practices, and a virtual list.
import { useVirtualizer } from '@tanstack/react-virtual';
import {
  Accordion,
  Checkbox,
  ContextMenu,
  Dialog,
  DropdownMenu,
  RadioGroup,
  Select,
  Slider,
  Switch,
  Tabs,
} from 'radix-ui';
import { useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

window.state = { opened: [] };
const record = (key) => (value) => (window.state[key] = value);
const popup = { background: 'white', border: '1px solid' };

function Widgets() {
  const [name, setName] = useState('Ann');
  const [day, setDay] = useState('');
  Object.assign(window.state, { name, day });
  return (
    <>
      <label>
        Name <input value={name} onChange={({ target }) => setName(target.value.replace(/\d/g, ''))} />
      </label>
      <label>
        Day <input type="date" value={day} onChange={({ target }) => setDay(target.value)} />
      </label>
      <Select.Root onValueChange={record('fruit')}>
        <Select.Trigger aria-label="Fruit">
          <Select.Value placeholder="Pick one" />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content style={popup}>
            <Select.Viewport>
              {['Apple', 'Pear', 'Plum'].map((fruit) => (
                <Select.Item key={fruit} value={fruit.toLowerCase()}>
                  <Select.ItemText>{fruit}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <label>
        <Checkbox.Root onCheckedChange={record('terms')}>✓</Checkbox.Root> Terms
      </label>
      <Switch.Root aria-label="Dark" onCheckedChange={record('dark')}>
        ◐
      </Switch.Root>
      <RadioGroup.Root aria-label="Size" onValueChange={record('size')}>
        <RadioGroup.Item value="s">Small</RadioGroup.Item>
        <RadioGroup.Item value="l">Large</RadioGroup.Item>
      </RadioGroup.Root>
      <Slider.Root
        step={2}
        onValueChange={record('volume')}
        style={{ position: 'relative', display: 'flex', width: 200, height: 20 }}
      >
        <Slider.Thumb aria-label="Volume" style={{ display: 'block', width: 20, height: 20 }} />
      </Slider.Root>
      <Tabs.Root defaultValue="a">
        <Tabs.List>
          <Tabs.Trigger value="a">Account</Tabs.Trigger>
          <Tabs.Trigger value="b">Billing</Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content value="a">Your account</Tabs.Content>
        <Tabs.Content value="b">Your bills</Tabs.Content>
      </Tabs.Root>
      <Accordion.Root type="single" collapsible>
        <Accordion.Item value="a">
          <Accordion.Header>
            <Accordion.Trigger>Returns</Accordion.Trigger>
          </Accordion.Header>
          <Accordion.Content>Within a fortnight</Accordion.Content>
        </Accordion.Item>
      </Accordion.Root>
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>Options</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content style={popup}>
            <DropdownMenu.Item onSelect={() => record('menu')('rename')}>Rename</DropdownMenu.Item>
            <DropdownMenu.CheckboxItem checked={false} onCheckedChange={record('pinned')}>
              Pinned
            </DropdownMenu.CheckboxItem>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      <ContextMenu.Root>
        <ContextMenu.Trigger>A file</ContextMenu.Trigger>
        <ContextMenu.Portal>
          <ContextMenu.Content style={popup}>
            <ContextMenu.Item>Duplicate</ContextMenu.Item>
          </ContextMenu.Content>
        </ContextMenu.Portal>
      </ContextMenu.Root>
      <Dialog.Root>
        <Dialog.Trigger>Invite</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: 'fixed', inset: 0 }} />
          <Dialog.Content style={{ ...popup, position: 'fixed', top: 100, left: 100 }}>
            <Dialog.Title>Invitation</Dialog.Title>
            <Dialog.Close>Cancel</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </>
  );
}

// Keyed by slot, so that scrolling hands each row's nodes to another row.
function VirtualList() {
  const scroller = useRef(null);
  const list = useVirtualizer({
    count: 10_000,
    getScrollElement: () => scroller.current,
    estimateSize: () => 30,
    overscan: 8,
  });
  return (
    <div ref={scroller} aria-label="Tickets" style={{ height: 150, overflow: 'auto' }}>
      <div style={{ height: list.getTotalSize(), position: 'relative' }}>
        {list.getVirtualItems().map(({ index, start }, slot) => (
          <div key={slot} style={{ position: 'absolute', top: start }}>
            Ticket {index} <button onClick={() => window.state.opened.push(index)}>Open</button>
          </div>
        ))}
      </div>
    </div>
  );
}

createRoot(document.getElementById('app')).render(
  <>
    <Widgets />
    <VirtualList />
  </>,
);
