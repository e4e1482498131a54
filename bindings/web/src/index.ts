// Tinderwild for Node and for browsers.
import type { Library } from "./api.generated.js";
import { Call } from "./call.js";
import { columnMethods } from "./columns.js";
import type { Handle } from "./handle.js";
import { Heap } from "./heap.js";
import { functions } from "./tables.generated.js";

export * from "./api.generated.js";
export type { Column } from "./columns.js";
export { type Disposal, type Given, type Id, TinderwildError } from "./model.js";

type Methods = Record<string, unknown>;

function asView(into: unknown): ArrayBufferView {
  if (!ArrayBuffer.isView(into)) {
    throw new TypeError("into must be a typed array or a DataView");
  }
  return into;
}

function addMethods(owner: Methods, heap: Heap, receiver?: Handle): Methods {
  for (const row of functions.filter((each) => each.receiver === (receiver?.kind ?? ""))) {
    const group = row.group ? ((owner[row.group] ??= {}) as Methods) : owner;
    const make = (given: unknown[], into?: ArrayBufferView): unknown =>
      heap.scoped(() => new Call(heap, row, receiver, wrap).make(given, into));
    group[row.method] = (...given: unknown[]) => make(given);
    if (row.parameters.some((parameter) => parameter.role === "outArray")) {
      group[`${row.method}Into`] = (into: unknown, ...given: unknown[]) => make(given, asView(into));
    }
  }
  return owner;
}

function wrap(handle: Handle): unknown {
  const methods = handle as unknown as Methods;
  if (handle.kind === "tw_world") {
    methods.blackboard = columnMethods(handle);
  }
  return addMethods(methods, handle.heap, handle);
}

async function fetchBytes(url: URL | string): Promise<BufferSource> {
  if (String(url).startsWith("file:")) {
    // Named through a variable, so that bundlers for browsers leave it alone.
    const moduleName = "node:fs/promises";
    const files = (await import(/* webpackIgnore: true */ /* @vite-ignore */ moduleName)) as {
      readFile(path: URL): Promise<BufferSource>;
    };
    return files.readFile(new URL(url));
  }
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`${String(url)} could not be fetched: status ${String(response.status)}`);
  }
  return response.arrayBuffer();
}

/** Starts the WebAssembly module, from the package's own file unless given its address or its bytes. */
export async function load(
  source: URL | string | BufferSource = new URL("tinderwild.wasm", import.meta.url),
): Promise<Library> {
  const bytes = typeof source === "string" || source instanceof URL ? await fetchBytes(source) : source;
  const heap = new Heap((await WebAssembly.instantiate(bytes)).instance.exports);
  heap.call("_initialize");
  // Clients tell a server that has restarted by this. It never reaches the simulation.
  heap.call("seed_nonce", Math.random());
  return addMethods({}, heap) as unknown as Library;
}
