const WORD = 2 ** 32;

export const keyIn = (cells: Uint32Array, row: number): number =>
  (cells[row] as number) + (cells[row + 1] as number) * WORD;

/** Rows of 32-bit numbers, each opening with a 53-bit key. It goes to and from disk as it lies in memory. */
export class Table {
  private index?: Map<number, number>;
  private searches = 0;

  constructor(
    readonly width: number,
    public cells: Uint32Array = new Uint32Array(0),
    /** Kept up by every write, so that saving never has to read the old rows. */
    public checksum = 0,
    /** Cells in use. A row is known by the position of its first cell. */
    public length = 0,
  ) {}

  get(cell: number): number {
    return this.cells[cell] as number;
  }

  set(cell: number, value: number): void {
    this.checksum = (this.checksum + Math.imul(value - this.get(cell), 2 * cell + 1)) | 0;
    this.cells[cell] = value;
  }

  keyAt(row: number): number {
    return keyIn(this.cells, row);
  }

  add(key: number): number {
    const row = this.length;
    this.length += this.width;
    if (this.length > this.cells.length) {
      const grown = new Uint32Array(this.length * 2 + 64);
      grown.set(this.cells);
      this.cells = grown;
    }
    this.set(row, key >>> 0);
    this.set(row + 1, Math.floor(key / WORD));
    this.index?.set(key, row);
    return row;
  }

  /** The last row with this key, or -1. A statusline asks once or twice, so only a long scan pays for an index. */
  find(key: number): number {
    if (this.index) return this.index.get(key) ?? -1;
    for (let row = this.length - this.width, tries = 16; row >= 0 && tries-- > 0; row -= this.width) {
      if (this.keyAt(row) === key) return row;
    }
    if (++this.searches > 64) {
      this.index = new Map();
      for (let row = 0; row < this.length; row += this.width) this.index.set(this.keyAt(row), row);
      return this.find(key);
    }
    for (let cell = this.length; cell > 0; ) {
      cell = this.cells.lastIndexOf(key >>> 0, cell - 1);
      if (cell >= 0 && cell % this.width === 0 && this.keyAt(cell) === key) return cell;
    }
    return -1;
  }

  used(): Uint32Array {
    return this.cells.subarray(0, this.length);
  }

  isIntact(): boolean {
    let sum = 0;
    for (let cell = 0; cell < this.length; cell++) sum = (sum + Math.imul(this.get(cell), 2 * cell + 1)) | 0;
    return sum === this.checksum;
  }
}
