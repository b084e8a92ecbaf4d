/** Finds the page's images, and reports each change that may bear on a badge. */

/** Half a screen ahead, so that a badge is usually ready when its image arrives. */
const NEAR_SCREEN = "50%";

/**
 * @param {(image: HTMLImageElement, isNear: boolean) => void} onChange A removed image is not near.
 * @param {AbortSignal} signal
 */
export function watchImages(onChange, signal) {
  /** @type {WeakSet<Element>} */
  const near = new WeakSet();

  /** @param {EventTarget | null} target */
  function report(target) {
    if (target instanceof HTMLImageElement) onChange(target, near.has(target));
  }

  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) report(target);
  });

  const positions = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) setNear(target, isIntersecting);
    },
    { rootMargin: NEAR_SCREEN, scrollMargin: NEAR_SCREEN },
  );

  /**
   * @param {Element} image
   * @param {boolean} isNear
   */
  function setNear(image, isNear) {
    if (isNear && image.isConnected) {
      near.add(image);
      sizes.observe(image);
    } else {
      near.delete(image);
      sizes.unobserve(image);
    }
    report(image);
  }

  /** @param {Node} node Added, moved or removed. */
  function track(node) {
    if (!(node instanceof Element)) return;
    for (const image of node instanceof HTMLImageElement ? [node] : node.querySelectorAll("img")) {
      if (image.isConnected) {
        positions.observe(image);
      } else {
        positions.unobserve(image);
        setNear(image, false);
      }
    }
  }

  const mutations = new MutationObserver((records) => {
    for (const { type, target, addedNodes, removedNodes } of records) {
      if (type === "attributes") report(target);
      for (const node of [...removedNodes, ...addedNodes]) track(node);
    }
  });

  mutations.observe(document, { subtree: true, childList: true, attributeFilter: ["src", "srcset"] });
  for (const type of ["load", "error"]) {
    document.addEventListener(type, (event) => event.isTrusted && report(event.target), {
      capture: true,
      signal,
    });
  }
  track(document.documentElement);

  signal.addEventListener("abort", () => {
    for (const observer of [mutations, positions, sizes]) observer.disconnect();
  });
}
