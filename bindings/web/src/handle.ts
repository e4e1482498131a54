// An object in the module's memory that JavaScript owns.
import { MESSAGE_SIZE } from "./api.generated.js";
import type { Heap } from "./heap.js";

export class Handle {
  private readonly children = new Set<Handle>();

  constructor(
    readonly heap: Heap,
    readonly kind: string,
    private pointer: number,
    private readonly parent: Handle | undefined,
  ) {
    parent?.children.add(this);
  }

  static of(value: unknown, kind: string): Handle {
    if (!(value instanceof Handle) || value.kind !== kind) {
      throw new TypeError(`a ${kind} is needed`);
    }
    return value;
  }

  get address(): number {
    if (this.pointer === 0) {
      throw new TypeError(`this ${this.kind} has been disposed of`);
    }
    return this.pointer;
  }

  lastMessage(): string | undefined {
    if (this.kind !== "tw_world" && this.kind !== "tw_tree_builder") {
      return this.parent?.lastMessage();
    }
    const error = this.heap.allocate(MESSAGE_SIZE);
    this.heap.call(`${this.kind}_get_error`, this.address, error);
    return this.heap.text(error) || undefined;
  }

  dispose(): void {
    for (const child of this.children) {
      child.dispose();
    }
    this.parent?.children.delete(this);
    this.heap.call(`${this.kind}_destroy`, this.pointer);
    this.pointer = 0;
  }
}
