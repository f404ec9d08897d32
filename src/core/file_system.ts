/**
 * The engine's access to local files. A host supplies it; without one, no tool reads or writes a local file.
 * @module
 */

/** A regular file that may be read. It holds no bytes and no open descriptor. */
export interface LocalFile {
  /** The absolute path, with symbolic links resolved. */
  path: string;
  /** The last segment of `path`. */
  name: string;
  /** The size in bytes when the file was opened. */
  size: number;
  /** Reads the bytes from `start` up to `end`. Throws a conflict if the file has been replaced or truncated. */
  read(start: number, end: number): Promise<Uint8Array<ArrayBuffer>>;
}

/** A path that may be written, and what is there now. */
export interface PathStatus {
  /** The absolute path, with symbolic links resolved. */
  path: string;
  /** Whether it is an existing directory. */
  isDirectory?: boolean;
  /** The size of the existing file. */
  size?: number;
  /** Changes whenever the existing file does. Undefined if there is no file. */
  version?: string;
}

/** Each method takes a path as a user gives it, and throws a `ToolError` unless it is in an allowed directory. */
export interface FileSystem {
  /** Opens a regular file for reading. */
  openFile(path: string): Promise<LocalFile>;
  /** Resolves a path, which need not exist. */
  getStatus(path: string): Promise<PathStatus>;
  /**
   * Atomically writes `content` to `expected.path`, creating its parent directories, and returns the number of bytes.
   * Throws a conflict unless the path still has the status `expected`. An error of `content` is rethrown unchanged.
   */
  writeFile(expected: PathStatus, content: ReadableStream<Uint8Array>): Promise<number>;
}
