/**
 * A file as text, since a `Blob` does not survive a message to or from the background worker.
 * @param {Blob} file
 * @returns {Promise<string>}
 */
export function toDataUrl(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result)));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(file);
  });
}

/** @param {string} dataUrl */
export async function fromDataUrl(dataUrl) {
  if (!dataUrl.startsWith("data:")) throw new TypeError("Not a data URL");
  return (await fetch(dataUrl)).blob();
}
