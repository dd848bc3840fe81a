import { readPath } from './template.ts';

/** What a browser would remember during one conversation: its cookies, and the id that the service gave it. */
export class ClientMemory {
  /** All turns go to one endpoint, so a cookie's domain and path do not matter. */
  readonly #cookies = new Map<string, string>();
  issuedId: string | number | undefined;

  get hasCookies(): boolean {
    return this.#cookies.size > 0;
  }

  keepCookies(headers: Headers): void {
    for (const line of headers.getSetCookie()) {
      const [, name, value = ''] = /^\s*([^=;]+?)\s*=([^;]*)/.exec(line) ?? [];
      if (name === undefined) continue;
      const read = (key: string) => new RegExp(`;\\s*${key}=([^;]*)`, 'i').exec(line)?.[1];
      const left = read('max-age') ?? Date.parse(read('expires') ?? '') - Date.now();
      if (Number(left) <= 0) this.#cookies.delete(name);
      else this.#cookies.set(name, value.trim());
    }
  }

  /** `own` is the config's header. The service's cookies replace those of the same name. */
  writeCookies(own = ''): { cookie?: string } {
    const kept = own.split(/;\s*/).filter((pair) => pair && !this.#cookies.has(pair.split('=')[0] ?? ''));
    const cookie = [...kept, ...[...this.#cookies].map((pair) => pair.join('='))].join('; ');
    return cookie ? { cookie } : {};
  }

  /** `place` is `header:NAME`, or a path in the values. The newest id counts, because some services give one for each turn. */
  keepId(place: string, headers: Headers, values: unknown[]): void {
    const name = /^header:\s*(.*)/.exec(place)?.[1];
    const found = name === undefined ? values.map((value) => readPath(value, place)) : [headers.get(name)];
    // It must be fit to go back in a header.
    const isId = (id: unknown): id is string | number =>
      typeof id === 'number' || (typeof id === 'string' && /^[ -~]+$/.test(id));
    this.issuedId = found.findLast(isId) ?? this.issuedId;
  }
}
