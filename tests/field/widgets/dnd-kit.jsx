import { closestCenter, DndContext, PointerSensor, useSensor, useSensors } from '@dnd-kit/core';
import { arrayMove, SortableContext, useSortable } from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { main, report } from './report.js';

function Song({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = {
    padding: 14,
    margin: 6,
    width: 240,
    border: '1px solid',
    transform: CSS.Transform.toString(transform),
    transition,
  };
  return (
    <div ref={setNodeRef} style={style} {...attributes} {...listeners}>
      {id}
    </div>
  );
}

function Playlist() {
  const [songs, setSongs] = useState(['Dawn', 'Noon', 'Dusk', 'Night', 'Rain']);
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { delay: 250, tolerance: 5 } }));
  const drop = ({ active, over }) =>
    over && setSongs(arrayMove(songs, songs.indexOf(active.id), songs.indexOf(over.id)));
  useEffect(() => report(songs), [songs]);
  return (
    <DndContext sensors={sensors} collisionDetection={closestCenter} onDragEnd={drop}>
      <SortableContext items={songs}>
        {songs.map((id) => (
          <Song key={id} id={id} />
        ))}
      </SortableContext>
    </DndContext>
  );
}

createRoot(main).render(<Playlist />);
