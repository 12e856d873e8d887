// Stand-ins for showOpenFilePicker() and showSaveFilePicker(), whose dialogs no protocol can answer. The first opens a
// file field's chooser, and the second makes a download of what is written.

interface PickerOptions {
  multiple?: boolean;
  suggestedName?: string;
}

type Chunk = BlobPart | { type: string; data?: BlobPart };

function handleOf(name: string, getFile: () => File): object {
  const granted = (): Promise<string> => Promise.resolve('granted');
  const createWritable = (): Promise<object> => {
    const parts: BlobPart[] = [];
    const write = (chunk: Chunk): void => {
      const part = typeof chunk === 'object' && 'type' in chunk && !(chunk instanceof Blob) ? chunk.data : chunk;
      if (part === undefined) throw new DOMException('Only appending is supported', 'NotSupportedError');
      parts.push(part);
    };
    const close = (): void => {
      const link = Object.assign(document.createElement('a'), {
        href: URL.createObjectURL(new Blob(parts)),
        download: name,
      });
      link.click();
    };
    const promised = (step: (chunk: Chunk) => void) => (chunk: Chunk) => Promise.resolve(chunk).then(step);
    return Promise.resolve(
      Object.assign(new WritableStream({ write, close }), { write: promised(write), close: promised(close) }),
    );
  };
  return {
    kind: 'file',
    name,
    getFile: () => Promise.resolve(getFile()),
    createWritable,
    queryPermission: granted,
    requestPermission: granted,
  };
}

export const filePickers = {
  showOpenFilePicker: (options?: PickerOptions): Promise<object[]> =>
    new Promise((resolve) => {
      const field = Object.assign(document.createElement('input'), {
        type: 'file',
        multiple: options?.multiple === true,
      });
      field.onchange = () => resolve([...(field.files ?? [])].map((file) => handleOf(file.name, () => file)));
      field.click();
    }),

  showSaveFilePicker(options?: PickerOptions): Promise<object> {
    const name = options?.suggestedName ?? 'Untitled';
    return Promise.resolve(handleOf(name, () => new File([], name)));
  },
};
