// Tracks the requests and navigations that an action causes, from inside the page. CDP reports these as events instead.

/** Replaces a method for a while. Returns what puts it back, unless the page has since put in its own. */
function hook<Owner, Name extends keyof Owner>(owner: Owner, name: Name, make: (real: Owner[Name]) => Owner[Name]) {
  const real = owner[name];
  const replacement = (owner[name] = make(real));
  return (): void => {
    if (owner[name] === replacement) owner[name] = real;
  };
}

const isFileField = (target: unknown): target is HTMLInputElement =>
  target instanceof HTMLInputElement && target.type === 'file';

export class RequestTracker {
  /** The addresses of the requests that have no answer yet. */
  readonly requests = new Set<{ url: string }>();
  /** A status of 0 is a request that got no answer. */
  readonly failures: { method: string; url: string; status: number }[] = [];
  started = 0;
  isLeaving = false;
  opensWindow = false;
  /** The field whose chooser was asked for. WebDriver could not answer the real one. */
  chooser: HTMLInputElement | null = null;
  private readonly undos: (() => void)[] = [];

  constructor() {
    this.watchRequests();
    this.watchChoosers();
    this.listen('beforeunload', () => (this.isLeaving = true));
    // Each of these starts its load only in a later task.
    this.listen('submit', (event) => this.expectLoad(event, (event.target as HTMLFormElement).method !== 'dialog'));
    this.undos.push(
      hook(window, 'open', (real) => (...values) => {
        this.opensWindow = true;
        return real.apply(window, values);
      }),
    );
  }

  stop(): void {
    for (const undo of this.undos.splice(0)) undo();
  }

  private listen(type: string, listener: (event: Event) => void): void {
    addEventListener(type, listener, true);
    this.undos.push(() => removeEventListener(type, listener, true));
  }

  private expectLoad(event: Event, loads: boolean): void {
    const target = (event.target as Element).getAttribute('target') ?? '';
    setTimeout(() => {
      if (event.defaultPrevented || !loads) return;
      if (target === '_blank') this.opensWindow = true;
      else if (target === '' || target === '_self' || target === '_top') this.isLeaving = true;
    });
  }

  private begin(url: unknown, method: unknown): (status?: number) => void {
    const request = { url: URL.parse(url instanceof Request ? url.url : String(url), location.href)?.href ?? '' };
    this.requests.add(request);
    this.started++;
    return (status) => {
      this.requests.delete(request);
      if (status !== undefined && (status === 0 || status >= 400)) {
        this.failures.push({ method: String(method).toUpperCase(), url: request.url, status });
      }
    };
  }

  private watchRequests(): void {
    const begin = this.begin.bind(this);
    this.undos.push(
      hook(window, 'fetch', (real) => (...values) => {
        const answer = real.apply(window, values);
        const end = begin(values[0], values[1]?.method ?? (values[0] instanceof Request ? values[0].method : 'GET'));
        // A promise of its own, so that a failure that the page does not handle is still reported.
        return answer.then(
          (response) => (end(response.ok || response.status === 0 ? undefined : response.status), response),
          (error: unknown) => {
            end((error as Error | undefined)?.name === 'AbortError' ? undefined : 0);
            throw error;
          },
        );
      }),
      hook(
        XMLHttpRequest.prototype,
        'open',
        (real) =>
          function (this: XMLHttpRequest, ...values: unknown[]) {
            Reflect.apply(real, this, values);
            const watch = (): void => {
              const end = begin(values[1], values[0]);
              this.addEventListener('error', () => end(0));
              this.addEventListener('loadend', () => end(this.status || undefined));
            };
            this.addEventListener('loadstart', watch, { once: true });
          },
      ),
    );
  }

  private watchChoosers(): void {
    const take = (field: HTMLInputElement): void => void (this.chooser = field);
    this.listen('click', (event) => {
      const [target] = event.composedPath();
      const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
      if (link?.target === '_blank' || (link && (event as MouseEvent).ctrlKey)) this.opensWindow = true;
      if (!isFileField(target)) return;
      event.preventDefault();
      take(target);
    });
    // A field that is in no document raises no event here.
    for (const name of ['click', 'showPicker'] as const) {
      this.undos.push(
        hook(
          HTMLInputElement.prototype,
          name,
          (real) =>
            function (this: HTMLInputElement) {
              if (this.type === 'file' && (!this.isConnected || name === 'showPicker')) take(this);
              else real.call(this);
            },
        ),
      );
    }
  }
}
