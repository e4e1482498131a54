// The module's memory, and blocks of it that last for one call.
import { ERROR_MEMORY } from "./api.generated.js";
import { TinderwildError } from "./model.js";

export type Argument = number | bigint;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function encode(text: unknown, name: string): Uint8Array {
  if (typeof text !== "string" || text.includes("\0")) {
    throw new TypeError(`${name} must be a string without U+0000`);
  }
  return encoder.encode(text);
}

export class Heap {
  private readonly memory: WebAssembly.Memory;
  private readonly blocks: number[] = [];
  private cachedView: DataView;

  constructor(private readonly exports: WebAssembly.Exports) {
    this.memory = exports.memory as WebAssembly.Memory;
    this.cachedView = new DataView(this.memory.buffer);
  }

  call(name: string, ...values: Argument[]): Argument {
    return (this.exports[name] as (...values: Argument[]) => Argument)(...values);
  }

  /** Any call may grow the memory and so end every view of it: ask again after each. */
  get view(): DataView {
    if (this.cachedView.buffer !== this.memory.buffer) {
      this.cachedView = new DataView(this.memory.buffer);
    }
    return this.cachedView;
  }

  bytes(address: number, size?: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, address, size);
  }

  /** Runs some work, and then frees what it allocated. */
  scoped<T>(work: () => T): T {
    const start = this.blocks.length;
    try {
      return work();
    } finally {
      for (const block of this.blocks.splice(start)) {
        this.call("free", block);
      }
    }
  }

  /** Zeroed, and never null. */
  allocate(size: number): number {
    const address = size < 2 ** 31 ? Number(this.call("calloc", Math.max(size, 1), 1)) >>> 0 : 0;
    if (address === 0) {
      throw new TinderwildError(ERROR_MEMORY, "out of memory");
    }
    this.blocks.push(address);
    return address;
  }

  /** Copies bytes in, with a zero after them. */
  copy(source: ArrayBufferView): number {
    const address = this.allocate(source.byteLength + 1);
    this.bytes(address).set(new Uint8Array(source.buffer, source.byteOffset, source.byteLength));
    return address;
  }

  text(address: number): string {
    const bytes = this.bytes(address);
    return address === 0 ? "" : decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}
