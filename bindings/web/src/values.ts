// Numbers, arrays and structs, between JavaScript and the module's memory.
import { type Argument, encode, type Heap } from "./heap.js";
import type { FieldRow, StructRow } from "./model.js";
import { structs } from "./tables.generated.js";

interface TypedArrayKind {
  BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, offset?: number, length?: number): ArrayBufferView & ArrayLike<Argument>;
}

const kinds: Partial<Record<string, TypedArrayKind>> = {
  char: Uint8Array,
  uint8_t: Uint8Array,
  uint16_t: Uint16Array,
  uint32_t: Uint32Array,
  flag: Uint32Array,
  int32_t: Int32Array,
  tw_result: Int32Array,
  uint64_t: BigUint64Array,
  tw_id: BigUint64Array,
  float: Float32Array,
  double: Float64Array,
};

function kindOf(base: string): TypedArrayKind {
  return kinds[base] ?? Uint32Array;
}

export function sizeOf(base: string): number {
  return structs[base]?.size ?? kindOf(base).BYTES_PER_ELEMENT;
}

function refuse(name: string, value: unknown, wanted: string): never {
  throw new TypeError(`${name} is ${typeof value === "string" ? "a string" : String(value)}; it must be ${wanted}`);
}

/** Refuses what would otherwise wrap around or turn into 0 without a word. */
export function toNumber(base: string, value: unknown, name: string): Argument {
  if (base === "flag") {
    return typeof value === "boolean" ? Number(value) : refuse(name, value, "true or false");
  }
  if (base === "float" || base === "double") {
    return typeof value === "number" ? value : refuse(name, value, "a number");
  }
  if (typeof value !== "bigint" && !Number.isSafeInteger(value)) {
    refuse(name, value, "a whole number below 2^53, or a bigint");
  }
  const whole = BigInt(value as Argument);
  const bits = 8 * sizeOf(base);
  if (whole !== (kindOf(base) === Int32Array ? BigInt.asIntN(bits, whole) : BigInt.asUintN(bits, whole))) {
    throw new RangeError(`${name} is ${String(value)}, which does not fit a ${base}`);
  }
  return kindOf(base) === BigUint64Array ? whole : Number(whole);
}

function numbersAt(heap: Heap, address: number, base: string, count: number): Record<number, Argument> {
  return new (kindOf(base))(heap.view.buffer, address, count);
}

function writeNumbers(heap: Heap, address: number, base: string, values: ArrayLike<unknown>, name: string): void {
  const numbers = numbersAt(heap, address, base, values.length);
  for (let i = 0; i < values.length; i++) {
    numbers[i] = toNumber(base, values[i], name);
  }
}

export function writeVector(heap: Heap, [address, base, length]: FieldRow, value: unknown, name: string): void {
  const values = (value ?? []) as ArrayLike<unknown>;
  // A long array is a list, whose length another field gives.
  if (length <= 6 ? values.length !== length : !(values.length <= length)) {
    throw new TypeError(`${name} must be an array of ${String(length)} numbers`);
  }
  writeNumbers(heap, address, base, values, name);
}

function writeField(heap: Heap, field: FieldRow, value: unknown, name: string): void {
  const [address, base, length] = field;
  if (base === "pointer") {
    const text = heap.copy(encode(value, name));
    heap.view.setUint32(address, text, true);
  } else if (base === "char") {
    const text = encode(value, name);
    if (text.length >= length) {
      throw new RangeError(`${name} is too long; it may have at most ${String(length - 1)} bytes`);
    }
    heap.bytes(address, length).fill(0).set(text);
  } else if (structs[base]) {
    writeFields(heap, address, structs[base], value, name);
  } else if (length > 0) {
    writeVector(heap, field, value, name);
  } else {
    writeNumbers(heap, address, base, [value], name);
  }
}

export function writeFields(heap: Heap, address: number, struct: StructRow, given: unknown, name: string): void {
  if (typeof given !== "object" || given === null) {
    throw new TypeError(`${name} must be an object`);
  }
  for (const [key, value] of Object.entries(given)) {
    const field = Object.hasOwn(struct.fields, key) ? struct.fields[key] : undefined;
    if (!field) {
      throw new TypeError(`${name} has no field '${key}'; it has: ${Object.keys(struct.fields).join(", ")}`);
    }
    if (value !== undefined) {
      writeField(heap, [address + field[0], field[1], field[2]], value, `${name}.${key}`);
    }
  }
}

export function writeDefaults(heap: Heap, address: number, struct: StructRow): void {
  if (struct.init) {
    heap.call(struct.init, address, struct.size);
  } else if (struct.isSized) {
    heap.view.setUint32(address, struct.size, true);
  }
}

/** Copies an array in. Gives its address and its count of structs or of numbers. */
export function writeArray(heap: Heap, base: string, given: unknown, name: string): [number, number] {
  const struct = structs[base];
  if (given instanceof ArrayBuffer && base === "uint8_t") {
    return writeArray(heap, base, new Uint8Array(given), name);
  }
  if (ArrayBuffer.isView(given) && (struct ?? given instanceof kindOf(base))) {
    return [heap.copy(given), given.byteLength / sizeOf(base)];
  }
  const items = given as ArrayLike<unknown>;
  if (typeof given !== "object" || !Number.isInteger(items.length)) {
    throw new TypeError(`${name} must be an array`);
  }
  const address = heap.allocate(items.length * sizeOf(base));
  for (let i = 0; struct && i < items.length; i++) {
    writeDefaults(heap, address + i * struct.size, struct);
    writeFields(heap, address + i * struct.size, struct, items[i], name);
  }
  if (!struct) {
    writeNumbers(heap, address, base, items, name);
  }
  return [address, items.length];
}

export function readValue(heap: Heap, [address, base, length]: FieldRow): unknown {
  if (base === "pointer" || base === "char") {
    return heap.text(base === "char" ? address : heap.view.getUint32(address, true));
  }
  if (base === "flag") {
    return heap.view.getUint32(address, true) !== 0;
  }
  const struct = structs[base];
  if (!struct) {
    const numbers = new (kindOf(base))(heap.view.buffer, address, Math.max(length, 1));
    return length > 0 ? Array.from(numbers) : numbers[0];
  }
  const fields = Object.entries(struct.fields) as [string, FieldRow][];
  return Object.fromEntries(
    fields.map(([key, [offset, ...rest]]) => [key, readValue(heap, [address + offset, ...rest])]),
  );
}

/** Copies an array out: structs as objects, and numbers as a typed array. */
export function readArray(heap: Heap, address: number, base: string, count: number): unknown {
  if (structs[base]) {
    return Array.from({ length: count }, (_, i) => readValue(heap, [address + i * sizeOf(base), base, 0]));
  }
  return new (kindOf(base))(heap.bytes(address, count * sizeOf(base)).slice().buffer);
}
