// Makes one call of the C API from its row of the table.
import { ERROR_NO_MATCH, MESSAGE_SIZE, OK } from "./api.generated.js";
import { Handle } from "./handle.js";
import { type Argument, encode, type Heap } from "./heap.js";
import { type FunctionRow, type ParameterRow, TinderwildError } from "./model.js";
import { functions, structs } from "./tables.generated.js";
import * as values from "./values.js";

const inputRoles = new Set(["handle", "number", "text", "struct", "vector", "array"]);
const functionNames = new Set(functions.map((row) => row.name));

export type Wrap = (handle: Handle) => unknown;

function elementSize(parameter: ParameterRow): number {
  return values.sizeOf(parameter.base) * (parameter.width ?? 1);
}

export class Call {
  private readonly passed = new Map<string, Argument>();
  private readonly lengths = new Map<string, number>();

  constructor(
    private readonly heap: Heap,
    private readonly row: FunctionRow,
    private readonly receiver: Handle | undefined,
    private readonly wrap: Wrap,
  ) {}

  /** `into` takes the output array in place of a new one, and the last of `given` may then be `first`. */
  make(given: unknown[], into?: ArrayBufferView): unknown {
    const inputs = this.receiver ? [this.receiver, ...given] : given;
    const declared = this.row.parameters.filter((parameter) => inputRoles.has(parameter.role));
    declared.forEach((parameter, index) => this.passed.set(parameter.name, this.input(parameter, inputs[index])));
    if (into) {
      this.passed.set("first", values.toNumber("uint32_t", inputs[declared.length] ?? 0, "first"));
    }
    const list = this.row.parameters.find((parameter) => parameter.role === "outArray");
    this.prepareOutputs();
    if (list) {
      this.prepareList(list, into);
    }
    const result = this.invoke();
    if (this.row.result !== "tw_result") {
      return this.readReturned(result);
    }
    if (result === ERROR_NO_MATCH) {
      return undefined;
    }
    this.check(Number(result));
    return list ? this.readList(list, into) : this.readOutputs(result === OK);
  }

  private address(name: string): number {
    return Number(this.passed.get(name) ?? 0);
  }

  private input(parameter: ParameterRow, value: unknown): Argument {
    const { name, base, role, width = 1 } = parameter;
    if (role === "number") {
      return values.toNumber(base, value, name);
    }
    if (value === undefined || value === null) {
      return 0;
    }
    if (role === "handle") {
      return Handle.of(value, base).address;
    }
    if (role === "text") {
      return this.heap.copy(encode(value, name));
    }
    return role === "array" ? this.inputArray(parameter, value) : this.inputBlock(name, base, width, value);
  }

  private inputArray({ name, base, width = 1 }: ParameterRow, value: unknown): number {
    const [address, count] = values.writeArray(this.heap, base, value, name);
    if (count % width !== 0) {
      throw new RangeError(`${name} must hold whole elements of ${String(width * values.sizeOf(base))} bytes`);
    }
    this.lengths.set(name, count / width);
    return address;
  }

  private inputBlock(name: string, base: string, width: number, value: unknown): number {
    const address = this.heap.allocate(values.sizeOf(base) * width);
    const struct = structs[base];
    if (!struct) {
      values.writeVector(this.heap, [address, base, width], value, name);
      return address;
    }
    values.writeDefaults(this.heap, address, struct);
    const getter = this.row.name.replace(/_set_(def|settings)$/, "_get_$1");
    if (getter !== this.row.name && functionNames.has(getter)) {
      this.check(Number(this.heap.call(getter, ...this.passed.values(), address, struct.size)));
    }
    values.writeFields(this.heap, address, struct, value, name);
    return address;
  }

  /** The value of a count such as "columns" or "block.rows". */
  private measure(path: string): number {
    const [name = "", key = ""] = path.split(".");
    const parameter = this.row.parameters.find((each) => each.name === name);
    const field = structs[parameter?.base ?? ""]?.fields[key];
    if (field && !this.address(name)) {
      throw new TypeError(`${name} must be an object`);
    }
    if (field) {
      return this.heap.view.getUint32(this.address(name) + field[0], true);
    }
    return parameter?.of ? (this.lengths.get(parameter.of) ?? 0) : this.address(name);
  }

  private needed(parameter: ParameterRow): number {
    return (parameter.needs ?? []).reduce((product, path) => product * this.measure(path), 1);
  }

  private checkLength(parameter: ParameterRow, length: number): void {
    if (parameter.needs && length < this.needed(parameter)) {
      throw new RangeError(
        `${parameter.name} has ${String(length)} elements; it needs ${String(this.needed(parameter))}`,
      );
    }
  }

  private prepareOutputs(): void {
    for (const parameter of this.row.parameters) {
      const { name, role } = parameter;
      if (role === "array") {
        this.checkLength(parameter, this.lengths.get(name) ?? Infinity);
      } else if (role === "outText") {
        this.lengths.set(name, MESSAGE_SIZE);
        this.passed.set(name, this.heap.allocate(MESSAGE_SIZE));
      } else if (role === "error" || role === "written" || (role.startsWith("out") && role !== "outArray")) {
        this.passed.set(name, this.heap.allocate(elementSize(parameter)));
      }
    }
  }

  private written(list: ParameterRow): number {
    const count = this.row.parameters.find((parameter) => parameter.role === "written");
    return count ? this.heap.view.getUint32(this.address(count.name), true) : this.needed(list);
  }

  private prepareList(list: ParameterRow, into: ArrayBufferView | undefined): void {
    const room = into ? Math.floor(into.byteLength / elementSize(list)) : Infinity;
    this.checkLength(list, room);
    if (!list.needs && !into) {
      this.check(Number(this.invoke()));
    }
    const length = list.needs || !into ? this.written(list) : room;
    this.lengths.set(list.name, length);
    this.passed.set(list.name, this.heap.allocate(length * elementSize(list)));
  }

  private argument({ name, base, role, of = "" }: ParameterRow): Argument {
    if (role === "length") {
      return values.toNumber(base, this.lengths.get(of) ?? 0, name);
    }
    const measured = role === "size" ? this.row.parameters.find((parameter) => parameter.name === of) : undefined;
    return measured ? elementSize(measured) : (this.passed.get(name) ?? 0);
  }

  private invoke(): Argument {
    return this.heap.call(this.row.name, ...this.row.parameters.map((parameter) => this.argument(parameter)));
  }

  private check(result: number): void {
    if (result < 0) {
      const message = this.passed.has("error") ? this.heap.text(this.address("error")) : this.receiver?.lastMessage();
      throw new TinderwildError(result, message ?? this.heap.text(Number(this.heap.call("tw_result_name", result))));
    }
  }

  private readReturned(result: Argument): unknown {
    const unsigned = typeof result === "bigint" ? BigInt.asUintN(64, result) : result >>> 0;
    if (this.row.result !== "char") {
      return unsigned;
    }
    return unsigned === 0 ? undefined : this.heap.text(Number(unsigned));
  }

  private readList(list: ParameterRow, into: ArrayBufferView | undefined): unknown {
    const count = this.written(list);
    if (!into) {
      return values.readArray(this.heap, this.address(list.name), list.base, count * (list.width ?? 1));
    }
    const bytes = this.heap.bytes(this.address(list.name), count * elementSize(list));
    new Uint8Array(into.buffer, into.byteOffset, into.byteLength).set(bytes);
    return count;
  }

  private readOutput({ name, base, role, width = 0 }: ParameterRow): unknown {
    if (role === "outHandle") {
      return this.wrap(new Handle(this.heap, base, this.heap.view.getUint32(this.address(name), true), this.receiver));
    }
    return values.readValue(this.heap, [this.address(name), base, width]);
  }

  private readOutputs(isComplete: boolean): unknown {
    const outputs = this.row.parameters.filter((parameter) => parameter.role.startsWith("out"));
    const entries = outputs.map((parameter) => [parameter.key ?? "", this.readOutput(parameter)] as const);
    if (entries.length <= 1) {
      return entries[0]?.[1] ?? isComplete;
    }
    return Object.fromEntries(this.row.mayBePartial ? [...entries, ["isComplete", isComplete]] : entries);
  }
}
