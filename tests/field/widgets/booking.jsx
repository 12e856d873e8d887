import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import { useEffect, useRef, useState } from 'react';
import DatePicker from 'react-datepicker/dist/es/index.js';
import 'react-datepicker/dist/react-datepicker.css';
import { createRoot } from 'react-dom/client';
import OtpInput from 'react-otp-input';
import { main, report } from './report.js';

const [first, last] = [new Date(2031, 2, 3), new Date(2031, 2, 20)];

function Booking() {
  const [[arrival, setArrival], [departure, setDeparture], [code, setCode]] = [
    useState(first),
    useState(first),
    useState(''),
  ];
  const field = useRef();
  useEffect(() => {
    flatpickr(field.current, {
      allowInput: true,
      defaultDate: first,
      maxDate: last,
      onChange: ([date]) => setArrival(date),
    });
  }, []);
  const book = () => report({ arrival: arrival?.getDate(), departure: departure?.getDate(), code });
  return (
    <>
      <p>
        <label>
          Arrival <input ref={field} />
        </label>
      </p>
      <label htmlFor="departure">Departure</label>
      <DatePicker id="departure" selected={departure} onChange={setDeparture} maxDate={last} dateFormat="yyyy-MM-dd" />
      <div style={{ margin: '340px 0 20px' }}>
        <OtpInput value={code} onChange={setCode} numInputs={6} renderInput={(props) => <input {...props} />} />
      </div>
      <button onClick={book}>Book</button>
    </>
  );
}

createRoot(main).render(<Booking />);
