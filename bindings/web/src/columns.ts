// Blackboard columns, whose format comes from the kind of typed array.
import * as api from "./api.generated.js";
import type { Handle } from "./handle.js";
import { encode } from "./heap.js";
import { type Id, TinderwildError } from "./model.js";
import { writeArray } from "./values.js";

/** Bools, integers, reals, reals, ids. A Float64Array with three numbers for each agent holds vectors. */
export type Column = Uint8Array | Int32Array | Float32Array | Float64Array | BigUint64Array;

declare module "./api.generated.js" {
  interface BlackboardMethods {
    /** Writes one key for many agents, all or none. */
    writeColumn(key: string, agents: ArrayLike<Id>, column: Column): boolean;
    /** Reads one key for many agents. A missing entry reads as zeros, and makes the result false. */
    readColumn(key: string, agents: ArrayLike<Id>, column: Column): boolean;
  }
}

const formats = [
  [Uint8Array, 1, api.COLUMN_BOOL],
  [Int32Array, 1, api.COLUMN_INT32],
  [Float32Array, 1, api.COLUMN_FLOAT],
  [Float64Array, 1, api.COLUMN_DOUBLE],
  [Float64Array, 3, api.COLUMN_VECTOR],
  [BigUint64Array, 1, api.COLUMN_ID],
] as const;

function transfer(world: Handle, verb: string, key: string, agents: ArrayLike<Id>, column: Column): boolean {
  const { heap } = world;
  const format = formats.find(([kind, width]) => column instanceof kind && column.length === width * agents.length);
  if (!format) {
    throw new TypeError("column must be a typed array with one number for each agent, or three doubles");
  }
  return heap.scoped(() => {
    const [ids, count] = writeArray(heap, "tw_id", agents, "agents");
    const text = heap.copy(encode(key, "key"));
    const address = heap.copy(column);
    const result = Number(
      heap.call(`tw_blackboard_${verb}_column`, world.address, text, format[2], ids, count, address, 0),
    );
    if (result < 0) {
      throw new TinderwildError(result, world.lastMessage() ?? "");
    }
    if (verb === "read") {
      new Uint8Array(column.buffer, column.byteOffset, column.byteLength).set(heap.bytes(address, column.byteLength));
    }
    return result === api.OK;
  });
}

export function columnMethods(world: Handle): Pick<api.BlackboardMethods, "writeColumn" | "readColumn"> {
  return {
    writeColumn: (key, agents, column) => transfer(world, "write", key, agents, column),
    readColumn: (key, agents, column) => transfer(world, "read", key, agents, column),
  };
}
