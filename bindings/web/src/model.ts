/** Names an object of a world. 0n is none. */
export type Id = bigint;

type GivenValue<T> = T extends bigint
  ? bigint | number
  : T extends number[]
    ? ArrayLike<number>
    : T extends object
      ? Given<T>
      : T;

/** A struct as a call takes it. What is left out has its default, or in a `set` call keeps its present value. */
export type Given<T> = { [Key in keyof T]?: GivenValue<T[Key]> };

export interface Disposal {
  /** Frees it, and first whatever was made from it. The garbage collector never does. */
  dispose(): void;
}

/** A call that the library refused. It changed nothing. */
export class TinderwildError extends Error {
  constructor(
    /** One of the ERROR_ constants. */
    readonly result: number,
    message: string,
  ) {
    super(message);
    this.name = "TinderwildError";
  }
}

export type FieldRow = [offset: number, base: string, length: number];

export interface StructRow {
  size: number;
  isSized: boolean;
  init: string;
  fields: Partial<Record<string, FieldRow>>;
}

/** A parameter of a C function. The roles are those of the generator. */
export interface ParameterRow {
  name: string;
  base: string;
  role: string;
  width?: number;
  of?: string;
  needs?: string[];
  key?: string;
}

export interface FunctionRow {
  name: string;
  receiver: string;
  group: string;
  method: string;
  result: string;
  mayBePartial: boolean;
  parameters: ParameterRow[];
}
