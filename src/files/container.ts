const ZIP_SIGNATURE = "504b0304";
const COMPOUND_FILE_SIGNATURE = "d0cf11e0";

/** Whether `bytes` are a ZIP archive, which is the container of docx, xlsx and pptx files. */
export const isZipArchive = (bytes: Uint8Array): boolean => bytes.subarray(0, 4).toHex() === ZIP_SIGNATURE;

/** Whether `bytes` are in the container of legacy Office and WPS files, and of encrypted current ones. */
export const isCompoundFile = (bytes: Uint8Array): boolean => bytes.subarray(0, 4).toHex() === COMPOUND_FILE_SIGNATURE;
